#include "gtk/app/quern-commands.h"

#include "gtk/app/quern-shortcuts.h"
#include "session/quern-named-layouts.h"

#define SHOW_VIEW "win.show-view::"

static void clear_command(gpointer command)
{
    g_free(((QuernCommand *)command)->title);
    g_free(((QuernCommand *)command)->action);
}

static gboolean is_possible(GtkWidget *panes, QuernSession *session, const char *action)
{
    g_autofree char *name = g_strndup(action, strcspn(action, ":("));
    if (g_str_has_prefix(action, SHOW_VIEW) &&
        quern_view_info_explain_absence(quern_views_find(action + strlen(SHOW_VIEW)), session))
        return FALSE;
    if (g_str_has_prefix(name, "win."))
        return !g_str_equal(name, "win.go-to") &&
               g_action_group_get_action_enabled(G_ACTION_GROUP(gtk_widget_get_root(panes)),
                                                 name + strlen("win."));
    return gtk_widget_get_mapped(panes) || g_str_has_prefix(name, "app.") ||
           g_str_has_prefix(name, "window.");
}

static void add(GArray *commands, const char *format, const char *name, const char *action,
                GVariant *floating)
{
    g_autoptr(GVariant) target = g_variant_ref_sink(floating);
    QuernCommand command = {g_strdup_printf(format, name), NULL,
                            g_action_print_detailed_name(action, target)};
    g_array_append_val(commands, command);
}

GArray *quern_commands_list(GtkWidget *panes, QuernSession *session)
{
    g_return_val_if_fail(gtk_widget_get_root(panes), NULL);
    GArray *commands = g_array_new(FALSE, FALSE, sizeof(QuernCommand));
    g_autoptr(GArray) shortcuts = quern_shortcuts_list();
    g_autoptr(GArray) layouts = quern_named_layouts_list(quern_session_get_settings(session));
    const QuernViewContext *context = quern_session_get_context(session);
    g_array_set_clear_func(commands, clear_command);
    for (guint i = 0; i < shortcuts->len; i++) {
        const QuernShortcut *row = &g_array_index(shortcuts, QuernShortcut, i);
        if (row->keys && row->action && is_possible(panes, session, row->action))
            g_array_append_vals(
                commands,
                &(QuernCommand){g_strdup(_(row->title)), row->keys, g_strdup(row->action)}, 1);
    }
    for (guint i = 0; gtk_widget_get_mapped(panes) && i < layouts->len; i++) {
        const QuernNamedLayout *layout = &g_array_index(layouts, QuernNamedLayout, i);
        add(commands, _("Layout: %s"), layout->name, "panes.use",
            g_variant_new_string(layout->text));
    }
    for (guint i = 0; context && i < quern_measures_get_count(context->measures); i++) {
        const QuernMeasure *measure = quern_measures_get(context->measures, i);
        add(commands, _("Event: %s"), measure->title, "win.event",
            g_variant_new_bytestring(measure->name));
    }
    return commands;
}
