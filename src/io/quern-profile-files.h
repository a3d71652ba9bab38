/* From what the user named to the files to read: folders, wildcards, and the other dumps of a
 * run. */
#pragma once

#include "base/quern-basics.h"

typedef enum {
    QUERN_FILE_NAMED,
    QUERN_FILE_RUN_BASE, /* named, and may be empty because dumps come with it */
    QUERN_FILE_RUN_DUMP,
    QUERN_FILE_IN_FOLDER,  /* or matched by a wildcard; may be any kind of file */
    QUERN_FILE_OLDER_COPY, /* the same, but named like a backup; these come last */
} QuernFileRole;

typedef struct {
    char *location;
    char *identity;
    QuernFileRole role;
    guint origin;    /* the position of the location that led to it */
    guint64 size;    /* 0 if unknown */
    gint64 modified; /* in µs since 1970; 0 if unknown */
    guint64 dump;    /* the N and TT of BASE.N-TT, or 0 */
    guint64 thread;
    guint version; /* changes when the file does */
    gboolean is_pipe;
    gboolean gave_nothing; /* once it is read: it is empty or unreadable */
} QuernProfileFile;

/* An empty array of QuernProfileFile, which owns their strings. */
GArray *quern_profile_files_new(void);

/* Such an array. Dumps are added unless @alone, and never twice. A location that does not exist is
 * tried as a wildcard, which is matched on this machine, so that no shell sees it. */
GArray *quern_profile_files_find(const char *const *locations, gboolean alone,
                                 GCancellable *cancellable, GError **error);

/* Differs if any of the files does, and is never 0. */
guint64 quern_profile_files_stamp(const GArray *files);

/* If @location is named like a dump of the run of process @pid, and that run's base file exists:
 * the base file. */
char *quern_profile_files_find_run(const char *location, guint64 pid, GCancellable *cancellable);

/* The same for any two ways to name a file by its path. */
char *quern_profile_files_identify(const char *location);
