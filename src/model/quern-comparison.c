#include "model/quern-comparison.h"

#include "base/quern-text.h"

G_DEFINE_FINAL_TYPE(QuernComparison, quern_comparison, G_TYPE_OBJECT)

static void quern_comparison_finalize(GObject *object)
{
    QuernComparison *self = QUERN_COMPARISON(object);
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
        quern_view_context_clear(&self->sides[side]);
    g_free(self->events);
    g_free(self->refusal);
    quern_matching_clear(&self->matching);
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
        self->events[self->n_events++] =
            (QuernCommonEvent){{old, new},
                               finer,
                               {old->unit.scale / scale, new->unit.scale / scale},
                               {self->is_cut[QUERN_OLD], self->is_cut[QUERN_NEW]}};
        self->n_recorded += i < self->sides[QUERN_NEW].costs->n_events;
    }
}

QuernComparison *quern_comparison_new(const QuernViewContext *old, const QuernViewContext *new)
{
    QuernComparison *self = g_object_new(QUERN_TYPE_COMPARISON, NULL);
    quern_view_context_init(&self->sides[QUERN_OLD], old->costs, old->measures);
    quern_view_context_init(&self->sides[QUERN_NEW], new->costs, new->measures);
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        const QuernCosts *costs = self->sides[side].costs;
        /* Reading may stop between two parts, each of them whole. */
        self->is_cut[side] = costs->incomplete || costs->profile->interruption ||
                             costs->profile->missing_file || costs->profile->partial;
    }
    match_events(self);
    if (self->n_recorded > 0) {
        quern_matching_init(&self->matching, (const QuernCosts *[]){old->costs, new->costs});
        return self;
    }
    g_autofree char *old_names = quern_measures_list_names(old->measures);
    g_autofree char *new_names = quern_measures_list_names(new->measures);
    self->refusal = g_strdup_printf(
        _("the profiles have no event in common: %s has %s, and %s has %s"),
        old->costs->profile->sources[0], old_names, new->costs->profile->sources[0], new_names);
    return self;
}

const QuernCommonEvent *quern_comparison_get_event(const QuernComparison *self,
                                                   const QuernMeasure *measure)
{
    for (const QuernCommonEvent *event = self->events; event < self->events + self->n_events;
         event++)
        if (event->measures[QUERN_OLD] == measure || event->measures[QUERN_NEW] == measure)
            return event;
    return NULL;
}

const QuernCommonEvent *quern_comparison_find_event(const QuernComparison *self, const char *name)
{
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        QuernMeasures *measures = self->sides[side].measures;
        guint index = quern_measures_find(measures, name);
        const QuernCommonEvent *event =
            index == QUERN_NONE
                ? NULL
                : quern_comparison_get_event(self, quern_measures_get(measures, index));
        if (event)
            return event;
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

QuernRowPair quern_comparison_get_pair(const QuernComparison *self, QuernSide side, guint32 row)
{
    guint32 other = self->matching.rows[side][row];
    return side == QUERN_OLD ? (QuernRowPair){{row, other}} : (QuernRowPair){{other, row}};
}

QuernRowPair quern_comparison_find_key(const QuernComparison *self, const QuernFunctionRef *key)
{
    guint32 found[QUERN_N_SIDES];
    for (QuernSide side = QUERN_N_SIDES; side-- > 0;) {
        const QuernCosts *costs = self->sides[side].costs;
        found[side] = quern_function_ref_find(key, costs);
        const QuernFunction *function =
            found[side] == QUERN_NONE ? NULL : quern_costs_get_function(costs, found[side]);
        if (function && g_str_equal(quern_costs_get_spelling(costs, found[side]), key->name) &&
            g_strcmp0(function->file, key->file) == 0 &&
            g_strcmp0(function->object, key->object) == 0)
            return quern_comparison_get_pair(self, side, found[side]);
    }
    return found[QUERN_NEW] == QUERN_NONE
               ? (QuernRowPair){{QUERN_NONE, QUERN_NONE}}
               : quern_comparison_get_pair(self, QUERN_NEW, found[QUERN_NEW]);
}

QuernChange quern_comparison_get_total(const QuernComparison *self, const QuernCommonEvent *event)
{
    const QuernFigures totals[] = {{.self = self->sides[QUERN_OLD].costs->totals},
                                   {.self = self->sides[QUERN_NEW].costs->totals}};
    return quern_change_measure(totals, QUERN_QUANTITY_SELF, event);
}

void quern_comparison_get_figures(const QuernComparison *self, QuernRowPair pair,
                                  QuernFigures figures[QUERN_N_SIDES])
{
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
        figures[side] = pair.rows[side] == QUERN_NONE
                            ? (QuernFigures){0}
                            : quern_costs_get_figures(self->sides[side].costs, pair.rows[side]);
}

gboolean quern_view_context_compare(QuernViewContext *self, QuernComparison *comparison)
{
    g_clear_object(&self->comparison);
    if (!quern_comparison_get_event(comparison, self->shown[0]))
        return FALSE;
    guint n_kept = 0;
    for (guint i = 0; i < self->n_shown; i++)
        if (quern_comparison_get_event(comparison, self->shown[i]))
            self->shown[n_kept++] = self->shown[i];
    self->n_shown = n_kept;
    self->comparison = g_object_ref(comparison);
    return TRUE;
}

QuernViewContext quern_view_context_borrow_side(const QuernViewContext *self, QuernSide side)
{
    QuernViewContext turned = *self;
    turned.costs = self->comparison->sides[side].costs;
    turned.measures = self->comparison->sides[side].measures;
    turned.relative_to = QUERN_NONE;
    for (guint i = 0; i < self->n_shown; i++)
        turned.shown[i] = quern_view_context_get_event(self, i)->measures[side];
    return turned;
}

QuernChange quern_view_context_get_change(const QuernViewContext *self, guint32 row,
                                          QuernQuantity quantity)
{
    QuernFigures figures[QUERN_N_SIDES];
    quern_comparison_get_figures(self->comparison, quern_view_context_get_pair(self, row), figures);
    return quern_change_measure(figures, quantity, quern_view_context_get_event(self, 0));
}

const char *quern_row_pair_get_status(QuernRowPair self)
{
    if (self.rows[QUERN_OLD] == QUERN_NONE)
        return "new";
    return self.rows[QUERN_NEW] == QUERN_NONE ? "vanished" : "matched";
}

const char *quern_row_pair_get_mark(QuernRowPair self)
{
    if (self.rows[QUERN_OLD] == QUERN_NONE)
        return C_("function", "new");
    return self.rows[QUERN_NEW] == QUERN_NONE ? C_("function", "vanished") : NULL;
}
