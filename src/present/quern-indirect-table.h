/* The flat list of all direct and indirect callees, or callers, of one function. */
#pragma once

#include "model/quern-tree.h"
#include "present/quern-table.h"

/* For the root and kind of @query. Sorts by "cost", "self", "distance", "name" or "location". */
QuernTable *quern_indirect_table_new(const QuernViewContext *context, const QuernTreeQuery *query,
                                     QuernSort sort);
QuernFlow *quern_indirect_table_get_flow(const QuernTable *self);
