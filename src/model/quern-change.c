#include "model/quern-change.h"

#define NOTICEABLE_SHARE 0.02

static QuernFigure convert(QuernFigure figure, gint64 factor)
{
    gint64 limit = figure.value < 0 ? G_MININT64 : G_MAXINT64;
    if (__builtin_mul_overflow(figure.value, factor, &figure.value))
        return (QuernFigure){.value = limit, .approximate = TRUE};
    return figure;
}

static QuernChange subtract(QuernFigure old, QuernFigure new, const QuernCommonEvent *event)
{
    old.approximate |= event->is_cut[QUERN_OLD];
    new.approximate |= event->is_cut[QUERN_NEW];
    QuernChange change = {.sides = {old, new},
                          .difference.approximate = old.approximate || new.approximate,
                          .has_share = old.value != 0};
    if (__builtin_sub_overflow(new.value, old.value, &change.difference.value))
        change.difference =
            (QuernFigure){.value = new.value < 0 ? G_MININT64 : G_MAXINT64, .approximate = TRUE};
    if (change.has_share)
        change.share = (double)change.difference.value / (double)quern_magnitude(old.value);
    return change;
}

QuernChange quern_change_between(QuernFigure old, QuernFigure new, const QuernCommonEvent *event)
{
    return subtract(convert(old, event->factors[QUERN_OLD]),
                    convert(new, event->factors[QUERN_NEW]), event);
}

QuernChange quern_change_measure(const QuernFigures sides[QUERN_N_SIDES], QuernQuantity quantity,
                                 const QuernCommonEvent *event)
{
    QuernFigure figures[QUERN_N_SIDES] = {0};
    gboolean is_self = quantity == QUERN_QUANTITY_SELF;
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        const gint64 *vector = is_self ? sides[side].self : sides[side].inclusive;
        if (quantity == QUERN_QUANTITY_CALLS)
            figures[side].value = sides[side].calls;
        else if (vector)
            figures[side] = quern_measure_apply(event->measures[side], vector,
                                                is_self ? 0 : sides[side].approximate);
    }
    return (quantity == QUERN_QUANTITY_CALLS ? subtract : quern_change_between)(
        figures[QUERN_OLD], figures[QUERN_NEW], event);
}

gboolean quern_change_exceeds(const QuernChange *self, double share)
{
    /* Growth of exactly the share passes, however the two quotients were rounded. */
    return self->difference.value > 0 && (!self->has_share || self->share > share * (1 + 1e-12));
}

double quern_change_get_full_size(const QuernChange *self)
{
    double noticeable = (double)quern_magnitude(self->sides[QUERN_NEW].value) * NOTICEABLE_SHARE;
    return MAX((double)quern_magnitude(self->difference.value), MAX(noticeable, 1));
}
