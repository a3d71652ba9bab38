/* Shows any QuernPictureModel, with scrolling, tooltips, keys and the context menu. A call graph
 * can also be zoomed, and has a map. */
#pragma once

#include "draw/quern-picture.h"
#include "session/quern-picture-model.h"

#include <adwaita.h>

#define QUERN_TYPE_CANVAS (quern_canvas_get_type())
G_DECLARE_FINAL_TYPE(QuernCanvas, quern_canvas, QUERN, CANVAS, GtkWidget)

/* Once, before it is shown. */
void quern_canvas_set_model(QuernCanvas *self, QuernPictureModel *model);
/* May be NULL. */
QuernPicture *quern_canvas_get_picture(QuernCanvas *self);
/* Around the middle of the view. A @factor of 0 fits the picture in. */
void quern_canvas_zoom(QuernCanvas *self, double factor);
/* Where a box of the picture lies in the widget. */
QuernBox quern_canvas_locate(QuernCanvas *self, QuernBox box);

/* A painter in the font of @widget and the current colours. */
QuernPainter *quern_painter_new_for_widget(GtkWidget *widget);
