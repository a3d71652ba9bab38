/* Two profiles side by side: their common events, and their functions in pairs. Immutable.
 * A scope that has a comparison makes its tables, pictures and words show changes. */
#pragma once

#include "model/quern-change.h"
#include "model/quern-lookup.h"
#include "model/quern-view-context.h"

#define QUERN_TYPE_COMPARISON (quern_comparison_get_type())
G_DECLARE_FINAL_TYPE(QuernComparison, quern_comparison, QUERN, COMPARISON, GObject)

typedef struct {
    guint32 rows[QUERN_N_SIDES]; /* one may be QUERN_NONE */
} QuernRowPair;

struct _QuernComparison {
    GObject parent_instance;
    QuernViewContext sides[QUERN_N_SIDES];
    char *refusal;  /* raw; why they cannot be compared at all, or NULL */
    guint n_events; /* the recorded ones come first, in the new profile's order */
    guint n_recorded;
    QuernCommonEvent *events;
    gboolean is_cut[QUERN_N_SIDES]; /* some of that side's costs are missing */
    QuernMatching matching;
};

QuernComparison *quern_comparison_new(const QuernViewContext *old, const QuernViewContext *new);

/* For a measure of either side. NULL if the other side lacks it, or it is a ratio. */
const QuernCommonEvent *quern_comparison_get_event(const QuernComparison *self,
                                                   const QuernMeasure *measure);
/* The same by name. */
const QuernCommonEvent *quern_comparison_find_event(const QuernComparison *self, const char *name);
/* "Ir, Dr, Dw", printable. */
char *quern_comparison_list_events(const QuernComparison *self);

QuernRowPair quern_comparison_get_pair(const QuernComparison *self, QuernSide side, guint32 row);
/* For a key of either side. Both rows are QUERN_NONE if neither has it. */
QuernRowPair quern_comparison_find_key(const QuernComparison *self, const QuernFunctionRef *key);
void quern_comparison_get_figures(const QuernComparison *self, QuernRowPair pair,
                                  QuernFigures figures[QUERN_N_SIDES]);
QuernChange quern_comparison_get_total(const QuernComparison *self, const QuernCommonEvent *event);

/* The side that names a pair. */
static inline QuernSide quern_row_pair_get_side(QuernRowPair self)
{
    return self.rows[QUERN_NEW] == QUERN_NONE ? QUERN_OLD : QUERN_NEW;
}

/* "new", "vanished" or "matched", for scripts. */
const char *quern_row_pair_get_status(QuernRowPair self);
/* The first two translated, or NULL. */
const char *quern_row_pair_get_mark(QuernRowPair self);

/* Gives a scope of the new side its comparison, and drops the events that cannot be compared.
 * Returns FALSE, with the scope plain, if the first one cannot. */
gboolean quern_view_context_compare(QuernViewContext *self, QuernComparison *comparison);

/* These are for a scope that has a comparison. */

/* The same events in the graph of @side. It holds no references. */
QuernViewContext quern_view_context_borrow_side(const QuernViewContext *self, QuernSide side);
/* In the first event. */
QuernChange quern_view_context_get_change(const QuernViewContext *self, guint32 row,
                                          QuernQuantity quantity);

static inline const QuernCommonEvent *quern_view_context_get_event(const QuernViewContext *self,
                                                                   guint shown)
{
    return quern_comparison_get_event(self->comparison, self->shown[shown]);
}

static inline QuernRowPair quern_view_context_get_pair(const QuernViewContext *self, guint32 row)
{
    gboolean is_old = self->costs == self->comparison->sides[QUERN_OLD].costs;
    return quern_comparison_get_pair(self->comparison, is_old ? QUERN_OLD : QUERN_NEW, row);
}
