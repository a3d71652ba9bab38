/* The flow of parts that record pairs of caller and callee.
 *
 * A function where a cycle is entered, such as Python's exec, has calls that only its outermost
 * call can have made: each costs more than all that comes back to it round the cycle. It gets a
 * second vertex for its nested calls, so that no path leads from those to the main program. */
#include "analysis/quern-describe.h"
#include "analysis/quern-flow-private.h"

typedef struct {
    double size;
    double reentry;     /* what calls from its own cycle bring */
    double pinned;      /* the calls that are too costly to be nested */
    guint32 nested;     /* its second vertex, or 0 */
    double outer_share; /* of its other costs */
} Levels;

typedef struct {
    guint32 caller; /* variants */
    guint32 callee;
    double cost;
    double calls;
    gboolean is_in_cycle;
} Pair;

typedef void (*PairFunc)(QuernFlow *self, const Pair *pair, Levels *levels);

static void for_each_pair(QuernFlow *self, PairFunc func, Levels *levels)
{
    const QuernGraph *graph = self->graph;
    const QuernNode *nodes = graph->profile->nodes;
    for (guint index = 0; index < graph->n_parts; index++) {
        const QuernPart *part = graph->parts[index].part;
        for (guint32 i = 0; !part->call_log && i < part->n_calls; i++) {
            const QuernPartCall *call = &part->calls[i];
            Pair pair = {
                nodes[call->caller].variant, nodes[call->callee].variant,
                quern_flow_weigh(self, part, part->call_costs + (gsize)i * part->header.width),
                (double)call->count,
                quern_graph_share_cycle(graph, graph->row_of_node[call->caller],
                                        graph->row_of_node[call->callee])};
            if (pair.caller != pair.callee)
                func(self, &pair, levels);
        }
    }
}

static void add_up(QuernFlow *self, const Pair *pair, Levels *levels)
{
    levels[pair->caller].size += MAX(pair->cost, 0);
    levels[pair->callee].reentry += pair->is_in_cycle ? MAX(pair->cost, 0) : 0;
}

static gboolean is_pinned(const Pair *pair, const Levels *caller)
{
    return caller->reentry > 0 && pair->calls > 0 && pair->cost / pair->calls > caller->reentry;
}

static void pin(QuernFlow *self, const Pair *pair, Levels *levels)
{
    if (is_pinned(pair, &levels[pair->caller]))
        levels[pair->caller].pinned += pair->cost;
}

static Levels *add_nested_vertices(QuernFlow *self)
{
    guint32 n_variants = self->graph->profile->n_variants;
    double total = (double)quern_measure_apply(self->measure, self->graph->totals, 0).value;
    Levels *levels = g_new0(Levels, n_variants + 1);
    for_each_pair(self, add_up, levels);
    for_each_pair(self, pin, levels);
    for (guint32 i = 0; i < n_variants; i++) {
        QuernVertex vertex = *quern_flow_get_vertex(self, i);
        double loose = levels[i].size + vertex.self - levels[i].pinned;
        if (levels[i].pinned == 0)
            continue;
        double outer_loose = MIN(loose - levels[i].reentry, total - levels[i].pinned);
        levels[i].outer_share = outer_loose > 0 ? outer_loose / loose : 0;
        levels[i].nested = quern_flow_add_vertex(self, vertex.row, i);
        QuernVertex *outer = quern_flow_get_vertex(self, i);
        QuernVertex *nested = quern_flow_get_vertex(self, levels[i].nested);
        outer->self *= levels[i].outer_share;
        nested->self = vertex.self - outer->self;
        outer->is_guess = nested->is_guess = TRUE;
    }
    return levels;
}

static void add_pair(QuernFlow *self, const Pair *pair, Levels *levels)
{
    guint32 callee = levels && pair->is_in_cycle && levels[pair->callee].nested
                         ? levels[pair->callee].nested
                         : pair->callee;
    const Levels *caller = levels ? &levels[pair->caller] : NULL;
    double share = caller && caller->nested && !is_pinned(pair, caller) ? caller->outer_share : 1;
    if (share > 0)
        quern_flow_add_call(self, pair->caller, callee, pair->cost * share, pair->calls * share);
    if (caller && share < 1)
        quern_flow_add_call(self, caller->nested, callee, pair->cost * (1 - share),
                            pair->calls * (1 - share));
}

void quern_flow_add_pairs(QuernFlow *self)
{
    const QuernGraph *graph = self->graph;
    for (guint index = 0; index < graph->n_parts; index++) {
        const QuernPart *part = graph->parts[index].part;
        for (guint32 i = 0; !part->call_log && i < part->n_blocks; i++)
            quern_flow_get_vertex(self, graph->profile->nodes[part->block_nodes[i]].variant)
                ->self +=
                quern_flow_weigh(self, part, part->self_costs + (gsize)i * part->header.width);
    }
    g_autofree Levels *levels = graph->n_cycles > 0 && quern_profile_counts_calls(graph->profile)
                                    ? add_nested_vertices(self)
                                    : NULL;
    for_each_pair(self, add_pair, levels);
}
