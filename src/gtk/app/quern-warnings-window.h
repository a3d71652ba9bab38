/* The list of what is wrong with a profile's files. */
#pragma once

#include "model/quern-view-context.h"

#include <adwaita.h>

#define QUERN_TYPE_WARNINGS_WINDOW (quern_warnings_window_get_type())
G_DECLARE_FINAL_TYPE(QuernWarningsWindow, quern_warnings_window, QUERN, WARNINGS_WINDOW, AdwWindow)

GtkWindow *quern_warnings_window_new(GtkWindow *parent, const QuernViewContext *context);
