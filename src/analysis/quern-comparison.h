/* Two profiles side by side: their common events, and their functions in pairs. Immutable. */
#pragma once

#include "analysis/quern-matching.h"
#include "analysis/quern-scope.h"

#define QUERN_TYPE_COMPARISON (quern_comparison_get_type())
G_DECLARE_FINAL_TYPE(QuernComparison, quern_comparison, QUERN, COMPARISON, GObject)

typedef struct {
    const QuernMeasure *measures[QUERN_N_SIDES];
    const QuernMeasure *common;    /* of these, the one with the finer unit */
    gint64 factors[QUERN_N_SIDES]; /* into that unit */
} QuernCommonEvent;

typedef struct {
    guint32 rows[QUERN_N_SIDES]; /* one may be QUERN_NONE */
} QuernRowPair;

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

struct _QuernComparison {
    GObject parent_instance;
    QuernScope sides[QUERN_N_SIDES];
    guint n_events; /* the recorded ones come first, in the new profile's order */
    guint n_recorded;
    QuernCommonEvent *events;
    guint32 n_pairs;
    QuernRowPair *pairs;
};

/* Fails if the profiles have no recorded event in common. */
QuernComparison *quern_comparison_new(const QuernScope *old, const QuernScope *new, GError **error);

/* By its name on either side. NULL if one side lacks it, or it is a ratio. */
const QuernCommonEvent *quern_comparison_find_event(const QuernComparison *self, const char *name);
/* "Ir, Dr, Dw", printable. */
char *quern_comparison_list_events(const QuernComparison *self);
/* QUERN_NONE if the row is not in the chosen parts. */
guint32 quern_comparison_find_pair(const QuernComparison *self, QuernSide side, guint32 row);

QuernChange quern_comparison_get_total(const QuernComparison *self, const QuernCommonEvent *event);
QuernChange quern_comparison_get_change(const QuernComparison *self, guint32 pair,
                                        QuernQuantity quantity, const QuernCommonEvent *event);

/* The side that names a pair. */
static inline QuernSide quern_row_pair_get_side(const QuernRowPair *self)
{
    return self->rows[QUERN_NEW] == QUERN_NONE ? QUERN_OLD : QUERN_NEW;
}

/* "new", "vanished" or "matched", for scripts. */
const char *quern_row_pair_get_status(const QuernRowPair *self);

/* Any growth from nothing exceeds any share. */
gboolean quern_change_exceeds(const QuernChange *self, double share);
/* "1,000 → 1,120 (+120 · +12.0%)" */
char *quern_change_describe(const QuernChange *self, const QuernMeasure *measure);
