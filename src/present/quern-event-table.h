/* Every event, recorded or derived, for one function or for the whole profile. */
#pragma once

#include "present/quern-table.h"

/* With QUERN_NONE for @function, it lists the totals. A row's item is its measure. */
QuernTable *quern_event_table_new(const QuernViewContext *context, guint32 function,
                                  QuernSort sort);
