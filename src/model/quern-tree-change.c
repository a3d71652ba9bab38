#include "model/quern-tree-change.h"

#include "model/quern-comparison.h"

static GArray *measure_old_side(const QuernTree *self)
{
    guint32 root = quern_tree_get_node(self, 0)->row;
    guint32 old_root = root == QUERN_NONE
                           ? root
                           : quern_view_context_get_pair(&self->context, root).rows[QUERN_OLD];
    QuernViewContext old = quern_view_context_borrow_side(&self->context, QUERN_OLD);
    if (root == QUERN_NONE || old_root != QUERN_NONE)
        return quern_tree_measure_in(self, &old, old_root);
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(QuernTreeNode)), self->nodes->len);
}

void quern_tree_compare(QuernTree *self)
{
    if (!self->context.comparison)
        return;
    self->old_nodes = measure_old_side(self);
    QuernChange whole = quern_tree_get_change(self, self->focus, FALSE);
    self->full_change = quern_change_get_full_size(&whole);
    for (guint32 i = self->focus; i < self->nodes->len; i++)
        self->full_change = MAX(
            self->full_change, ABS((double)quern_tree_get_change(self, i, FALSE).difference.value));
}

static QuernFigure get_figure(const QuernTreeNode *node, gboolean of_own)
{
    return of_own ? quern_flow_make_figure(node->own, node->is_own_estimated)
                  : quern_flow_make_figure(node->cost, node->is_estimated);
}

QuernChange quern_tree_get_change(const QuernTree *self, guint32 node, gboolean of_own)
{
    const QuernTreeNode *new = quern_tree_get_node(self, node);
    if (new->kind == QUERN_TREE_REST)
        return (QuernChange){0};
    /* A function may lie in another place than it did, if one build has no debug information. */
    if (self->flow->kind == QUERN_FLOW_PLACES && new->kind == QUERN_TREE_FUNCTION)
        return quern_view_context_get_change(&self->context, new->row, QUERN_QUANTITY_SELF);
    return quern_change_between(
        get_figure(&g_array_index(self->old_nodes, QuernTreeNode, node), of_own),
        get_figure(new, of_own), quern_view_context_get_event(&self->context, 0));
}

double quern_tree_weigh_change(const QuernTree *self, guint32 node, gboolean of_own)
{
    double weight =
        (double)quern_tree_get_change(self, node, of_own).difference.value / self->full_change;
    return CLAMP(weight, -1, 1);
}
