/* The way from the whole profile to where a view is now, as buttons. */
#pragma once

#include "model/quern-tree.h"

#include <gtk/gtk.h>

/* Each button activates @action with its node of @tree, or with QUERN_NONE for the whole profile.
 * A NULL @tree empties @box. */
void quern_crumbs_fill(GtkBox *box, const QuernTree *tree, const char *action);
