#include "analysis/quern-comparison.h"

#include "analysis/quern-cell.h"
#include "analysis/quern-text.h"

G_DEFINE_FINAL_TYPE(QuernComparison, quern_comparison, G_TYPE_OBJECT)

static void quern_comparison_finalize(GObject *object)
{
    QuernComparison *self = QUERN_COMPARISON(object);
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
        quern_scope_clear(&self->sides[side]);
    g_free(self->events);
    g_free(self->pairs);
    G_OBJECT_CLASS(quern_comparison_parent_class)->finalize(object);
}

static void quern_comparison_class_init(QuernComparisonClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_comparison_finalize;
}

static void quern_comparison_init(QuernComparison *self)
{
}

/* "Time_(10ns)" and "cpu(ms)" without their units. */
static char *dup_quantity_name(const QuernMeasure *measure)
{
    const char *name = measure->name;
    gsize length = strcspn(name, measure->unit.kind == QUERN_UNIT_COUNT ? "" : "([");
    while (name[length] && length > 0 && name[length - 1] == '_')
        length--;
    return g_strndup(name, length);
}

static const QuernMeasure *find_counterpart(QuernMeasures *others, const QuernMeasure *measure)
{
    g_autofree char *name = dup_quantity_name(measure);
    const QuernMeasure *found = NULL;
    for (guint i = 0; i < quern_measures_get_count(others); i++) {
        const QuernMeasure *other = quern_measures_get(others, i);
        if (other->is_ratio || other->unit.kind != measure->unit.kind ||
            g_strcmp0(other->formula, measure->formula) != 0)
            continue;
        if (g_str_equal(other->name, measure->name))
            return other;
        g_autofree char *other_name = dup_quantity_name(other);
        if (!found && g_str_equal(other_name, name))
            found = other;
    }
    return found;
}

static void match_events(QuernComparison *self)
{
    QuernMeasures *olds = self->sides[QUERN_OLD].measures;
    QuernMeasures *news = self->sides[QUERN_NEW].measures;
    self->events = g_new(QuernCommonEvent, quern_measures_get_count(news));
    for (guint i = 0; i < quern_measures_get_count(news); i++) {
        const QuernMeasure *new = quern_measures_get(news, i);
        const QuernMeasure *old = new->is_ratio ? NULL : find_counterpart(olds, new);
        if (!old || find_counterpart(news, old) != new)
            continue;
        const QuernMeasure *finer = old->unit.scale < new->unit.scale ? old : new;
        gint64 scale = finer->unit.scale;
        if (old->unit.scale % scale != 0 || new->unit.scale % scale != 0)
            continue;
        self->events[self->n_events++] = (QuernCommonEvent){
            {old, new}, finer, {old->unit.scale / scale, new->unit.scale / scale}};
        self->n_recorded += i < self->sides[QUERN_NEW].graph->n_events;
    }
}

static void match_rows(QuernComparison *self)
{
    const QuernGraph *old = self->sides[QUERN_OLD].graph;
    const QuernGraph *new = self->sides[QUERN_NEW].graph;
    guint32 *partners[QUERN_N_SIDES];
    quern_match_rows((const QuernGraph *[]){old, new}, partners);
    self->pairs = g_new(QuernRowPair, (gsize)old->n_rows + new->n_rows + 1);
    for (guint32 row = 0; row < new->n_rows; row++)
        if (new->flags[row] & QUERN_ROW_PRESENT)
            self->pairs[self->n_pairs++] = (QuernRowPair){{partners[QUERN_NEW][row], row}};
    for (guint32 row = 0; row < old->n_rows; row++)
        if (old->flags[row] & QUERN_ROW_PRESENT && partners[QUERN_OLD][row] == QUERN_NONE)
            self->pairs[self->n_pairs++] = (QuernRowPair){{row, QUERN_NONE}};
    g_free(partners[QUERN_OLD]);
    g_free(partners[QUERN_NEW]);
}

QuernComparison *quern_comparison_new(const QuernScope *old, const QuernScope *new, GError **error)
{
    g_autoptr(QuernComparison) self = g_object_new(QUERN_TYPE_COMPARISON, NULL);
    quern_scope_copy(&self->sides[QUERN_OLD], old);
    quern_scope_copy(&self->sides[QUERN_NEW], new);
    match_events(self);
    if (self->n_recorded == 0) {
        g_autofree char *old_names = quern_measures_list_names(old->measures);
        g_autofree char *new_names = quern_measures_list_names(new->measures);
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                    _("the profiles have no event in common: %s has %s, and %s has %s"),
                    old->graph->profile->sources[0], old_names, new->graph->profile->sources[0],
                    new_names);
        return NULL;
    }
    match_rows(self);
    return g_steal_pointer(&self);
}

const QuernCommonEvent *quern_comparison_find_event(const QuernComparison *self, const char *name)
{
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        QuernMeasures *measures = self->sides[side].measures;
        guint index = quern_measures_find(measures, name);
        for (guint i = 0; index != QUERN_NONE && i < self->n_events; i++)
            if (self->events[i].measures[side] == quern_measures_get(measures, index))
                return &self->events[i];
    }
    return NULL;
}

char *quern_comparison_list_events(const QuernComparison *self)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < self->n_events; i++)
        g_string_append_printf(names, i > 0 ? ", %s" : "%s", self->events[i].common->name);
    return quern_text_printable(names->str);
}

guint32 quern_comparison_find_pair(const QuernComparison *self, QuernSide side, guint32 row)
{
    for (guint32 pair = 0; pair < self->n_pairs; pair++)
        if (self->pairs[pair].rows[side] == row)
            return pair;
    return QUERN_NONE;
}

static QuernFigure convert(const QuernCommonEvent *event, QuernSide side, const gint64 *costs,
                           guint64 approximate)
{
    QuernFigure figure = quern_measure_apply(event->measures[side], costs, approximate);
    gint64 limit = figure.value < 0 ? G_MININT64 : G_MAXINT64;
    if (__builtin_mul_overflow(figure.value, event->factors[side], &figure.value))
        return (QuernFigure){.value = limit, .approximate = TRUE};
    return figure;
}

static QuernChange subtract(QuernFigure old, QuernFigure new)
{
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

QuernChange quern_comparison_get_total(const QuernComparison *self, const QuernCommonEvent *event)
{
    return subtract(convert(event, QUERN_OLD, self->sides[QUERN_OLD].graph->totals, 0),
                    convert(event, QUERN_NEW, self->sides[QUERN_NEW].graph->totals, 0));
}

static QuernFigure measure_side(const QuernComparison *self, guint32 pair, QuernSide side,
                                QuernQuantity quantity, const QuernCommonEvent *event)
{
    const QuernGraph *graph = self->sides[side].graph;
    guint32 row = self->pairs[pair].rows[side];
    if (row == QUERN_NONE)
        return (QuernFigure){0};
    if (quantity == QUERN_QUANTITY_CALLS)
        return (QuernFigure){.value = graph->calls[row]};
    if (quantity == QUERN_QUANTITY_SELF)
        return convert(event, side, quern_graph_get_self(graph, row), 0);
    return convert(event, side, quern_graph_get_inclusive(graph, row), graph->approximate[row]);
}

QuernChange quern_comparison_get_change(const QuernComparison *self, guint32 pair,
                                        QuernQuantity quantity, const QuernCommonEvent *event)
{
    return subtract(measure_side(self, pair, QUERN_OLD, quantity, event),
                    measure_side(self, pair, QUERN_NEW, quantity, event));
}

const char *quern_row_pair_get_status(const QuernRowPair *self)
{
    if (self->rows[QUERN_OLD] == QUERN_NONE)
        return "new";
    return self->rows[QUERN_NEW] == QUERN_NONE ? "vanished" : "matched";
}

gboolean quern_change_exceeds(const QuernChange *self, double share)
{
    /* Growth of exactly the share passes, however the two quotients were rounded. */
    return self->difference.value > 0 && (!self->has_share || self->share > share * (1 + 1e-12));
}

char *quern_change_describe(const QuernChange *self, const QuernMeasure *measure)
{
    g_autofree char *old = quern_measure_format_long(measure, self->sides[QUERN_OLD]);
    g_autofree char *new = quern_measure_format_long(measure, self->sides[QUERN_NEW]);
    if (self->difference.value == 0)
        return g_strdup_printf(_("%s, no change"), new);
    QuernCell cell = {.kind = QUERN_CELL_COST,
                      .is_change = TRUE,
                      .measure = measure,
                      .figure = self->difference,
                      .has_share = self->has_share,
                      .share = self->share};
    g_autofree char *value = quern_cell_dup_label(&cell, TRUE);
    g_autofree char *percent = quern_cell_dup_percent(&cell);
    g_autofree char *change = g_strjoin(" · ", value, percent, NULL);
    return g_strdup_printf("%s → %s (%s)", old, new, change);
}
