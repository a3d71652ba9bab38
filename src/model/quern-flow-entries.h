/* Where the paths of a tree start. */
#pragma once

#include "model/quern-flow.h"

/* An array of QuernShare: the outermost calls of @function or, for QUERN_NONE, the whole profile.
 * @cost is what they stand for: the figure that the list has for @function. */
GArray *quern_flow_list_entries(const QuernFlow *self, guint32 function, double *cost,
                                gboolean *is_estimated);
