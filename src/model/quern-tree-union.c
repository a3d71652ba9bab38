#include "model/quern-tree-union.h"

/* Where a node comes from on each side; NULL if that has no such node. */
typedef struct {
    const QuernTreeNode *sides[QUERN_N_SIDES];
} Origin;

typedef struct {
    const GArray *sides[QUERN_N_SIDES];
    GHashTable *by_id[QUERN_N_SIDES];
    GArray *nodes;
    GArray *origins;
} Union;

static GHashTable *index_nodes(GArray *nodes)
{
    GHashTable *by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < nodes->len; i++)
        g_hash_table_add(by_id, &g_array_index(nodes, QuernTreeNode, i));
    return by_id;
}

static void add_node(Union *self, const QuernTreeNode *model, guint32 parent)
{
    G_STATIC_ASSERT(G_STRUCT_OFFSET(QuernTreeNode, id) == 0);
    Origin origin;
    QuernTreeNode node = *model;
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        origin.sides[side] = g_hash_table_lookup(self->by_id[side], &model->id);
        node.can_open |= origin.sides[side] && origin.sides[side]->can_open;
    }
    node.parent = parent;
    node.n_children = 0;
    QuernTreeNode *above =
        parent == QUERN_NONE ? NULL : &g_array_index(self->nodes, QuernTreeNode, parent);
    if (above && above->n_children++ == 0)
        above->first_child = self->nodes->len;
    g_array_append_val(self->nodes, node);
    g_array_append_val(self->origins, origin);
}

/* The new side's children come first, and a rest last. A thread is known by its number in the
 * flow of its side, so one that only the old side has is left out. */
static void add_children(Union *self, guint32 index)
{
    Origin origin = g_array_index(self->origins, Origin, index);
    const QuernTreeNode *rest = NULL;
    for (QuernSide side = QUERN_N_SIDES; side-- > 0;) {
        for (guint32 i = 0; origin.sides[side] && i < origin.sides[side]->n_children; i++) {
            const QuernTreeNode *child = &g_array_index(self->sides[side], QuernTreeNode,
                                                        origin.sides[side]->first_child + i);
            if (child->kind == QUERN_TREE_REST)
                rest = rest ? rest : child;
            else if (side == QUERN_NEW ||
                     (child->kind == QUERN_TREE_FUNCTION &&
                      !g_hash_table_contains(self->by_id[QUERN_NEW], &child->id)))
                add_node(self, child, index);
        }
    }
    if (rest)
        add_node(self, rest, index);
}

/* The hot path is that of the new side. */
static GArray *list_open(const QuernTree *tree, const QuernTreeQuery *query)
{
    QuernTreeQuery kept = {.open = query->open ? g_array_copy(query->open) : NULL};
    if (kept.open)
        quern_tree_query_keep_hot_path(&kept, tree);
    return kept.open;
}

QuernTree *quern_tree_new_of_both_sides(const QuernViewContext *context,
                                        const QuernTreeQuery *query)
{
    g_autoptr(QuernTree) new = quern_tree_new(context, query);
    if (!new->old_nodes || query->kind == QUERN_FLOW_GROUPS)
        return g_steal_pointer(&new);
    g_autoptr(GArray) open = list_open(new, query);
    QuernTreeQuery old_query = *query;
    old_query.open = open;
    g_autoptr(GArray) old_nodes = quern_tree_grow_old_nodes(new, &old_query);
    g_autoptr(GHashTable) old_by_id = index_nodes(old_nodes);
    g_autoptr(GHashTable) new_by_id = index_nodes(new->nodes);
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(Origin));
    Union self = {{old_nodes, new->nodes},
                  {old_by_id, new_by_id},
                  g_array_new(FALSE, FALSE, sizeof(QuernTreeNode)),
                  origins};
    add_node(&self, quern_tree_get_node(new, 0), QUERN_NONE);
    for (guint32 i = 0; i < self.nodes->len; i++)
        add_children(&self, i);
    QuernTree *both = quern_tree_measure_paths(new, self.nodes);
    for (guint32 i = 0; new->hot_end != QUERN_NONE &&i < origins->len; i++)
        if (g_array_index(origins, Origin, i).sides[QUERN_NEW] ==
            quern_tree_get_node(new, new->hot_end))
            both->hot_end = i;
    return both;
}
