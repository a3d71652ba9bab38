/* Shared by quern-canvas.c, its painting (-paint.c) and its input (-input.c). */
#pragma once

#include "gtk/widgets/quern-canvas.h"

enum {
    QUERN_CANVAS_INSET = 6
};

struct _QuernCanvas {
    GtkWidget parent_instance;
    GtkAdjustment *adjustments[2]; /* by GtkOrientation */
    GtkWidget *menu;

    QuernPicture *picture;
    QuernNameMatcher *filter;
    QuernMarks marks; /* its focus is shown only while the keyboard is in use */
    double zoom;
    double first_zoom;   /* until the user zooms, a graph is fitted again at each new size */
    gboolean must_place; /* a new subject, once there is a size */

    QuernPainter *painter;
    GdkTexture *base; /* the picture as it is in view; only the marks are painted each time */

    double drag_start[2];
    gboolean drags_map;
    double pointer[2];
    double pinch_start;
};

static inline gboolean quern_canvas_is_free(QuernCanvas *self)
{
    return self->picture &&
           quern_picture_get_scene(self->picture)->query->kind == QUERN_PICTURE_GRAPH;
}

void quern_canvas_zoom_at(QuernCanvas *self, double zoom, double x, double y);
/* Puts a point of the picture in the middle of the view. */
void quern_canvas_centre(QuernCanvas *self, double x, double y);

void quern_canvas_repaint(QuernCanvas *self);
void quern_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);
/* Empty while all of the picture is in view. */
QuernBox quern_canvas_get_map(QuernCanvas *self);

void quern_canvas_install_input(GtkWidgetClass *widget_class);
void quern_canvas_add_controllers(QuernCanvas *self);
void quern_canvas_set_focused(QuernCanvas *self, guint shape);
