/* Everything that a function calls, or is called by, however indirectly. */
#pragma once

#include "model/quern-flow.h"

typedef struct {
    guint32 distance; /* in calls; QUERN_NONE if the function is not reached, and 0 for the start */
    gboolean is_estimated;
    gboolean is_own_estimated;
    double cost; /* while both functions were on the stack, counted once */
    double own;
} QuernIndirectCost;

/* One for each function of the flow's costs. */
QuernIndirectCost *quern_indirect_costs_measure(const QuernFlow *flow, guint32 start);
