/* A text view in GTK 4.8 changes its adjustments while it draws. A scrollbar that follows them
 * directly then needs a layout in mid-frame, and is left out of that frame with a warning. */
#pragma once

#include <gtk/gtk.h>

/* A floating adjustment that follows @real between frames, and moves it at once. */
GtkAdjustment *quern_late_adjustment_new(GtkAdjustment *real);

/* Calls @callback with the GObject @owner between frames, when the width of @view has changed. */
void quern_watch_width(GtkScrollable *view, GCallback callback, gpointer owner);
