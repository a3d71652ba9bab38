#include "gtk/app/quern-warnings-window.h"

#include "base/quern-text.h"
#include "gtk/widgets/quern-saving.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-format.h"
#include "present/quern-warning-table.h"

/* Causes must wrap, so each is a widget, and a thousand cut files would be slow to show. */
enum {
    MAX_ROWS = 200
};

struct _QuernWarningsWindow {
    AdwWindow parent_instance;
    AdwPreferencesGroup *group;
    QuernTable *table;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernWarningsWindow, quern_warnings_window, ADW_TYPE_WINDOW)

static void copy_table(QuernWarningsWindow *self, GtkWidget *button)
{
    quern_copy_table(button, self->table);
}

static void save_table(QuernWarningsWindow *self, GtkWidget *button)
{
    quern_save_table(button, self->table);
}

static void quern_warnings_window_class_init(QuernWarningsWindowClass *klass)
{
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_Escape, 0, "window.close",
                                        NULL);
    QUERN_SET_TEMPLATE("warnings-window");
    QUERN_BIND_CHILDREN(QuernWarningsWindow, group);
    QUERN_BIND_CALLBACKS(copy_table, save_table);
}

static GtkWidget *make_row(const QuernWarning *warning)
{
    g_autofree char *cause = quern_text_printable(warning->message);
    g_autofree char *file = quern_text_printable(warning->file);
    g_autofree char *line = quern_format_integer((gint64)warning->line);
    cause[0] = g_ascii_toupper(cause[0]);
    g_autofree char *title = g_markup_escape_text(cause, -1);
    g_autofree char *subtitle = warning->line > 0
                                    ? g_markup_printf_escaped(_("%s, line %s"), file, line)
                                    : g_markup_escape_text(file, -1);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, NULL);
    if (warning->count > 1) {
        g_autofree char *count = quern_format_integer((gint64)warning->count);
        g_autofree char *times = g_strdup_printf(
            ngettext("%s time", "%s times", quern_plural((gint64)warning->count)), count);
        GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", times, "tooltip-text",
                                        _("Only the first case in each file is listed"), NULL);
        gtk_widget_add_css_class(label, "dim-label");
        adw_action_row_add_suffix(ADW_ACTION_ROW(row), label);
    }
    return row;
}

GtkWindow *quern_warnings_window_new(GtkWindow *parent, const QuernViewContext *context)
{
    QuernWarningsWindow *self =
        g_object_new(QUERN_TYPE_WARNINGS_WINDOW, "transient-for", parent, NULL);
    g_autoptr(QuernTable) table = quern_warning_table_new(context, (QuernSort){0});
    const QuernProfile *profile = context->costs->profile;
    self->table = quern_keep(self, table);
    for (guint i = 0; i < MIN(profile->n_warnings, MAX_ROWS); i++)
        adw_preferences_group_add(self->group, make_row(&profile->warnings[i]));
    if (profile->n_warnings > MAX_ROWS)
        adw_preferences_group_add(
            self->group,
            g_object_new(ADW_TYPE_ACTION_ROW, "title",
                         _("There are more. Copy or save the list to see all."), NULL));
    return GTK_WINDOW(self);
}
