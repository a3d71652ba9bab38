/* Shows any QuernPicture, with scrolling, tooltips, keys and the context menu. A call graph can
 * also be zoomed, and has a map.
 *
 * Signals: "shape-chosen" and "shape-activated", each with a shape; "went-up" on Escape; and
 * "restyled" when its size or font has changed. */
#pragma once

#include "draw/quern-picture.h"

#include <adwaita.h>

#define QUERN_TYPE_CANVAS (quern_canvas_get_type())
G_DECLARE_FINAL_TYPE(QuernCanvas, quern_canvas, QUERN, CANVAS, GtkWidget)

/* With @is_new_subject it scrolls to the picture's start. @picture may be NULL. */
void quern_canvas_set_picture(QuernCanvas *self, QuernPicture *picture, gboolean is_new_subject);
QuernPicture *quern_canvas_get_picture(QuernCanvas *self);
void quern_canvas_set_filter(QuernCanvas *self, QuernNameMatcher *filter);
/* A row of the picture's graph. */
void quern_canvas_set_selected(QuernCanvas *self, guint32 row);
/* Sets the size and font of @query to its own. */
void quern_canvas_fit_query(QuernCanvas *self, QuernPictureQuery *query);

/* Around the middle of the view. A @factor of 0 fits the picture in. */
void quern_canvas_zoom(QuernCanvas *self, double factor);
/* Where a box of the picture lies in the widget. */
QuernBox quern_canvas_locate(QuernCanvas *self, QuernBox box);

/* A painter in the font of @widget and the current colours. */
QuernPainter *quern_painter_new_for_widget(GtkWidget *widget);
