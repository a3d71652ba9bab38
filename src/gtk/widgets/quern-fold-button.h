/* Shows whether a view has recursion folded, and lets the user say. */
#pragma once

#include "session/quern-session.h"

#include <gtk/gtk.h>

/* Once, for a toggle button that is otherwise blank. */
void quern_fold_button_set_up(GtkToggleButton *button, QuernSession *session);
/* Hidden if @tree is NULL, or cannot be folded. */
void quern_fold_button_show(GtkToggleButton *button, const QuernTree *tree);
