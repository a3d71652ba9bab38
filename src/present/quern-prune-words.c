#include "present/quern-prune-words.h"

#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-format.h"

/* A smaller share of a function or a line is not worth a word. */
#define MIN_HIDDEN_SHARE 0.03
/* Nor is a second callee worth its name. */
#define MIN_NAMED_SHARE 0.1

enum {
    MAX_CALLEE_WIDTH = 28
};

const char *quern_prune_kind_get_title(QuernPruneKind kind)
{
    static const char *const titles[QUERN_N_PRUNE_KINDS] = {N_("Hide"), N_("Collapse"), N_("Focus"),
                                                            N_("Drop")};
    g_return_val_if_fail(kind < QUERN_N_PRUNE_KINDS, "");
    return _(titles[kind]);
}

const char *quern_prune_kind_explain(QuernPruneKind kind)
{
    static const char *const explanations[QUERN_N_PRUNE_KINDS] = {
        N_("Its own cost counts for its callers"), N_("All that it calls counts as its own cost"),
        N_("Only what ran under it counts"), N_("What ran under it is left out")};
    g_return_val_if_fail(kind < QUERN_N_PRUNE_KINDS, "");
    return _(explanations[kind]);
}

char *quern_prune_dup_label(const QuernPrune *self, const QuernCosts *costs, guint index)
{
    const QuernPruning *pruning = costs ? quern_costs_get_pruning(costs) : NULL;
    gboolean is_in_vain = pruning && index < pruning->prunes->len &&
                          &g_array_index(pruning->prunes, QuernPrune, index) == self &&
                          !quern_costs_has_match(costs, index);
    g_autofree char *pattern = quern_pattern_shorten(self->pattern);
    /* Translators: such as "Hide", then a function or a file */
    return g_strdup_printf(is_in_vain ? _("%s: %s (no match)") : _("%s: %s"),
                           quern_prune_kind_get_title(self->kind), pattern);
}

static QuernFigure measure_new_side(const QuernViewContext *context, const gint64 *vector)
{
    return quern_figure_get_side(quern_measure_apply(context->shown[0], vector), QUERN_NEW);
}

static char *format_share(QuernFigure part, QuernFigure whole)
{
    g_autofree char *percent = quern_format_percent(
        whole.value == 0 ? 1 : MIN((double)part.value / (double)whole.value, 1));
    return g_strconcat(part.approximate || whole.approximate ? "≈" : "", percent, NULL);
}

char *quern_describe_share_of_run(const QuernViewContext *context)
{
    g_autofree char *share = format_share(measure_new_side(context, context->costs->totals),
                                          measure_new_side(context, context->costs->run_totals));
    return g_strdup_printf(_("%s of the run"), share);
}

char *quern_describe_pruning(const QuernViewContext *context)
{
    const QuernPruning *pruning = quern_costs_get_pruning(context->costs);
    if (!quern_costs_is_narrowed(context->costs))
        return NULL;
    if (quern_span_is_whole(context->costs->span) && pruning->prunes->len == 0)
        return g_strdup(context->costs->names->n_own == 0 ? _("None of this code seems to be yours")
                        : context->costs->has_calls
                            ? _("Libraries are hidden, and count for the lines that call them")
                            : _("Libraries are hidden"));
    g_autofree char *share = quern_describe_share_of_run(context);
    /* Translators: %s is such as "71% of the run" */
    return g_strdup_printf(_("%s is shown"), share);
}

static gboolean is_brief(const char *text, gpointer unused)
{
    return quern_text_width(text) <= MAX_CALLEE_WIDTH;
}

static char *name_callee(const QuernHiddenCost *cost)
{
    const char *label = cost->callee->label;
    g_autofree char *called = cost->callee->object ? quern_name_as_called(label) : g_strdup(label);
    g_autofree char *name = quern_name_shorten_bare(called);
    return quern_name_fit(name, is_brief, NULL);
}

char *quern_describe_hidden_costs(const QuernViewContext *context, GPtrArray *hidden,
                                  const gint64 *whole)
{
    QuernFigure all = measure_new_side(context, whole);
    QuernFigure sums[2] = {0}; /* of those that are named, and of the others */
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    quern_hidden_costs_sort(hidden, context->shown[0]);
    for (guint i = 0; i < hidden->len; i++) {
        QuernFigure figure =
            measure_new_side(context, ((QuernHiddenCost *)hidden->pdata[i])->vector);
        g_autofree char *name = name_callee(hidden->pdata[i]);
        gboolean is_named = g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
        if (!is_named && names->len < 2 &&
            (i == 0 || (double)figure.value >= (double)all.value * MIN_NAMED_SHARE)) {
            g_ptr_array_add(names, g_steal_pointer(&name));
            is_named = TRUE;
        }
        sums[!is_named].value = quern_add_saturated(sums[!is_named].value, figure.value);
        sums[!is_named].approximate |= figure.approximate;
    }
    double least = (double)all.value * MIN_HIDDEN_SHARE;
    if (context->shown[0]->is_ratio || all.value <= 0 || (double)sums[0].value <= least)
        return NULL;
    g_autofree char *share = format_share(sums[0], all);
    g_autofree char *rest = format_share(sums[1], all);
    /* Translators: a percentage, and one or two functions */
    g_autofree char *words =
        names->len == 1 ? g_strdup_printf(_("%s in %s"), share, (char *)names->pdata[0])
                        : g_strdup_printf(_("%s in %s and %s"), share, (char *)names->pdata[0],
                                          (char *)names->pdata[1]);
    return (double)sums[1].value > least
               ? g_strdup_printf(_("%s, %s in other hidden code"), words, rest)
               : g_steal_pointer(&words);
}

char *quern_describe_hidden_calls(const QuernViewContext *context, guint32 function)
{
    g_autoptr(GPtrArray) hidden = quern_hidden_costs_list(context->costs, function);
    g_autofree char *words = quern_describe_hidden_costs(
        context, hidden, quern_costs_get_self(context->costs, function));
    /* Translators: %s is such as "62% in malloc and free" */
    return words ? g_strdup_printf(_("of its self cost, %s"), words) : NULL;
}

const char *quern_explain_pruned_estimate(void)
{
    return _("Estimated: this code is reached in several ways, and the profile does not say which "
             "of them lead through what is hidden, collapsed, focused on or dropped. Its cost is "
             "shared out in proportion.");
}
