/* Grows a tree level by level, so that its budget cuts every branch at the same depth. */
#include "analysis/quern-comparison.h"
#include "analysis/quern-tree.h"

/* The hot path ends where less than this share of its start goes on. */
#define HOT_SHARE 0.05

typedef struct {
    guint32 row;
    QuernShare share;
} Arrival;

/* The arrivals of one row, or the shares of one node. */
typedef struct {
    guint32 item;
    guint first;
    guint end;
    double cost;
} Stretch;

typedef struct {
    QuernTree *tree;
    const QuernTreeQuery *query;
    GArray *arrivals;
    GArray *children;    /* Stretch of @arrivals */
    GArray *next_level;  /* Stretch of @next_shares */
    GArray *next_shares; /* Arrival */
    double min_cost;
    double min_hot_cost;
    GArray *guide_ids;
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

static const char *get_new_path(const QuernComparison *comparison, const char *path)
{
    const char *partner = g_hash_table_lookup(comparison->matching.paths, path);
    return partner ? partner : path;
}

/* The names that the guide has for a node. */
static QuernFunction get_id_names(const Growth *self, guint32 index)
{
    const QuernScope *scope = &self->tree->scope;
    QuernFunction names = quern_tree_get_names(self->tree, index);
    if (!self->query->guide || self->query->guide->scope.graph == scope->graph)
        return names;
    const QuernComparison *comparison = scope->comparison;
    guint32 row = quern_tree_get_function(self->tree, index);
    if (row == QUERN_NONE)
        return (QuernFunction){get_new_path(comparison, names.name),
                               get_new_path(comparison, names.file),
                               get_new_path(comparison, names.object)};
    row = comparison->matching.rows[QUERN_OLD][row];
    if (row == QUERN_NONE)
        return (QuernFunction){0};
    names = *quern_graph_get_function(comparison->sides[QUERN_NEW].graph, row);
    names.name = quern_graph_get_name(comparison->sides[QUERN_NEW].graph, row);
    return names;
}

static guint32 add_node(Growth *self, QuernTreeNode node)
{
    guint32 index = self->tree->nodes->len;
    g_array_append_val(self->tree->nodes, node);
    QuernFunction names = get_id_names(self, index);
    guint64 id = node.parent == QUERN_NONE ? 1 : get_node(self, node.parent)->id;
    get_node(self, index)->id =
        mix_text(mix_text(mix_text(id + node.kind, names.name), names.file), names.object);
    return index;
}

static void add_arrival(Growth *self, QuernShare share)
{
    Arrival arrival = {quern_flow_get_vertex(self->tree->flow, share.vertex)->row, share};
    g_array_append_val(self->arrivals, arrival);
}

static int compare_arrivals(gconstpointer a_data, gconstpointer b_data)
{
    const Arrival *a = a_data;
    const Arrival *b = b_data;
    return a->row != b->row ? QUERN_COMPARE(a->row, b->row)
                            : QUERN_COMPARE(a->share.vertex, b->share.vertex);
}

static int compare_children(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Stretch *)b)->cost, ((const Stretch *)a)->cost);
}

/* Merges the arrivals by vertex, and gathers them by row. Returns their sum. */
static double gather_children(Growth *self)
{
    g_array_sort(self->arrivals, compare_arrivals);
    g_array_set_size(self->children, 0);
    Arrival *arrivals = (gpointer)self->arrivals->data;
    Stretch *child = NULL;
    double sum = 0;
    for (guint i = 0, n_kept = 0; i < self->arrivals->len; i++) {
        Arrival arrival = arrivals[i];
        if (!child || child->item != arrival.row) {
            g_array_append_vals(self->children, &(Stretch){arrival.row, n_kept, n_kept, 0}, 1);
            child = &g_array_index(self->children, Stretch, self->children->len - 1);
        }
        if (n_kept > 0 && arrivals[n_kept - 1].share.vertex == arrival.share.vertex) {
            arrivals[n_kept - 1].share.cost += arrival.share.cost;
            arrivals[n_kept - 1].share.calls += arrival.share.calls;
        } else {
            arrivals[n_kept++] = arrival;
        }
        child->end = n_kept;
        child->cost += arrival.share.cost;
        sum += arrival.share.cost;
    }
    g_array_sort(self->children, compare_children);
    return sum;
}

static void queue_node(Growth *self, guint32 node, guint first, guint end)
{
    guint start = self->next_shares->len;
    g_array_append_vals(self->next_shares, &g_array_index(self->arrivals, Arrival, first),
                        end - first);
    g_array_append_vals(self->next_level, &(Stretch){node, start, self->next_shares->len, 0}, 1);
    for (guint i = first; i < end; i++)
        get_node(self, node)->calls += g_array_index(self->arrivals, Arrival, i).share.calls;
}

static guint32 add_child(Growth *self, guint32 parent, QuernTreeNode child)
{
    child.parent = parent;
    child.depth = get_node(self, parent)->depth + 1;
    child.is_estimated = child.is_own_estimated = get_node(self, parent)->is_own_estimated;
    guint32 index = add_node(self, child);
    if (get_node(self, parent)->n_children++ == 0)
        get_node(self, parent)->first_child = index;
    return index;
}

static guint32 add_row(Growth *self, guint32 parent, const Stretch *child, double scale)
{
    gboolean is_place = child->item >= self->tree->scope.graph->n_rows;
    return add_child(self, parent,
                     (QuernTreeNode){.kind = is_place ? QUERN_TREE_PLACE : QUERN_TREE_FUNCTION,
                                     .row = child->item,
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
        guint32 index = add_row(self, parent, child, scale);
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
        guint32 index = add_row(self, parent, child, scale);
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
    for (guint i = 0; i < self->children->len; i++) {
        const Stretch *child = &g_array_index(self->children, Stretch, i);
        if (is_cut_off || child->cost * scale < self->min_cost) {
            n_merged += child->cost > 0;
            merged_cost += child->cost * scale;
            continue;
        }
        queue_node(self, add_row(self, index, child, scale), child->first, child->end);
        rest -= child->cost * scale;
    }
    /* Valgrind's own figures for one function differ by a few counts. */
    if (rest > 0 && (n_merged > 0 || rest > get_node(self, index)->cost / 100))
        add_child(self, index,
                  (QuernTreeNode){.kind = QUERN_TREE_REST,
                                  .row = QUERN_NONE,
                                  .n_merged = merged_cost >= rest / 2 ? n_merged : 0,
                                  .cost = rest});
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
        node->is_own_estimated = TRUE;
    if (self->guide_ids)
        follow_guide(self, index, scale);
    if (self->guide_ids || follow_zoom(self, index, scale))
        return;

    node = get_node(self, index);
    if (index == self->tree->focus)
        self->min_cost = node->cost * self->query->min_share;
    gboolean is_cut_off =
        node->depth >= get_node(self, self->tree->focus)->depth + QUERN_MAX_TREE_DEPTH - 1 ||
        self->tree->nodes->len >= QUERN_MAX_TREE_NODES;
    gboolean is_on_hot_path = is_hot(self, index, scale);
    if (self->query->open && index > 0 && !is_on_hot_path &&
        !quern_tree_find_id(self->query->open, node->id, NULL))
        return;
    add_children(self, index, scale, is_cut_off);
    if (is_on_hot_path && !is_cut_off && get_node(self, index)->n_children > 0)
        self->tree->hot_end = get_node(self, index)->first_child;
}

static void grow(Growth *self, guint32 index, const Arrival *shares, guint n_shares)
{
    const QuernFlow *flow = self->tree->flow;
    QuernTreeNode *node = get_node(self, index);
    g_array_set_size(self->arrivals, 0);
    for (guint i = 0; i < n_shares; i++) {
        QuernDivision division = quern_flow_divide(flow, &shares[i].share);
        node->own += division.own;
        if (!division.is_exact)
            node->is_own_estimated = TRUE;
        const QuernVertex *vertex = quern_flow_get_vertex(flow, shares[i].share.vertex);
        for (const QuernEdge *edge = quern_flow_get_edge(flow, vertex->first_edge); edge;
             edge = quern_flow_get_edge(flow, edge->next))
            add_arrival(self, (QuernShare){edge->to, edge->cost * division.fraction,
                                           edge->calls * division.fraction});
    }
    branch(self, index);
}

static void plant(Growth *self, guint32 row)
{
    QuernTreeNode root = {.kind = row == QUERN_NONE ? QUERN_TREE_WHOLE : QUERN_TREE_FUNCTION,
                          .row = row,
                          .parent = QUERN_NONE};
    gboolean is_exact;
    g_autoptr(GArray) entries =
        quern_flow_list_entries(self->tree->flow, row, &root.cost, &is_exact);
    root.is_estimated = quern_flow_is_approximate(self->tree->flow, row);
    root.is_own_estimated = !is_exact;
    add_node(self, root);
    for (guint i = 0; i < entries->len; i++)
        add_arrival(self, g_array_index(entries, QuernShare, i));
    if (row == QUERN_NONE)
        branch(self, 0);
    else
        queue_node(self, 0, 0, self->arrivals->len);
}

QuernTree *quern_tree_new(const QuernScope *scope, const QuernTreeQuery *query)
{
    QuernTree *tree = g_object_new(QUERN_TYPE_TREE, NULL);
    quern_scope_copy(&tree->scope, scope);
    tree->flow = quern_tree_query_ref_flow(query, scope);
    g_autoptr(GArray) arrivals = g_array_sized_new(FALSE, FALSE, sizeof(Arrival), 1);
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(GArray) next_level = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(GArray) next_shares = g_array_sized_new(FALSE, FALSE, sizeof(Arrival), 1);
    g_autoptr(GArray) guide_ids = query->guide ? quern_tree_list_ids(query->guide) : NULL;
    Growth self = {tree, query, arrivals, children, next_level, next_shares, 0, 0, guide_ids};

    gboolean is_whole = query->kind == QUERN_FLOW_PLACES ||
                        (query->kind == QUERN_FLOW_CALLERS && query->widens_entry_point &&
                         query->root == quern_lookup_entry_point(scope->graph));
    plant(&self, is_whole ? QUERN_NONE : query->root);
    while (next_level->len > 0) {
        gsize n_nodes;
        g_autofree Stretch *level = g_array_steal(next_level, &n_nodes);
        g_autofree Arrival *shares = g_array_steal(next_shares, NULL);
        for (gsize i = 0; i < n_nodes; i++)
            grow(&self, level[i].item, shares + level[i].first, level[i].end - level[i].first);
    }
    return tree;
}
