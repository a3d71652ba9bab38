/* The window's size, panes and view choices, which are stored when it closes. */
#pragma once

#include <gtk/gtk.h>

/* Sets them from @settings. The result holds their changes back until it is applied. */
GSettings *quern_window_state_bind(GtkWidget *window, GSettings *settings);
