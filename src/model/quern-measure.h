/* One event, recorded or derived, and the figure that it reads from a vector. */
#pragma once

#include "model/quern-vector.h"
#include "profile/quern-unit.h"

typedef struct QuernMeasure QuernMeasure;
struct QuernMeasure {
    char *name;        /* raw */
    char *title;       /* printable, like the next two */
    char *explanation; /* may be NULL */
    char *formula;     /* NULL for a plain recorded event */
    QuernUnit unit;
    gboolean is_recorded; /* it has a slot, and so does one that Quern has inferred */
    gboolean is_inferred;
    gboolean is_ratio;
    gboolean is_rate; /* a ratio that reads best as a percentage */
    guint64 events;   /* the set of recorded events that it depends on */
    gint64 weights[QUERN_MAX_EVENTS];
    gint64 divisor_weights[QUERN_MAX_EVENTS];

    /* In a comparison, the weights of both sides are for the finer of their units. */
    QuernMeasure *old;  /* NULL if the old side lacks it */
    guint offset;       /* of its side in a vector */
    gboolean is_cut;    /* so that no figure of its side is exact */
    double sample_size; /* what one sample of its side is worth; 0 if it is not sampled */
};

/* A number with its marks. In a comparison, it has its old side with it. */
typedef struct {
    gint64 value;
    gint64 divisor; /* of a ratio */
    gboolean approximate;
    gboolean is_compared;
    gint64 old_value;
    gint64 old_divisor;
    gboolean is_old_approximate;
    gboolean is_noise; /* the sides differ by no more than sampling explains */
} QuernFigure;

typedef enum {
    QUERN_QUANTITY_SELF,
    QUERN_QUANTITY_INCLUSIVE,
    QUERN_QUANTITY_CALLS,
    QUERN_N_QUANTITIES,
} QuernQuantity;

/* @self may be NULL. */
static inline gboolean quern_measure_is_time(const QuernMeasure *self)
{
    return self && self->unit.kind == QUERN_UNIT_NANOSECONDS && !self->is_ratio;
}

QuernFigure quern_measure_apply(const QuernMeasure *self, const gint64 *vector);
/* The number of calls, on the sides that @self has. */
QuernFigure quern_measure_count_calls(const QuernMeasure *self, const gint64 *vector);
/* One figure of two that are in the measure's unit. @old is passed over unless @self is compared.
 */
QuernFigure quern_measure_join(const QuernMeasure *self, QuernFigure old, QuernFigure new);

/* As a figure that is not compared. */
static inline QuernFigure quern_figure_get_side(QuernFigure self, QuernSide side)
{
    return side == QUERN_OLD
               ? (QuernFigure){self.old_value, self.old_divisor,
                               .approximate = self.is_old_approximate}
               : (QuernFigure){self.value, self.divisor, .approximate = self.approximate};
}

/* Of a ratio, what it counts. Any other figure stays as it is. */
static inline QuernFigure quern_figure_drop_divisor(QuernFigure self)
{
    self.divisor = self.old_divisor = 0;
    return self;
}

/* The larger magnitude of its sides. */
static inline guint64 quern_figure_get_size(QuernFigure self)
{
    return MAX(quern_magnitude(self.value), quern_magnitude(self.old_value));
}

/* The rest is for figures that are compared. */

/* The new side less the old one. Ratios give a ratio, whose divisor is always the same; it is 0 if
 * a side has none. */
QuernFigure quern_figure_get_change(QuernFigure self);
/* The value of that, or 0 if it is noise. */
gint64 quern_figure_get_real_change(QuernFigure self);
/* That over the old side. FALSE if that is 0. */
gboolean quern_figure_get_growth(QuernFigure self, double *share);
/* Any growth from nothing exceeds any share. */
gboolean quern_figure_exceeds(QuernFigure self, double share);
/* The least size of a change that is coloured in full, in a picture of what @self is the whole of.
 * So noise stays pale. */
double quern_figure_get_full_change(QuernFigure self);
