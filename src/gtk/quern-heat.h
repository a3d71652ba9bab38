/* The colour of heat, for all that shows it beside code. */
#pragma once

#include <gtk/gtk.h>
#include <math.h>

/* One hue whose strength varies, which reads the same to the colour-blind and in the dark. The
 * root lifts what is merely warm into sight. */
static inline GdkRGBA quern_heat_color(double heat, float strongest)
{
    return (GdkRGBA){1, 0.42F, 0, strongest * sqrtf((float)heat)};
}
