/* How one rule of a limit fared in one profile. It outlives the profile. */
#pragma once

#include "model/quern-limit.h"
#include "present/quern-causes.h"
#include "present/quern-table.h"

typedef struct {
    const QuernLimit *limit;
    QuernLimitRule rule;
    char *profile;  /* raw, like the next two */
    char *function; /* as the file spells it; NULL for the total */
    char *event;    /* "calls" for a number of calls */
    gboolean is_ratio;
    QuernFigure figure;
    gboolean has_passed;

    char *measured; /* printable, like the next three */
    char *change;
    char *allowed;
    char *sentence; /* "Instructions in total: 1,000 → 1,120 (+120 · +12.0%); at most +2.0% is
                       allowed" */
    GArray *causes; /* QuernCause, if it has failed; else NULL */
} QuernVerdict;

/* An empty array that owns its verdicts. */
GPtrArray *quern_verdicts_new(void);
/* Why @rule cannot be judged for the event and function of @query; or NULL. */
const char *quern_verdict_explain_refusal(const QuernLimit *limit, QuernLimitRule rule,
                                          const QuernCauseQuery *query);
QuernVerdict *quern_verdict_new(const QuernLimit *limit, QuernLimitRule rule, const char *profile,
                                const QuernCauseQuery *query);

guint quern_verdicts_count_failures(const GPtrArray *self);
/* Failures come first. It borrows @verdicts. */
QuernTable *quern_verdict_table_new(const GPtrArray *verdicts, gboolean with_profiles);
