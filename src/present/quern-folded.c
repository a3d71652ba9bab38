#include "present/quern-folded.h"

#include "base/quern-text.h"
#include "model/quern-tree-union.h"
#include "present/quern-format.h"
#include "present/quern-tree-words.h"

#include <math.h>

/* Estimated paths branch without end, so there is less point in small ones. */
#define MIN_TRUE_SHARE 1e-7
#define MIN_ESTIMATED_SHARE 1e-4

static void append_frame(GString *stack, const QuernTree *tree, guint32 node)
{
    const char *name = quern_tree_get_names(tree, node).label;
    const char *rest = quern_tree_get_node(tree, node)->is_cut_off ? "[deeper]" : "[smaller]";
    g_autofree char *frame = quern_text_printable(name ? name : rest);
    g_string_append_printf(stack, stack->len > 0 ? ";%s" : "%s", g_strdelimit(frame, ";", ':'));
}

static double get_leftover(const GArray *nodes, guint32 index)
{
    const QuernTreeNode *node = &g_array_index(nodes, QuernTreeNode, index);
    double cost = node->cost;
    for (guint32 i = 0; i < node->n_children; i++)
        cost -= g_array_index(nodes, QuernTreeNode, node->first_child + i).cost;
    return MAX(cost, 0);
}

/* Rounding the running sum loses nothing, however small the counts are. */
static double take_count(double *sum, double cost)
{
    double before = round(*sum);
    *sum += cost;
    return round(*sum) - before;
}

GBytes *quern_fold_stacks(const QuernViewContext *context, const QuernTreeQuery *query,
                          char **caveat)
{
    g_autoptr(QuernFlow) flow = quern_tree_query_ref_flow(query, context);
    QuernTreeQuery fine = *query;
    fine.flow = flow;
    fine.min_share = flow->has_true_tree ? MIN_TRUE_SHARE : MIN_ESTIMATED_SHARE;
    fine.zoom = context->shown[0]->old ? NULL : fine.zoom;
    g_autoptr(QuernTree) tree = quern_tree_new_of_both_sides(context, &fine);
    g_autoptr(GArray) order = quern_tree_list_in_order(tree);
    g_autofree gsize *lengths = g_new0(gsize, tree->nodes->len);
    g_autoptr(GString) stack = g_string_new(NULL);
    GString *text = g_string_new(NULL);
    double sum = 0;
    double old_sum = 0;
    double estimated = 0;
    for (guint i = 0; i < order->len; i++) {
        guint32 index = g_array_index(order, guint32, i);
        const QuernTreeNode *node = quern_tree_get_node(tree, index);
        g_string_truncate(stack, index == 0 ? 0 : lengths[node->parent]);
        if (node->kind != QUERN_TREE_WHOLE)
            append_frame(stack, tree, index);
        lengths[index] = stack->len;
        double own = index < tree->focus ? 0 : get_leftover(tree->nodes, index);
        double count = take_count(&sum, own);
        double old_count =
            tree->old_nodes ? take_count(&old_sum, get_leftover(tree->old_nodes, index)) : 0;
        estimated += node->is_own_estimated ? own : 0;
        if (count == 0 && old_count == 0)
            continue;
        g_string_append(text, stack->len > 0 ? stack->str : "[smaller]");
        if (tree->old_nodes)
            g_string_append_printf(text, " %.0f", old_count);
        g_string_append_printf(text, " %.0f\n", count);
    }
    g_autofree char *share = quern_format_percent(sum > 0 ? MIN(estimated / sum, 1) : 0);
    *caveat =
        estimated > 0
            ? g_strdup_printf(
                  _("%s of the cost is on estimated paths, which folded stacks cannot mark. %s"),
                  share, quern_flow_explain_estimates(flow))
            : NULL;
    return g_string_free_to_bytes(text);
}
