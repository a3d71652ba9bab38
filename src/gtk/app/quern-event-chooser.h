/* The button that picks the event to view by, and further events to show as columns. */
#pragma once

#include "session/quern-session.h"

#include <adwaita.h>

#define QUERN_TYPE_EVENT_CHOOSER (quern_event_chooser_get_type())
G_DECLARE_FINAL_TYPE(QuernEventChooser, quern_event_chooser, QUERN, EVENT_CHOOSER, AdwBin)

/* Once. */
void quern_event_chooser_set_session(QuernEventChooser *self, QuernSession *session);
void quern_event_chooser_pop_up(QuernEventChooser *self);
