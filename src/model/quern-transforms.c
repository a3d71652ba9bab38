#include "model/quern-transforms.h"

#include "model/quern-comparison.h"

static QuernCosts *prune(QuernCosts *costs, const QuernTransform *step)
{
    gboolean is_mine = step->mine == QUERN_MINE_ON ||
                       (step->mine == QUERN_MINE_IF_MIXED && quern_names_are_mixed(costs->names));
    return is_mine || (step->prunes && step->prunes->len > 0)
               ? quern_costs_prune(costs, step->prunes, is_mine)
               : g_object_ref(costs);
}

static void clear_step(gpointer data)
{
    QuernTransform *step = data;
    g_clear_object(&step->names);
    g_clear_pointer(&step->parts, g_array_unref);
    g_clear_pointer(&step->prunes, g_array_unref);
    g_clear_object(&step->baseline);
    g_clear_pointer(&step->baseline_steps, g_array_unref);
}

GArray *quern_transforms_new(void)
{
    GArray *self = g_array_new(FALSE, FALSE, sizeof(QuernTransform));
    g_array_set_clear_func(self, clear_step);
    return self;
}

void quern_transforms_add(GArray *self, QuernTransform step)
{
    g_return_if_fail(step.kind < QUERN_N_TRANSFORMS &&
                     !step.baseline == (step.kind != QUERN_TRANSFORM_COMPARE) &&
                     !step.names == (step.kind != QUERN_TRANSFORM_NAME));
    step.names = step.names ? g_object_ref(step.names) : NULL;
    step.parts = step.parts ? g_array_ref(step.parts) : NULL;
    step.prunes = step.prunes ? g_array_ref(step.prunes) : NULL;
    step.baseline = step.baseline ? g_object_ref(step.baseline) : NULL;
    step.baseline_steps = step.baseline_steps ? g_array_ref(step.baseline_steps) : NULL;
    guint place = 0;
    while (place < self->len && g_array_index(self, QuernTransform, place).kind < step.kind)
        place++;
    if (quern_transforms_find(self, step.kind))
        g_array_remove_index(self, place);
    g_array_insert_val(self, place, step);
}

GArray *quern_transforms_copy(const GArray *self, QuernTransformKind left_out)
{
    GArray *copy = quern_transforms_new();
    for (guint i = 0; self && i < self->len; i++)
        if (g_array_index(self, QuernTransform, i).kind != left_out)
            quern_transforms_add(copy, g_array_index(self, QuernTransform, i));
    return copy;
}

const QuernTransform *quern_transforms_find(const GArray *self, QuernTransformKind kind)
{
    for (guint i = 0; self && i < self->len; i++)
        if (g_array_index(self, QuernTransform, i).kind == kind)
            return &g_array_index(self, QuernTransform, i);
    return NULL;
}

static gboolean has_chosen(const QuernCosts *costs, const gboolean *chosen)
{
    g_autofree gboolean *its = quern_costs_list_chosen_parts(costs);
    return memcmp(its, chosen, costs->profile->n_parts * sizeof *its) == 0;
}

/* What the steps make of the profile before any function is pruned. */
static QuernCosts *make_whole(const GArray *self, QuernNames *names, QuernCosts *earlier)
{
    const QuernTransform *choice = quern_transforms_find(self, QUERN_TRANSFORM_PARTS);
    const QuernTransform *pruning = quern_transforms_find(self, QUERN_TRANSFORM_PRUNE);
    QuernSpan span = pruning ? pruning->span : QUERN_WHOLE_SPAN;
    gboolean is_split = quern_transforms_find(self, QUERN_TRANSFORM_SPLIT) != NULL;
    g_autofree gboolean *chosen = g_new(gboolean, names->profile->n_parts + 1);
    for (guint i = 0; i < names->profile->n_parts; i++)
        chosen[i] = !choice || i >= choice->parts->len || g_array_index(choice->parts, gboolean, i);
    earlier = earlier ? quern_costs_get_side(earlier, QUERN_NEW) : NULL;
    earlier = earlier && earlier->unpruned ? earlier->unpruned : earlier;
    return earlier && earlier->names == names && !earlier->origins == !is_split &&
                   quern_span_equal(earlier->span, span) && has_chosen(earlier, chosen)
               ? g_object_ref(earlier)
               : quern_costs_new(names, chosen, span, is_split);
}

/* What all steps but the comparison make of the profile. */
static QuernCosts *make_side(const GArray *self, QuernProfile *profile, QuernCosts *earlier)
{
    const QuernTransform *naming = quern_transforms_find(self, QUERN_TRANSFORM_NAME);
    g_return_val_if_fail(!naming || naming->names->profile == profile, NULL);
    g_autoptr(QuernNames) names =
        naming ? g_object_ref(naming->names) : quern_names_new(profile, NULL, NULL, NULL);
    const QuernTransform *pruning = quern_transforms_find(self, QUERN_TRANSFORM_PRUNE);
    g_autoptr(QuernCosts) whole = make_whole(self, names, earlier);
    QuernCosts *costs = pruning ? prune(whole, pruning) : g_object_ref(whole);
    quern_costs_add_up(costs);
    return costs;
}

static QuernCosts *compare(QuernCosts *costs, const QuernTransform *step)
{
    g_autoptr(GArray) old_steps =
        quern_transforms_copy(step->baseline_steps, QUERN_TRANSFORM_PRUNE);
    quern_transforms_add(
        old_steps,
        (QuernTransform){QUERN_TRANSFORM_PRUNE, .span = costs->span,
                         .prunes = costs->pruning ? costs->pruning->prunes : NULL,
                         .mine = quern_costs_is_mine(costs) ? QUERN_MINE_ON : QUERN_MINE_OFF});
    g_autoptr(QuernCosts) old = make_side(old_steps, step->baseline, NULL);
    return quern_costs_compare(old, costs);
}

QuernCosts *quern_transforms_apply(const GArray *self, QuernProfile *profile)
{
    return quern_transforms_apply_again(self, profile, NULL);
}

QuernCosts *quern_transforms_apply_again(const GArray *self, QuernProfile *profile,
                                         QuernCosts *earlier)
{
    const QuernTransform *comparing = quern_transforms_find(self, QUERN_TRANSFORM_COMPARE);
    g_autoptr(QuernCosts) side = make_side(self, profile, earlier);
    QuernCosts *costs = comparing ? compare(side, comparing) : g_object_ref(side);
    quern_costs_add_up(costs);
    return costs;
}

QuernCosts *quern_costs_split(QuernCosts *self)
{
    g_return_val_if_fail(!quern_costs_is_comparison(self), NULL);
    g_autofree gboolean *chosen = quern_costs_list_chosen_parts(self);
    g_autoptr(QuernCosts) whole = quern_costs_new(self->names, chosen, self->span, TRUE);
    QuernCosts *costs =
        self->pruning ? quern_costs_prune(whole, self->pruning->prunes, self->pruning->is_mine)
                      : g_object_ref(whole);
    quern_costs_add_up(costs);
    return costs;
}
