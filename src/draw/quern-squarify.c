#include "draw/quern-squarify.h"

#include <math.h>

/* How many of the areas make the strip along @side whose worst box is squarest. */
static guint measure_strip(const double *weights, guint n_weights, double scale, double side)
{
    double sum = 0;
    double least = INFINITY;
    double most = 0;
    double best = INFINITY;
    for (guint i = 0; i < n_weights; i++) {
        sum += weights[i] * scale;
        least = MIN(least, weights[i] * scale);
        most = MAX(most, weights[i] * scale);
        double square = sum / side * sum / side;
        double worst = MAX(most / square, square / least);
        if (i > 0 && worst > best)
            return i;
        best = worst;
    }
    return n_weights;
}

static double add_up(const double *weights, guint n_weights)
{
    double sum = 0;
    for (guint i = 0; i < n_weights; i++)
        sum += weights[i];
    return sum;
}

void quern_squarify(QuernBox room, const double *weights, guint n_weights, QuernBox *boxes)
{
    while (n_weights > 0) {
        gboolean is_wide = room.width >= room.height;
        double left = add_up(weights, n_weights);
        double side = is_wide ? room.height : room.width;
        guint length = measure_strip(weights, n_weights, room.width * room.height / left, side);
        double sum = add_up(weights, length);
        double thickness = (is_wide ? room.width : room.height) * (sum / left);
        double along = 0;
        for (guint i = 0; i < length; i++) {
            double size = side * weights[i] / sum;
            boxes[i] = is_wide ? (QuernBox){room.x, room.y + along, thickness, size}
                               : (QuernBox){room.x + along, room.y, size, thickness};
            along += size;
        }
        room = is_wide
                   ? (QuernBox){room.x + thickness, room.y, room.width - thickness, room.height}
                   : (QuernBox){room.x, room.y + thickness, room.width, room.height - thickness};
        weights += length;
        boxes += length;
        n_weights -= length;
    }
}
