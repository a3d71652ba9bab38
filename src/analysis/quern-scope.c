#include "analysis/quern-scope.h"

void quern_scope_init(QuernScope *self, QuernGraph *graph, QuernMeasures *measures)
{
    *self = (QuernScope){.graph = g_object_ref(graph),
                         .measures = g_object_ref(measures),
                         .n_shown = 1,
                         .shown = {quern_measures_get(measures, 0)},
                         .relative_to = QUERN_NONE};
}

void quern_scope_copy(QuernScope *self, const QuernScope *other)
{
    *self = *other;
    g_object_ref(self->graph);
    g_object_ref(self->measures);
    if (self->comparison)
        g_object_ref(self->comparison);
}

void quern_scope_clear(QuernScope *self)
{
    g_clear_object(&self->graph);
    g_clear_object(&self->measures);
    g_clear_object(&self->comparison);
}

gboolean quern_scope_equal(const QuernScope *self, const QuernScope *other)
{
    return self->graph == other->graph && self->measures == other->measures &&
           self->comparison == other->comparison && self->relative_to == other->relative_to &&
           self->n_shown == other->n_shown &&
           memcmp(self->shown, other->shown, self->n_shown * sizeof *self->shown) == 0;
}

const char *quern_scope_show(QuernScope *self, const char *const *names)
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

QuernFigure quern_scope_get_base(const QuernScope *self, const QuernMeasure *measure)
{
    const QuernGraph *graph = self->graph;
    if (self->relative_to == QUERN_NONE)
        return quern_measure_apply(measure, graph->bases, 0);
    return quern_measure_apply(measure, quern_graph_get_inclusive(graph, self->relative_to),
                               graph->approximate[self->relative_to]);
}

gboolean quern_scope_get_share(const QuernScope *self, const QuernMeasure *measure,
                               QuernFigure figure, double *share)
{
    gint64 base = measure->is_ratio ? 0 : quern_scope_get_base(self, measure).value;
    if (base == 0)
        return FALSE;
    /* Of the magnitude, so that a share has the sign of its cost. */
    *share = (double)figure.value / (double)quern_magnitude(base);
    /* Memory that was kept for a moment is no part of what was kept in the end. */
    if (measure->is_inferred)
        return ABS(*share) <= 1;
    if (*share <= 1 || measure->events & self->graph->signed_events)
        return TRUE;
    /* Calls in a cut file can hold more than all its functions. */
    *share = 1;
    return self->relative_to == QUERN_NONE;
}
