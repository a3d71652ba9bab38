/* The files that Callgrind writes during a recording, gathered in a temporary folder. */
#pragma once

#include <gio/gio.h>

typedef struct {
    guint64 pid;
    /* NULL where Callgrind touched the file that is named after the process alone. It does so when
     * a program starts, and again to write its last dump. */
    char *path;
} QuernDumpEvent;

typedef struct {
    char *folder;
    GArray *events; /* in the order in which they happened */
    int watch;
} QuernDumps;

QuernDumps *quern_dumps_new(GError **error);
/* Leaves the folder. */
void quern_dumps_free(QuernDumps *self);
void quern_dumps_remove_folder(QuernDumps *self);

/* The option that makes Callgrind write here. */
char *quern_dumps_dup_option(const QuernDumps *self);
char *quern_dumps_dup_last_path(const QuernDumps *self, guint64 pid);

/* Waits for new files, and moves them aside. This must go on all through the run: after an exec,
 * Callgrind numbers its dumps from 1 again, and would write over the earlier ones. */
void quern_dumps_gather(QuernDumps *self, int timeout_ms);
