/* Brings a view back to where it was scrolled. Its content comes later, and is laid out and
 * scrolled to its start over several frames, so the position is held until all that is over. */
#pragma once

#include "session/quern-view-model.h"

#include <gtk/gtk.h>

/* Ends early if the user goes elsewhere, or works in @view. */
void quern_scroll_keeper_hold(GtkScrollable *view, QuernViewModel *model, double x, double y);
