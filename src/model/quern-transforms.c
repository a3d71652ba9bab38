#include "model/quern-transforms.h"

#include "model/quern-comparison.h"

static gboolean *list_chosen_parts(const QuernCosts *costs, const GArray *wanted)
{
    gboolean *chosen = g_new0(gboolean, costs->profile->n_parts + 1);
    for (guint i = 0; i < costs->n_strands; i++) {
        guint part = costs->strands[i].index;
        chosen[part] = !wanted || part >= wanted->len || g_array_index(wanted, gboolean, part);
    }
    return chosen;
}

static QuernCosts *choose_parts(QuernCosts *costs, const QuernTransform *step)
{
    g_autofree gboolean *chosen = list_chosen_parts(costs, step->parts);
    for (guint i = 0; i < costs->n_strands; i++)
        if (!chosen[costs->strands[i].index])
            return quern_costs_new(costs->profile, chosen, costs->origins != NULL);
    return g_object_ref(costs);
}

static QuernCosts *split(QuernCosts *costs, const QuernTransform *step)
{
    g_autofree gboolean *chosen = list_chosen_parts(costs, NULL);
    return quern_costs_new(costs->profile, chosen, TRUE);
}

static QuernCosts *compare(QuernCosts *costs, const QuernTransform *step)
{
    g_autoptr(QuernCosts) old = quern_transforms_apply(step->baseline_steps, step->baseline);
    quern_costs_add_up(costs);
    return quern_costs_compare(old, costs);
}

/* A step that needs figures adds its input up; so the others cost next to nothing. */
static QuernCosts *(*const steps[QUERN_N_TRANSFORMS])(QuernCosts *costs,
                                                      const QuernTransform *step) = {
    [QUERN_TRANSFORM_PARTS] = choose_parts,
    [QUERN_TRANSFORM_SPLIT] = split,
    [QUERN_TRANSFORM_COMPARE] = compare,
};

static void clear_step(gpointer data)
{
    QuernTransform *step = data;
    g_clear_pointer(&step->parts, g_array_unref);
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
                     !step.baseline == (step.kind != QUERN_TRANSFORM_COMPARE));
    g_return_if_fail(self->len == 0 || g_array_index(self, QuernTransform, self->len - 1).kind !=
                                           QUERN_TRANSFORM_COMPARE);
    step.parts = step.parts ? g_array_ref(step.parts) : NULL;
    step.baseline = step.baseline ? g_object_ref(step.baseline) : NULL;
    step.baseline_steps = step.baseline_steps ? g_array_ref(step.baseline_steps) : NULL;
    g_array_append_val(self, step);
}

QuernCosts *quern_transforms_apply(const GArray *self, QuernProfile *profile)
{
    QuernCosts *costs = quern_costs_new(profile, NULL, FALSE);
    for (guint i = 0; self && i < self->len; i++) {
        const QuernTransform *step = &g_array_index(self, QuernTransform, i);
        g_autoptr(QuernCosts) before = costs;
        costs = steps[step->kind](before, step);
    }
    quern_costs_add_up(costs);
    return costs;
}

QuernCosts *quern_costs_split(QuernCosts *self)
{
    g_return_val_if_fail(!quern_costs_is_comparison(self), NULL);
    QuernCosts *costs = split(self, NULL);
    quern_costs_add_up(costs);
    return costs;
}
