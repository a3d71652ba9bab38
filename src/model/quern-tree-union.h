/* The tree of a comparison with the paths of both sides, so that what vanished or shrank has a node
 * and the changes under a node add up to its own. */
#pragma once

#include "model/quern-tree.h"

/* As quern_tree_new(), but in a comparison @query must not zoom. */
QuernTree *quern_tree_new_of_both_sides(const QuernViewContext *context,
                                        const QuernTreeQuery *query);
