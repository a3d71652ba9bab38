#include "present/quern-tree-words.h"

#include "base/quern-text.h"
#include "code/quern-language.h"
#include "present/quern-color.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-prune-words.h"

static char *dup_rest_label(const QuernTree *self, const QuernTreeNode *node)
{
    g_autofree char *count = quern_format_integer(node->n_merged);
    if (node->is_cut_off)
        return g_strdup(_("deeper calls"));
    if (self->has_old_paths)
        return g_strdup(_("the rest"));
    return node->n_merged == 0
               ? g_strdup(_("unaccounted"))
               /* Translators: functions that are too small to show */
               : g_strdup_printf(ngettext("%s smaller", "%s smaller", node->n_merged), count);
}

char *quern_tree_dup_label(const QuernTree *self, guint32 node)
{
    g_return_val_if_fail(node < self->nodes->len, NULL);
    const char *name = quern_tree_get_names(self, node).label;
    switch (quern_tree_get_node(self, node)->kind) {
    case QUERN_TREE_FUNCTION:
        return quern_costs_dup_short_name(self->context.costs, quern_tree_get_function(self, node));
    case QUERN_TREE_THREAD:
        return quern_describe_thread(self->flow->costs, quern_tree_get_thread(self, node));
    case QUERN_TREE_GROUP:
        return quern_text_printable(name ? quern_path_get_name(name) : _("Unknown location"));
    case QUERN_TREE_REST:
        return dup_rest_label(self, quern_tree_get_node(self, node));
    case QUERN_TREE_WHOLE:
        break;
    }
    return g_strdup(_("Whole profile"));
}

static gboolean is_inlined(const QuernTree *self, guint32 node)
{
    return quern_tree_get_node(self, node)->kind == QUERN_TREE_FUNCTION &&
           quern_costs_is_only_inlined(self->context.costs, quern_tree_get_function(self, node));
}

char *quern_tree_dup_share(const QuernTree *self, double cost, gboolean is_estimated)
{
    return quern_describe_percent(&self->context, quern_flow_make_figure(cost, is_estimated));
}

char *quern_tree_dup_figure(const QuernTree *self, guint32 index, gboolean of_own)
{
    g_return_val_if_fail(index < self->nodes->len, NULL);
    QuernFigure figure =
        quern_tree_get_figure(self, index, of_own ? QUERN_QUANTITY_SELF : QUERN_QUANTITY_INCLUSIVE);
    gboolean is_blank =
        self->old_nodes && (!figure.is_compared || figure.value == figure.old_value);
    g_autofree char *words =
        is_blank ? g_strdup("") : quern_describe_briefly(&self->context, figure);
    return g_strjoin(
        " · ", words,
        *words && !of_own && is_inlined(self, index) ? C_("function", "inlined") : NULL, NULL);
}

const char *quern_tree_get_own_label(const QuernTree *self)
{
    return self->flow->kind == QUERN_FLOW_CALLERS ? _("no caller") : _("in itself");
}

gboolean quern_tree_counts_calls(const QuernTree *self, guint32 node)
{
    g_return_val_if_fail(node < self->nodes->len, FALSE);
    const QuernTreeNode *found = quern_tree_get_node(self, node);
    return self->flow->kind == QUERN_FLOW_CALLEES && found->kind == QUERN_TREE_FUNCTION &&
           !quern_tree_is_estimated(self, node) && !is_inlined(self, node) &&
           self->context.costs->profile->has_call_counts;
}

guint32 quern_tree_get_color(const QuernTree *self, guint32 node)
{
    g_return_val_if_fail(node < self->nodes->len, QUERN_NONE);
    QuernFunction names = quern_tree_get_names(self, node);
    return quern_color_of_function(&names);
}

gboolean quern_tree_is_match(const QuernTree *self, guint32 node, const QuernNameMatcher *matcher)
{
    g_return_val_if_fail(node < self->nodes->len, FALSE);
    return matcher && quern_tree_get_function(self, node) != QUERN_NONE &&
           quern_name_matcher_matches_function(matcher, self->context.costs,
                                               quern_tree_get_function(self, node));
}

char *quern_tree_describe_matches(const QuernTree *self, const QuernNameMatcher *matcher)
{
    g_autofree guint8 *is_counted = g_new0(guint8, self->nodes->len);
    double cost = 0;
    gboolean is_estimated = FALSE;
    for (guint32 i = self->focus; i < self->nodes->len; i++) {
        const QuernTreeNode *node = quern_tree_get_node(self, i);
        gboolean is_inside = i > self->focus && is_counted[node->parent];
        is_counted[i] = is_inside || quern_tree_is_match(self, i, matcher);
        if (is_counted[i] && !is_inside) {
            cost += node->cost;
            is_estimated |= node->is_estimated;
        }
    }
    g_autofree char *share = quern_tree_dup_share(self, cost, is_estimated);
    return g_strdup_printf(_("Matches drawn: %s"), share);
}

const char *quern_flow_explain_estimates(const QuernFlow *flow)
{
    const QuernProfile *profile = flow->costs->profile;
    if (profile->partial)
        return _("Estimated: the profile is still loading.");
    if (flow->costs->incomplete)
        return _("Estimated: the profile is cut, or a function on this path has several callers, "
                 "among which its cost is shared out in proportion.");
    if (flow->costs->pruning && !flow->has_true_tree &&
        !(quern_profile_get_quirks(profile) & QUERN_QUIRK_NAME_SUFFIXES))
        return _("Estimated: a function on this path, which may be a hidden one, has several "
                 "callers, and its cost is shared out among them in proportion.");
    if (flow->costs->has_callers_apart && profile->inlining)
        return _(
            "Estimated: Valgrind keeps a function’s callers apart, but not the inlined copies "
            "among them, and only up to a depth. Without inlined functions, more is measured.");
    if (flow->has_true_tree)
        return _("Estimated: the run has more paths than Quern keeps, is cut, or has negative "
                 "costs, so this cost is shared out in proportion.");
    if (quern_profile_get_quirks(profile) & QUERN_QUIRK_NAME_SUFFIXES)
        return _("Estimated: a function on this path, shown or hidden, has several callers, and "
                 "its cost is shared "
                 "out among them in proportion. “quern-cli record --stacks” measures it, as does "
                 "Valgrind’s --separate-callers=100.");
    return _("Estimated: a function on this path has several callers, and its cost is shared out "
             "among them in proportion. This profiler records pairs of caller and callee, not "
             "whole paths.");
}

const char *quern_tree_explain_estimate(const QuernTree *self, guint32 node)
{
    g_return_val_if_fail(node < self->nodes->len, NULL);
    guint32 function = quern_tree_get_function(self, node);
    if (node > 0 || function == QUERN_NONE || !quern_tree_get_node(self, 0)->is_estimated)
        return quern_flow_explain_estimates(self->flow);
    if (self->context.costs->cycle_of_function[function] == QUERN_NONE)
        return quern_describe_approximation(self->context.costs, function);
    return _("Approximate: this function is in a cycle. As in the list, its figure leaves out "
             "calls inside the cycle. The whole profile’s tree has those too.");
}

const char *quern_flow_get_caveat(const QuernFlow *flow)
{
    return flow->has_negative_costs ? _("Negative costs are left out.") : NULL;
}

static void append_line(GString *text, char *line)
{
    if (*line)
        g_string_append_printf(text, "\n%s", line);
    g_free(line);
}

static char *describe_cost(const QuernTree *self, guint32 index, const char *format,
                           gboolean of_own)
{
    return quern_describe_share(
        &self->context, format,
        quern_tree_get_figure(self, index,
                              of_own ? QUERN_QUANTITY_SELF : QUERN_QUANTITY_INCLUSIVE));
}

static void append_figures(const QuernTree *self, guint32 index, GString *text)
{
    const QuernTreeNode *node = quern_tree_get_node(self, index);
    gboolean is_on_path = self->flow->kind != QUERN_FLOW_GROUPS && node->depth > 0;
    gboolean is_leaf_first = self->flow->kind == QUERN_FLOW_CALLERS && node->depth == 1 &&
                             quern_tree_get_node(self, 0)->kind == QUERN_TREE_WHOLE;
    gboolean is_self = is_leaf_first || self->flow->kind == QUERN_FLOW_GROUPS;
    append_line(
        text, describe_cost(self, index,
                            node->kind == QUERN_TREE_WHOLE || node->kind == QUERN_TREE_THREAD ? "%s"
                            : is_self                     ? _("%s in itself")
                            : self->by_time && is_on_path ? _("%s in this stretch")
                            : is_on_path                  ? _("%s along this path")
                                                          : _("%s inclusive"),
                            FALSE));
    if (node->kind == QUERN_TREE_FUNCTION && self->flow->kind == QUERN_FLOW_CALLEES)
        append_line(text, describe_cost(self, index, _("%s in itself"), TRUE));
    if (quern_tree_counts_calls(self, index))
        append_line(text, quern_describe_call_count(
                              quern_tree_get_figure(self, index, QUERN_QUANTITY_CALLS)));
}

static gboolean is_repeat(const QuernTree *self, guint32 index)
{
    guint32 function = quern_tree_get_function(self, index);
    while (self->is_folded && (index = quern_tree_get_node(self, index)->parent) != QUERN_NONE)
        if (quern_tree_get_function(self, index) == function)
            return TRUE;
    return FALSE;
}

char *quern_tree_describe_node(const QuernTree *self, guint32 index)
{
    g_return_val_if_fail(index < self->nodes->len, NULL);
    const QuernTreeNode *node = quern_tree_get_node(self, index);
    QuernFunction names = quern_tree_get_names(self, index);
    g_autofree char *title =
        names.label ? quern_text_for_tooltip(names.label) : quern_tree_dup_label(self, index);
    GString *text = g_string_new(title);
    if (node->kind == QUERN_TREE_FUNCTION)
        append_line(text, quern_describe_location(&names, FALSE));
    if (is_inlined(self, index))
        append_line(text, g_strdup(C_("function", "inlined")));
    append_figures(self, index, text);
    if (node->kind == QUERN_TREE_FUNCTION && is_repeat(self, index))
        append_line(text, g_strdup(_("Recursion is folded: this is the own code of the recursive "
                                     "calls, and what they call is beside it.")));
    if (node->kind == QUERN_TREE_REST)
        append_line(
            text,
            g_strdup(
                node->is_cut_off
                    ? _("The tree has reached its limit of depth or size. Zoom in to see more.")
                : node->n_merged > 0 ? _("Too small to show here. Zoom in to see more.")
                                     : _("The profile gives the calls into the function more cost "
                                         "than it and its callees have.")));
    if (node->is_estimated)
        append_line(text, g_strdup(quern_tree_explain_estimate(self, index)));
    return g_string_free(text, FALSE);
}

const char *quern_tree_explain_flame(const QuernTree *self)
{
    return self->by_time ? _("Earlier is to the left, and wider costs more.")
           : self->flow->kind == QUERN_FLOW_CALLERS
               ? _("Wider costs more. Under each function are its callers.")
               : _("Wider costs more. Under each function are those that it calls.");
}

const char *quern_explain_lack_of_order(void)
{
    return _("Only a flame graph of callees can be ordered by time, for one profile of perf, Node "
             "or Xdebug.");
}

gboolean quern_tree_would_gain_by_stacks(const QuernTree *self)
{
    const QuernCosts *costs = self->flow->costs;
    return self->flow->kind != QUERN_FLOW_GROUPS && !costs->incomplete &&
           !costs->has_callers_apart && quern_profile_is_callgrinds(costs->profile) &&
           quern_tree_has_estimates(self);
}
