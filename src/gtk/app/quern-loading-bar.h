/* How far a load has come, with Cancel. It is there only during one. */
#pragma once

#include "session/quern-opener.h"

#include <adwaita.h>

#define QUERN_TYPE_LOADING_BAR (quern_loading_bar_get_type())
G_DECLARE_FINAL_TYPE(QuernLoadingBar, quern_loading_bar, QUERN, LOADING_BAR, GtkBox)

/* Once. */
void quern_loading_bar_set_opener(QuernLoadingBar *self, QuernOpener *opener);
