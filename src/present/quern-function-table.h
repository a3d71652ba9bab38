/* The list of functions: sorted, filtered, grouped, and opened into levels and callers. Changes
 * sort by their size. */
#pragma once

#include "model/quern-groups.h"
#include "model/quern-lookup.h"
#include "model/quern-name-matcher.h"
#include "present/quern-table.h"

typedef struct {
    QuernSort sort;            /* by "inclusive", "self", "calls", "name" or "location" */
    QuernNameMatcher *matcher; /* may be NULL, like all the pointers */
    QuernGrouping grouping;
    /* Groups are closed, or open while there is a matcher; these are the other way round. A group
     * without a name is "". */
    GHashTable *toggled_groups;
    gboolean groups_only; /* none is open, even with a matcher */
    gboolean is_report;   /* changes are printed, so each figure needs a column */
    gboolean changed_only;
    guint max_functions; /* that the table need hold, unless they are grouped; 0 for all */

    GPtrArray *open_functions; /* QuernFunctionRef */
    QuernCosts *split_costs;   /* for their variants; made here if it is needed and NULL */
} QuernFunctionQuery;

QuernTable *quern_function_table_new(const QuernViewContext *context,
                                     const QuernFunctionQuery *query);

/* How many rows it would have without @max_functions. */
guint quern_function_table_count_all_rows(const QuernTable *self);
/* "12 of 1,207 functions": those that match, shown or inside a closed group. */
char *quern_function_table_describe_count(const QuernTable *self);
/* NULL if not grouped. The item of a heading row is its group. */
const QuernGroups *quern_function_table_get_groups(const QuernTable *self);
/* NULL if none were needed. */
QuernCosts *quern_function_table_get_split_costs(const QuernTable *self);
