#include "code/quern-editor-command.h"

#include "base/quern-text.h"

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
GStrv quern_make_editor_command(const char *command, const char *path, guint line, GError **error)
{
    g_auto(GStrv) typed = NULL;
    GStrv words = NULL;
    if (!g_shell_parse_argv(command, NULL, &typed, error))
        return NULL;
    g_autofree char *pattern =
        g_strjoin(" ", command, strstr(command, "{file}") ? NULL : guess_arguments(typed[0]), NULL);
    g_autofree char *number = g_strdup_printf("%u", line);
    if (!g_shell_parse_argv(pattern, NULL, &words, error))
        return NULL;
    for (guint i = 0; words[i]; i++) {
        GString *word = g_string_new(words[i]);
        g_string_replace(word, "{line}", number, 0);
        g_string_replace(word, "{file}", path, 0);
        g_free(words[i]);
        words[i] = g_string_free(word, FALSE);
    }
    return words;
}
