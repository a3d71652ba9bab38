/* The callers or the callees of one function. */
#pragma once

#include "model/quern-calls.h"
#include "present/quern-table.h"

/* Sorts by "cost", "calls", "per call", "name" or "location". */
QuernTable *quern_call_table_new(const QuernViewContext *context, guint32 function,
                                 QuernDirection direction, QuernSort sort);
const QuernCall *quern_call_table_get_call(const QuernTable *self, guint row);
QuernDirection quern_call_table_get_direction(const QuernTable *self);
