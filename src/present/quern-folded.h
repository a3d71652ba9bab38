/* A tree as folded stacks, "main;parse;read 1204", which flame graph tools read. */
#pragma once

#include "model/quern-tree.h"

/* The counts add up to the cost of the node that is zoomed to. A comparison is not zoomed, and has
 * the old count before the new. @caveat is set to what the user must be told about them, or to
 * NULL. */
GBytes *quern_fold_stacks(const QuernViewContext *context, const QuernTreeQuery *query,
                          char **caveat);
