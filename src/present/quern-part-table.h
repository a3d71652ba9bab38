/* All the parts of a profile, chosen or not, each with its share and one function's cost in it. */
#pragma once

#include "present/quern-table.h"

#define QUERN_TYPE_PART_TABLE (quern_part_table_get_type())
G_DECLARE_FINAL_TYPE(QuernPartTable, quern_part_table, QUERN, PART_TABLE, QuernTable)

/* @function may be QUERN_NONE. A row's item is its part. */
QuernPartTable *quern_part_table_new(const QuernViewContext *context, guint32 function,
                                     QuernSort sort);
