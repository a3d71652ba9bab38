/* Every event, recorded or derived, for one function or for the whole profile. */
#pragma once

#include "present/quern-table.h"

#define QUERN_TYPE_EVENT_TABLE (quern_event_table_get_type())
G_DECLARE_FINAL_TYPE(QuernEventTable, quern_event_table, QUERN, EVENT_TABLE, QuernTable)

/* With QUERN_NONE for @function, it lists the totals. A row's item is its measure. */
QuernEventTable *quern_event_table_new(const QuernViewContext *context, guint32 function,
                                       QuernSort sort);
