/* The Layout menu: the named layouts, saving and forgetting them, and the views that are closed. */
#pragma once

#include "session/quern-pane-layout.h"

#include <adwaita.h>

/* @actions is the group "panes". @settings may be NULL. */
void quern_layout_menu_attach(GtkMenuButton *button, QuernPaneLayout *layout, GActionGroup *actions,
                              GSettings *settings);
