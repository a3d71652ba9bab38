#include "model/quern-own-costs.h"

#include "code/quern-name.h"
#include "model/quern-inline.h"
#include "model/quern-transforms.h"

typedef struct {
    const GArray *steps;
    QuernFinder *finder;
    char *pattern; /* may be NULL */
    gboolean keeps_it;
} Recipe;

/* One that holds on both sides, also where the parameters have changed. */
static char *make_pattern(const QuernCosts *costs, guint32 function)
{
    const char *label = quern_costs_get_name(costs, function);
    guint32 old = quern_costs_is_comparison(costs) ? costs->old_functions[function] : QUERN_NONE;
    g_autofree char *pattern =
        old != QUERN_NONE && !g_str_equal(label, quern_costs_get_name(costs->sides[QUERN_OLD], old))
            ? quern_name_drop_signature(label)
            : g_strdup(label);
    return g_utf8_make_valid(pattern, -1);
}

static QuernProfile *find_inlined(const Recipe *self, QuernProfile *profile)
{
    if (profile->inlining || !quern_profile_can_be_inlined(profile))
        return g_object_ref(profile);
    g_autoptr(QuernFinder) finder = quern_finder_new_like(self->finder, profile);
    return quern_inline(finder, NULL, NULL);
}

/* @steps for @profile, without their comparison. */
static GArray *adapt(const Recipe *self, const GArray *steps, QuernProfile *profile,
                     QuernNames *leader)
{
    GArray *copy = quern_transforms_copy(steps, QUERN_TRANSFORM_COMPARE);
    g_autoptr(QuernFinder) finder = quern_finder_new_like(self->finder, profile);
    g_autoptr(QuernNames) names =
        quern_names_new_like(quern_transforms_find(steps, QUERN_TRANSFORM_NAME)->names, finder,
                             self->keeps_it ? self->pattern : NULL, leader);
    quern_transforms_add(copy, (QuernTransform){QUERN_TRANSFORM_NAME, .names = names});
    return copy;
}

/* @old may be NULL. */
static QuernCosts *make(const Recipe *self, QuernProfile *old, QuernProfile *new)
{
    const QuernTransform *pruning = quern_transforms_find(self->steps, QUERN_TRANSFORM_PRUNE);
    g_autoptr(GArray) steps = adapt(self, self->steps, new, NULL);
    g_autoptr(GArray) prunes = quern_prunes_copy(pruning->prunes, QUERN_NONE);
    if (self->pattern && !self->keeps_it && prunes->len < QUERN_MAX_PRUNES)
        quern_prunes_add(prunes, QUERN_PRUNE_FOCUS, self->pattern);
    quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_PRUNE, .span = pruning->span,
                                                 .prunes = prunes, .mine = QUERN_MINE_IF_MIXED});
    g_autoptr(GArray) old_steps =
        old ? adapt(self,
                    quern_transforms_find(self->steps, QUERN_TRANSFORM_COMPARE)->baseline_steps,
                    old, quern_transforms_find(steps, QUERN_TRANSFORM_NAME)->names)
            : NULL;
    if (old)
        quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_COMPARE, .baseline = old,
                                                     .baseline_steps = old_steps});
    return quern_transforms_apply(steps, new);
}

QuernOwnCosts quern_own_costs_make(QuernCosts *costs, const GArray *steps, QuernFinder *finder,
                                   guint32 function, gboolean keeps_it)
{
    g_return_val_if_fail(quern_transforms_find(steps, QUERN_TRANSFORM_NAME) &&
                             quern_transforms_find(steps, QUERN_TRANSFORM_PRUNE),
                         (QuernOwnCosts){0});
    g_autofree char *pattern = function == QUERN_NONE ? NULL : make_pattern(costs, function);
    Recipe self = {steps, finder, pattern, keeps_it};
    QuernProfile *plain_old =
        quern_costs_is_comparison(costs) ? costs->sides[QUERN_OLD]->profile : NULL;
    g_autoptr(QuernProfile) new = find_inlined(&self, costs->profile);
    g_autoptr(QuernProfile) old = plain_old ? find_inlined(&self, plain_old) : NULL;
    if (old && (old->inlining && new->inlining ? !quern_inlinings_match(new, old)
                                               : old->inlining || new->inlining))
        return (QuernOwnCosts){make(&self, plain_old, costs->profile), make(&self, NULL, new)};
    QuernCosts *own = make(&self, old, new);
    return (QuernOwnCosts){own, g_object_ref(own)};
}
