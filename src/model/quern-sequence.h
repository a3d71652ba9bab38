/* A tree whose nodes stand in the order in which they ran: each is an unbroken stretch of samples
 * with one stack, or of calls to one function. */
#pragma once

#include "model/quern-tree.h"

/* Whether all of the costs have an order, in the first event. A comparison has none. */
gboolean quern_sequence_exists(const QuernViewContext *context);
/* For such a context. Of @query, it goes by the root, the zoom, the least share and the flow. */
QuernTree *quern_sequence_new(const QuernViewContext *context, const QuernTreeQuery *query);
