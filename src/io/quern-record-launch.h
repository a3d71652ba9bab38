/* Starting Valgrind. */
#pragma once

#include "io/quern-record-dumps.h"

typedef struct {
    char **command;
    const char *folder; /* to run it in; NULL for the current one */
    const char *output; /* NULL for callgrind.out.PID */
    gboolean simulates_cache;
    gboolean simulates_branches;
    char **valgrind_options; /* may be NULL */
} QuernRecordOptions;

/* Refuses those of Valgrind's options that a recording cannot take. */
gboolean quern_record_check_valgrind_options(char **words, GError **error);

GSubprocess *quern_record_launch(const QuernRecordOptions *options, const QuernDumps *dumps,
                                 GSubprocessLauncher *launcher, GError **error);
