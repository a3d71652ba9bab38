/* Every view of a session, placed as a layout says. Dividers and tabs can be dragged. */
#pragma once

#include "gtk/views/quern-view.h"
#include "session/quern-pane-layout.h"

#define QUERN_TYPE_PANE_AREA (quern_pane_area_get_type())
G_DECLARE_FINAL_TYPE(QuernPaneArea, quern_pane_area, QUERN, PANE_AREA, GtkWidget)

/* Once, before any of the calls below. */
void quern_pane_area_set_session(QuernPaneArea *self, QuernSession *session);
QuernPaneLayout *quern_pane_area_get_layout(QuernPaneArea *self);
QuernView *quern_pane_area_get_view(QuernPaneArea *self, const QuernViewInfo *view);
/* Shows it, and gives it the keyboard. One that is not offered is passed over. */
void quern_pane_area_go_to(QuernPaneArea *self, const QuernViewInfo *view);
