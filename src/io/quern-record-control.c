#include "io/quern-record-control.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* A program can change its name, but under Valgrind it has only a copy of the arguments. */
static gboolean has_in_arguments(guint64 pid, const char *word)
{
    g_autofree char *path = g_strdup_printf("/proc/%" G_GUINT64_FORMAT "/cmdline", pid);
    g_autofree char *arguments = NULL;
    gsize length;
    return g_file_get_contents(path, &arguments, &length, NULL) &&
           memmem(arguments, length, word, strlen(word));
}

GArray *quern_record_find_processes(const char *word)
{
    GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autoptr(GDir) all = g_dir_open("/proc", 0, NULL);
    for (const char *name; all && (name = g_dir_read_name(all));) {
        pid_t pid = (pid_t)g_ascii_strtoull(name, NULL, 10);
        if (pid > 0 && has_in_arguments((guint64)pid, word))
            g_array_append_val(pids, pid);
    }
    return pids;
}

double quern_record_measure_processes(const GArray *pids)
{
    double seconds = 0;
    for (guint i = 0; i < pids->len; i++) {
        clockid_t clock;
        struct timespec used;
        if (clock_getcpuclockid(g_array_index(pids, pid_t, i), &clock) == 0 &&
            clock_gettime(clock, &used) == 0)
            seconds += (double)used.tv_sec + (double)used.tv_nsec / 1e9;
    }
    return seconds;
}

guint64 quern_record_guess_writer(const char *location)
{
    guint64 pid = 0;
    const char *dot = strrchr(location, '.');
    if (!dot || !g_ascii_string_to_unsigned(dot + 1, 10, 2, G_MAXINT, &pid, NULL))
        return 0;
    return has_in_arguments(pid, "--tool=callgrind") ? pid : 0;
}

void quern_record_refuse_dump(GTask *task)
{
    g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "%s",
                            _("The program is no longer running under Callgrind on this machine."));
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
        quern_record_refuse_dump(task);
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
