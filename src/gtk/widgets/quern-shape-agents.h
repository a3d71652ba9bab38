/* GTK tells a screen reader of widgets alone. So the largest shapes of a picture each get one,
 * which draws nothing, and has the shape's words and the actions "shape.select" and "shape.open".
 * These go on to the parent's "canvas.select" and "canvas.open", with the number of the shape. */
#pragma once

#include "draw/quern-picture.h"

#include <gtk/gtk.h>

#define QUERN_TYPE_SHAPE_AGENT (quern_shape_agent_get_type())
G_DECLARE_FINAL_TYPE(QuernShapeAgent, quern_shape_agent, QUERN, SHAPE_AGENT, GtkWidget)

/* Without a @picture, they are all removed. */
void quern_shape_agents_update(GtkWidget *parent, QuernPicture *picture);
/* @unit is where the picture's unit square lies in @parent. */
void quern_shape_agents_place(GtkWidget *parent, QuernBox unit);
