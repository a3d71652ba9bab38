#include "io/quern-record-launch.h"

#include "io/quern-record-merge.h"

#include <glib/gi18n.h>

static gboolean check_program(const char *name, const char *folder, GError **error)
{
    g_autofree char *path =
        strchr(name, '/') ? g_canonicalize_filename(name, folder) : g_strdup(name);
    g_autofree char *found = g_find_program_in_path(path);
    if (!found)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There is no program called %s."),
                    name);
    return found != NULL;
}

gboolean quern_record_check_valgrind_options(char **words, GError **error)
{
    for (; words && *words; words++) {
        const char *refusal = NULL;
        if (**words != '-' || strspn(*words, "-") == strlen(*words))
            refusal = _("“%s” is not an option of Valgrind, such as --separate-threads=yes.");
        else if (g_str_has_prefix(*words, "--callgrind-out-file") ||
                 (g_str_has_prefix(*words, "--tool") && !g_str_equal(*words, "--tool=callgrind")))
            refusal = _("“%s” cannot be passed on: Quern runs Callgrind, and gathers its files.");
        if (refusal) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, refusal, *words);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean separates_threads(const QuernRecordOptions *options)
{
    static const char option[] = "--separate-threads=yes";
    const char *inherited = g_getenv("VALGRIND_OPTS");
    return (inherited && strstr(inherited, option)) ||
           (options->valgrind_options &&
            g_strv_contains((const char *const *)options->valgrind_options, option));
}

GSubprocess *quern_record_launch(const QuernRecordOptions *options, const QuernDumps *dumps,
                                 GSubprocessLauncher *launcher, GError **error)
{
    if (!quern_record_check_valgrind_options(options->valgrind_options, error) ||
        !check_program("valgrind", NULL, error) ||
        !check_program(options->command[0], options->folder, error))
        return NULL;
    g_autofree char *output = quern_dumps_dup_option(dumps);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(
        builder, "valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes",
        "--trace-children=yes", options->simulates_cache ? "--cache-sim=yes" : "--cache-sim=no",
        options->simulates_branches ? "--branch-sim=yes" : "--branch-sim=no", NULL);
    /* Of two options, the later one holds. */
    if (options->valgrind_options)
        g_strv_builder_addv(builder, (const char **)options->valgrind_options);
    quern_merge_add_options(builder, separates_threads(options));
    g_strv_builder_add_many(builder, output, "--combine-dumps=no", "--", NULL);
    g_strv_builder_addv(builder, (const char **)options->command);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_subprocess_launcher_set_cwd(launcher, options->folder);
    return g_subprocess_launcher_spawnv(launcher, (const char *const *)words, error);
}
