/* The profiles that `check` judges one by one, each with its baseline. */
#pragma once

#include "base/quern-basics.h"

typedef struct {
    char *name;        /* of its file */
    char *location;    /* NULL if only the baseline has it */
    char *baseline;    /* NULL if that lacks it */
    guint n_files;     /* in a folder: those that are named like its dumps, and not empty */
    gboolean is_stray; /* a file in a folder that is no profile, and has none in the baseline */
} QuernBenchmark;

/* An array of QuernBenchmark, in order of their names. Two single profiles are a pair whatever
 * they are called. @baseline may be NULL. */
GArray *quern_benchmarks_find(GStrv locations, GStrv baseline, gboolean alone, GError **error);
