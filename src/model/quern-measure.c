#include "model/quern-measure.h"

#define NOTICEABLE_SHARE 0.02

/* A weighted sum that does not fit is held at the limit, and is then not exact. */
static gint64 weigh(const gint64 *weights, const gint64 *vector, guint64 events, gboolean *clipped)
{
    gint64 sum = 0;
    for (; events; events &= events - 1) {
        int event = __builtin_ctzll(events);
        gint64 term;
        if (__builtin_mul_overflow(weights[event], vector[event], &term) ||
            __builtin_add_overflow(sum, term, &sum)) {
            *clipped = TRUE;
            return (weights[event] < 0) != (vector[event] < 0) ? G_MININT64 : G_MAXINT64;
        }
    }
    return sum;
}

static QuernFigure apply_to_side(const QuernMeasure *self, const gint64 *vector)
{
    vector += self->offset;
    QuernFigure figure = {.approximate = ((guint64)vector[QUERN_SLOT_MARKS] & self->events) != 0};
    figure.value =
        weigh(self->weights, vector + QUERN_SLOT_EVENTS, self->events, &figure.approximate);
    if (self->is_ratio)
        figure.divisor = weigh(self->divisor_weights, vector + QUERN_SLOT_EVENTS, self->events,
                               &figure.approximate);
    return figure;
}

QuernFigure quern_measure_join(const QuernMeasure *self, QuernFigure old, QuernFigure new)
{
    if (!self->old)
        return new;
    return (QuernFigure){new.value, 0,         new.approximate || self->is_cut,
                         TRUE,      old.value, old.approximate || self->old->is_cut};
}

QuernFigure quern_measure_apply(const QuernMeasure *self, const gint64 *vector)
{
    QuernFigure figure = apply_to_side(self, vector);
    return self->old ? quern_measure_join(self, apply_to_side(self->old, vector), figure) : figure;
}

static QuernFigure count_on_side(const gint64 *vector)
{
    return (QuernFigure){.value = vector[QUERN_SLOT_CALLS],
                         .approximate =
                             ((guint64)vector[QUERN_SLOT_MARKS] & QUERN_MARK_CALLS) != 0};
}

QuernFigure quern_measure_count_calls(const QuernMeasure *self, const gint64 *vector)
{
    return quern_measure_join(self, count_on_side(vector + (self->old ? self->old->offset : 0)),
                              count_on_side(vector + self->offset));
}

QuernFigure quern_figure_get_change(QuernFigure self)
{
    QuernFigure change = {.approximate = self.approximate || self.is_old_approximate};
    if (__builtin_sub_overflow(self.value, self.old_value, &change.value))
        return (QuernFigure){.value = self.value < 0 ? G_MININT64 : G_MAXINT64,
                             .approximate = TRUE};
    return change;
}

gboolean quern_figure_get_growth(QuernFigure self, double *share)
{
    *share = self.old_value == 0 ? 0
                                 : (double)quern_figure_get_change(self).value /
                                       (double)quern_magnitude(self.old_value);
    return self.old_value != 0;
}

gboolean quern_figure_exceeds(QuernFigure self, double share)
{
    g_return_val_if_fail(self.is_compared, FALSE);
    double growth;
    /* Growth of exactly the share passes, however the two quotients were rounded. */
    return self.value > self.old_value &&
           (!quern_figure_get_growth(self, &growth) || growth > share * (1 + 1e-12));
}

double quern_figure_get_full_change(QuernFigure self)
{
    double noticeable = (double)quern_magnitude(self.value) * NOTICEABLE_SHARE;
    return MAX((double)quern_magnitude(quern_figure_get_change(self).value), MAX(noticeable, 1));
}
