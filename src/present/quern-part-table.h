/* All the parts of a profile, chosen or not, each with its share and one function's cost in it.
 * In a comparison, those that only the old side has follow. */
#pragma once

#include "present/quern-table.h"

/* @function may be QUERN_NONE. A row's item is its part. */
QuernTable *quern_part_table_new(const QuernViewContext *context, guint32 function, QuernSort sort);
