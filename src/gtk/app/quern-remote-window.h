/* Open Remote: asks for a host and a path, and remembers them. Signal: "chosen", with the location.
 */
#pragma once

#include <adwaita.h>

#define QUERN_TYPE_REMOTE_WINDOW (quern_remote_window_get_type())
G_DECLARE_FINAL_TYPE(QuernRemoteWindow, quern_remote_window, QUERN, REMOTE_WINDOW, AdwWindow)

/* @settings may be NULL. */
GtkWindow *quern_remote_window_new(GtkWindow *parent, GSettings *settings);
