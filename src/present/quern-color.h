/* The colour of a function, the same in every view and from run to run. */
#pragma once

#include "profile/quern-profile.h"

/* 0xRRGGBB, by the function's object or, where there is none, by its file. */
guint32 quern_color_of_function(const QuernFunction *function);
/* Vermilion for growth, blue for a drop and grey for neither, which the colour-blind tell apart. */
guint32 quern_color_of_change(double change);
