/* The list of functions: sorted, filtered, grouped, and opened into levels and contexts. In a
 * comparison it has those of both profiles, and sorts by the size of their changes. */
#pragma once

#include "model/quern-groups.h"
#include "model/quern-lookup.h"
#include "present/quern-table.h"

#define QUERN_TYPE_FUNCTION_TABLE (quern_function_table_get_type())
G_DECLARE_FINAL_TYPE(QuernFunctionTable, quern_function_table, QUERN, FUNCTION_TABLE, QuernTable)

typedef struct {
    QuernSort sort;           /* by "inclusive", "self", "calls", "name" or "location" */
    QuernNameMatcher *filter; /* may be NULL, like all the pointers */
    QuernGrouping grouping;
    /* Groups are closed, or open while there is a filter; these are the other way round. A group
     * without a name is "". */
    GHashTable *toggled_groups;
    gboolean groups_only; /* none is open, even with a filter */
    gboolean is_report;   /* changes are printed, so each figure needs a column */
    gboolean changed_only;

    GPtrArray *open_functions; /* QuernFunctionRef */
    QuernCosts *split_graph;   /* for their variants; made here if it is needed and NULL */
} QuernFunctionQuery;

QuernFunctionTable *quern_function_table_new(const QuernViewContext *context,
                                             const QuernFunctionQuery *query);

/* "12 of 1,207 functions": those that match the filter, shown or inside a closed group. */
char *quern_function_table_describe_count(QuernFunctionTable *self);
const char *quern_function_table_explain_emptiness(QuernFunctionTable *self);
/* NULL if not grouped. The item of a heading row is its group. */
const QuernGroups *quern_function_table_get_groups(QuernFunctionTable *self);
/* The group of a row of @graph, which in a comparison may be the old one. */
guint32 quern_function_table_find_group(QuernFunctionTable *self, const QuernCosts *costs,
                                        guint32 row);
/* Those of a function or group, in a comparison. */
void quern_function_table_get_sides(QuernFunctionTable *self, const QuernTableRow *row,
                                    QuernFigures sides[QUERN_N_SIDES]);
/* NULL if none was needed. */
QuernCosts *quern_function_table_get_split_graph(QuernFunctionTable *self);
