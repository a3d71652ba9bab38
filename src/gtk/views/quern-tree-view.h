/* The call tree of the selected function, downward or upward, or all that it reaches as a list. */
#pragma once

#include "session/quern-session.h"

#include <gtk/gtk.h>

#define QUERN_TYPE_TREE_VIEW (quern_tree_view_get_type())
G_DECLARE_FINAL_TYPE(QuernTreeView, quern_tree_view, QUERN, TREE_VIEW, GtkBox)

void quern_tree_view_set_session(QuernTreeView *self, QuernSession *session);
