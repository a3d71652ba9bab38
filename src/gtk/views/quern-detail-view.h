/* A table about the selected function. It is rebuilt off the UI thread whenever the session or its
 * sort order changes, but only while it is on screen. */
#pragma once

#include "gtk/widgets/quern-table-view.h"
#include "session/quern-requests.h"
#include "session/quern-session.h"

#define QUERN_TYPE_DETAIL_VIEW (quern_detail_view_get_type())
G_DECLARE_FINAL_TYPE(QuernDetailView, quern_detail_view, QUERN, DETAIL_VIEW, AdwBin)

/* Activating a row goes to its function, shows its event, or chooses its part alone. */
void quern_detail_view_set_up(QuernDetailView *self, QuernSession *session, QuernDetail detail);
QuernTableView *quern_detail_view_get_table_view(QuernDetailView *self);
