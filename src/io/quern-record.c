#include "io/quern-record.h"

#include "io/quern-record-file.h"
#include "io/quern-record-merge.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

enum {
    TURN_MS = 20,
    LINGERING_TURN_MS = 50,
    /* In the middle of an exec a process has no arguments, so one search can miss it. */
    N_EMPTY_SEARCHES = 2,
    ANNOUNCEMENT_US = G_USEC_PER_SEC,
    DUMP_US = 20 * G_USEC_PER_SEC,
    /* Processes that use less than WORK_SECONDS in this time are taken for daemons. */
    PATIENCE_US = 5 * G_USEC_PER_SEC,
};

#define WORK_SECONDS 0.1

/* A worker thread has all but the fields that are set at the start, and the three requests. */
struct _QuernRecording {
    GObject parent_instance;
    GSubprocess *process;
    guint64 pid;
    char *profile;
    gboolean has_own_name; /* so no older profile is at stake */

    int signal_to_send;
    gboolean stops_waiting;
    GAsyncQueue *dump_tasks;

    QuernDumps *dumps;
    GArray *running;
    GPtrArray *notes;
};

G_DEFINE_FINAL_TYPE(QuernRecording, quern_recording, G_TYPE_OBJECT)

static void quern_recording_finalize(GObject *object)
{
    QuernRecording *self = QUERN_RECORDING(object);
    for (GTask *task; (task = g_async_queue_try_pop(self->dump_tasks)); g_object_unref(task))
        quern_record_refuse_dump(task);
    g_async_queue_unref(self->dump_tasks);
    g_clear_object(&self->process);
    g_free(self->profile);
    g_clear_pointer(&self->dumps, quern_dumps_free);
    g_array_unref(self->running);
    g_ptr_array_unref(self->notes);
    G_OBJECT_CLASS(quern_recording_parent_class)->finalize(object);
}

static void quern_recording_class_init(QuernRecordingClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_recording_finalize;
    g_signal_new("lingering", QUERN_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void quern_recording_init(QuernRecording *self)
{
    self->dump_tasks = g_async_queue_new();
    self->running = g_array_new(FALSE, FALSE, sizeof(pid_t));
    self->notes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

static gboolean is_alive(GSubprocess *process)
{
    return g_subprocess_get_identifier(process) != NULL;
}

/* Valgrind hands its options on, so each process of the run has the one that names its folder. */
static guint find_running(QuernRecording *self)
{
    g_autofree char *option = quern_dumps_dup_option(self->dumps);
    g_array_unref(self->running);
    self->running = quern_record_find_processes(option);
    return self->running->len;
}

static gboolean write_profile(GOutputStream *out, gpointer data, GError **error)
{
    QuernRecording *self = data;
    g_ptr_array_set_size(self->notes, 0);
    return quern_merge_write(self->dumps, self->pid, self->running, out, self->notes, error);
}

static gboolean save(QuernRecording *self, GError **error)
{
    find_running(self);
    quern_dumps_gather(self->dumps, 0);
    return quern_record_file_replace(self->profile, write_profile, self, error);
}

/* callgrind_control does this through vgdb too, but for none of them if one has just ended. */
static void ask_all_for_dumps(QuernRecording *self)
{
    g_autoptr(GPtrArray) requests = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = find_running(self); i-- > 0;) {
        g_autofree char *pid = g_strdup_printf("--pid=%d", g_array_index(self->running, pid_t, i));
        GSubprocess *request =
            g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                             NULL, "vgdb", pid, "dump", NULL);
        if (request)
            g_ptr_array_add(requests, request);
    }
    gint64 deadline = g_get_monotonic_time() + DUMP_US;
    for (guint i = 0; i < requests->len; i++) {
        while (is_alive(requests->pdata[i]) && g_get_monotonic_time() < deadline)
            quern_dumps_gather(self->dumps, TURN_MS);
        g_subprocess_send_signal(requests->pdata[i], SIGTERM);
    }
}

static void answer_dump_task(QuernRecording *self, GTask *task)
{
    GError *error = NULL;
    ask_all_for_dumps(self);
    if (save(self, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void send_to_all(QuernRecording *self, int number)
{
    g_subprocess_send_signal(self->process, number);
    for (guint i = find_running(self); i-- > 0;)
        if ((guint64)g_array_index(self->running, pid_t, i) != self->pid)
            kill(g_array_index(self->running, pid_t, i), number);
}

static void take_turn(QuernRecording *self, int timeout_ms)
{
    guint n_known = self->dumps->events->len;
    gboolean is_requested = FALSE;
    quern_dumps_gather(self->dumps, timeout_ms);
    for (guint i = n_known; self->has_own_name && i < self->dumps->events->len; i++) {
        const char *path = g_array_index(self->dumps->events, QuernDumpEvent, i).path;
        is_requested |= path && quern_merge_is_requested(path);
    }
    /* Whoever ran callgrind_control expects to find the dump under the profile's name. */
    if (is_requested)
        save(self, NULL);
    int number = g_atomic_int_exchange(&self->signal_to_send, 0);
    if (number)
        send_to_all(self, number);
    g_autoptr(GTask) task = g_async_queue_try_pop(self->dump_tasks);
    if (task)
        answer_dump_task(self, task);
}

static void announce_lingering(gpointer self)
{
    g_signal_emit_by_name(self, "lingering");
    g_object_unref(self);
}

static void wait_for_lingerers(QuernRecording *self)
{
    gint64 last_work = g_get_monotonic_time();
    gint64 announcement = last_work + ANNOUNCEMENT_US;
    double used = 0;
    g_atomic_int_set(&self->stops_waiting, FALSE);
    for (guint n_empty = 0; (n_empty = find_running(self) ? 0 : n_empty + 1) < N_EMPTY_SEARCHES;) {
        gint64 now = g_get_monotonic_time();
        double now_used = quern_record_measure_processes(self->running);
        if (ABS(now_used - used) > WORK_SECONDS) {
            used = now_used;
            last_work = now;
        }
        if (now > last_work + PATIENCE_US || g_atomic_int_get(&self->stops_waiting)) {
            ask_all_for_dumps(self);
            return;
        }
        if (now > announcement) {
            g_idle_add_once(announce_lingering, g_object_ref(self));
            announcement = G_MAXINT64;
        }
        take_turn(self, n_empty ? TURN_MS : LINGERING_TURN_MS);
    }
}

static void note_survivors(QuernRecording *self)
{
    g_autoptr(GString) pids = g_string_new(NULL);
    for (guint i = 0; i < self->running->len; i++)
        g_string_append_printf(pids, i > 0 ? ", %d" : "%d", g_array_index(self->running, pid_t, i));
    g_ptr_array_add(
        self->notes,
        g_strdup_printf(ngettext("Process %s is still running. Its further work goes to %s.",
                                 "Processes %s are still running. Their further work goes to %s.",
                                 self->running->len),
                        pids->str, self->dumps->folder));
}

static void follow(GTask *task, gpointer recording, gpointer unused, GCancellable *cancellable)
{
    QuernRecording *self = recording;
    g_autoptr(GError) error = NULL;
    if (self->has_own_name)
        g_file_set_contents_full(self->profile, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    while (is_alive(self->process))
        take_turn(self, TURN_MS);
    wait_for_lingerers(self);
    if (!save(self, &error) && self->has_own_name)
        g_unlink(self->profile);
    if (error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)) {
        g_task_return_new_error(task, error->domain, error->code,
                                _("The profile was not saved, and its dumps are left in %s: %s"),
                                self->dumps->folder, error->message);
        return;
    }
    /* Callgrind ends a process that cannot write its dump. */
    if (self->running->len > 0)
        note_survivors(self);
    else
        quern_dumps_remove_folder(self->dumps);
    if (error)
        g_task_return_error(task, g_steal_pointer(&error));
    else
        g_task_return_boolean(task, TRUE);
}

static char *locate_profile(const QuernRecordOptions *options, const char *pid)
{
    g_autofree char *name =
        options->output ? g_strdup(options->output) : g_strconcat("callgrind.out.", pid, NULL);
    return options->folder ? g_canonicalize_filename(name, options->folder)
                           : g_steal_pointer(&name);
}

QuernRecording *quern_recording_start(const QuernRecordOptions *options,
                                      GSubprocessLauncher *launcher, GAsyncReadyCallback callback,
                                      gpointer data, GError **error)
{
    g_autoptr(QuernRecording) self = g_object_new(QUERN_TYPE_RECORDING, NULL);
    g_autofree char *trial = locate_profile(options, "PID");
    if (!quern_record_file_replace(trial, NULL, NULL, error))
        return NULL;
    self->dumps = quern_dumps_new(error);
    if (!self->dumps)
        return NULL;
    self->process = quern_record_launch(options, self->dumps, launcher, error);
    if (!self->process) {
        quern_dumps_remove_folder(self->dumps);
        return NULL;
    }
    /* Valgrind may have refused an option, and be gone already. */
    const char *pid = g_subprocess_get_identifier(self->process);
    self->pid = pid ? g_ascii_strtoull(pid, NULL, 10) : 0;
    self->profile = locate_profile(options, pid ? pid : "0");
    self->has_own_name = !options->output;
    g_autoptr(GTask) task = g_task_new(self, NULL, callback, data);
    g_task_run_in_thread(task, follow);
    return g_steal_pointer(&self);
}

gboolean quern_recording_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_boolean(G_TASK(result), error);
}

const char *quern_recording_get_profile(QuernRecording *self)
{
    return self->profile;
}

GSubprocess *quern_recording_get_process(QuernRecording *self)
{
    return self->process;
}

const char *const *quern_recording_get_notes(QuernRecording *self)
{
    return (const char *const *)self->notes->pdata;
}

void quern_recording_send_signal(QuernRecording *self, int number)
{
    g_atomic_int_set(&self->signal_to_send, number);
}

void quern_recording_stop_waiting(QuernRecording *self)
{
    g_atomic_int_set(&self->stops_waiting, TRUE);
}

void quern_recording_dump_async(QuernRecording *self, GObject *source, GAsyncReadyCallback callback)
{
    g_return_if_fail(self->has_own_name);
    g_async_queue_push(self->dump_tasks, g_task_new(source, NULL, callback, NULL));
}
