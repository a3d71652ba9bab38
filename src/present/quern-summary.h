/* The little that a list keeps of a profile. Immutable, and shared between threads. */
#pragma once

#include "io/quern-run.h"
#include "model/quern-measure.h"

typedef enum {
    QUERN_SUMMARY_WHOLE,
    QUERN_SUMMARY_WARNED,  /* it was read with warnings */
    QUERN_SUMMARY_CUT,     /* so its totals may be less than those of the run */
    QUERN_SUMMARY_EMPTY,   /* from here on there are no figures */
    QUERN_SUMMARY_FAILED,  /* it is unreadable, or damaged past reading */
    QUERN_SUMMARY_FOREIGN, /* it is no profile */
} QuernSummaryState;

typedef struct {
    guint64 stamp; /* of the run, as it was when it was read */
    QuernSummaryState state;
    char *problem; /* raw; may be NULL */
    GStrv strays;  /* files that are named like its dumps, but proved not to be; may be NULL */

    char *command;               /* raw; may be NULL */
    GPtrArray *measures;         /* the recorded ones, and the derived ones that were asked for */
    const QuernMeasure *measure; /* the first that was asked for; NULL if it has no such event */
    gint64 *totals;              /* a vector */
    gint64 peak_memory;          /* in bytes; 0 if it is not stated */
    GPtrArray *all_measures;     /* owns the others */
} QuernSummary;

/* Loads @run, which blocks. NULL if it is cancelled. @events and @formulas are the user's, and may
 * be NULL. */
QuernSummary *quern_summary_read(const QuernRun *run, const char *const *events, GVariant *formulas,
                                 GCancellable *cancellable);
QuernSummary *quern_summary_ref(QuernSummary *self);
void quern_summary_unref(QuernSummary *self);

static inline gboolean quern_summary_has_figures(const QuernSummary *self)
{
    return self->state < QUERN_SUMMARY_EMPTY;
}
