#include "model/quern-measure.h"

#include <math.h>

#define NOTICEABLE_SHARE 0.02
/* Chance leads further than this many standard deviations once in twenty times. */
#define NOISE_DEVIATIONS 2
#define DIVISOR_OF_CHANGES 1000000000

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

static QuernFigure join(const QuernMeasure *self, QuernFigure old, QuernFigure new)
{
    if (!self->old)
        return new;
    return (QuernFigure){.value = new.value,
                         .divisor = new.divisor,
                         .approximate = new.approximate || self->is_cut,
                         .is_compared = TRUE,
                         .old_value = old.value,
                         .old_divisor = old.divisor,
                         .is_old_approximate = old.approximate || self->old->is_cut};
}

/* A count of samples varies by its square root. */
QuernFigure quern_measure_join(const QuernMeasure *self, QuernFigure old, QuernFigure new)
{
    QuernFigure figure = join(self, old, new);
    if (!self->old || old.value == new.value)
        return figure;
    double variance = self->sample_size * fabs((double)new.value) +
                      self->old->sample_size * fabs((double)old.value);
    figure.is_noise =
        fabs((double)new.value - (double)old.value) < NOISE_DEVIATIONS * sqrt(variance);
    return figure;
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
    return join(self, count_on_side(vector + (self->old ? self->old->offset : 0)),
                count_on_side(vector + self->offset));
}

static gboolean is_ratio(QuernFigure self)
{
    return self.divisor != 0 || self.old_divisor != 0;
}

static double get_number(QuernFigure self, QuernSide side)
{
    QuernFigure own = quern_figure_get_side(self, side);
    return !is_ratio(self)    ? (double)own.value
           : own.divisor != 0 ? (double)own.value / (double)own.divisor
                              : 0;
}

QuernFigure quern_figure_get_change(QuernFigure self)
{
    QuernFigure change = {.approximate = self.approximate || self.is_old_approximate};
    if (is_ratio(self)) {
        double scaled =
            (get_number(self, QUERN_NEW) - get_number(self, QUERN_OLD)) * DIVISOR_OF_CHANGES;
        change.divisor = self.divisor != 0 && self.old_divisor != 0 ? DIVISOR_OF_CHANGES : 0;
        change.value = change.divisor != 0 ? llround(CLAMP(scaled, -0x1p62, 0x1p62)) : 0;
        change.approximate |= fabs(scaled) > 0x1p62;
    } else if (__builtin_sub_overflow(self.value, self.old_value, &change.value)) {
        return (QuernFigure){.value = self.value < 0 ? G_MININT64 : G_MAXINT64,
                             .approximate = TRUE};
    }
    return change;
}

gint64 quern_figure_get_real_change(QuernFigure self)
{
    return self.is_noise ? 0 : quern_figure_get_change(self).value;
}

gboolean quern_figure_get_growth(QuernFigure self, double *share)
{
    double old = get_number(self, QUERN_OLD);
    double change = is_ratio(self) ? get_number(self, QUERN_NEW) - old
                                   : (double)quern_figure_get_change(self).value;
    gboolean has_growth = old != 0 && (!is_ratio(self) || self.divisor != 0);
    *share = has_growth ? change / fabs(old) : 0;
    return has_growth;
}

gboolean quern_figure_exceeds(QuernFigure self, double share)
{
    g_return_val_if_fail(self.is_compared, FALSE);
    double growth;
    gboolean has_grown = is_ratio(self) ? get_number(self, QUERN_NEW) > get_number(self, QUERN_OLD)
                                        : self.value > self.old_value;
    /* Growth of exactly the share passes, however the two quotients were rounded. */
    return has_grown && (!quern_figure_get_growth(self, &growth) || growth > share * (1 + 1e-12));
}

double quern_figure_get_full_change(QuernFigure self)
{
    double noticeable = fabs(get_number(self, QUERN_NEW)) * NOTICEABLE_SHARE *
                        (is_ratio(self) ? DIVISOR_OF_CHANGES : 1);
    return MAX((double)quern_magnitude(quern_figure_get_change(self).value), MAX(noticeable, 1));
}
