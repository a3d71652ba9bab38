#include "model/quern-prune.h"

const char *const quern_prune_names[QUERN_N_PRUNE_KINDS] = {"hide", "collapse", "focus", "drop"};

QuernPruneKind quern_prune_kind_from_name(const char *name)
{
    QuernPruneKind kind = 0;
    while (kind < QUERN_N_PRUNE_KINDS && !g_str_equal(quern_prune_names[kind], name))
        kind++;
    return kind;
}

static void clear_prune(gpointer prune)
{
    g_free(((QuernPrune *)prune)->pattern);
}

GArray *quern_prunes_new(void)
{
    GArray *self = g_array_new(FALSE, FALSE, sizeof(QuernPrune));
    g_array_set_clear_func(self, clear_prune);
    return self;
}

void quern_prunes_add(GArray *self, QuernPruneKind kind, const char *pattern)
{
    g_return_if_fail(kind < QUERN_N_PRUNE_KINDS && self->len < QUERN_MAX_PRUNES);
    g_array_append_vals(self, &(QuernPrune){kind, g_strdup(pattern)}, 1);
}

GArray *quern_prunes_copy(const GArray *self, guint left_out)
{
    GArray *copy = quern_prunes_new();
    for (guint i = 0; i < self->len; i++) {
        const QuernPrune *prune = &g_array_index(self, QuernPrune, i);
        if (i != left_out)
            quern_prunes_add(copy, prune->kind, prune->pattern);
    }
    return copy;
}

static void clear_selection(gpointer selection)
{
    g_free(((QuernSelection *)selection)->is_chosen);
}

static QuernSelection *add_selection(GArray *selections, QuernPruneKind kind, guint32 n_functions)
{
    if (kind != QUERN_PRUNE_HIDE || selections->len == 0 ||
        g_array_index(selections, QuernSelection, selections->len - 1).kind != kind)
        g_array_append_vals(selections,
                            &(QuernSelection){kind, g_new0(guint8, n_functions + 1), FALSE}, 1);
    return &g_array_index(selections, QuernSelection, selections->len - 1);
}

GArray *quern_prunes_resolve(const GArray *self, gboolean is_mine, const QuernNames *names,
                             guint64 *matched)
{
    g_return_val_if_fail(names->functions, NULL);
    guint32 n_functions = names->profile->n_functions;
    GArray *selections = g_array_new(FALSE, FALSE, sizeof(QuernSelection));
    g_array_set_clear_func(selections, clear_selection);
    for (guint i = 0; self && i < self->len; i++) {
        const QuernPrune *prune = &g_array_index(self, QuernPrune, i);
        QuernSelection *selection = add_selection(selections, prune->kind, n_functions);
        guint8 *is_chosen = selection->is_chosen;
        guint32 n_chosen =
            quern_pattern_choose(prune->pattern, names->functions, n_functions, is_chosen);
        selection->is_single = n_chosen == 1;
        *matched |= (guint64)(n_chosen > 0) << i;
        for (guint32 stub = 0; prune->kind == QUERN_PRUNE_HIDE && stub < n_functions; stub++)
            if (names->stub_targets[stub] != QUERN_NONE)
                is_chosen[stub] |= is_chosen[names->stub_targets[stub]];
    }
    QuernSelection *foreign =
        is_mine ? add_selection(selections, QUERN_PRUNE_HIDE, n_functions) : NULL;
    for (guint32 i = 0; foreign && i < n_functions; i++)
        foreign->is_chosen[i] |= !names->functions[i].is_own;
    return selections;
}
