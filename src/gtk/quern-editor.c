#include "gtk/quern-editor.h"

#include "analysis/quern-text.h"

#include <gio/gdesktopappinfo.h>

/* Most editors take the line as vi does. */
static const char *guess_arguments(const char *program)
{
    static const char *const exceptions[][2] = {
        {"code", "--goto {file}:{line}"},
        {"codium", "--goto {file}:{line}"},
        {"subl", "{file}:{line}"},
        {"zed", "{file}:{line}"},
        {"kate", "--line {line} {file}"},
        {"kwrite", "--line {line} {file}"},
        {"mousepad", "--line {line} {file}"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(exceptions); i++)
        if (g_str_equal(quern_path_get_name(program), exceptions[i][0]))
            return exceptions[i][1];
    return "+{line} {file}";
}

/* The command is split into words before the path goes in, so no path can add a word. */
static char *fill_in(char **words, const char *path, guint line)
{
    g_autofree char *number = g_strdup_printf("%u", line);
    GString *command = g_string_new(NULL);
    for (; *words; words++) {
        g_autoptr(GString) word = g_string_new(*words);
        g_string_replace(word, "{line}", number, 0);
        g_string_replace(word, "{file}", path, 0);
        g_string_replace(word, "%", "%%", 0);
        g_autofree char *quoted = g_shell_quote(word->str);
        g_string_append_printf(command, "%s ", quoted);
    }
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
    g_auto(GStrv) typed = NULL;
    if (!g_shell_parse_argv(program, NULL, &typed, error))
        return FALSE;
    g_autofree char *pattern =
        g_strjoin(" ", program, strstr(program, "{file}") ? NULL : guess_arguments(typed[0]), NULL);
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(pattern, NULL, &words, error))
        return FALSE;

    gboolean needs_terminal = G_IS_DESKTOP_APP_INFO(usual) &&
                              g_desktop_app_info_get_boolean(G_DESKTOP_APP_INFO(usual), "Terminal");
    g_autofree char *command_line = fill_in(words, path, line);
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
