/* The flame graph, the treemap or the call graph, with its controls. */
#pragma once

#include "gtk/views/quern-view.h"

#define QUERN_TYPE_PICTURE_VIEW (quern_picture_view_get_type())
G_DECLARE_FINAL_TYPE(QuernPictureView, quern_picture_view, QUERN, PICTURE_VIEW, QuernView)
