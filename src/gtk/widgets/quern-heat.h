/* The colour of heat, for all that shows it beside code. */
#pragma once

#include "present/quern-listing.h"

#include <gtk/gtk.h>
#include <math.h>

/* One hue whose strength varies, and blue for a drop, which read the same to the colour-blind and
 * in the dark. The root lifts what is merely warm into sight. */
static inline GdkRGBA quern_heat_color(const QuernListing *listing, guint row, float strongest)
{
    float alpha = strongest * sqrtf((float)quern_listing_get_heat(listing, row));
    return quern_listing_has_shrunk(listing, row) ? (GdkRGBA){0.1F, 0.55F, 0.9F, alpha}
                                                  : (GdkRGBA){1, 0.42F, 0, alpha};
}
