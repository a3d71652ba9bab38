/* Makes functions of those that the compiler inlined, by the debug information of the binaries.
 * It reads files, so it comes before the other transforms and its result is worth keeping. */
#pragma once

#include "code/quern-finder.h"

typedef struct {
    const char *object; /* whose debug information is being read, or fetched if there are bytes */
    guint64 n_fetched;
    guint64 size; /* 0 if it is not known */
} QuernInlineProgress;

typedef void (*QuernInlineFunc)(const QuernInlineProgress *progress, gpointer user_data);

/* Whether it has the costs of instructions that this needs. */
gboolean quern_profile_can_be_inlined(const QuernProfile *profile);

/* A copy of the finder's profile, whose inlining says what became of each object. @on_progress may
 * be NULL, and runs on this thread. */
QuernProfile *quern_inline(QuernFinder *finder, QuernInlineFunc on_progress, gpointer user_data);

/* The same for a sampled profile, whose frames stay as they are and only get their lines. */
QuernProfile *quern_place_samples(QuernFinder *finder, QuernInlineFunc on_progress,
                                  gpointer user_data);

/* Whether a comparison of two results would show no change that inlining alone has made. */
gboolean quern_inlinings_match(const QuernProfile *a, const QuernProfile *b);
