/* Finding the processes that run under Callgrind on this machine, and asking one for a dump. */
#pragma once

#include <gio/gio.h>

/* The processes, as pid_t, that have @word in an argument. */
GArray *quern_record_find_processes(const char *word);
/* The processor time that they have used, in seconds. */
double quern_record_measure_processes(const GArray *pids);

/* The process that may still be writing a local file called callgrind.out.PID, or 0. */
guint64 quern_record_guess_writer(const char *location);

void quern_record_dump_async(guint64 pid, GObject *source, GAsyncReadyCallback callback);
/* Also ends quern_recording_dump_async(). */
gboolean quern_record_dump_finish(GAsyncResult *result, GError **error);
/* Answers such a request in the negative. */
void quern_record_refuse_dump(GTask *task);
