#include "model/quern-tree.h"

#include "present/quern-describe.h"

G_DEFINE_FINAL_TYPE(QuernTree, quern_tree, G_TYPE_OBJECT)

const char *const quern_tree_kind_names[] = {"function", "profile", "place", "rest"};

static void quern_tree_finalize(GObject *object)
{
    QuernTree *self = QUERN_TREE(object);
    quern_view_context_clear(&self->context);
    g_object_unref(self->flow);
    g_array_unref(self->nodes);
    g_clear_pointer(&self->old_nodes, g_array_unref);
    G_OBJECT_CLASS(quern_tree_parent_class)->finalize(object);
}

static void quern_tree_class_init(QuernTreeClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_tree_finalize;
}

static void quern_tree_init(QuernTree *self)
{
    self->nodes = g_array_new(FALSE, FALSE, sizeof(QuernTreeNode));
    self->hot_end = QUERN_NONE;
}

void quern_tree_query_copy(QuernTreeQuery *self, const QuernTreeQuery *other)
{
    *self = *other;
    self->zoom = other->zoom ? g_array_copy(other->zoom) : NULL;
    self->open = other->open ? g_array_copy(other->open) : NULL;
    self->flow = other->flow ? g_object_ref(other->flow) : NULL;
}

void quern_tree_query_clear(QuernTreeQuery *self)
{
    g_clear_pointer(&self->zoom, g_array_unref);
    g_clear_pointer(&self->open, g_array_unref);
    g_clear_object(&self->flow);
}

const char *quern_tree_explain_absence(const QuernViewContext *context, QuernFlowKind kind)
{
    if (kind != QUERN_FLOW_PLACES && !quern_costs_has_calls(context->costs))
        return quern_describe_lack_of_calls(context->costs->profile);
    if (context->shown[0]->is_ratio)
        return _("A ratio cannot be shared out among functions. Choose an event that adds up.");
    return NULL;
}

QuernFlow *quern_tree_query_ref_flow(const QuernTreeQuery *query, const QuernViewContext *context)
{
    QuernFlow *flow = query->flow;
    if (flow && flow->costs == context->costs && flow->measure == context->shown[0] &&
        flow->kind == query->kind)
        return g_object_ref(flow);
    return quern_flow_new(context->costs, context->measures, context->shown[0], query->kind,
                          QUERN_MAX_TRUE_PATHS);
}

QuernFunction quern_tree_get_names(const QuernTree *self, guint32 node)
{
    const QuernCosts *costs = self->context.costs;
    guint32 row = quern_tree_get_node(self, node)->row;
    if (row == QUERN_NONE)
        return (QuernFunction){0};
    if (row >= costs->n_rows)
        return g_array_index(self->flow->places, QuernFunction, row - costs->n_rows);
    QuernFunction names = *quern_costs_get_function(costs, row);
    names.name = quern_costs_get_spelling(costs, row);
    names.label = quern_costs_get_name(costs, row);
    return names;
}

GArray *quern_tree_dup_path(const QuernTree *self, guint32 node)
{
    GArray *path = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (; node != 0; node = quern_tree_get_node(self, node)->parent)
        g_array_prepend_vals(path, &quern_tree_get_node(self, node)->id, 1);
    return path;
}

/* Also for what starts with an id. */
static int compare_ids(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(*(const guint64 *)a, *(const guint64 *)b);
}

GArray *quern_tree_list_ids(const QuernTree *self)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint32 i = 0; i < self->nodes->len; i++)
        g_array_append_vals(ids, &quern_tree_get_node(self, i)->id, 1);
    g_array_sort(ids, compare_ids);
    return ids;
}

gboolean quern_tree_find_id(GArray *ids, guint64 id, guint *index)
{
    return g_array_binary_search(ids, &id, compare_ids, index);
}

void quern_tree_toggle_id(GArray *ids, guint64 id)
{
    guint index;
    if (quern_tree_find_id(ids, id, &index))
        g_array_remove_index(ids, index);
    else
        g_array_sort(g_array_append_val(ids, id), compare_ids);
}

void quern_tree_query_keep_hot_path(QuernTreeQuery *query, const QuernTree *tree)
{
    query->opens_hot_path = FALSE;
    for (guint32 i = tree->hot_end; i != QUERN_NONE; i = quern_tree_get_node(tree, i)->parent) {
        const QuernTreeNode *node = quern_tree_get_node(tree, i);
        if (node->n_children > 0 && !quern_tree_find_id(query->open, node->id, NULL))
            quern_tree_toggle_id(query->open, node->id);
    }
}

gboolean quern_tree_has_estimates(const QuernTree *self)
{
    for (guint32 i = 0; i < self->nodes->len; i++)
        if (quern_tree_get_node(self, i)->is_estimated)
            return TRUE;
    return FALSE;
}

GArray *quern_tree_list_in_order(const QuernTree *self)
{
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(guint32), self->nodes->len);
    g_autofree guint32 *stack = g_new0(guint32, self->nodes->len);
    for (guint n_waiting = 1; n_waiting > 0;) {
        guint32 index = stack[--n_waiting];
        const QuernTreeNode *node = quern_tree_get_node(self, index);
        g_array_append_val(order, index);
        for (guint32 i = node->n_children; i-- > 0;)
            stack[n_waiting++] = node->first_child + i;
    }
    return order;
}

GArray *quern_tree_measure(const QuernTree *self, const QuernMeasure *measure)
{
    if (measure == self->flow->measure)
        return g_array_copy(self->nodes);
    QuernViewContext context = self->context;
    context.shown[0] = measure;
    return quern_tree_measure_in(self, &context, quern_tree_get_node(self, 0)->row);
}

GArray *quern_tree_measure_in(const QuernTree *self, const QuernViewContext *context, guint32 root)
{
    GArray *nodes = g_array_copy(self->nodes);
    g_autoptr(QuernTree) twin = quern_tree_new(
        context, &(QuernTreeQuery){.kind = self->flow->kind, .root = root, .guide = self});
    g_array_sort(twin->nodes, compare_ids);
    for (guint32 i = 0; i < nodes->len; i++) {
        QuernTreeNode *node = &g_array_index(nodes, QuernTreeNode, i);
        QuernTreeNode found = {0};
        guint index;
        if (node->kind == QUERN_TREE_REST) {
            const QuernTreeNode *parent = &g_array_index(nodes, QuernTreeNode, node->parent);
            found.cost = parent->cost - parent->own;
            found.is_estimated = parent->is_own_estimated;
            for (guint32 sibling = parent->first_child; sibling < i; sibling++)
                found.cost -= g_array_index(nodes, QuernTreeNode, sibling).cost;
        } else if (quern_tree_find_id(twin->nodes, node->id, &index)) {
            found = *quern_tree_get_node(twin, index);
        }
        node->cost = MAX(found.cost, 0);
        node->own = found.own;
        node->is_estimated = found.is_estimated;
        node->is_own_estimated = found.is_own_estimated;
    }
    return nodes;
}
