/* The one table of the window's keys, from which its accelerators and its help are made. */
#pragma once

#include <gtk/gtk.h>

void quern_shortcuts_install(GtkApplication *application);
GtkWindow *quern_shortcuts_window_new(GtkWindow *parent);
