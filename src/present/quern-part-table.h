/* All the parts of a profile, chosen or not, each with its share and one function's cost in it.
 * Parts are not compared: in a comparison they are those of the new side. */
#pragma once

#include "present/quern-table.h"

/* @function may be QUERN_NONE. A row's item is its part. */
QuernTable *quern_part_table_new(const QuernViewContext *context, guint32 function, QuernSort sort);
