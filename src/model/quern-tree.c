#include "model/quern-tree.h"

#include "base/quern-object.h"
#include "model/quern-flow-builder.h"
#include "model/quern-flow-entries.h"
#include "model/quern-folding.h"
#include "model/quern-lookup.h"

const char *const quern_tree_kind_names[] = {"function", "profile", "place", "rest", "thread"};

static void clear(QuernTree *self)
{
    quern_view_context_clear(&self->context);
    g_object_unref(self->flow);
    g_array_unref(self->nodes);
    g_clear_pointer(&self->old_nodes, g_array_unref);
    g_clear_object(&self->old_flow);
}

QUERN_DEFINE_PLAIN_TYPE(QuernTree, quern_tree, clear)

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

QuernFlow *quern_tree_query_ref_flow(const QuernTreeQuery *query, const QuernViewContext *context)
{
    QuernFlow *flow = query->flow;
    if (flow && flow->source == context->shown[0] && flow->kind == query->kind)
        return g_object_ref(flow);
    return quern_flow_new(context, context->shown[0], QUERN_NEW, query->kind);
}

QuernFunction quern_tree_get_names(const QuernTree *self, guint32 node)
{
    const QuernCosts *costs = self->context.costs;
    const QuernTreeNode *item = quern_tree_get_node(self, node);
    if (item->kind == QUERN_TREE_GROUP)
        return g_array_index(self->flow->groups, QuernFunction,
                             item->function - costs->n_functions);
    return item->kind == QUERN_TREE_FUNCTION ? costs->functions[item->function]
                                             : (QuernFunction){0};
}

guint quern_tree_get_thread(const QuernTree *self, guint32 node)
{
    g_return_val_if_fail(quern_tree_get_node(self, node)->kind == QUERN_TREE_THREAD, 0);
    return g_array_index(self->flow->threads, guint, quern_tree_get_node(self, node)->function);
}

GArray *quern_tree_dup_path(const QuernTree *self, guint32 node)
{
    g_return_val_if_fail(node < self->nodes->len, NULL);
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

gboolean quern_tree_is_estimated(const QuernTree *self, guint32 node)
{
    g_return_val_if_fail(node < self->nodes->len, FALSE);
    return quern_tree_get_node(self, node)->is_estimated ||
           (self->has_old_paths &&
            g_array_index(self->old_nodes, QuernTreeNode, node).is_estimated);
}

gboolean quern_tree_is_own_estimated(const QuernTree *self, guint32 node)
{
    g_return_val_if_fail(node < self->nodes->len, FALSE);
    return quern_tree_get_node(self, node)->is_own_estimated ||
           (self->has_old_paths &&
            g_array_index(self->old_nodes, QuernTreeNode, node).is_own_estimated);
}

gboolean quern_tree_has_estimates(const QuernTree *self)
{
    for (guint32 i = 0; i < self->nodes->len; i++)
        if (quern_tree_is_estimated(self, i))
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

/* The hot path ends where less than this share of its start goes on. */
#define HOT_SHARE 0.05

enum {
    TOWER_DEPTH = 40,
    MIN_TOWER_REPEATS = 10,
};

/* The arrivals of one function, or the shares of one node. */
typedef struct {
    guint32 item;
    guint first;
    guint end;
    gboolean is_estimated;
    double cost;
} Stretch;

typedef struct {
    QuernTree *tree;
    const QuernTreeQuery *query;
    QuernSide side;
    GArray *arrivals; /* QuernShare, one for each vertex */
    guint32 *arrival_of_vertex;
    GArray *children; /* Stretch of @sorted */
    guint32 *child_of_function;
    GArray *sorted;           /* the arrivals, by child */
    GArray *next_level;       /* Stretch of @next_shares */
    GArray *next_shares;      /* QuernShare */
    gboolean gathers_threads; /* the children are threads, not functions */
    QuernFold *fold;          /* NULL unless the tree is folded */
    gsize n_steps;
    double min_cost;
    double min_hot_cost;
    GArray *guide_ids; /* if it is set, only the paths that it has are grown */
} Growth;

static QuernTreeNode *get_node(const Growth *self, guint32 node)
{
    return &g_array_index(self->tree->nodes, QuernTreeNode, node);
}

static guint64 mix_text(guint64 id, const char *text)
{
    for (; text && *text; text++)
        id = (id ^ (guchar)*text) * 0x100000001b3U;
    return (id ^ id >> 29) * 0xbf58476d1ce4e5b9U + 1;
}

static guint32 add_node(Growth *self, QuernTreeNode node)
{
    guint32 index = self->tree->nodes->len;
    g_array_append_val(self->tree->nodes, node);
    QuernFunction names = quern_tree_get_names(self->tree, index);
    guint64 id = node.parent == QUERN_NONE ? 1 : get_node(self, node.parent)->id;
    id += node.kind == QUERN_TREE_THREAD ? (guint64)node.function << 8 : 0;
    get_node(self, index)->id =
        mix_text(mix_text(mix_text(id + node.kind, names.name), names.file), names.object);
    return index;
}

static void add_arrival(Growth *self, const QuernShare *share)
{
    guint32 *index = &self->arrival_of_vertex[share->vertex];
    self->n_steps++;
    if (*index != QUERN_NONE) {
        quern_share_add(&g_array_index(self->arrivals, QuernShare, *index), share);
        return;
    }
    *index = self->arrivals->len;
    g_array_append_vals(self->arrivals, share, 1);
}

static int compare_children(gconstpointer a_data, gconstpointer b_data)
{
    const Stretch *a = a_data;
    const Stretch *b = b_data;
    return a->cost != b->cost ? QUERN_COMPARE(b->cost, a->cost) : QUERN_COMPARE(a->item, b->item);
}

static guint32 find_thread(const QuernFlow *flow, guint32 vertex)
{
    const QuernLane *lane = (gconstpointer)flow->lanes->data;
    while (vertex >= lane->end)
        lane++;
    return lane->thread;
}

static Stretch *ensure_child(Growth *self, const QuernShare *arrival)
{
    const QuernFlow *flow = self->tree->flow;
    guint32 function = self->gathers_threads
                           ? find_thread(flow, arrival->vertex)
                           : quern_flow_get_vertex(flow, arrival->vertex)->function;
    if (self->child_of_function[function] == QUERN_NONE)
        self->child_of_function[function] =
            g_array_append_vals(self->children, &(Stretch){.item = function}, 1)->len - 1;
    return &g_array_index(self->children, Stretch, self->child_of_function[function]);
}

/* Gathers the arrivals by function, and so uses them up. Returns their sum. */
static double gather_children(Growth *self)
{
    const QuernShare *arrivals = (gconstpointer)self->arrivals->data;
    g_array_set_size(self->children, 0);
    for (guint i = 0; i < self->arrivals->len; i++) {
        Stretch *child = ensure_child(self, &arrivals[i]);
        child->end++;
        child->cost += arrivals[i].cost;
        child->is_estimated |= arrivals[i].is_estimated;
        self->arrival_of_vertex[arrivals[i].vertex] = QUERN_NONE;
    }
    Stretch *children = (gpointer)self->children->data;
    double sum = 0;
    for (guint i = 0, first = 0; i < self->children->len; i++) {
        guint n_arrivals = children[i].end;
        children[i].first = children[i].end = first;
        first += n_arrivals;
        sum += children[i].cost;
    }
    g_array_set_size(self->sorted, self->arrivals->len);
    for (guint i = 0; i < self->arrivals->len; i++)
        g_array_index(self->sorted, QuernShare, ensure_child(self, &arrivals[i])->end++) =
            arrivals[i];
    for (guint i = 0; i < self->children->len; i++)
        self->child_of_function[children[i].item] = QUERN_NONE;
    g_array_set_size(self->arrivals, 0);
    g_array_sort(self->children, compare_children);
    return sum;
}

static void queue_node(Growth *self, guint32 node, guint first, guint end)
{
    guint start = self->next_shares->len;
    g_array_append_vals(self->next_shares, &g_array_index(self->sorted, QuernShare, first),
                        end - first);
    g_array_append_vals(self->next_level,
                        &(Stretch){.item = node, .first = start, .end = self->next_shares->len}, 1);
    for (guint i = first; i < end; i++)
        get_node(self, node)->calls += g_array_index(self->sorted, QuernShare, i).calls;
}

static guint32 add_child(Growth *self, guint32 parent, QuernTreeNode child)
{
    child.parent = parent;
    child.depth = get_node(self, parent)->depth + 1;
    child.is_own_estimated = child.is_estimated;
    guint32 index = add_node(self, child);
    if (get_node(self, parent)->n_children++ == 0)
        get_node(self, parent)->first_child = index;
    return index;
}

static guint32 add_function(Growth *self, guint32 parent, const Stretch *child, double scale)
{
    if (self->gathers_threads)
        return add_child(self, parent,
                         (QuernTreeNode){.kind = QUERN_TREE_THREAD,
                                         .function = child->item,
                                         .is_estimated = child->is_estimated,
                                         .cost = child->cost * scale});
    gboolean is_group = child->item >= self->tree->flow->costs->n_functions;
    gboolean is_of_side = self->tree->flow->kind != QUERN_FLOW_GROUPS;
    return add_child(self, parent,
                     (QuernTreeNode){.kind = is_group ? QUERN_TREE_GROUP : QUERN_TREE_FUNCTION,
                                     .function = is_of_side ? quern_costs_take_from_side(
                                                                  self->tree->context.costs,
                                                                  self->side, child->item)
                                                            : child->item,
                                     .is_estimated = child->is_estimated,
                                     .cost = child->cost * scale});
}

static void drop_last_child(Growth *self, guint32 parent)
{
    get_node(self, parent)->n_children--;
    g_array_set_size(self->tree->nodes, self->tree->nodes->len - 1);
}

static void follow_guide(Growth *self, guint32 parent, double scale)
{
    for (guint i = 0; i < self->children->len; i++) {
        const Stretch *child = &g_array_index(self->children, Stretch, i);
        guint32 index = add_function(self, parent, child, scale);
        if (quern_tree_find_id(self->guide_ids, get_node(self, index)->id, NULL))
            queue_node(self, index, child->first, child->end);
        else
            drop_last_child(self, parent);
    }
}

/* Keeps the one child that lies on the way to the zoomed node, if it is there. */
static gboolean follow_zoom(Growth *self, guint32 parent, double scale)
{
    const GArray *zoom = self->query->zoom;
    guint32 depth = get_node(self, parent)->depth;
    for (guint i = 0;
         parent == self->tree->focus && zoom && depth < zoom->len && i < self->children->len; i++) {
        const Stretch *child = &g_array_index(self->children, Stretch, i);
        guint32 index = add_function(self, parent, child, scale);
        if (get_node(self, index)->id == g_array_index(zoom, guint64, depth) && child->cost > 0) {
            queue_node(self, index, child->first, child->end);
            self->tree->focus = index;
            return TRUE;
        }
        drop_last_child(self, parent);
    }
    return FALSE;
}

static gboolean is_hot(Growth *self, guint32 index, double scale)
{
    const QuernTreeQuery *query = self->query;
    const QuernTreeNode *node = get_node(self, index);
    gboolean is_start = query->hot_path_start ? node->id == query->hot_path_start : index == 0;
    if (query->opens_hot_path && is_start) {
        self->tree->hot_end = index;
        self->min_hot_cost = node->cost * HOT_SHARE;
    }
    if (index != self->tree->hot_end || self->children->len == 0)
        return FALSE;
    double cost = g_array_index(self->children, Stretch, 0).cost * scale;
    return is_start || (cost > node->own && cost >= self->min_hot_cost);
}

static void add_children(Growth *self, guint32 index, double scale, gboolean is_cut_off)
{
    double rest = get_node(self, index)->cost - get_node(self, index)->own;
    double merged_cost = 0;
    guint32 n_merged = 0;
    gboolean is_estimated = get_node(self, index)->is_own_estimated;
    for (guint i = 0; i < self->children->len; i++) {
        const Stretch *child = &g_array_index(self->children, Stretch, i);
        is_estimated |= child->is_estimated;
        if (is_cut_off || child->cost * scale < self->min_cost) {
            n_merged += child->cost > 0;
            merged_cost += child->cost * scale;
            continue;
        }
        queue_node(self, add_function(self, index, child, scale), child->first, child->end);
        rest -= child->cost * scale;
    }
    /* Valgrind's own figures for one function differ by a few counts. */
    if (rest > 0 && (n_merged > 0 || rest > get_node(self, index)->cost / 100))
        add_child(self, index,
                  (QuernTreeNode){.kind = QUERN_TREE_REST,
                                  .function = QUERN_NONE,
                                  .n_merged = merged_cost >= rest / 2 ? n_merged : 0,
                                  .is_estimated = is_estimated,
                                  .is_cut_off = is_cut_off && merged_cost >= rest / 2,
                                  .cost = rest});
}

static void mark_as_estimated(Growth *self, QuernTreeNode *node)
{
    node->is_own_estimated = TRUE;
    for (guint i = 0; i < self->children->len; i++)
        g_array_index(self->children, Stretch, i).is_estimated = TRUE;
    for (guint i = 0; i < self->sorted->len; i++)
        g_array_index(self->sorted, QuernShare, i).is_estimated = TRUE;
}

/* Turns the arrivals into the children of a node. */
static void branch(Growth *self, guint32 index)
{
    double sum = gather_children(self);
    QuernTreeNode *node = get_node(self, index);
    double scale = sum > node->cost ? node->cost / sum : 1;
    node->own = CLAMP(node->cost - sum, 0, node->own);
    node->can_open = self->children->len > 0;
    if (scale < 0.99)
        mark_as_estimated(self, node);
    if (self->guide_ids)
        follow_guide(self, index, scale);
    if (self->guide_ids || follow_zoom(self, index, scale))
        return;

    node = get_node(self, index);
    if (index == self->tree->focus)
        self->min_cost = node->cost * self->query->min_share;
    guint32 max_depth =
        self->n_steps < QUERN_MAX_TREE_STEPS ? QUERN_MAX_TREE_DEPTH : QUERN_MIN_TREE_DEPTH;
    gboolean is_cut_off = node->depth >= get_node(self, self->tree->focus)->depth + max_depth - 1 ||
                          self->tree->nodes->len >= QUERN_MAX_TREE_NODES;
    gboolean is_on_hot_path = is_hot(self, index, scale);
    if (self->query->open && index > 0 && !is_on_hot_path &&
        !quern_tree_find_id(self->query->open, node->id, NULL))
        return;
    add_children(self, index, scale, is_cut_off);
    if (is_on_hot_path && !is_cut_off && get_node(self, index)->n_children > 0)
        self->tree->hot_end = get_node(self, index)->first_child;
}

static void pass_share(Growth *self, QuernTreeNode *node, const QuernShare *share)
{
    const QuernFlow *flow = self->tree->flow;
    if (node->kind == QUERN_TREE_THREAD) {
        add_arrival(self, share);
        return;
    }
    if (share->is_spent) {
        node->own += share->cost;
        node->is_own_estimated |= share->is_estimated;
        return;
    }
    QuernDivision division = quern_flow_divide(flow, share);
    node->own += division.own;
    node->is_own_estimated |= !division.is_own_exact;
    for (const QuernEdge *edge =
             quern_flow_get_edge(flow, quern_flow_get_vertex(flow, share->vertex)->first_edge);
         edge; edge = quern_flow_get_edge(flow, edge->next)) {
        QuernShare onward = quern_flow_follow(flow, share, &division, edge);
        if (!self->fold || !quern_fold_take(self->fold, &onward))
            add_arrival(self, &onward);
    }
}

/* Of the flow's costs. */
static guint32 find_function(const Growth *self, const QuernTreeNode *node)
{
    return node->kind == QUERN_TREE_FUNCTION
               ? quern_costs_find_on_side(self->tree->context.costs, self->side, node->function)
               : QUERN_NONE;
}

static void grow(Growth *self, guint32 index, const QuernShare *shares, guint n_shares)
{
    QuernTreeNode *node = get_node(self, index);
    for (guint32 i = index; self->fold && i != QUERN_NONE; i = get_node(self, i)->parent)
        quern_fold_add_to_path(self->fold, find_function(self, get_node(self, i)));
    for (const QuernShare *share = shares; share < shares + n_shares; share++)
        pass_share(self, node, share);
    const GArray *ends = self->fold ? quern_fold_finish(self->fold, &self->n_steps) : NULL;
    for (guint i = 0; ends && i < ends->len; i++) {
        const QuernShare *end = &g_array_index(ends, QuernShare, i);
        if (quern_flow_get_vertex(self->tree->flow, end->vertex)->function ==
            find_function(self, node))
            pass_share(self, node, end);
        else
            add_arrival(self, end);
    }
    branch(self, index);
}

static void plant(Growth *self, guint32 function)
{
    QuernTreeNode root = {.kind = function == QUERN_NONE ? QUERN_TREE_WHOLE : QUERN_TREE_FUNCTION,
                          .function = function,
                          .parent = QUERN_NONE};
    guint32 start = function == QUERN_NONE
                        ? function
                        : quern_costs_find_on_side(self->tree->context.costs, self->side, function);
    if (start == QUERN_NONE && function != QUERN_NONE) {
        add_node(self, root);
        return;
    }
    g_autoptr(GArray) entries =
        quern_flow_list_entries(self->tree->flow, start, &root.cost, &root.is_estimated);
    add_node(self, root);
    for (guint i = 0; i < entries->len; i++)
        add_arrival(self, &g_array_index(entries, QuernShare, i));
    if (function == QUERN_NONE) {
        self->gathers_threads = self->tree->by_thread && self->tree->flow->threads->len > 0 &&
                                self->tree->flow->kind == QUERN_FLOW_CALLEES;
        branch(self, 0);
        self->gathers_threads = FALSE;
    } else {
        gather_children(self);
        queue_node(self, 0, 0, self->sorted->len);
    }
}

QuernTree *quern_tree_new_from_nodes(const QuernViewContext *context, QuernFlow *flow,
                                     GArray *nodes)
{
    QuernTree *self = g_object_new(QUERN_TYPE_TREE, NULL);
    quern_view_context_copy(&self->context, context);
    self->context.shown[0] = flow->source;
    self->flow = flow;
    self->nodes = nodes;
    self->hot_end = QUERN_NONE;
    return self;
}

/* Level by level, so that its budget cuts every branch at the same depth. @guide may be NULL. */
static void grow_tree(QuernTree *tree, const QuernTreeQuery *query, QuernSide side,
                      const QuernTree *guide)
{
    const QuernFlow *flow = tree->flow;
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(QuernShare));
    g_autofree guint32 *arrival_of_vertex = quern_new_indices(flow->vertices->len);
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autofree guint32 *child_of_function =
        quern_new_indices((gsize)flow->costs->n_functions + flow->groups->len + flow->threads->len);
    g_autoptr(GArray) sorted = g_array_sized_new(FALSE, FALSE, sizeof(QuernShare), 1);
    g_autoptr(GArray) level = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(GArray) next_level = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(GArray) shares = g_array_sized_new(FALSE, FALSE, sizeof(QuernShare), 1);
    g_autoptr(GArray) next_shares = g_array_sized_new(FALSE, FALSE, sizeof(QuernShare), 1);
    g_autoptr(GArray) guide_ids = guide ? quern_tree_list_ids(guide) : NULL;
    g_autoptr(QuernFold) fold = tree->is_folded ? quern_fold_new(flow) : NULL;
    Growth self = {tree,
                   query,
                   side,
                   arrivals,
                   arrival_of_vertex,
                   children,
                   child_of_function,
                   sorted,
                   next_level,
                   next_shares,
                   .fold = fold,
                   .guide_ids = guide_ids};

    gboolean is_whole = query->kind == QUERN_FLOW_GROUPS ||
                        (query->kind == QUERN_FLOW_CALLERS && query->widens_entry_point &&
                         query->root == quern_lookup_entry_point(tree->context.costs));
    plant(&self, is_whole ? QUERN_NONE : query->root);
    for (gboolean is_odd = FALSE; self.next_level->len > 0; is_odd = !is_odd) {
        const GArray *nodes = self.next_level;
        const QuernShare *all = (gconstpointer)self.next_shares->data;
        self.next_level = g_array_set_size(is_odd ? next_level : level, 0);
        self.next_shares = g_array_set_size(is_odd ? next_shares : shares, 0);
        /* The root is always grown, so that a hot path has an end. */
        for (guint i = 0; i < nodes->len && (tree->nodes->len == 1 || !quern_is_cancelled()); i++) {
            const Stretch *node = &g_array_index(nodes, Stretch, i);
            grow(&self, node->item, all + node->first, node->end - node->first);
        }
    }
}

/* With no nodes yet. */
static QuernTree *make_twin(const QuernTree *self, QuernFlow *flow)
{
    QuernTree *twin = quern_tree_new_from_nodes(&self->context, g_object_ref(flow),
                                                g_array_new(FALSE, FALSE, sizeof(QuernTreeNode)));
    twin->by_thread = self->by_thread;
    twin->is_folded = self->is_folded;
    twin->has_old_paths = self->has_old_paths;
    return twin;
}

/* A copy of the nodes, with their costs in another flow. */
static GArray *measure_nodes(const QuernTree *self, QuernFlow *flow, QuernSide side)
{
    GArray *nodes = g_array_copy(self->nodes);
    g_autoptr(QuernTree) twin = make_twin(self, flow);
    grow_tree(twin,
              &(QuernTreeQuery){.kind = flow->kind, .root = quern_tree_get_node(self, 0)->function},
              side, self);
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
        node->calls = found.calls;
        node->is_estimated = found.is_estimated;
        node->is_own_estimated = found.is_own_estimated;
    }
    return nodes;
}

static void add_old_side(QuernTree *self)
{
    const QuernMeasure *measure = self->context.shown[0];
    if (!measure->old)
        return;
    if (!self->old_flow)
        self->old_flow = quern_flow_new(&self->context, measure, QUERN_OLD, self->flow->kind);
    self->old_nodes = measure_nodes(self, self->old_flow, QUERN_OLD);
    self->full_change = quern_figure_get_full_change(
        quern_tree_get_figure(self, self->focus, QUERN_QUANTITY_INCLUSIVE));
    for (guint32 i = self->focus; i < self->nodes->len; i++) {
        QuernFigure figure = quern_tree_get_figure(self, i, QUERN_QUANTITY_INCLUSIVE);
        if (figure.is_compared)
            self->full_change =
                MAX(self->full_change, ABS((double)quern_figure_get_change(figure).value));
    }
}

/* Nodes come level by level, so the last is among the deepest. */
static gboolean is_tower(const QuernTree *self)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    guint32 last = self->nodes->len - 1;
    guint n_repeats = 0;
    for (guint32 i = last; i != QUERN_NONE; i = quern_tree_get_node(self, i)->parent)
        n_repeats +=
            !g_hash_table_add(functions, GUINT_TO_POINTER(quern_tree_get_function(self, i)));
    return quern_tree_get_node(self, last)->depth > TOWER_DEPTH && n_repeats >= MIN_TOWER_REPEATS;
}

static void regrow(QuernTree *self, const QuernTreeQuery *query)
{
    g_array_set_size(self->nodes, 0);
    self->focus = 0;
    self->hot_end = QUERN_NONE;
    grow_tree(self, query, QUERN_NEW, NULL);
}

QuernTree *quern_tree_new(const QuernViewContext *context, const QuernTreeQuery *query)
{
    g_return_val_if_fail(query->root == QUERN_NONE || query->kind == QUERN_FLOW_GROUPS ||
                             query->root < context->costs->n_functions,
                         NULL);
    g_return_val_if_fail(!context->shown[0]->is_ratio, NULL);
    QuernTree *self = quern_tree_new_from_nodes(context, quern_tree_query_ref_flow(query, context),
                                                g_array_new(FALSE, FALSE, sizeof(QuernTreeNode)));
    gboolean can_fold = query->kind != QUERN_FLOW_GROUPS;
    gboolean is_in_doubt = can_fold && query->folding == QUERN_FOLD_TOWERS && !query->open;
    self->by_thread = query->by_thread;
    self->is_folded = can_fold && query->folding == QUERN_FOLD_ALWAYS;
    /* Zooming must not change the shape of the tree. */
    QuernTreeQuery first = *query;
    first.zoom = is_in_doubt ? NULL : query->zoom;
    regrow(self, &first);
    self->is_folded |= is_in_doubt && is_tower(self);
    if (is_in_doubt && (self->is_folded || query->zoom))
        regrow(self, query);
    add_old_side(self);
    return self;
}

QuernTree *quern_tree_measure(QuernTree *self, const QuernMeasure *measure)
{
    g_return_val_if_fail(!measure->is_ratio, NULL);
    if (measure == self->context.shown[0])
        return g_object_ref(self);
    g_autoptr(QuernFlow) flow =
        quern_flow_new(&self->context, measure, QUERN_NEW, self->flow->kind);
    QuernTree *other = make_twin(self, flow);
    g_array_unref(other->nodes);
    other->nodes = measure_nodes(self, flow, QUERN_NEW);
    other->focus = self->focus;
    other->context.shown[0] = measure;
    other->context.n_shown = 1;
    add_old_side(other);
    return other;
}

GArray *quern_tree_grow_old_nodes(const QuernTree *self, const QuernTreeQuery *query)
{
    g_return_val_if_fail(self->old_flow, NULL);
    g_autoptr(QuernTree) twin = make_twin(self, self->old_flow);
    grow_tree(twin,
              &(QuernTreeQuery){query->kind, quern_tree_get_node(self, 0)->function,
                                .min_share = query->min_share, .open = query->open},
              QUERN_OLD, NULL);
    return g_array_ref(twin->nodes);
}

QuernTree *quern_tree_measure_paths(const QuernTree *self, GArray *nodes)
{
    g_return_val_if_fail(self->old_flow, NULL);
    QuernTree *other = make_twin(self, self->flow);
    g_array_unref(other->nodes);
    other->nodes = nodes;
    other->nodes = measure_nodes(other, self->flow, QUERN_NEW);
    g_array_unref(nodes);
    other->old_flow = g_object_ref(self->old_flow);
    other->has_old_paths = TRUE;
    add_old_side(other);
    return other;
}

static QuernFigure get_figure(const QuernTreeNode *node, QuernQuantity quantity)
{
    return quantity == QUERN_QUANTITY_SELF
               ? quern_flow_make_figure(node->own, node->is_own_estimated)
               : quern_flow_make_figure(quantity == QUERN_QUANTITY_CALLS ? node->calls : node->cost,
                                        node->is_estimated);
}

QuernFigure quern_tree_get_figure(const QuernTree *self, guint32 node, QuernQuantity quantity)
{
    g_return_val_if_fail(node < self->nodes->len, (QuernFigure){0});
    QuernFigure figure = get_figure(quern_tree_get_node(self, node), quantity);
    if (!self->old_nodes ||
        (quern_tree_get_node(self, node)->kind == QUERN_TREE_REST && !self->has_old_paths))
        return figure;
    return quern_measure_join(
        self->context.shown[0],
        get_figure(&g_array_index(self->old_nodes, QuernTreeNode, node), quantity), figure);
}

double quern_tree_weigh_change(const QuernTree *self, guint32 node, QuernQuantity quantity)
{
    g_return_val_if_fail(node < self->nodes->len, 0);
    QuernFigure figure = quern_tree_get_figure(self, node, quantity);
    return figure.is_compared
               ? CLAMP((double)quern_figure_get_real_change(figure) / self->full_change, -1, 1)
               : 0;
}
