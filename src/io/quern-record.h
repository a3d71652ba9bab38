/* A program that runs under Callgrind, with every process that it starts, until one file holds the
 * profile of them all.
 *
 * Signal: "lingering", when the program has ended and some of those processes have not. They are
 * waited for while they work. */
#pragma once

#include "io/quern-record-control.h"
#include "io/quern-record-launch.h"

#define QUERN_TYPE_RECORDING (quern_recording_get_type())
G_DECLARE_FINAL_TYPE(QuernRecording, quern_recording, QUERN, RECORDING, GObject)

/* Starts Valgrind through @launcher. Unless that fails, @callback is called at the end. */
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
