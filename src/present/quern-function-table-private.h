/* The state that the list's files share: quern-function-table.c picks and orders the rows,
 * -columns.c adds the columns, and -cells.c fills them. */
#pragma once

#include "present/quern-change-columns.h"
#include "present/quern-function-columns.h"
#include "present/quern-function-table.h"

enum {
    QUERN_LIST_FIELD_SELF = QUERN_N_FUNCTION_FIELDS + QUERN_QUANTITY_SELF,
    QUERN_LIST_FIELD_INCLUSIVE = QUERN_N_FUNCTION_FIELDS + QUERN_QUANTITY_INCLUSIVE,
    QUERN_LIST_FIELD_CALLS = QUERN_N_FUNCTION_FIELDS + QUERN_QUANTITY_CALLS,
    QUERN_LIST_FIELD_APPROXIMATE,
    QUERN_LIST_FIELD_KIND,
};

struct _QuernFunctionTable {
    QuernTable parent_instance;
    QuernGroups *groups;
    QuernGroups *old_groups;
    QuernCosts *split_graph;
    guint n_matches;
    guint n_functions;
};

/* The graph of a row that is no heading. */
static inline const QuernCosts *quern_function_table_get_row_graph(QuernFunctionTable *self,
                                                                   const QuernTableRow *row)
{
    return row->flags & QUERN_TABLE_ROW_DETAIL ? self->split_graph
                                               : quern_table_get_graph(&self->parent_instance, row);
}

void quern_function_table_add_columns(QuernTable *table, const QuernFunctionQuery *query);
void quern_function_table_fill_cell(QuernTable *table, const QuernTableRow *row,
                                    const QuernColumn *column, QuernCell *cell);
void quern_function_table_describe_cell(QuernTable *table, const QuernTableRow *row,
                                        const QuernColumn *column, QuernCell *cell);
