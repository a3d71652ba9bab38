/* The call tree, with its crumbs and its choice of kind. */
#pragma once

#include "gtk/views/quern-view.h"

#define QUERN_TYPE_TREE_VIEW (quern_tree_view_get_type())
G_DECLARE_FINAL_TYPE(QuernTreeView, quern_tree_view, QUERN, TREE_VIEW, QuernView)
