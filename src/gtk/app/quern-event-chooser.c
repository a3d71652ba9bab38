#include "gtk/app/quern-event-chooser.h"

#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-format.h"

struct _QuernEventChooser {
    AdwBin parent_instance;
    GtkMenuButton *button;
    GtkLabel *label;
    GtkListBox *list;
    QuernSession *session;
};

G_DEFINE_FINAL_TYPE(QuernEventChooser, quern_event_chooser, ADW_TYPE_BIN)

static void toggle_column(QuernEventChooser *self, GtkToggleButton *toggle)
{
    GtkWidget *row = gtk_widget_get_ancestor(GTK_WIDGET(toggle), GTK_TYPE_LIST_BOX_ROW);
    quern_session_show_event_column(self->session, g_object_get_data(G_OBJECT(row), "event"),
                                    gtk_toggle_button_get_active(toggle));
}

static void choose_row(QuernEventChooser *self, GtkListBoxRow *row)
{
    quern_session_choose_event(self->session, g_object_get_data(G_OBJECT(row), "event"));
    gtk_menu_button_popdown(self->button);
}

static GtkWidget *make_row(QuernEventChooser *self, const QuernViewContext *context,
                           const QuernMeasure *measure)
{
    g_autofree char *description = quern_measure_describe(measure);
    GtkWidget *row = quern_text_row_new(measure->title, description, TRUE);
    g_object_set_data_full(G_OBJECT(row), "event", g_strdup(measure->name), g_free);
    if (measure == context->shown[0]) {
        adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                                  g_object_new(GTK_TYPE_IMAGE, "icon-name",
                                               "object-select-symbolic", "margin-end", 9, NULL));
        return row;
    }
    gboolean is_column = FALSE;
    for (guint i = 1; i < context->n_shown; i++)
        is_column |= context->shown[i] == measure;
    GtkWidget *toggle = quern_row_add_button(row, GTK_TYPE_TOGGLE_BUTTON, "view-dual-symbolic",
                                             _("Also Show as Columns"));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(toggle), is_column);
    g_signal_connect_swapped(toggle, "toggled", G_CALLBACK(toggle_column), self);
    return row;
}

static void fill_list(GtkMenuButton *button, gpointer data)
{
    QuernEventChooser *self = data;
    const QuernViewContext *context = quern_session_get_context(self->session);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    for (guint i = 0; context && i < quern_measures_get_count(context->measures); i++)
        gtk_list_box_append(self->list,
                            make_row(self, context, quern_measures_get(context->measures, i)));
}

static void follow_session(QuernEventChooser *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    if (!context)
        return;
    g_autofree char *description = quern_measure_describe(context->shown[0]);
    g_autofree char *tooltip = g_strdup_printf("%s\n%s", _("Choose Event"), description);
    gtk_label_set_text(self->label, context->shown[0]->title);
    /* A long command in the title must not squeeze it to nothing. */
    gtk_label_set_width_chars(self->label,
                              (int)MIN(g_utf8_strlen(context->shown[0]->title, -1), 14));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->label), tooltip);
}

static void quern_event_chooser_class_init(QuernEventChooserClass *klass)
{
    QUERN_SET_TEMPLATE("event-chooser");
    QUERN_BIND_CHILDREN(QuernEventChooser, button, label, list);
    QUERN_BIND_CALLBACKS(choose_row);
}

static void quern_event_chooser_init(QuernEventChooser *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_menu_button_set_create_popup_func(self->button, fill_list, self, NULL);
}

void quern_event_chooser_set_session(QuernEventChooser *self, QuernSession *session)
{
    g_return_if_fail(!self->session);

    self->session = quern_keep(self, session);
    quern_follow(self, session, "changed", follow_session);
}

void quern_event_chooser_pop_up(QuernEventChooser *self)
{
    g_return_if_fail(QUERN_IS_EVENT_CHOOSER(self));
    gtk_menu_button_popup(self->button);
}
