/* Reads files into a profile, on the calling thread. quern-load-job.h does it in the background. */
#pragma once

#include "io/quern-location.h"

#include "import/quern-omissions.h"
#include "io/quern-load-error.h"
#include "profile/quern-profile.h"

typedef struct {
    guint64 n_read;      /* bytes, as they lie on disk */
    guint64 size;        /* 0 if unknown */
    double seconds_left; /* negative if unknown */

} QuernProgress;

typedef struct {
    const char *const *locations; /* paths, folders, URIs or "-"; at least one */
    gboolean alone;               /* leave out the other dumps of a run */
    QuernOmissions omissions;
    guint n_threads;        /* that parse; 0 suits the machine */
    QuernProfile *base;     /* a profile to add to, or NULL */
    gboolean wants_one_run; /* of a folder: fail rather than add up several */
    const GArray *files; /* QuernProfileFile, if they are already found; else NULL. Not for a job */

    /* Both are optional, and are called now and then while reading. */
    void (*on_progress)(const QuernProgress *progress, gpointer user_data);
    void (*on_snapshot)(QuernProfile *partial, gpointer user_data);
    gpointer user_data;
} QuernLoadRequest;

/* The part of a load that may ask for a password. A load does it too. */
gboolean quern_load_connect(const char *const *locations, GCancellable *cancellable,
                            GError **error);
QuernProfile *quern_load(const QuernLoadRequest *request, GCancellable *cancellable,
                         GError **error);

/* For a digest: all that a load does, short of making a profile. NULL also if it is interrupted. */
struct QuernBuilder *quern_load_into_builder(const QuernLoadRequest *request, GError **error);

/* "12.0 MB of 137.0 MB · 3 seconds left" */
char *quern_progress_describe(const QuernProgress *progress);
