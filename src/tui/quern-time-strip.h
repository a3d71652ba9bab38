/* The lines that show when each thread was at work, and the keys that choose a span of that time.
 */
#pragma once

#include "session/quern-activity-model.h"
#include "tui/quern-pane.h"

typedef struct {
    QuernViewModel *model;
    QuernDialogue *dialogue; /* borrowed */
} QuernTimeStrip;

void quern_time_strip_init(QuernTimeStrip *self, QuernSession *session, QuernDialogue *dialogue);
void quern_time_strip_clear(QuernTimeStrip *self);
/* Takes lines off @screen if there is something to show, and returns them. */
QuernRect quern_time_strip_draw(const QuernTimeStrip *self, QuernRect *screen);
/* For QUERN_DO_SPAN and the four after it. There must be a context. */
void quern_time_strip_act(QuernTimeStrip *self, QuernAction action);
