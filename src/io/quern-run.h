/* The files of a folder, sorted into runs by their names. */
#pragma once

#include "io/quern-profile-files.h"

/* Immutable, and shared between threads. */
typedef struct {
    GArray *files;        /* QuernProfileFile, as a load of @location would find them */
    const char *location; /* of its base file */
    guint64 size;         /* of all its files */
    gint64 modified;      /* the latest of them */
    guint64 stamp;
    gboolean is_older_copy;
    gboolean is_pipe;
} QuernRun;

QuernRun *quern_run_ref(QuernRun *self);
void quern_run_unref(QuernRun *self);

/* The runs of an array of QuernProfileFile, the newest first. With @alone every file is a run, and
 * so is each of the locations in the set @strays, which may be NULL. */
GPtrArray *quern_runs_gather(const GArray *files, gboolean alone, GHashTable *strays);
/* Negative if @a is the older. Those of the same time go by their names. */
int quern_run_compare_times(const QuernRun *a, const QuernRun *b);
/* @identity is from quern_profile_files_identify(), or NULL. */
gboolean quern_run_has_file(const QuernRun *self, const char *identity);
