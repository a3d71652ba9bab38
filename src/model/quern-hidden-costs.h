/* What of a function's self cost was spent in calls that pruning has taken out. */
#pragma once

#include "model/quern-costs.h"
#include "model/quern-measure.h"

typedef struct {
    const QuernFunction *callee; /* as it was called, without levels and callers */
    gint64 vector[];
} QuernHiddenCost;

/* An array of QuernHiddenCost, in no order; empty unless the costs are pruned. In a comparison, of
 * the new side, and the old side is 0. */
GPtrArray *quern_hidden_costs_list(QuernCosts *costs, guint32 function);
/* Adds to such an array. @pair is a call that was made in @strand, of the new side. */
void quern_hidden_costs_add(GPtrArray *self, const QuernCosts *costs, const QuernStrand *strand,
                            const QuernPair *pair);
/* The costliest first. */
void quern_hidden_costs_sort(GPtrArray *self, const QuernMeasure *measure);
