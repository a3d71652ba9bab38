/* The overview of a profile. Signal: "place-chosen", with the id of a node in the tree of places.
 */
#pragma once

#include "session/quern-session.h"

#include <adwaita.h>

#define QUERN_TYPE_OVERVIEW_VIEW (quern_overview_view_get_type())
G_DECLARE_FINAL_TYPE(QuernOverviewView, quern_overview_view, QUERN, OVERVIEW_VIEW, AdwBin)

void quern_overview_view_set_session(QuernOverviewView *self, QuernSession *session);
