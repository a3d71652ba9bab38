#pragma once

#include "profile/quern-part-choice.h"
#include "session/quern-opener.h"

#include <adwaita.h>

#define QUERN_TYPE_WINDOW (quern_window_get_type())
G_DECLARE_FINAL_TYPE(QuernWindow, quern_window, QUERN, WINDOW, AdwApplicationWindow)

QuernWindow *quern_window_new(GtkApplication *application, QuernOpener *opener);

QuernSession *quern_window_get_session(QuernWindow *self);
QuernOpener *quern_window_get_opener(QuernWindow *self);
