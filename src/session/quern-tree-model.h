/* The call tree of the root, downward or upward, or all that it reaches as a list. */
#pragma once

#include "model/quern-tree.h"
#include "session/quern-table-model.h"

#define QUERN_TYPE_TREE_MODEL (quern_tree_model_get_type())
G_DECLARE_FINAL_TYPE(QuernTreeModel, quern_tree_model, QUERN, TREE_MODEL, QuernTableModel)

/* A set of flags. The numbers are stored in the settings. */
typedef enum {
    QUERN_TREE_MODE_UP = 1 << 0,
    QUERN_TREE_MODE_FLAT = 1 << 1,
} QuernTreeMode;

QuernTreeMode quern_tree_model_get_mode(QuernTreeModel *self);
void quern_tree_model_set_mode(QuernTreeModel *self, QuernTreeMode mode);
/* NULL unless the table is of a tree. */
QuernTree *quern_tree_model_get_tree(QuernTreeModel *self);
/* From the cursor on, which then goes to its end. Does nothing in a list. */
void quern_tree_model_open_hot_path(QuernTreeModel *self);
