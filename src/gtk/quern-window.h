#pragma once

#include "analysis/quern-part-choice.h"
#include "gtk/quern-opener.h"

#include <adwaita.h>

#define QUERN_TYPE_WINDOW (quern_window_get_type())
G_DECLARE_FINAL_TYPE(QuernWindow, quern_window, QUERN, WINDOW, AdwApplicationWindow)

/* @settings may be NULL. */
QuernWindow *quern_window_new(GtkApplication *application, GSettings *settings);

QuernSession *quern_window_get_session(QuernWindow *self);
QuernOpener *quern_window_get_opener(QuernWindow *self);

/* For the next profile that opens: its parts, which the window takes over, and its events. Both
 * come from the command line, so the window reports those that are not there. */
void quern_window_preset(QuernWindow *self, QuernPartChoice *parts, const char *const *events);
