/* What figures are shown by: the costs, the chosen events, and the base of percentages. */
#pragma once

#include "model/quern-costs.h"
#include "model/quern-measure.h"

/* The events that some costs can be viewed by. Immutable; present/quern-events.h makes one. */
#define QUERN_TYPE_MEASURES (quern_measures_get_type())
G_DECLARE_FINAL_TYPE(QuernMeasures, quern_measures, QUERN, MEASURES, GObject)

struct _QuernMeasures {
    GObject parent_instance;
    QuernCosts *costs;
    GPtrArray *items; /* the recorded ones first, by their slots */
    /* In a comparison, those of each side alone. The new side's are in the same order as these. */
    QuernMeasures *sides[QUERN_N_SIDES];
};

/* With no items yet. */
QuernMeasures *quern_measures_new_empty(QuernCosts *costs);
/* The strings of its old side are borrowed. */
void quern_measure_free(QuernMeasure *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernMeasure, quern_measure_free)

static inline guint quern_measures_get_count(const QuernMeasures *self)
{
    return self->items->len;
}

static inline const QuernMeasure *quern_measures_get(const QuernMeasures *self, guint index)
{
    return self->items->pdata[index];
}

/* By exact name, else by name or title in any case, on either side. QUERN_NONE if there is none. */
guint quern_measures_find(const QuernMeasures *self, const char *name);

enum {
    QUERN_MAX_SHOWN = 128
};

typedef struct {
    QuernCosts *costs;
    QuernMeasures *measures;
    guint n_shown; /* at least 1; the first one sorts. All are compared, or none is. */
    const QuernMeasure *shown[QUERN_MAX_SHOWN];
    guint32 relative_to; /* a function, or QUERN_NONE for the total */
} QuernViewContext;

/* Shows the events of @names, each once, or the first one if that is NULL or has none of them.
 * Returns the first name that is unknown, or NULL. In a comparison, those that cannot be compared
 * are left out; if the first is one, the context is of the new side alone. */
const char *quern_view_context_init(QuernViewContext *self, QuernMeasures *measures,
                                    const char *const *names);
/* The first event of a comparison, on one side alone. */
void quern_view_context_init_side(QuernViewContext *self, const QuernViewContext *other,
                                  QuernSide side);
void quern_view_context_copy(QuernViewContext *self, const QuernViewContext *other);
void quern_view_context_clear(QuernViewContext *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernViewContext, quern_view_context_clear)
gboolean quern_view_context_equal(const QuernViewContext *self, const QuernViewContext *other);

/* In the first event. */
QuernFigure quern_view_context_get_figure(const QuernViewContext *self, guint32 function,
                                          QuernQuantity quantity);
/* Whether any shown event of @vector is not exact, on any side. */
gboolean quern_view_context_is_approximate(const QuernViewContext *self, const gint64 *vector);
/* The figure that is 100%. */
QuernFigure quern_view_context_get_base(const QuernViewContext *self, const QuernMeasure *measure);

/* Whether @figure has a share of the base: not for a ratio, a base of 0, or a figure above that of
 * the function which percentages are relative to. */
gboolean quern_view_context_get_share(const QuernViewContext *self, const QuernMeasure *measure,
                                      QuernFigure figure, double *share);
