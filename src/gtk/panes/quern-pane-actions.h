/* What keys and menus do to the panes. All act on the active view. */
#pragma once

#include "gtk/panes/quern-pane-area.h"

/* The group "panes". It must not outlive @area, and is off while that is not on screen. */
GActionGroup *quern_pane_actions_new(QuernPaneArea *area);
