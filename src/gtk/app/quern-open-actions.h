/* The ways to name a profile in a window: as a file, a folder, a remote or a recent one, or by a
 * drop. Each is there to open it ("win.open-…") and to compare with it ("win.compare-…"). */
#pragma once

#include "session/quern-opener.h"

#include <gtk/gtk.h>

/* The two menus are kept filled with the recent profiles. */
void quern_open_actions_install(GtkApplicationWindow *window, QuernOpener *opener, GMenu *recent,
                                GMenu *recent_baselines);
/* Reloads it, if it is what is open. */
void quern_open_or_reload(QuernOpener *opener, const char *location, QuernOpenFlags flags);
