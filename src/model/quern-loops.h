/* Loops, with their costs. Each belongs to one function: the innermost that is shown and holds it.
 */
#pragma once

#include "model/quern-loop.h"
#include "model/quern-measure.h"

/* An array of QuernLoop, in order of address. In a comparison, those that vanished follow. */
GPtrArray *quern_loops_list(QuernCosts *costs, guint32 function);
/* Those of all functions: at least the @limit costliest, which come first. The search ends after
 * @max_functions. In a comparison, they are of the functions that changed, and go by the size of
 * their change. */
GPtrArray *quern_loops_rank(QuernCosts *costs, const QuernMeasure *measure, gboolean by_inclusive,
                            guint limit, guint max_functions);
/* Whether it turns about as often as it is entered from the loop around it, or at all. */
gboolean quern_loop_looks_quadratic(const QuernLoop *self);
