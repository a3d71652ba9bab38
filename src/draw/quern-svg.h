/* What cairo leaves out of an SVG: it draws text as outlines, and has no tooltips. */
#pragma once

#include "draw/quern-picture.h"

/* For a painter's take_text. Appends an element to the GString @elements. */
void quern_svg_add_text(cairo_t *cr, PangoLayout *layout, gpointer elements);
/* One for each shape, where @cr would draw it. */
void quern_svg_add_tooltips(cairo_t *cr, QuernPicture *picture, GString *elements);
/* Lays @elements over the finished document. */
void quern_svg_insert(GString *document, const GString *elements);
