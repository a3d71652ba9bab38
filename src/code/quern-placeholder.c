#include "code/quern-placeholder.h"

#include "base/quern-text.h"

/* `<string>`, `[native code]`, `(eval at /a/b.rb:3)`, Perl's `(eval 1)[a.pl:3]` */
static gboolean is_bracketed(const char *text)
{
    return *text && strchr("<[(", *text) && strchr(">])", text[strlen(text) - 1]);
}

/* PHP's `a.php(14) : eval()'d code`, `… : runtime-created function`, `… : assert code` */
static gboolean is_made_at_a_line(const char *name)
{
    const char *end = strstr(name, ") : ");
    return end && end > name && g_ascii_isdigit(end[-1]) && !strchr(end, '.');
}

gboolean quern_path_is_placeholder(const char *path)
{
    static const char *const words[] = {"-",
                                        "unknown",
                                        "Unknown",
                                        "native",
                                        "nofile",
                                        "eval",
                                        "builtins",
                                        "__builtin__",
                                        "ruby_runtime",
                                        "Command line code",
                                        "Command line begin code",
                                        "Command line run code",
                                        "Command line end code",
                                        "Standard input code",
                                        "php shell code",
                                        "/todo.php",
                                        NULL};
    const char *name = quern_path_get_name(path);
    /* Some profilers put the current folder before whatever name they are given. */
    const char *in_folder = strstr(path, "/<");
    return g_strv_contains(words, path) || g_str_has_prefix(path, "php:") ||
           g_str_has_prefix(path, "node:") || is_bracketed(path) || is_bracketed(name) ||
           (in_folder && is_bracketed(in_folder + 1)) || g_str_equal(name, "-e") ||
           g_str_has_suffix(name, "eval()'d code") || is_made_at_a_line(name);
}
