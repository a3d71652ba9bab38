/* A tree as a table, each node followed by what lies under it. A row's item is its node. */
#pragma once

#include "model/quern-tree.h"
#include "present/quern-table.h"

#define QUERN_TYPE_TREE_TABLE (quern_tree_table_get_type())
G_DECLARE_FINAL_TYPE(QuernTreeTable, quern_tree_table, QUERN, TREE_TABLE, QuernTable)

/* Siblings are sorted by "cost", "self", "calls", "name" or "location". */
QuernTreeTable *quern_tree_table_new(const QuernViewContext *context, const QuernTreeQuery *query,
                                     QuernSort sort);
QuernTree *quern_tree_table_get_tree(QuernTreeTable *self);
/* The row of the node with this id, or QUERN_NONE. */
guint quern_tree_table_find(QuernTreeTable *self, guint64 id);
