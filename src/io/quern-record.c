#include "io/quern-record.h"

#include "io/quern-record-merge.h"
#include "io/quern-record-perf.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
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

    char *samples_folder; /* for perf, which has no dumps */
    QuernDumps *dumps;
    GArray *running;
    GPtrArray *notes;
};

/* A program can change its name, but under Valgrind it has only a copy of the arguments. */
static gboolean has_in_arguments(guint64 pid, const char *word)
{
    g_autofree char *path = g_strdup_printf("/proc/%" G_GUINT64_FORMAT "/cmdline", pid);
    g_autofree char *arguments = NULL;
    gsize length;
    return g_file_get_contents(path, &arguments, &length, NULL) &&
           memmem(arguments, length, word, strlen(word));
}

/* The processes, as pid_t, that have @word in an argument. */
static GArray *find_processes(const char *word)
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

/* The processor time that they have used, in seconds. */
static double measure_processes(const GArray *pids)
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

static void refuse_dump(GTask *task)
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
        refuse_dump(task);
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

gboolean quern_record_check_options(const QuernRecordOptions *options, GError **error)
{
    if (options->samples &&
        (options->simulates_cache || options->simulates_branches || options->valgrind_options)) {
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                            _("perf simulates nothing, and takes no options of Valgrind."));
        return FALSE;
    }
    for (char **words = options->valgrind_options; words && *words; words++) {
        const char *refusal = NULL;
        if (**words != '-' || strspn(*words, "-") == strlen(*words))
            refusal = _("“%s” is not an option of Valgrind, such as --separate-callers=3.");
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

#define JOINED_THREADS "--separate-threads=no"

static gboolean separates_threads(const QuernRecordOptions *options)
{
    const char *inherited = g_getenv("VALGRIND_OPTS");
    gboolean separates = !inherited || !strstr(inherited, JOINED_THREADS);
    for (char **word = options->valgrind_options; word && *word; word++)
        if (g_str_has_prefix(*word, "--separate-threads="))
            separates = !g_str_equal(*word, JOINED_THREADS);
    return separates;
}

static GStrv make_valgrind_command(const QuernRecordOptions *options, const QuernDumps *dumps)
{
    g_autofree char *output = quern_dumps_dup_option(dumps);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(
        builder, "valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes",
        "--trace-children=yes", options->simulates_cache ? "--cache-sim=yes" : "--cache-sim=no",
        options->simulates_branches ? "--branch-sim=yes" : "--branch-sim=no",
        separates_threads(options) ? "--separate-threads=yes" : JOINED_THREADS, NULL);
    if (options->keeps_stacks)
        g_strv_builder_add(builder, "--separate-callers=100");
    /* Of two options, the later one holds. */
    if (options->valgrind_options)
        g_strv_builder_addv(builder, (const char **)options->valgrind_options);
    quern_merge_add_options(builder, separates_threads(options));
    g_strv_builder_add_many(builder, output, "--combine-dumps=no", "--", NULL);
    g_strv_builder_addv(builder, (const char **)options->command);
    return g_strv_builder_end(builder);
}

static gboolean refuse(const char *path, const char *cause, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("Cannot write %s: %s."), name, cause);
    return FALSE;
}

static gboolean write_profile(GOutputStream *out, QuernRecording *self, GError **error)
{
    if (self->samples_folder)
        return quern_perf_write_profile(self->samples_folder, out, error);
    g_ptr_array_set_size(self->notes, 0);
    return quern_merge_write(self->dumps, self->pid, self->running, out, self->notes, error);
}

/* @path is only ever replaced by a whole profile; g_file_replace() would write in place through a
 * link, and to a name that is new. Without @self, this only finds out whether it could. */
static gboolean replace_profile(QuernRecording *self, const char *path, GError **error)
{
    struct stat old;
    g_autofree char *real = realpath(path, NULL);
    if (real ? stat(real, &old) != 0 || access(real, W_OK) != 0 : errno != ENOENT || !*path)
        return refuse(path, g_strerror(errno), error);
    if (real && !S_ISREG(old.st_mode))
        return refuse(path, _("it is not a regular file"), error);
    g_autofree char *folder = g_path_get_dirname(real ? real : path);
    g_autofree char *draft = g_build_filename(folder, ".quern-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return refuse(path, g_strerror(errno), error);
    if (real)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    g_autoptr(GOutputStream) out = g_unix_output_stream_new(descriptor, TRUE);
    if (self && write_profile(out, self, error) && g_output_stream_close(out, NULL, error) &&
        (g_rename(draft, real ? real : path) == 0 || refuse(path, g_strerror(errno), error)))
        return TRUE;
    g_unlink(draft);
    return !self;
}

G_DEFINE_FINAL_TYPE(QuernRecording, quern_recording, G_TYPE_OBJECT)

static void quern_recording_finalize(GObject *object)
{
    QuernRecording *self = QUERN_RECORDING(object);
    for (GTask *task; (task = g_async_queue_try_pop(self->dump_tasks)); g_object_unref(task))
        refuse_dump(task);
    g_async_queue_unref(self->dump_tasks);
    g_clear_object(&self->process);
    g_free(self->profile);
    g_free(self->samples_folder);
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
    self->running = find_processes(option);
    return self->running->len;
}

static gboolean save(QuernRecording *self, GError **error)
{
    find_running(self);
    quern_dumps_gather(self->dumps, 0);
    return replace_profile(self, self->profile, error);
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
        double now_used = measure_processes(self->running);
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

/* perf hands a signal on to the program, and then writes what it has. */
static void follow_perf(GTask *task, gpointer recording, gpointer unused, GCancellable *cancellable)
{
    QuernRecording *self = recording;
    GError *error = NULL;
    while (is_alive(self->process)) {
        g_autoptr(GTask) request =
            g_async_queue_timeout_pop(self->dump_tasks, (guint64)TURN_MS * 1000);
        int number = g_atomic_int_exchange(&self->signal_to_send, 0);
        if (number)
            g_subprocess_send_signal(self->process, number);
        if (request)
            refuse_dump(request);
    }
    replace_profile(self, self->profile, &error);
    quern_perf_remove_folder(self->samples_folder);
    if (error)
        g_task_return_error(task, error);
    else
        g_task_return_boolean(task, TRUE);
}

static gboolean launch(QuernRecording *self, const QuernRecordOptions *options,
                       GSubprocessLauncher *launcher, GError **error)
{
    if (options->samples)
        self->samples_folder = g_dir_make_tmp("quern-XXXXXX", error);
    else
        self->dumps = quern_dumps_new(error);
    if (!self->samples_folder && !self->dumps)
        return FALSE;
    g_auto(GStrv) words = self->dumps
                              ? make_valgrind_command(options, self->dumps)
                              : quern_perf_make_command(self->samples_folder, options->command);
    g_subprocess_launcher_set_cwd(launcher, options->folder);
    if (check_program(words[0], NULL, error) &&
        check_program(options->command[0], options->folder, error))
        self->process = g_subprocess_launcher_spawnv(launcher, (const char *const *)words, error);
    if (!self->process && self->dumps)
        quern_dumps_remove_folder(self->dumps);
    else if (!self->process)
        quern_perf_remove_folder(self->samples_folder);
    return self->process != NULL;
}

static char *locate_profile(const QuernRecordOptions *options, const char *pid)
{
    g_autofree char *name =
        options->output ? g_strdup(options->output)
                        : g_strconcat(options->samples ? "perf.out." : "callgrind.out.", pid, NULL);
    return options->folder ? g_canonicalize_filename(name, options->folder)
                           : g_steal_pointer(&name);
}

QuernRecording *quern_recording_start(const QuernRecordOptions *options,
                                      GSubprocessLauncher *launcher, GAsyncReadyCallback callback,
                                      gpointer data, GError **error)
{
    g_return_val_if_fail(options->command[0], NULL);
    g_autoptr(QuernRecording) self = g_object_new(QUERN_TYPE_RECORDING, NULL);
    g_autofree char *trial = locate_profile(options, "PID");
    if (!replace_profile(NULL, trial, error) || !quern_record_check_options(options, error) ||
        !launch(self, options, launcher, error))
        return NULL;
    /* Valgrind may have refused an option, and be gone already. */
    const char *pid = g_subprocess_get_identifier(self->process);
    self->pid = pid ? g_ascii_strtoull(pid, NULL, 10) : 0;
    self->profile = locate_profile(options, pid ? pid : "0");
    self->has_own_name = !options->output;
    g_autoptr(GTask) task = g_task_new(self, NULL, callback, data);
    g_task_run_in_thread(task, options->samples ? follow_perf : follow);
    return g_steal_pointer(&self);
}

gboolean quern_recording_finish(GAsyncResult *result, GError **error)
{
    g_return_val_if_fail(G_IS_TASK(result), FALSE);
    return g_task_propagate_boolean(G_TASK(result), error);
}

const char *quern_recording_get_profile(QuernRecording *self)
{
    g_return_val_if_fail(QUERN_IS_RECORDING(self), NULL);
    return self->profile;
}

GSubprocess *quern_recording_get_process(QuernRecording *self)
{
    g_return_val_if_fail(QUERN_IS_RECORDING(self), NULL);
    return self->process;
}

const char *const *quern_recording_get_notes(QuernRecording *self)
{
    return (const char *const *)self->notes->pdata;
}

void quern_recording_send_signal(QuernRecording *self, int number)
{
    g_return_if_fail(QUERN_IS_RECORDING(self));
    g_atomic_int_set(&self->signal_to_send, number);
}

void quern_recording_stop_waiting(QuernRecording *self)
{
    g_return_if_fail(QUERN_IS_RECORDING(self));
    g_atomic_int_set(&self->stops_waiting, TRUE);
}

void quern_recording_dump_async(QuernRecording *self, GObject *source, GAsyncReadyCallback callback)
{
    g_return_if_fail(self->has_own_name);
    g_async_queue_push(self->dump_tasks, g_task_new(source, NULL, callback, NULL));
}
