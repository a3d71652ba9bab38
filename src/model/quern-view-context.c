#include "model/quern-view-context.h"

#include "base/quern-object.h"

static void clear(QuernMeasures *self)
{
    g_object_unref(self->costs);
    g_ptr_array_unref(self->items);
    g_clear_object(&self->sides[QUERN_OLD]);
    g_clear_object(&self->sides[QUERN_NEW]);
}

QUERN_DEFINE_PLAIN_TYPE(QuernMeasures, quern_measures, clear)

void quern_measure_free(QuernMeasure *self)
{
    g_free(self->name);
    g_free(self->title);
    g_free(self->explanation);
    g_free(self->formula);
    g_free(self->old);
    g_free(self);
}

QuernMeasures *quern_measures_new_empty(QuernCosts *costs)
{
    g_return_val_if_fail(QUERN_IS_COSTS(costs), NULL);
    QuernMeasures *self = g_object_new(QUERN_TYPE_MEASURES, NULL);
    self->costs = g_object_ref(costs);
    self->items = g_ptr_array_new_with_free_func((GDestroyNotify)quern_measure_free);
    return self;
}

static gboolean is_called(const QuernMeasure *measure, const char *name, gboolean is_exact)
{
    return measure && (is_exact ? g_str_equal(measure->name, name)
                                : g_ascii_strcasecmp(measure->name, name) == 0 ||
                                      g_ascii_strcasecmp(measure->title, name) == 0);
}

guint quern_measures_find(const QuernMeasures *self, const char *name)
{
    const QuernMeasures *new = self->sides[QUERN_NEW] ? self->sides[QUERN_NEW] : self;
    for (int is_exact = TRUE; is_exact >= FALSE; is_exact--)
        for (guint i = 0; i < self->items->len; i++)
            if (is_called(quern_measures_get(new, i), name, is_exact) ||
                is_called(quern_measures_get(self, i)->old, name, is_exact))
                return i;
    return QUERN_NONE;
}

static void show(QuernViewContext *self, guint index)
{
    const QuernMeasure *measure = quern_measures_get(self->measures, index);
    if (self->measures->sides[QUERN_NEW] && !measure->old) {
        if (self->n_shown > 0)
            return;
        self->measures = self->measures->sides[QUERN_NEW];
        measure = quern_measures_get(self->measures, index);
    }
    for (guint i = 0; i < self->n_shown; i++)
        if (self->shown[i] == measure)
            return;
    self->shown[self->n_shown++] = measure;
}

const char *quern_view_context_init(QuernViewContext *self, QuernMeasures *measures,
                                    const char *const *names)
{
    g_return_val_if_fail(QUERN_IS_MEASURES(measures) && measures->items->len > 0, NULL);
    const char *unknown = NULL;
    *self = (QuernViewContext){.measures = measures, .relative_to = QUERN_NONE};
    for (; names && *names && self->n_shown < QUERN_MAX_SHOWN; names++) {
        guint index = quern_measures_find(measures, *names);
        if (index != QUERN_NONE)
            show(self, index);
        else if (!unknown)
            unknown = *names;
    }
    for (guint i = 0; self->n_shown == 0 && i < measures->items->len; i++)
        if (quern_measures_get(measures, i)->old)
            show(self, i);
    if (self->n_shown == 0)
        show(self, 0);
    self->costs = g_object_ref(g_object_ref(self->measures)->costs);
    return unknown;
}

void quern_view_context_init_side(QuernViewContext *self, const QuernViewContext *other,
                                  QuernSide side)
{
    g_return_if_fail(other->shown[0]->old);
    QuernMeasures *measures = other->measures->sides[side];
    guint index = 0;
    g_ptr_array_find(other->measures->items, other->shown[0], &index);
    quern_view_context_init(self, measures, NULL);
    self->shown[0] = quern_measures_get(
        measures,
        side == QUERN_NEW ? index : quern_measures_find(measures, other->shown[0]->old->name));
}

void quern_view_context_copy(QuernViewContext *self, const QuernViewContext *other)
{
    *self = *other;
    g_object_ref(self->costs);
    g_object_ref(self->measures);
}

void quern_view_context_clear(QuernViewContext *self)
{
    g_clear_object(&self->costs);
    g_clear_object(&self->measures);
}

gboolean quern_view_context_equal(const QuernViewContext *self, const QuernViewContext *other)
{
    return self->measures == other->measures && self->relative_to == other->relative_to &&
           self->n_shown == other->n_shown &&
           memcmp(self->shown, other->shown, self->n_shown * sizeof *self->shown) == 0;
}

QuernFigure quern_view_context_get_figure(const QuernViewContext *self, guint32 function,
                                          QuernQuantity quantity)
{
    g_return_val_if_fail(function < self->costs->n_functions, (QuernFigure){0});
    const gint64 *vector =
        (quantity == QUERN_QUANTITY_SELF ? quern_costs_get_self
                                         : quern_costs_get_inclusive)(self->costs, function);
    return (quantity == QUERN_QUANTITY_CALLS ? quern_measure_count_calls
                                             : quern_measure_apply)(self->shown[0], vector);
}

gboolean quern_view_context_is_approximate(const QuernViewContext *self, const gint64 *vector)
{
    for (guint i = 0; i < self->n_shown; i++) {
        QuernFigure figure = quern_measure_apply(self->shown[i], vector);
        if (figure.approximate || figure.is_old_approximate)
            return TRUE;
    }
    return FALSE;
}

QuernFigure quern_view_context_get_base(const QuernViewContext *self, const QuernMeasure *measure)
{
    const QuernCosts *costs = self->costs;
    if (self->relative_to == QUERN_NONE)
        return quern_measure_apply(measure, costs->bases);
    return quern_measure_apply(measure, quern_costs_get_inclusive(costs, self->relative_to));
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
