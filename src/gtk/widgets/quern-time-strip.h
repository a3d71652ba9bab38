/* When each thread was at work. Dragging over it chooses the span of time that counts. It is hidden
 * while the profile has no times. */
#pragma once

#include "session/quern-session.h"

#include <gtk/gtk.h>

#define QUERN_TYPE_TIME_STRIP (quern_time_strip_get_type())
G_DECLARE_FINAL_TYPE(QuernTimeStrip, quern_time_strip, QUERN, TIME_STRIP, GtkWidget)

/* Once. */
void quern_time_strip_set_session(QuernTimeStrip *self, QuernSession *session);
