#include "model/quern-flow-builder.h"

#include "model/quern-untangle.h"

#include <math.h>

/* A node of a tree has a share in each lane. Of more parts, those of one thread share a lane, and
 * the last lane takes the threads that are left. */
enum {
    MAX_LANES = 128
};

typedef struct {
    QuernFlow *flow;
    guint32 first;
    guint32 *vertices; /* by a frame's identity; stale if it is below @first */
    GArray *edges;     /* QuernLooseEdge */
    double total;
    double stated_total;
    gboolean is_cut;
    gboolean is_continued; /* it has calls that began in an earlier dump */
} Lane;

/* The frames of stacks come in order, so the one further out has its vertex. */
static guint32 ensure_vertex(Lane *self, const QuernFrame *frame)
{
    guint32 *vertex = &self->vertices[frame->identity];
    if (*vertex == QUERN_NONE || *vertex < self->first)
        *vertex = quern_flow_add_vertex(
            self->flow, frame->function,
            frame->outer < QUERN_SOME_FRAME ? self->vertices[frame->outer] : frame->outer);
    return *vertex;
}

static void add_strand(Lane *self, const QuernStrand *strand, gboolean needs_untangling)
{
    QuernFlow *flow = self->flow;
    const gint64 *weights = flow->measure.weights;
    for (guint32 i = 0; i < strand->n_blocks; i++) {
        QuernBlock block = quern_strand_get_block(strand, i);
        guint32 vertex = ensure_vertex(self, block.frame);
        quern_flow_get_vertex(flow, vertex)->self +=
            quern_strand_weigh(strand, block.self, weights);
        quern_flow_get_vertex(flow, vertex)->is_self_estimated |=
            (block.marks & flow->measure.events) != 0;
    }
    for (guint32 i = 0; strand->pruned && i < strand->pruned->n_changes; i++) {
        const QuernFrameChange *change = &strand->pruned->changes[i];
        if (change->marks & flow->measure.events || change->n_entries > 0) {
            guint32 index = ensure_vertex(self, &strand->frames[change->frame]);
            quern_flow_get_vertex(flow, index)->calls += (double)change->n_entries;
            quern_flow_get_vertex(flow, index)->is_guess |=
                (change->marks & flow->measure.events) != 0;
        }
    }
    for (guint32 i = 0; i < strand->n_pairs; i++) {
        QuernPair pair = quern_strand_get_pair(strand, i);
        QuernLooseEdge edge = {
            .caller = ensure_vertex(self, pair.caller),
            .is_in_cycle =
                quern_costs_share_cycle(flow->costs, pair.caller->function, pair.callee->function),
            .is_estimated = (quern_costs_mark_pair(flow->costs, &pair) & flow->measure.events) != 0,
            .cost = quern_strand_weigh(strand, pair.cost, weights),
            .calls = (double)pair.count};
        edge.callee = ensure_vertex(self, pair.callee);
        self->is_continued |= pair.count == 0 && !pair.callee->is_inlined;
        if (!needs_untangling)
            quern_flow_add_call(flow, edge.caller,
                                (QuernEdge){.to = edge.callee,
                                            .is_estimated = edge.is_estimated,
                                            .cost = edge.cost,
                                            .calls = edge.calls});
        else if (edge.caller != edge.callee)
            g_array_append_val(self->edges, edge);
    }
    double total = quern_strand_weigh(strand, quern_part_get_totals(strand->part), weights);
    double stated =
        quern_strand_weigh(strand, quern_strand_view(strand, strand->part->summary), weights);
    self->total += total;
    self->stated_total += !strand->part->incomplete ? total
                          : stated > total          ? stated
                                                    : (double)INFINITY;
    self->is_cut |= strand->part->incomplete;
}

static void end_lane(Lane *self)
{
    QuernFlow *flow = self->flow;
    if (self->edges->len > 0)
        quern_flow_untangle(flow, self->first, self->edges, self->total,
                            !self->is_cut && !self->is_continued);
    for (guint i = 0; i < self->edges->len; i++) {
        const QuernLooseEdge *edge = &g_array_index(self->edges, QuernLooseEdge, i);
        quern_flow_add_call(flow, edge->caller,
                            (QuernEdge){.to = edge->callee,
                                        .is_guess = edge->is_guess,
                                        .is_estimated = edge->is_estimated,
                                        .cost = edge->cost,
                                        .calls = edge->calls});
    }
    quern_flow_end_lane(flow, flow->vertices->len, self->is_cut ? self->stated_total : 0);
    *self = (Lane){flow, flow->vertices->len, self->vertices,
                   .edges = g_array_set_size(self->edges, 0)};
}

/* By strand; QUERN_NONE for one whose stacks are used. */
static guint32 *assign_lanes(const QuernFlow *self, guint *n_lanes)
{
    const QuernCosts *costs = self->costs;
    guint32 *lanes = quern_new_indices(costs->n_strands);
    const QuernPartHeader *owners[MAX_LANES];
    for (guint i = 0; i < costs->n_strands; i++) {
        const QuernPartHeader *header = &costs->strands[i].part->header;
        if (self->has_true_tree && quern_strand_has_stacks(&costs->strands[i], 0))
            continue;
        guint lane = costs->n_strands > MAX_LANES ? 0 : *n_lanes;
        while (lane < *n_lanes &&
               (owners[lane]->pid != header->pid || owners[lane]->thread != header->thread))
            lane++;
        if (lane == *n_lanes && lane < MAX_LANES)
            owners[(*n_lanes)++] = header;
        lanes[i] = MIN(lane, MAX_LANES - 1);
    }
    return lanes;
}

static const QuernStrand *find_stacks(const QuernFlow *self)
{
    for (guint i = 0; i < self->costs->n_strands; i++)
        if (quern_strand_has_stacks(&self->costs->strands[i], 0) !=
            quern_strand_has_stacks(&self->costs->strands[i], self->measure.events))
            return NULL;
    return quern_costs_get_stacks(self->costs);
}

/* @lanes is by strand. */
static void assign_threads(QuernFlow *self, const guint32 *lanes, guint max_threads)
{
    const QuernCosts *costs = self->costs;
    g_autoptr(GHashTable) numbers =
        g_hash_table_new(quern_part_hash_thread, quern_part_is_same_thread);
    gboolean has_threads = !quern_is_cancelled();
    for (guint i = 0; has_threads && i < costs->n_strands; i++) {
        const QuernStrand *strand = &costs->strands[i];
        if (!g_hash_table_contains(numbers, strand->part))
            g_hash_table_insert(
                numbers, strand->part,
                GUINT_TO_POINTER(g_array_append_val(self->threads, strand->index)->len - 1));
        g_array_index(self->lanes, QuernLane, lanes[i]).thread =
            GPOINTER_TO_UINT(g_hash_table_lookup(numbers, strand->part));
        has_threads = strand->part->header.thread > 0 && self->threads->len < max_threads;
    }
    if (!has_threads || self->threads->len == 1)
        g_array_set_size(self->threads, 0);
}

/* Each strand has a lane. The frames have become vertices in their order. */
static void end_sampled_lanes(QuernFlow *self, const GArray *ends)
{
    g_autofree guint32 *lanes = g_new(guint32, ends->len + 1);
    for (guint i = 0; i < ends->len; i++) {
        quern_flow_end_lane(self, g_array_index(ends, guint32, i), 0);
        lanes[i] = i;
    }
    assign_threads(self, lanes, G_MAXUINT);
}

/* Each part is shared out by itself. */
static void add_calls(QuernFlow *self)
{
    const QuernCosts *costs = self->costs;
    const QuernStrand *stacks = find_stacks(self);
    g_autofree guint32 *vertices =
        quern_new_indices(MAX(stacks ? stacks->n_frames : 0, costs->strands->n_frames));
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(QuernLooseEdge));
    Lane lane = {self, 0, vertices, .edges = edges};
    self->has_true_tree = stacks != NULL;
    if (stacks)
        add_strand(&lane, stacks, FALSE);
    if (stacks && stacks->frame_ends && stacks->frame_ends->len == costs->n_strands) {
        end_sampled_lanes(self, stacks->frame_ends);
        return;
    }
    if (stacks)
        end_lane(&lane);
    guint n_lanes = 0;
    g_autofree guint32 *lanes = assign_lanes(self, &n_lanes);
    for (guint index = 0; index < n_lanes && !quern_is_cancelled(); index++) {
        for (guint i = 0; i < costs->n_strands; i++)
            if (lanes[i] == index)
                add_strand(&lane, &costs->strands[i], costs->profile->has_call_counts);
        end_lane(&lane);
    }
    if (!stacks)
        assign_threads(self, lanes, MAX_LANES);
}

/* Self cost also flows from objects through their files to their functions. */
typedef struct {
    guint32 vertex;
    GHashTable *members; /* by path, which the profile has interned */
} Group;

static void free_group(gpointer data)
{
    g_hash_table_unref(((Group *)data)->members);
    g_free(data);
}

static Group *new_group(guint32 vertex)
{
    return g_memdup2(&(Group){vertex, g_hash_table_new_full(NULL, NULL, NULL, free_group)},
                     sizeof(Group));
}

static void add_member(QuernFlow *self, const Group *group, guint32 vertex, QuernFigure figure)
{
    quern_flow_get_vertex(self, vertex)->is_entry_estimated |= figure.approximate;
    if (group->vertex != QUERN_NONE)
        quern_flow_add_call(self, group->vertex,
                            (QuernEdge){.to = vertex,
                                        .is_estimated = figure.approximate,
                                        .cost = (double)figure.value});
}

static Group *enter_group(QuernFlow *self, Group *parent, QuernFunction names, QuernFigure figure)
{
    Group *group = g_hash_table_lookup(parent->members, names.name);
    if (!group) {
        group = new_group(
            quern_flow_add_vertex(self, self->costs->n_functions + self->groups->len, QUERN_NONE));
        g_array_append_val(self->groups, names);
        g_hash_table_insert(parent->members, (gpointer)names.name, group);
    }
    /* It has the colour of its leading family. */
    guint32 *family = &g_array_index(self->groups, QuernFunction,
                                     quern_flow_get_vertex(self, group->vertex)->function -
                                         self->costs->n_functions)
                           .family;
    *family =
        *family == 0 || (names.family != 0 && names.family < *family) ? names.family : *family;
    add_member(self, parent, group->vertex, figure);
    return group;
}

static void add_groups(QuernFlow *self)
{
    const QuernCosts *costs = self->costs;
    gboolean has_objects = FALSE;
    for (guint32 function = 0; function < costs->n_functions; function++)
        has_objects |= quern_costs_get_function(costs, function)->object != NULL;

    Group *top = new_group(QUERN_NONE);
    for (guint32 function = 0; function < costs->n_functions; function++) {
        const QuernFunction *names = &costs->functions[function];
        const char *file = quern_costs_get_new_path(costs, quern_function_get_source(names));
        const char *object = quern_costs_get_new_path(costs, names->object);
        QuernFigure figure =
            quern_measure_apply(&self->measure, quern_costs_get_self(costs, function));
        double cost = (double)figure.value;
        self->has_negative_costs |= cost < 0;
        if (cost <= 0)
            continue;
        Group *group = top;
        gboolean is_placed = !quern_costs_is_outside(costs, function);
        if (has_objects && is_placed)
            group = enter_group(
                self, group, (QuernFunction){object, NULL, object, object, .family = names->family},
                figure);
        if ((file || !has_objects) && is_placed)
            group = enter_group(self, group,
                                (QuernFunction){file, file, object, file, .family = names->family},
                                figure);
        guint32 vertex = quern_flow_add_vertex(self, function, QUERN_NONE);
        quern_flow_get_vertex(self, vertex)->self = cost;
        add_member(self, group, vertex, figure);
    }
    free_group(top);
    quern_flow_end_lane(self, self->vertices->len, 0);
}

QuernFlow *quern_flow_new(const QuernViewContext *context, const QuernMeasure *measure,
                          QuernSide side, QuernFlowKind kind)
{
    g_return_val_if_fail(!measure->is_ratio && (side == QUERN_NEW || measure->old), NULL);
    QuernFlow *self = quern_flow_new_empty();
    gboolean is_of_groups = kind == QUERN_FLOW_GROUPS;
    self->costs =
        g_object_ref(is_of_groups ? context->costs : quern_costs_get_side(context->costs, side));
    self->measures = g_object_ref(context->measures);
    self->source = measure;
    self->measure = side == QUERN_OLD ? *measure->old : *measure;
    self->measure.old = NULL;
    self->measure.offset *= is_of_groups ? 1 : 0;
    self->kind = kind;
    if (is_of_groups)
        add_groups(self);
    else if (self->costs->n_strands > 0)
        add_calls(self);
    return self;
}
