#include "gtk/app/quern-search-path-row.h"

#include "gtk/widgets/quern-widget.h"

#include <glib/gi18n.h>

struct _QuernSearchPathRow {
    GtkListBoxRow parent_instance;
    GtkEditable *from_entry;
    GtkEditable *to_entry;
    GtkLabel *count_label;
    GtkWidget *up_button;
    GtkWidget *down_button;
    gboolean is_substitution;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernSearchPathRow, quern_search_path_row, GTK_TYPE_LIST_BOX_ROW)

static void announce_edit(QuernSearchPathRow *self)
{
    g_signal_emit_by_name(self, "edited");
}

static void announce_move(QuernSearchPathRow *self, GtkWidget *button)
{
    g_signal_emit_by_name(self, "moved",
                          button == self->up_button ? -1 : button == self->down_button);
}

static void quern_search_path_row_class_init(QuernSearchPathRowClass *klass)
{
    quern_add_signal(klass, "edited", G_TYPE_NONE);
    quern_add_signal(klass, "moved", G_TYPE_INT);
    QUERN_SET_TEMPLATE("search-path-row");
    QUERN_BIND_CHILDREN(QuernSearchPathRow, from_entry, to_entry, count_label, up_button);
    QUERN_BIND_CHILDREN(QuernSearchPathRow, down_button);
    QUERN_BIND_CALLBACKS(announce_edit, announce_move);
}

GtkWidget *quern_search_path_row_new(GVariant *value)
{
    QuernSearchPathRow *self = g_object_new(QUERN_TYPE_SEARCH_PATH_ROW, NULL);
    const char *from = "";
    const char *to = NULL;
    self->is_substitution = g_variant_is_container(value);
    if (self->is_substitution)
        g_variant_get(value, "(&s&s)", &from, &to);
    gtk_editable_set_text(self->from_entry, from);
    gtk_editable_set_text(self->to_entry, to ? to : g_variant_get_string(value, NULL));
    gtk_widget_set_visible(GTK_WIDGET(self->from_entry), self->is_substitution);
    gtk_widget_set_visible(gtk_widget_get_next_sibling(GTK_WIDGET(self->from_entry)),
                           self->is_substitution);
    return GTK_WIDGET(self);
}

GVariant *quern_search_path_row_make_value(QuernSearchPathRow *self)
{
    g_return_val_if_fail(QUERN_IS_SEARCH_PATH_ROW(self), NULL);
    const char *to = gtk_editable_get_text(self->to_entry);
    return self->is_substitution
               ? g_variant_new("(ss)", gtk_editable_get_text(self->from_entry), to)
               : g_variant_new_string(to);
}

void quern_search_path_row_set_count(QuernSearchPathRow *self, guint count)
{
    g_return_if_fail(QUERN_IS_SEARCH_PATH_ROW(self));
    g_autofree char *text = g_strdup_printf(ngettext("%u file", "%u files", count), count);
    gtk_label_set_text(self->count_label, text);
}
