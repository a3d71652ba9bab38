/* The flame graph, the treemap or the call graph, with its controls. The picture is made off the UI
 * thread and only while it is on screen; the old one stays until then. */
#pragma once

#include "gtk/widgets/quern-canvas.h"
#include "session/quern-session.h"

#define QUERN_TYPE_PICTURE_VIEW (quern_picture_view_get_type())
G_DECLARE_FINAL_TYPE(QuernPictureView, quern_picture_view, QUERN, PICTURE_VIEW, GtkBox)

void quern_picture_view_set_up(QuernPictureView *self, QuernSession *session,
                               QuernPictureKind kind);
/* For the treemap: goes to a node under the root of the tree of places. */
void quern_picture_view_show_place(QuernPictureView *self, guint64 id);
