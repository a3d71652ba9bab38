#include "load/quern-record.h"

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

GSubprocess *quern_record_start(const QuernRecordOptions *options, GSubprocessLauncher *launcher,
                                char **profile, GError **error)
{
    if (!check_program("valgrind", NULL, error) ||
        !check_program(options->command[0], options->folder, error))
        return NULL;
    /* Valgrind reads % in the name. */
    g_autoptr(GString) output = g_string_new(options->output);
    g_string_replace(output, "%", "%%", 0);
    g_string_prepend(g_string_append(output, options->output ? "" : "callgrind.out.%p"),
                     "--callgrind-out-file=");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(
        builder, "valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes",
        output->str, options->simulates_cache ? "--cache-sim=yes" : "--cache-sim=no",
        options->simulates_branches ? "--branch-sim=yes" : "--branch-sim=no", "--", NULL);
    g_strv_builder_addv(builder, (const char **)options->command);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_subprocess_launcher_set_cwd(launcher, options->folder);
    GSubprocess *process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)words, error);
    if (!process)
        return NULL;
    const char *pid = g_subprocess_get_identifier(process);
    g_autofree char *name =
        options->output ? g_strdup(options->output) : g_strconcat("callgrind.out.", pid, NULL);
    *profile =
        options->folder ? g_canonicalize_filename(name, options->folder) : g_steal_pointer(&name);
    return process;
}

guint64 quern_record_guess_writer(const char *location)
{
    guint64 pid = 0;
    const char *dot = strrchr(location, '.');
    if (!dot || !g_ascii_string_to_unsigned(dot + 1, 10, 2, G_MAXINT, &pid, NULL))
        return 0;
    g_autofree char *path = g_strdup_printf("/proc/%s/comm", dot + 1);
    g_autofree char *name = NULL;
    return g_file_get_contents(path, &name, NULL, NULL) && g_str_has_prefix(name, "callgrind") ? pid
                                                                                               : 0;
}

/* callgrind_control exits with 0 whatever happens. */
static void read_answer(GObject *process, GAsyncResult *result, gpointer data)
{
    g_autoptr(GTask) task = data;
    g_autoptr(GBytes) output = NULL;
    g_subprocess_communicate_finish(G_SUBPROCESS(process), result, &output, NULL, NULL);
    if (output && g_bytes_get_size(output) > 0 &&
        memmem(g_bytes_get_data(output, NULL), g_bytes_get_size(output), "OK.", 3))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_new_error(
            task, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "%s",
            _("The program is no longer running under Callgrind on this machine."));
}

void quern_record_dump_async(guint64 pid, GObject *source, GAsyncReadyCallback callback)
{
    g_autoptr(GTask) task = g_task_new(source, NULL, callback, NULL);
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, pid);
    GError *error = NULL;
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, &error,
                         "callgrind_control", "--dump", number, NULL);
    if (process)
        g_subprocess_communicate_async(process, NULL, NULL, read_answer, g_steal_pointer(&task));
    else
        g_task_return_error(task, error);
}

gboolean quern_record_dump_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_boolean(G_TASK(result), error);
}
