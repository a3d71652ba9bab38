#include "model/quern-view-context.h"

void quern_view_context_init(QuernViewContext *self, QuernCosts *costs, QuernMeasures *measures)
{
    *self = (QuernViewContext){.costs = g_object_ref(costs),
                               .measures = g_object_ref(measures),
                               .n_shown = 1,
                               .shown = {quern_measures_get(measures, 0)},
                               .relative_to = QUERN_NONE};
}

void quern_view_context_copy(QuernViewContext *self, const QuernViewContext *other)
{
    *self = *other;
    g_object_ref(self->costs);
    g_object_ref(self->measures);
    if (self->comparison)
        g_object_ref(self->comparison);
}

void quern_view_context_clear(QuernViewContext *self)
{
    g_clear_object(&self->costs);
    g_clear_object(&self->measures);
    g_clear_object(&self->comparison);
}

gboolean quern_view_context_equal(const QuernViewContext *self, const QuernViewContext *other)
{
    return self->costs == other->costs && self->measures == other->measures &&
           self->comparison == other->comparison && self->relative_to == other->relative_to &&
           self->n_shown == other->n_shown &&
           memcmp(self->shown, other->shown, self->n_shown * sizeof *self->shown) == 0;
}

const char *quern_view_context_show(QuernViewContext *self, const char *const *names)
{
    const char *unknown = NULL;
    guint n_shown = 0;
    for (; *names && n_shown < QUERN_MAX_SHOWN; names++) {
        guint index = quern_measures_find(self->measures, *names);
        if (index == QUERN_NONE) {
            unknown = unknown ? unknown : *names;
            continue;
        }
        const QuernMeasure *measure = quern_measures_get(self->measures, index);
        guint place = 0;
        while (place < n_shown && self->shown[place] != measure)
            place++;
        if (place == n_shown)
            self->shown[n_shown++] = measure;
    }
    self->n_shown = MAX(n_shown, 1);
    return unknown;
}

QuernFigure quern_view_context_get_base(const QuernViewContext *self, const QuernMeasure *measure)
{
    const QuernCosts *costs = self->costs;
    if (self->relative_to == QUERN_NONE)
        return quern_measure_apply(measure, costs->bases, 0);
    return quern_measure_apply(measure, quern_costs_get_inclusive(costs, self->relative_to),
                               costs->approximate[self->relative_to]);
}

gboolean quern_view_context_get_share(const QuernViewContext *self, const QuernMeasure *measure,
                                      QuernFigure figure, double *share)
{
    gint64 base = measure->is_ratio ? 0 : quern_view_context_get_base(self, measure).value;
    if (base == 0)
        return FALSE;
    /* Of the magnitude, so that a share has the sign of its cost. */
    *share = (double)figure.value / (double)quern_magnitude(base);
    /* Memory that was kept for a moment is no part of what was kept in the end. */
    if (measure->is_inferred)
        return ABS(*share) <= 1;
    if (*share <= 1 || measure->events & self->costs->signed_events)
        return TRUE;
    /* Calls in a cut file can hold more than all its functions. */
    *share = 1;
    return self->relative_to == QUERN_NONE;
}
