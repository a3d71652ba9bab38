/* Grows a tree level by level, so that its budget cuts every branch at the same depth. */
#include "model/quern-comparison.h"
#include "model/quern-tree.h"

/* The hot path ends where less than this share of its start goes on. */
#define HOT_SHARE 0.05

/* The arrivals of one row, or the shares of one node. */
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
    GArray *arrivals; /* QuernShare, one for each vertex */
    guint32 *arrival_of_vertex;
    GArray *children; /* Stretch of @sorted */
    guint32 *child_of_row;
    GArray *sorted;      /* the arrivals, by child */
    GArray *next_level;  /* Stretch of @next_shares */
    GArray *next_shares; /* QuernShare */
    gsize n_steps;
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
    const QuernViewContext *context = &self->tree->context;
    QuernFunction names = quern_tree_get_names(self->tree, index);
    if (!self->query->guide || self->query->guide->context.costs == context->costs)
        return names;
    const QuernComparison *comparison = context->comparison;
    guint32 row = quern_tree_get_function(self->tree, index);
    if (row == QUERN_NONE)
        return (QuernFunction){get_new_path(comparison, names.name),
                               get_new_path(comparison, names.file),
                               get_new_path(comparison, names.object), NULL};
    row = comparison->matching.rows[QUERN_OLD][row];
    if (row == QUERN_NONE)
        return (QuernFunction){0};
    names = *quern_costs_get_function(comparison->sides[QUERN_NEW].costs, row);
    names.name = quern_costs_get_spelling(comparison->sides[QUERN_NEW].costs, row);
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

static Stretch *ensure_child(Growth *self, const QuernShare *arrival)
{
    guint32 row = quern_flow_get_vertex(self->tree->flow, arrival->vertex)->row;
    if (self->child_of_row[row] == QUERN_NONE)
        self->child_of_row[row] =
            g_array_append_vals(self->children, &(Stretch){.item = row}, 1)->len - 1;
    return &g_array_index(self->children, Stretch, self->child_of_row[row]);
}

/* Gathers the arrivals by row, and so uses them up. Returns their sum. */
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
        self->child_of_row[children[i].item] = QUERN_NONE;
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

static guint32 add_row(Growth *self, guint32 parent, const Stretch *child, double scale)
{
    gboolean is_place = child->item >= self->tree->context.costs->n_rows;
    return add_child(self, parent,
                     (QuernTreeNode){.kind = is_place ? QUERN_TREE_PLACE : QUERN_TREE_FUNCTION,
                                     .row = child->item,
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
    gboolean is_estimated = get_node(self, index)->is_own_estimated;
    for (guint i = 0; i < self->children->len; i++) {
        const Stretch *child = &g_array_index(self->children, Stretch, i);
        is_estimated |= child->is_estimated;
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

static void grow(Growth *self, guint32 index, const QuernShare *shares, guint n_shares)
{
    const QuernFlow *flow = self->tree->flow;
    QuernTreeNode *node = get_node(self, index);
    for (const QuernShare *share = shares; share < shares + n_shares; share++) {
        QuernDivision division = quern_flow_divide(flow, share);
        node->own += division.own;
        node->is_own_estimated |= !division.is_own_exact;
        for (const QuernEdge *edge =
                 quern_flow_get_edge(flow, quern_flow_get_vertex(flow, share->vertex)->first_edge);
             edge; edge = quern_flow_get_edge(flow, edge->next)) {
            QuernShare onward = quern_flow_follow(flow, share, &division, edge);
            add_arrival(self, &onward);
        }
    }
    branch(self, index);
}

static void plant(Growth *self, guint32 row)
{
    QuernTreeNode root = {.kind = row == QUERN_NONE ? QUERN_TREE_WHOLE : QUERN_TREE_FUNCTION,
                          .row = row,
                          .parent = QUERN_NONE};
    g_autoptr(GArray) entries =
        quern_flow_list_entries(self->tree->flow, row, &root.cost, &root.is_estimated);
    add_node(self, root);
    for (guint i = 0; i < entries->len; i++)
        add_arrival(self, &g_array_index(entries, QuernShare, i));
    if (row == QUERN_NONE) {
        branch(self, 0);
    } else {
        gather_children(self);
        queue_node(self, 0, 0, self->sorted->len);
    }
}

QuernTree *quern_tree_new(const QuernViewContext *context, const QuernTreeQuery *query)
{
    QuernTree *tree = g_object_new(QUERN_TYPE_TREE, NULL);
    quern_view_context_copy(&tree->context, context);
    const QuernFlow *flow = tree->flow = quern_tree_query_ref_flow(query, context);
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(QuernShare));
    g_autofree guint32 *arrival_of_vertex = quern_new_indices(flow->vertices->len);
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autofree guint32 *child_of_row =
        quern_new_indices((gsize)context->costs->n_rows + flow->places->len);
    g_autoptr(GArray) sorted = g_array_sized_new(FALSE, FALSE, sizeof(QuernShare), 1);
    g_autoptr(GArray) level = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(GArray) next_level = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_autoptr(GArray) shares = g_array_sized_new(FALSE, FALSE, sizeof(QuernShare), 1);
    g_autoptr(GArray) next_shares = g_array_sized_new(FALSE, FALSE, sizeof(QuernShare), 1);
    g_autoptr(GArray) guide_ids = query->guide ? quern_tree_list_ids(query->guide) : NULL;
    Growth self = {tree,         query,  arrivals,   arrival_of_vertex, children,
                   child_of_row, sorted, next_level, next_shares,       .guide_ids = guide_ids};

    gboolean is_whole = query->kind == QUERN_FLOW_PLACES ||
                        (query->kind == QUERN_FLOW_CALLERS && query->widens_entry_point &&
                         query->root == quern_lookup_entry_point(context->costs));
    plant(&self, is_whole ? QUERN_NONE : query->root);
    for (gboolean is_odd = FALSE; self.next_level->len > 0; is_odd = !is_odd) {
        const GArray *nodes = self.next_level;
        const QuernShare *all = (gconstpointer)self.next_shares->data;
        self.next_level = g_array_set_size(is_odd ? next_level : level, 0);
        self.next_shares = g_array_set_size(is_odd ? next_shares : shares, 0);
        for (guint i = 0; i < nodes->len; i++) {
            const Stretch *node = &g_array_index(nodes, Stretch, i);
            grow(&self, node->item, all + node->first, node->end - node->first);
        }
    }
    return tree;
}
