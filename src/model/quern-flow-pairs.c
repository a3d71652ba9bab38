/* The flow of parts that record pairs of caller and callee. Each part is shared out by itself. */
#include "model/quern-flow-private.h"

#include <math.h>

/* A node of a tree has a share in each lane. Of more parts, those of one thread share a lane, and
 * the last lane takes the threads that are left. */
enum {
    MAX_LANES = 128
};

typedef struct {
    QuernFlow *flow;
    guint32 first;
    guint32 *vertex_of_variant; /* stale if it is below @first */
    GArray *pairs;
    double total;
    double stated_total;
    gboolean is_cut;
    gboolean is_continued; /* it has calls that began in an earlier dump */
} Lane;

static guint32 ensure_vertex(Lane *self, guint32 node)
{
    guint32 variant = self->flow->costs->profile->nodes[node].variant;
    guint32 *vertex = &self->vertex_of_variant[variant];
    if (*vertex == QUERN_NONE || *vertex < self->first)
        *vertex = quern_flow_add_variant(self->flow, variant);
    return *vertex;
}

static void add_part(Lane *self, const QuernPart *part)
{
    QuernFlow *flow = self->flow;
    const QuernCosts *costs = flow->costs;
    gsize width = part->header.width;
    for (guint32 i = 0; i < part->n_blocks; i++) {
        guint32 vertex = ensure_vertex(self, part->block_nodes[i]);
        quern_flow_get_vertex(flow, vertex)->self +=
            quern_flow_weigh(flow, part, part->self_costs + i * width);
    }
    for (guint32 i = 0; i < part->n_calls; i++) {
        const QuernPartCall *call = &part->calls[i];
        QuernPair pair = {.caller = ensure_vertex(self, call->caller),
                          .is_in_cycle =
                              quern_costs_share_cycle(costs, costs->row_of_node[call->caller],
                                                      costs->row_of_node[call->callee]),
                          .cost = quern_flow_weigh(flow, part, part->call_costs + i * width),
                          .calls = (double)call->count};
        pair.callee = ensure_vertex(self, call->callee);
        self->is_continued |= call->count == 0;
        if (pair.caller != pair.callee)
            g_array_append_val(self->pairs, pair);
    }
    double total = quern_flow_weigh(flow, part, part->totals);
    double stated = quern_flow_weigh(flow, part, part->summary);
    self->total += total;
    self->stated_total += !part->incomplete ? total : stated > total ? stated : (double)INFINITY;
    self->is_cut |= part->incomplete;
}

static void end_lane(Lane *self)
{
    QuernFlow *flow = self->flow;
    if (flow->costs->profile->has_call_counts)
        quern_flow_untangle(flow, self->first, self->pairs, self->total,
                            !self->is_cut && !self->is_continued);
    for (guint i = 0; i < self->pairs->len; i++) {
        const QuernPair *pair = &g_array_index(self->pairs, QuernPair, i);
        quern_flow_add_call(flow, pair->caller,
                            (QuernEdge){.to = pair->callee,
                                        .is_guess = pair->is_guess,
                                        .cost = pair->cost,
                                        .calls = pair->calls});
    }
    quern_flow_end_lane(flow, self->is_cut ? self->stated_total : 0);
}

/* By the graph's parts; QUERN_NONE for one that is replayed. */
static guint32 *assign_lanes(const QuernFlow *self, guint *n_lanes)
{
    const QuernCosts *costs = self->costs;
    guint32 *lanes = quern_new_indices(costs->n_parts);
    const QuernPartHeader *owners[MAX_LANES];
    for (guint i = 0; i < costs->n_parts; i++) {
        const QuernPartHeader *header = &costs->parts[i].part->header;
        if (quern_flow_can_replay(self, costs->parts[i].part))
            continue;
        guint lane = costs->n_parts > MAX_LANES ? 0 : *n_lanes;
        while (lane < *n_lanes &&
               (owners[lane]->pid != header->pid || owners[lane]->thread != header->thread))
            lane++;
        if (lane == *n_lanes && lane < MAX_LANES)
            owners[(*n_lanes)++] = header;
        lanes[i] = MIN(lane, MAX_LANES - 1);
    }
    return lanes;
}

void quern_flow_add_pairs(QuernFlow *self)
{
    const QuernCosts *costs = self->costs;
    guint n_lanes = 0;
    g_autofree guint32 *lanes = assign_lanes(self, &n_lanes);
    g_autofree guint32 *vertices = quern_new_indices(costs->profile->n_variants);
    for (guint index = 0; index < n_lanes; index++) {
        g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(QuernPair));
        Lane lane = {.flow = self,
                     .first = self->vertices->len,
                     .vertex_of_variant = vertices,
                     .pairs = pairs};
        for (guint i = 0; i < costs->n_parts; i++)
            if (lanes[i] == index)
                add_part(&lane, costs->parts[i].part);
        end_lane(&lane);
    }
}
