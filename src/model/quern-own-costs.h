/* Some costs again, charged to the user's own code. Making them reads binaries. */
#pragma once

#include "model/quern-costs.h"

/* Both have My Code on, and inlined functions where those can be had. They differ if only the new
 * side of a comparison has them: the second are then of that side alone. */
typedef struct {
    QuernCosts *of_functions;
    QuernCosts *of_lines;
} QuernOwnCosts;

/* @steps made @costs. Unless @function is QUERN_NONE they are focused on it; or with @keeps_it, it
 * is in sight as if it were the user's own. */
QuernOwnCosts quern_own_costs_make(QuernCosts *costs, const GArray *steps, QuernFinder *finder,
                                   guint32 function, gboolean keeps_it);
