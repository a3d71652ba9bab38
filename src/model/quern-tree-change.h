/* What the paths of a tree cost in the old profile of a comparison. */
#pragma once

#include "model/quern-change.h"
#include "model/quern-tree.h"

/* The last step of making a tree whose scope has a comparison; else it does nothing. */
void quern_tree_compare(QuernTree *self);

/* Of a node's cost, or of its own cost. A rest has none, since its members are not known. */
QuernChange quern_tree_get_change(const QuernTree *self, guint32 node, gboolean of_own);
/* The same from -1 to 1, for its colour. */
double quern_tree_weigh_change(const QuernTree *self, guint32 node, gboolean of_own);
