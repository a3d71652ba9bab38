/* A table about the selected function. It is rebuilt off the UI thread whenever the session or its
 * sort order changes, but only while it is on screen. */
#pragma once

#include "gtk/quern-session.h"
#include "gtk/quern-table-view.h"

#define QUERN_TYPE_DETAIL_VIEW (quern_detail_view_get_type())
G_DECLARE_FINAL_TYPE(QuernDetailView, quern_detail_view, QUERN, DETAIL_VIEW, AdwBin)

typedef enum {
    QUERN_DETAIL_CALLERS,
    QUERN_DETAIL_CALLEES,
    QUERN_DETAIL_EVENTS,
    QUERN_DETAIL_PARTS,
} QuernDetail;

/* Activating a row goes to its function, shows its event, or chooses its part alone. */
void quern_detail_view_set_up(QuernDetailView *self, QuernSession *session, QuernDetail detail);
QuernTableView *quern_detail_view_get_table_view(QuernDetailView *self);
