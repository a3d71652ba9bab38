/* A tree as a table, each node followed by what lies under it. A row's item is its node. */
#pragma once

#include "model/quern-tree.h"
#include "present/quern-table.h"

/* Siblings are sorted by "cost", "self", "calls", "name" or "location". */
QuernTable *quern_tree_table_new(const QuernViewContext *context, const QuernTreeQuery *query,
                                 QuernSort sort);
/* NULL for a table of another kind. */
QuernTree *quern_tree_table_get_tree(const QuernTable *self);
/* The row of the node with this id, or QUERN_NONE. */
guint quern_tree_table_find(const QuernTable *self, guint64 id);
