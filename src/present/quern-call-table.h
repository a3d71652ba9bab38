/* The callers or the callees of one function. */
#pragma once

#include "model/quern-calls.h"
#include "present/quern-table.h"

#define QUERN_TYPE_CALL_TABLE (quern_call_table_get_type())
G_DECLARE_FINAL_TYPE(QuernCallTable, quern_call_table, QUERN, CALL_TABLE, QuernTable)

/* Sorts by "cost", "calls", "per call", "name" or "location". */
QuernCallTable *quern_call_table_new(const QuernViewContext *context, guint32 function,
                                     QuernDirection direction, QuernSort sort);

const QuernCall *quern_call_table_get_call(QuernCallTable *self, guint row);

QuernDirection quern_call_table_get_direction(QuernCallTable *self);
/* Why there are no rows. */
const char *quern_call_table_explain_emptiness(QuernCallTable *self);
/* Why the rows add up to more than the function; or NULL. */
const char *quern_call_table_explain_overlaps(QuernCallTable *self);
