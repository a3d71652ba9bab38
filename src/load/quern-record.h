/* Running a program under Callgrind, and asking a run for a dump. */
#pragma once

#include <gio/gio.h>

typedef struct {
    char **command;
    const char *folder; /* to run it in; NULL for the current one */
    const char *output; /* NULL for callgrind.out.PID */
    gboolean simulates_cache;
    gboolean simulates_branches;
} QuernRecordOptions;

/* Starts Valgrind through @launcher. @profile is set to the file that it will write. */
GSubprocess *quern_record_start(const QuernRecordOptions *options, GSubprocessLauncher *launcher,
                                char **profile, GError **error);

/* The process that may still be writing a local file called callgrind.out.PID, or 0. */
guint64 quern_record_guess_writer(const char *location);
void quern_record_dump_async(guint64 pid, GObject *source, GAsyncReadyCallback callback);
gboolean quern_record_dump_finish(GAsyncResult *result, GError **error);
