/* A program that runs under Callgrind or perf, with every process that it starts, until one file
 * holds the profile of them all.
 *
 * Signal: "lingering", when the program has ended and some of those processes have not. They are
 * waited for while they work. */
#pragma once

#include <gio/gio.h>

typedef struct {
    char **command;     /* not empty */
    const char *folder; /* to run it in; NULL for the current one */
    const char *output; /* NULL for callgrind.out.PID, or perf.out.PID */
    gboolean samples;   /* with perf, which takes none of the rest */
    gboolean keeps_stacks;
    gboolean simulates_cache;
    gboolean simulates_branches;
    char **valgrind_options; /* may be NULL */
} QuernRecordOptions;

/* Refuses what does not go together, and those of Valgrind's options that it cannot take. */
gboolean quern_record_check_options(const QuernRecordOptions *options, GError **error);

#define QUERN_TYPE_RECORDING (quern_recording_get_type())
G_DECLARE_FINAL_TYPE(QuernRecording, quern_recording, QUERN, RECORDING, GObject)

/* Starts the profiler through @launcher. Unless that fails, @callback is called at the end. */
QuernRecording *quern_recording_start(const QuernRecordOptions *options,
                                      GSubprocessLauncher *launcher, GAsyncReadyCallback callback,
                                      gpointer data, GError **error);
/* Whether the profile was written. */
gboolean quern_recording_finish(GAsyncResult *result, GError **error);

const char *quern_recording_get_profile(QuernRecording *self);
GSubprocess *quern_recording_get_process(QuernRecording *self);
/* After the end: raw sentences on how the profile falls short. Ends with NULL. */
const char *const *quern_recording_get_notes(QuernRecording *self);

/* A signal handler may call these two. The first sends a signal to all of the processes, and the
 * second ends the wait for those that linger. */
void quern_recording_send_signal(QuernRecording *self, int number);
void quern_recording_stop_waiting(QuernRecording *self);

/* Writes the profile so far, for a recording that has no output of the user's choice. */
void quern_recording_dump_async(QuernRecording *self, GObject *source,
                                GAsyncReadyCallback callback);

/* The process that may still be writing a local file called callgrind.out.PID, or 0. */
guint64 quern_record_guess_writer(const char *location);

void quern_record_dump_async(guint64 pid, GObject *source, GAsyncReadyCallback callback);
/* Also ends quern_recording_dump_async(). */
gboolean quern_record_dump_finish(GAsyncResult *result, GError **error);
