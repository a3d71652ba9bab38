#include "gtk/widgets/quern-editor.h"

#include "code/quern-editor-command.h"

#include <gio/gdesktopappinfo.h>
#include <glib/gi18n.h>

/* As a desktop file's command line. */
static char *quote(char **words)
{
    GString *command = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        g_string_append_printf(command, "%s ", quoted);
    }
    g_string_replace(command, "%", "%%", 0);
    return g_string_free(command, FALSE);
}

gboolean quern_open_in_editor(GtkWidget *widget, const char *command, const char *path, guint line,
                              GError **error)
{
    g_autoptr(GAppInfo) usual =
        *command ? NULL : g_app_info_get_default_for_type("text/plain", FALSE);
    if (!*command && !usual) {
        g_set_error_literal(
            error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
            _("There is no default text editor. Name one in Preferences, under Code."));
        return FALSE;
    }
    g_autofree char *program =
        usual ? g_shell_quote(g_app_info_get_executable(usual)) : g_strdup(command);
    g_auto(GStrv) words = quern_make_editor_command(program, path, line, error);
    if (!words)
        return FALSE;

    gboolean needs_terminal = G_IS_DESKTOP_APP_INFO(usual) &&
                              g_desktop_app_info_get_boolean(G_DESKTOP_APP_INFO(usual), "Terminal");
    g_autofree char *command_line = quote(words);
    g_autoptr(GAppInfo) editor = g_app_info_create_from_commandline(
        command_line, NULL,
        needs_terminal ? G_APP_INFO_CREATE_NEEDS_TERMINAL : G_APP_INFO_CREATE_NONE, error);
    g_autoptr(GdkAppLaunchContext) context =
        gdk_display_get_app_launch_context(gtk_widget_get_display(widget));
    g_autofree char *found = g_find_program_in_path(words[0]);
    if (editor && !found) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There is no program called %s."),
                    words[0]);
        return FALSE;
    }
    return editor && g_app_info_launch(editor, NULL, G_APP_LAUNCH_CONTEXT(context), error);
}
