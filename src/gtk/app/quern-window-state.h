/* The window's size, panes and view choices, which are stored when it closes. */
#pragma once

#include "session/quern-pane-layout.h"

#include <gtk/gtk.h>

/* Sets them from @settings. The result holds their changes back until it is applied. Both may be
 * NULL. */
GSettings *quern_window_state_bind(GtkWindow *window, QuernPaneLayout *layout, GSettings *settings);
