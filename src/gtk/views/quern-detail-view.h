/* Any table about the selected function; that of the parts has buttons to choose them. */
#pragma once

#include "gtk/views/quern-view.h"

#define QUERN_TYPE_DETAIL_VIEW (quern_detail_view_get_type())
G_DECLARE_FINAL_TYPE(QuernDetailView, quern_detail_view, QUERN, DETAIL_VIEW, QuernView)
