/* The flat list of all direct and indirect callees, or callers, of one function. */
#pragma once

#include "model/quern-reach.h"
#include "present/quern-table.h"

#define QUERN_TYPE_REACH_TABLE (quern_reach_table_get_type())
G_DECLARE_FINAL_TYPE(QuernReachTable, quern_reach_table, QUERN, REACH_TABLE, QuernTable)

/* Sorts by "cost", "self", "distance", "name" or "location". */
QuernReachTable *quern_reach_table_new(const QuernViewContext *context, QuernFlow *flow,
                                       guint32 function, QuernSort sort);
QuernFlow *quern_reach_table_get_flow(QuernReachTable *self);
