#include "present/quern-events.h"

#include "base/quern-text.h"
#include "profile/quern-formula.h"
#include "profile/quern-known-events.h"

static const QuernUnit plain_count = {QUERN_UNIT_COUNT, 1};

static guint find_exact(QuernMeasures *self, const char *name)
{
    for (guint i = 0; i < self->items->len; i++)
        if (g_str_equal(quern_measures_get(self, i)->name, name))
            return i;
    return QUERN_NONE;
}

static gboolean add_term(QuernMeasure *measure, const QuernTerm *term, const QuernMeasure *input,
                         GError **error)
{
    if (input->is_ratio) {
        g_set_error(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_MEANING,
                    _("%s is a ratio, and ratios cannot be added up"), term->event);
        return FALSE;
    }
    gint64 *weights = term->divides ? measure->divisor_weights : measure->weights;
    for (guint event = 0; event < QUERN_MAX_EVENTS; event++) {
        gint64 weight;
        if (__builtin_mul_overflow(input->weights[event], term->factor, &weight) ||
            __builtin_add_overflow(weights[event], weight, &weights[event])) {
            g_set_error_literal(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_MEANING,
                                _("The factors are too large"));
            return FALSE;
        }
    }
    /* A sum keeps the unit that all its terms share. Over anything but a count, it has none. */
    QuernUnit expected = term->divides ? plain_count : measure->unit;
    if (measure->events == 0)
        measure->unit = input->unit;
    else if (expected.kind != input->unit.kind || expected.scale != input->unit.scale)
        measure->unit = plain_count;
    measure->events |= input->events;
    measure->is_ratio |= term->divides;
    return TRUE;
}

typedef enum {
    NEEDS_ALL_TERMS,
    NEEDS_FIRST_AND_ANOTHER,
    NEEDS_ANY_TERM,
} Needs;

static QuernMeasure *derive(QuernMeasures *self, const char *name, const char *formula, Needs needs,
                            GError **error)
{
    g_autoptr(GArray) terms = quern_formula_parse(formula, error);
    if (!terms)
        return NULL;
    g_autoptr(QuernMeasure) measure = g_new0(QuernMeasure, 1);
    const char *missing = NULL;
    gboolean is_complete_enough = TRUE;
    guint n_found[2] = {0};
    for (guint i = 0; i < terms->len; i++) {
        const QuernTerm *term = &g_array_index(terms, QuernTerm, i);
        guint input = find_exact(self, term->event);
        if (input == QUERN_NONE) {
            missing = missing ? missing : term->event;
            is_complete_enough &=
                needs == NEEDS_ANY_TERM || (needs == NEEDS_FIRST_AND_ANOTHER && i > 0);
        } else if (add_term(measure, term, quern_measures_get(self, input), error)) {
            n_found[term->divides]++;
        } else {
            return NULL;
        }
    }
    gboolean has_divisor = g_array_index(terms, QuernTerm, terms->len - 1).divides;
    if (missing &&
        (!is_complete_enough || n_found[0] < (needs == NEEDS_FIRST_AND_ANOTHER ? 2U : 1U) ||
         (has_divisor && n_found[1] == 0))) {
        g_set_error(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_UNKNOWN_EVENT,
                    _("This profile has no event %s"), missing);
        return NULL;
    }
    measure->name = g_strdup(name);
    measure->formula = quern_text_printable(formula);
    return g_steal_pointer(&measure);
}

static void add_recorded(QuernMeasures *self, const QuernEvent *event)
{
    const QuernKnownEvent *known = quern_known_event_find(event->name);
    const char *title = quern_producer_get_event_title(event->producer, event->name);
    if (!title)
        title = known ? _(known->title) : event->long_name ? event->long_name : event->name;
    QuernMeasure *measure = g_new0(QuernMeasure, 1);
    measure->name = g_strdup(event->name);
    measure->title = quern_text_printable(title);
    measure->explanation = known ? g_strdup(_(known->explanation)) : NULL;
    measure->unit = quern_producer_get_unit(event->producer, event->name, event->long_name);
    measure->is_recorded = TRUE;
    measure->is_inferred = event->is_inferred;
    measure->events = (guint64)1 << self->items->len;
    measure->weights[self->items->len] = 1;
    g_ptr_array_add(self->items, measure);
}

static void add_known(QuernMeasures *self, QuernProfile *profile, const QuernKnownEvent *known)
{
    guint place = find_exact(self, known->name);
    QuernMeasure *measure =
        derive(self, known->name, known->formula,
               known->has_optional_terms ? NEEDS_FIRST_AND_ANOTHER : NEEDS_ALL_TERMS, NULL);
    if (!measure)
        return;
    measure->title = g_strdup(_(known->title));
    measure->explanation = g_strdup(_(known->explanation));
    measure->is_rate = measure->is_ratio && measure->unit.kind == QUERN_UNIT_COUNT;
    if (place == QUERN_NONE) {
        g_ptr_array_add(self->items, measure);
        return;
    }
    /* The file's own event of that name wins, unless it is a ratio recorded line by line. */
    if (place < profile->n_events && measure->is_ratio) {
        quern_measure_free(self->items->pdata[place]);
        self->items->pdata[place] = measure;
        measure->is_recorded = TRUE;
    } else {
        quern_measure_free(measure);
    }
}

static void add_formula(QuernMeasures *self, const char *name, const char *title,
                        const char *formula, Needs needs)
{
    QuernMeasure *measure =
        find_exact(self, name) == QUERN_NONE ? derive(self, name, formula, needs, NULL) : NULL;
    if (!measure)
        return;
    measure->title = quern_text_printable(title ? title : name);
    g_ptr_array_add(self->items, measure);
}

/* A formula may use one that comes after it, so each list is gone through until nothing changes. */
static void add_formulas(QuernMeasures *self, QuernProfile *profile, GVariant *user_formulas,
                         Needs file_needs)
{
    for (guint n_before = 0; n_before != self->items->len;) {
        n_before = self->items->len;
        for (guint i = 0; i < profile->n_formulas; i++)
            add_formula(self, profile->formulas[i].name, profile->formulas[i].long_name,
                        profile->formulas[i].formula, file_needs);
        for (gsize i = 0; user_formulas && i < g_variant_n_children(user_formulas); i++) {
            const char *name;
            const char *formula;
            g_variant_get_child(user_formulas, i, "(&s&s)", &name, &formula);
            add_formula(self, name, NULL, formula, NEEDS_ALL_TERMS);
        }
    }
}

/* Samples count for the first event alone. */
static void weigh_samples(QuernMeasures *self, const QuernCosts *side)
{
    guint counter = side->is_sampled ? quern_measures_find(self, QUERN_SAMPLES_EVENT) : QUERN_NONE;
    const gint64 *totals = side->run_totals + QUERN_SLOT_EVENTS;
    if (counter >= side->n_events || totals[counter] <= 0)
        return;
    QuernMeasure **measures = (QuernMeasure **)self->items->pdata;
    measures[0]->sample_size = (double)quern_magnitude(totals[0]) / (double)totals[counter];
    measures[counter]->sample_size = 1;
}

static QuernMeasures *list_side(QuernCosts *costs, QuernCosts *side, GVariant *user_formulas)
{
    QuernProfile *profile = side->profile;
    QuernMeasures *self = quern_measures_new_empty(costs);
    for (guint i = 0; i < profile->n_events; i++)
        add_recorded(self, &profile->events[i]);
    weigh_samples(self, side);
    add_formulas(self, profile, NULL, NEEDS_ALL_TERMS);
    for (const QuernKnownEvent *known = quern_known_events; known->name; known++)
        if (known->formula)
            add_known(self, profile, known);
    add_formulas(self, profile, NULL, NEEDS_ALL_TERMS);
    add_formulas(self, profile, user_formulas, NEEDS_ANY_TERM);
    return self;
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

static const QuernMeasure *find_counterpart(const QuernMeasures *others,
                                            const QuernMeasure *measure)
{
    g_autofree char *name = dup_quantity_name(measure);
    const QuernMeasure *found = NULL;
    for (guint i = 0; i < quern_measures_get_count(others); i++) {
        const QuernMeasure *other = quern_measures_get(others, i);
        if (other->is_ratio != measure->is_ratio || other->unit.kind != measure->unit.kind ||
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

static gboolean convert(QuernMeasure *measure, QuernUnit unit)
{
    gboolean fits = measure->unit.scale % unit.scale == 0;
    for (guint event = 0; event < QUERN_MAX_EVENTS; event++)
        fits &= !__builtin_mul_overflow(measure->weights[event], measure->unit.scale / unit.scale,
                                        &measure->weights[event]);
    measure->sample_size *= (double)measure->unit.scale / (double)unit.scale;
    measure->unit = unit;
    return fits;
}

/* It takes the name and unit of the finer side. Its old side borrows the strings of @old. */
static void add_old_side(QuernMeasure *measure, const QuernMeasure *old, const QuernCosts *costs)
{
    const QuernMeasure *finer = old->unit.scale < measure->unit.scale ? old : measure;
    QuernMeasure sides[QUERN_N_SIDES] = {*old, *measure};
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        sides[side].offset = quern_costs_get_offset(costs, side);
        sides[side].is_cut = quern_costs_is_cut(costs->sides[side]);
        if (!convert(&sides[side], finer->unit))
            return;
    }
    sides[QUERN_NEW].name = g_strdup(finer->name);
    sides[QUERN_NEW].old = g_memdup2(&sides[QUERN_OLD], sizeof *old);
    g_free(measure->name);
    *measure = sides[QUERN_NEW];
}

QuernMeasures *quern_measures_new(QuernCosts *costs, GVariant *user_formulas)
{
    g_return_val_if_fail(QUERN_IS_COSTS(costs), NULL);
    QuernMeasures *self = list_side(costs, quern_costs_get_side(costs, QUERN_NEW), user_formulas);
    if (!quern_costs_is_comparison(costs))
        return self;
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
        self->sides[side] = list_side(costs->sides[side], costs->sides[side], user_formulas);
    for (guint i = 0; i < self->items->len; i++) {
        const QuernMeasure *new = quern_measures_get(self->sides[QUERN_NEW], i);
        const QuernMeasure *old = find_counterpart(self->sides[QUERN_OLD], new);
        if (old && find_counterpart(self->sides[QUERN_NEW], old) == new)
            add_old_side(self->items->pdata[i], old, costs);
    }
    return self;
}

char *quern_measures_list_names(const QuernMeasures *self, gboolean only_compared)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < self->items->len; i++)
        if (!only_compared || quern_measures_get(self, i)->old)
            g_string_append_printf(names, names->len > 0 ? ", %s" : "%s",
                                   quern_measures_get(self, i)->name);
    return quern_text_printable(names->str);
}

char *quern_measures_explain_refusal(const QuernMeasures *self)
{
    const QuernMeasures *old = self->sides[QUERN_OLD];
    for (guint i = 0; old && i < self->costs->n_events; i++)
        if (quern_measures_get(self, i)->old)
            return NULL;
    if (!old)
        return NULL;
    g_autofree char *old_names = quern_measures_list_names(old, FALSE);
    g_autofree char *new_names = quern_measures_list_names(self, FALSE);
    return g_strdup_printf(_("the profiles have no event in common: %s has %s, and %s has %s"),
                           old->costs->profile->files[0], old_names, self->costs->profile->files[0],
                           new_names);
}

static gboolean is_taken(QuernMeasures *self, GVariant *user_formulas, const char *name)
{
    for (gsize i = 0; user_formulas && i < g_variant_n_children(user_formulas); i++) {
        const char *other;
        g_variant_get_child(user_formulas, i, "(&s&s)", &other, NULL);
        if (g_str_equal(other, name))
            return TRUE;
    }
    return self && find_exact(self, name) != QUERN_NONE;
}

gboolean quern_measures_check(QuernCosts *costs, GVariant *user_formulas, const char *name,
                              const char *formula, GError **error)
{
    g_autoptr(QuernMeasures) self = costs ? quern_measures_new(costs, user_formulas) : NULL;
    if (!quern_formula_check_name(name, error))
        return FALSE;
    if (is_taken(self, user_formulas, name)) {
        g_set_error(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_NAME,
                    _("There is already an event called %s"), name);
        return FALSE;
    }
    g_autoptr(GArray) terms = formula ? quern_formula_parse(formula, error) : NULL;
    if (!terms)
        return !formula;
    for (guint i = 0; i < terms->len; i++) {
        if (g_str_equal(g_array_index(terms, QuernTerm, i).event, name)) {
            g_set_error_literal(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_MEANING,
                                _("A formula cannot use its own name"));
            return FALSE;
        }
    }
    g_autoptr(QuernMeasure) measure =
        self ? derive(self, name, formula, NEEDS_ALL_TERMS, error) : NULL;
    return !self || measure;
}
