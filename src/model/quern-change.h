/* How one figure differs between two profiles. */
#pragma once

#include "model/quern-matching.h"
#include "present/quern-measures.h"

typedef struct {
    const QuernMeasure *measures[QUERN_N_SIDES];
    const QuernMeasure *common;     /* of these, the one with the finer unit */
    gint64 factors[QUERN_N_SIDES];  /* into that unit */
    gboolean is_cut[QUERN_N_SIDES]; /* so that no figure of that side is exact */
} QuernCommonEvent;

typedef enum {
    QUERN_QUANTITY_SELF,
    QUERN_QUANTITY_INCLUSIVE,
    QUERN_QUANTITY_CALLS,
    QUERN_N_QUANTITIES,
} QuernQuantity;

typedef struct {
    QuernFigure sides[QUERN_N_SIDES];
    QuernFigure difference;
    gboolean has_share; /* not if the old figure is 0 */
    double share;       /* of the old figure */
} QuernChange;

/* Each figure is in its own side's unit. */
QuernChange quern_change_between(QuernFigure old, QuernFigure new, const QuernCommonEvent *event);
/* For a number of calls, any event of the comparison will do. */
QuernChange quern_change_measure(const QuernFigures sides[QUERN_N_SIDES], QuernQuantity quantity,
                                 const QuernCommonEvent *event);

/* Any growth from nothing exceeds any share. */
gboolean quern_change_exceeds(const QuernChange *self, double share);
/* The least size of a change that is coloured in full, in a picture of what @self is the whole of.
 * So noise stays pale. */
double quern_change_get_full_size(const QuernChange *self);
