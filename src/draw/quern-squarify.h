/* The squarified layout of Bruls, Huizing and van Wijk. */
#pragma once

#include "draw/quern-painter.h"

/* Fills @room with a box for each weight, in proportion. Weights are above 0, and give the squarest
 * boxes if the largest come first. */
void quern_squarify(QuernBox room, const double *weights, guint n_weights, QuernBox *boxes);
