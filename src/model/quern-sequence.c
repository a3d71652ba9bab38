#include "model/quern-sequence.h"

#include "model/quern-replay.h"

#include <math.h>

/* A node that may still grow. */
typedef struct {
    guint32 node;
    guint32 last_child; /* or QUERN_NONE */
    double start;       /* the position when it was opened */
    double pause;       /* its own cost since that child */
    gboolean is_zoomed; /* it lies on the way to the zoomed node */
} Level;

/* The run is fed in from its end, as a log of calls is read. So a node comes before its children,
 * and they come from right to left. */
typedef struct {
    const QuernCosts *costs;
    const gint64 *weights;
    guint32 root;
    const GArray *zoom;
    guint32 focus_depth;
    double min_cost;
    GArray *nodes;
    GArray *levels; /* from the root; those past @depth were left, but may be entered again */
    guint depth;
    gboolean is_inside; /* of the root */
    double position;
} Sequence;

static QuernTreeNode *get_node(const Sequence *self, guint32 node)
{
    return &g_array_index(self->nodes, QuernTreeNode, node);
}

static Level *get_level(const Sequence *self, guint depth)
{
    return &g_array_index(self->levels, Level, depth);
}

/* In place of a node that was too small. */
static void add_to_rest(Sequence *self, Level *parent, const QuernTreeNode *node,
                        gboolean is_cut_off)
{
    if (parent->last_child == QUERN_NONE || parent->pause >= self->min_cost ||
        get_node(self, parent->last_child)->kind != QUERN_TREE_REST) {
        QuernTreeNode rest = {node->id + 1, QUERN_TREE_REST,      QUERN_NONE,
                              parent->node, .depth = node->depth, .is_cut_off = is_cut_off};
        parent->last_child = g_array_append_val(self->nodes, rest)->len - 1;
    }
    get_node(self, parent->last_child)->cost += node->cost;
    get_node(self, parent->last_child)->n_merged++;
    parent->pause = 0;
}

/* Ends the levels below the current one. */
static void end_levels(Sequence *self)
{
    for (guint depth = self->levels->len - 1; depth > self->depth; depth--) {
        const Level *level = get_level(self, depth);
        Level *parent = get_level(self, depth - 1);
        get_node(self, level->node)->cost = self->position - level->start;
        QuernTreeNode node = *get_node(self, level->node);
        gboolean is_beside = depth <= self->focus_depth && !level->is_zoomed;
        gboolean is_cut_off = depth >= self->focus_depth + QUERN_MAX_TREE_DEPTH;
        if (!is_beside && !is_cut_off && node.cost > 0 &&
            (level->is_zoomed || node.cost >= self->min_cost)) {
            parent->last_child = level->node;
            parent->pause = 0;
            continue;
        }
        self->nodes->len = level->node;
        if (!is_beside && node.cost > 0)
            add_to_rest(self, parent, &node, is_cut_off);
    }
    self->levels->len = self->depth + 1;
}

static void open_node(Sequence *self, QuernTreeNodeKind kind, guint32 function)
{
    QuernTreeNode *left = self->depth + 1 < self->levels->len
                              ? get_node(self, get_level(self, self->depth + 1)->node)
                              : NULL;
    if (left && left->kind == kind && left->function == function) {
        left->calls++;
        self->depth++;
        return;
    }
    end_levels(self);
    const Level *parent = get_level(self, self->depth++);
    guint64 id = (get_node(self, parent->node)->id ^ (guint64)MIN(self->position, 0x1p63)) *
                 0xbf58476d1ce4e5b9U;
    QuernTreeNode node = {(id ^ id >> 29) + 2 * (guint64)function,
                          kind,
                          function,
                          parent->node,
                          .depth = self->depth,
                          .calls = 1};
    Level level = {self->nodes->len, QUERN_NONE, self->position,
                   .is_zoomed = parent->is_zoomed && self->depth <= self->focus_depth &&
                                node.id == g_array_index(self->zoom, guint64, self->depth - 1)};
    g_array_append_val(self->nodes, node);
    g_array_append_val(self->levels, level);
}

static void enter(Sequence *self, guint32 function)
{
    if (self->is_inside) {
        open_node(self, QUERN_TREE_FUNCTION, function);
    } else if (function == self->root) {
        self->is_inside = TRUE;
        get_node(self, 0)->calls++;
    }
}

static void leave(Sequence *self)
{
    if (self->depth > 0)
        self->depth--;
    else
        self->is_inside = FALSE;
}

static void spend(Sequence *self, double cost)
{
    if (!self->is_inside || cost <= 0)
        return;
    end_levels(self);
    Level *level = get_level(self, self->depth);
    self->position += cost;
    level->pause += cost;
    get_node(self, level->node)->own += cost;
    if (level->last_child != QUERN_NONE && self->depth >= self->focus_depth)
        get_node(self, level->last_child)->gap += cost;
}

static void keep_sample(const QuernSample *sample, gpointer samples)
{
    g_array_append_vals(samples, sample, 1);
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const QuernSample *)a)->time, ((const QuernSample *)b)->time);
}

/* @fates is NULL if nothing is pruned. */
static void add_sample(Sequence *self, const QuernStrand *strand, const guint8 *fates,
                       const QuernSample *sample, GArray *functions)
{
    const QuernStacks *stacks = strand->part->stacks;
    double cost = quern_sample_weigh(sample, strand->part, self->weights);
    if (cost <= 0 || (fates && fates[sample->entry] == QUERN_FATE_DROPPED))
        return;
    functions->len = 0;
    for (guint32 entry = sample->entry; entry != QUERN_NONE;
         entry = quern_stacks_get_entry(stacks, entry)->caller)
        if (!fates || fates[entry] == QUERN_FATE_SHOWN)
            g_array_append_val(
                functions, strand->frames[quern_stacks_get_place(stacks, entry)->node].function);
    if (functions->len == 0)
        g_array_append_val(functions, strand->frames[strand->n_frames - 1].function);
    for (guint i = functions->len; i-- > 0;)
        enter(self, g_array_index(functions, guint32, i));
    spend(self, cost);
    for (guint i = 0; i < functions->len; i++)
        leave(self);
}

static void add_samples(Sequence *self, const QuernStrand *whole)
{
    const QuernPruning *pruning = self->costs->pruning;
    g_autofree guint8 *fates =
        pruning ? quern_replay_into_fates(whole, pruning->selections, pruning->functions) : NULL;
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(QuernSample));
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    quern_stacks_visit_samples(whole->part->stacks, self->costs->span, keep_sample, samples);
    g_array_sort(samples, compare_times);
    for (guint i = samples->len; i-- > 0 && (i % 4096 != 0 || !quern_is_cancelled());)
        add_sample(self, whole, fates, &g_array_index(samples, QuernSample, i), functions);
}

typedef struct {
    guint64 n_waiting; /* of its callees */
    double own;
} OpenCall;

typedef struct {
    Sequence *sequence;
    const QuernStrand *strand;
    GArray *calls;
    guint n_read;
} Reading;

/* A log does not say when a call spent its own cost. It goes before those that it makes. */
static void leave_calls(const Reading *self, gboolean leaves_all)
{
    for (; self->calls->len > 0; self->calls->len--) {
        const OpenCall *call = &g_array_index(self->calls, OpenCall, self->calls->len - 1);
        if (call->n_waiting > 0 && !leaves_all)
            return;
        spend(self->sequence, call->own);
        leave(self->sequence);
    }
}

static void add_call(const QuernLoggedCall *logged, gpointer data)
{
    Reading *self = data;
    if (!self->strand || (++self->n_read % 65536 == 0 && quern_is_cancelled())) {
        self->strand = NULL;
        return;
    }
    OpenCall call = {logged->n_callees, 0};
    for (guint i = 0; i < self->strand->part->call_log->width; i++)
        call.own += (double)logged->costs[i] *
                    (double)self->sequence->weights[self->strand->part->header.events[i]];
    leave_calls(self, FALSE);
    if (self->calls->len > 0) {
        OpenCall *caller = &g_array_index(self->calls, OpenCall, self->calls->len - 1);
        caller->n_waiting--;
        caller->own -= call.own;
    }
    g_array_append_val(self->calls, call);
    enter(self->sequence, quern_strand_get_block(self->strand, logged->block).frame->function);
}

static void add_calls(Sequence *self, QuernStrand whole)
{
    const QuernPruning *pruning = self->costs->pruning;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(OpenCall));
    whole.part = pruning ? quern_replay_into_log(&whole, pruning->selections, pruning->functions)
                         : quern_part_ref(whole.part);
    Reading reading = {self, &whole, calls, 0};
    quern_call_log_replay(whole.part->call_log, add_call, &reading);
    leave_calls(&reading, TRUE);
    quern_part_unref(whole.part);
}

static guint32 find_thread(const QuernFlow *flow, guint strand)
{
    return flow->threads->len > 0 && strand < flow->lanes->len
               ? g_array_index(flow->lanes, QuernLane, strand).thread
               : QUERN_NONE;
}

static void grow(Sequence *self, const QuernFlow *flow)
{
    QuernTreeNode root = {1, self->root == QUERN_NONE ? QUERN_TREE_WHOLE : QUERN_TREE_FUNCTION,
                          self->root, .parent = QUERN_NONE};
    g_array_append_val(g_array_set_size(self->nodes, 0), root);
    g_array_append_vals(g_array_set_size(self->levels, 0),
                        &(Level){0, QUERN_NONE, .is_zoomed = TRUE}, 1);
    self->position = 0;
    for (guint i = self->costs->n_strands; i-- > 0 && !quern_is_cancelled();) {
        QuernStrand whole = self->costs->strands[i];
        whole.part = quern_strand_get_whole(&whole);
        whole.pruned = NULL;
        self->is_inside = self->root == QUERN_NONE;
        if (self->is_inside && find_thread(flow, i) != QUERN_NONE)
            open_node(self, QUERN_TREE_THREAD, find_thread(flow, i));
        if (whole.part->stacks)
            add_samples(self, &whole);
        else
            add_calls(self, whole);
        self->depth = 0;
    }
    end_levels(self);
    get_node(self, 0)->cost = self->position;
}

static int compare_places(gconstpointer a_data, gconstpointer b_data, gpointer self)
{
    guint32 a = *(const guint32 *)a_data;
    guint32 b = *(const guint32 *)b_data;
    int order = QUERN_COMPARE(get_node(self, a)->depth, get_node(self, b)->depth);
    return order != 0 ? order : QUERN_COMPARE(b, a);
}

/* Level by level, and from left to right. */
static GArray *arrange(Sequence *self)
{
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(QuernTreeNode));
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint32 *places = g_new(guint32, self->nodes->len);
    for (guint32 i = 0; i < self->nodes->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_places, self);
    for (guint32 i = 0; i < order->len; i++) {
        QuernTreeNode node = *get_node(self, g_array_index(order, guint32, i));
        places[g_array_index(order, guint32, i)] = i;
        if (i > 0) {
            QuernTreeNode *parent =
                &g_array_index(nodes, QuernTreeNode, node.parent = places[node.parent]);
            parent->first_child = parent->n_children++ == 0 ? i : parent->first_child;
            parent->can_open = TRUE;
        }
        g_array_append_val(nodes, node);
    }
    return nodes;
}

gboolean quern_sequence_exists(const QuernViewContext *context)
{
    const QuernCosts *costs = context->costs;
    for (guint i = 0; i < costs->n_strands; i++) {
        const QuernPart *part = quern_strand_get_whole(&costs->strands[i]);
        if (part->header.producer->quirks & QUERN_QUIRK_SAMPLES
                ? !quern_stacks_have_times(part->stacks)
                : !quern_strand_has_stacks(&costs->strands[i], context->shown[0]->events))
            return FALSE;
    }
    return costs->n_strands > 0;
}

/* The way to the zoomed node may have broken off, and only a first pass tells what that costs. */
static double find_focus(Sequence *self, const QuernFlow *flow)
{
    guint32 focus = 0;
    grow(self, flow);
    while (focus + 1 < self->nodes->len && get_node(self, focus + 1)->kind != QUERN_TREE_REST)
        focus++;
    self->focus_depth = focus;
    return get_node(self, focus)->cost;
}

QuernTree *quern_sequence_new(const QuernViewContext *context, const QuernTreeQuery *query)
{
    g_return_val_if_fail(quern_sequence_exists(context) && query->kind == QUERN_FLOW_CALLEES, NULL);
    const QuernCosts *costs = context->costs;
    QuernFlow *flow = quern_tree_query_ref_flow(query, context);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(QuernTreeNode));
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(Level));
    Sequence self = {costs,
                     context->shown[0]->weights,
                     query->root,
                     query->zoom,
                     query->zoom ? query->zoom->len : 0,
                     INFINITY,
                     nodes,
                     .levels = levels};
    const gint64 *whole =
        query->root == QUERN_NONE ? costs->totals : quern_costs_get_inclusive(costs, query->root);
    self.min_cost =
        query->min_share * (self.focus_depth > 0
                                ? find_focus(&self, flow)
                                : (double)quern_measure_apply(context->shown[0], whole).value);
    grow(&self, flow);
    QuernTree *tree = quern_tree_new_from_nodes(context, flow, arrange(&self));
    tree->by_time = tree->by_thread = TRUE;
    tree->focus = MIN(self.focus_depth, tree->nodes->len - 1);
    return tree;
}
