#include "model/quern-transforms.h"

#include "model/quern-comparison.h"

static QuernCosts *choose_parts(QuernCosts *costs, const QuernTransform *step)
{
    g_autofree gboolean *chosen = quern_costs_list_chosen_parts(costs);
    gboolean has_all = TRUE;
    for (guint i = 0; i < MIN(step->parts->len, costs->profile->n_parts); i++)
        has_all &= (chosen[i] = g_array_index(step->parts, gboolean, i)) != FALSE;
    return has_all ? g_object_ref(costs) : quern_costs_new(costs->names, chosen, FALSE);
}

static QuernCosts *split(QuernCosts *costs, const QuernTransform *step)
{
    g_autofree gboolean *chosen = quern_costs_list_chosen_parts(costs);
    return quern_costs_new(costs->names, chosen, TRUE);
}

static QuernCosts *prune(QuernCosts *costs, const QuernTransform *step)
{
    gboolean is_mine = step->mine == QUERN_MINE_ON ||
                       (step->mine == QUERN_MINE_IF_MIXED && quern_names_are_mixed(costs->names));
    return is_mine || (step->prunes && step->prunes->len > 0)
               ? quern_costs_prune(costs, step->prunes, is_mine)
               : g_object_ref(costs);
}

static QuernCosts *compare(QuernCosts *costs, const QuernTransform *step)
{
    g_autoptr(GArray) old_steps =
        quern_transforms_copy(step->baseline_steps, QUERN_TRANSFORM_PRUNE);
    if (costs->pruning)
        quern_transforms_add(
            old_steps,
            (QuernTransform){QUERN_TRANSFORM_PRUNE, .prunes = costs->pruning->prunes,
                             .mine = costs->pruning->is_mine ? QUERN_MINE_ON : QUERN_MINE_OFF});
    g_autoptr(QuernCosts) old = quern_transforms_apply(old_steps, step->baseline);
    quern_costs_add_up(costs);
    return quern_costs_compare(old, costs);
}

/* A step that needs figures adds its input up; so the others cost next to nothing. The names are
 * where the costs start from. */
static QuernCosts *(*const steps[QUERN_N_TRANSFORMS])(QuernCosts *costs,
                                                      const QuernTransform *step) = {
    [QUERN_TRANSFORM_PARTS] = choose_parts,
    [QUERN_TRANSFORM_SPLIT] = split,
    [QUERN_TRANSFORM_PRUNE] = prune,
    [QUERN_TRANSFORM_COMPARE] = compare,
};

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

/* Takes @costs, which are not pruned yet. */
static QuernCosts *reuse(QuernCosts *costs, QuernCosts *earlier)
{
    earlier = earlier ? quern_costs_get_side(earlier, QUERN_NEW) : NULL;
    earlier = earlier && earlier->unpruned ? earlier->unpruned : earlier;
    gboolean is_same = earlier && earlier->names == costs->names &&
                       !earlier->origins == !costs->origins &&
                       earlier->n_strands == costs->n_strands;
    for (guint i = 0; is_same && i < costs->n_strands; i++)
        is_same = earlier->strands[i].index == costs->strands[i].index;
    if (is_same)
        g_set_object(&costs, earlier);
    return costs;
}

QuernCosts *quern_transforms_apply(const GArray *self, QuernProfile *profile)
{
    return quern_transforms_apply_again(self, profile, NULL);
}

QuernCosts *quern_transforms_apply_again(const GArray *self, QuernProfile *profile,
                                         QuernCosts *earlier)
{
    const QuernTransform *naming = quern_transforms_find(self, QUERN_TRANSFORM_NAME);
    g_return_val_if_fail(!naming || naming->names->profile == profile, NULL);
    g_autoptr(QuernNames) names =
        naming ? g_object_ref(naming->names) : quern_names_new(profile, NULL, NULL, NULL);
    QuernCosts *costs = quern_costs_new(names, NULL, FALSE);
    for (guint i = 0; self && i < self->len; i++) {
        const QuernTransform *step = &g_array_index(self, QuernTransform, i);
        if (step->kind == QUERN_TRANSFORM_NAME)
            continue;
        g_autoptr(QuernCosts) before =
            step->kind == QUERN_TRANSFORM_PRUNE ? reuse(costs, earlier) : costs;
        costs = steps[step->kind](before, step);
    }
    quern_costs_add_up(costs);
    return costs;
}

QuernCosts *quern_costs_split(QuernCosts *self)
{
    g_return_val_if_fail(!quern_costs_is_comparison(self), NULL);
    g_autoptr(QuernCosts) whole = split(self, NULL);
    QuernCosts *costs =
        self->pruning ? quern_costs_prune(whole, self->pruning->prunes, self->pruning->is_mine)
                      : g_object_ref(whole);
    quern_costs_add_up(costs);
    return costs;
}
