/* Tells the session which views are in sight and how far they are scrolled, and puts them back so
 * when the user returns. */
#pragma once

#include "gtk/panes/quern-pane-area.h"

void quern_sight_follow(QuernPaneArea *area, QuernSession *session);
