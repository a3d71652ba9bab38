/* The functions of two profiles, with their changes. An item is a pair of the comparison. */
#pragma once

#include "analysis/quern-comparison.h"
#include "analysis/quern-lookup.h"
#include "analysis/quern-table.h"

#define QUERN_TYPE_CHANGE_TABLE (quern_change_table_get_type())
G_DECLARE_FINAL_TYPE(QuernChangeTable, quern_change_table, QUERN, CHANGE_TABLE, QuernTable)

typedef struct {
    guint n_events; /* at least 1; the first one sorts */
    const QuernCommonEvent *events[QUERN_MAX_SHOWN];
    QuernSort sort; /* by the size of the change in "self", "inclusive" or "calls"; or "name" */
    QuernFilter *filter; /* may be NULL */
    gboolean changed_only;
} QuernChangeQuery;

QuernChangeTable *quern_change_table_new(QuernComparison *comparison,
                                         const QuernChangeQuery *query);

/* Whether the inclusive cost of a pair is not exact, on either side, in any event of the query. */
gboolean quern_change_table_is_approximate(const QuernChangeTable *self, guint32 pair);
