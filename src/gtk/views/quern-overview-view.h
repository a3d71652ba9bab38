/* The overview, in one column or two. */
#pragma once

#include "gtk/views/quern-view.h"

#define QUERN_TYPE_OVERVIEW_VIEW (quern_overview_view_get_type())
G_DECLARE_FINAL_TYPE(QuernOverviewView, quern_overview_view, QUERN, OVERVIEW_VIEW, QuernView)
