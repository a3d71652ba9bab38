#include "model/quern-indirect-costs.h"

#include "model/quern-flow-entries.h"

/* Cost goes round a cycle until this share of it is left, or the rounds are used up. */
#define NEGLIGIBLE_SHARE 1e-7
enum {
    MAX_ROUNDS = 400
};

typedef struct {
    guint32 distance;
    gboolean is_estimated;
    gboolean is_own_estimated;
    QuernShare waiting;
    double cost;
    double own;
} Visit;

static void measure_distances(const QuernFlow *flow, const GArray *entries, Visit *visits)
{
    g_autofree guint32 *queue = g_new(guint32, flow->vertices->len + 1);
    guint n_queued = 0;
    for (guint i = 0; i < entries->len; i++) {
        const QuernShare *entry = &g_array_index(entries, QuernShare, i);
        visits[entry->vertex].distance = 0;
        visits[entry->vertex].waiting = *entry;
        visits[entry->vertex].is_estimated = entry->is_estimated;
        queue[n_queued++] = entry->vertex;
    }
    for (guint i = 0; i < n_queued; i++) {
        for (const QuernEdge *edge =
                 quern_flow_get_edge(flow, quern_flow_get_vertex(flow, queue[i])->first_edge);
             edge; edge = quern_flow_get_edge(flow, edge->next)) {
            if (visits[edge->to].distance == QUERN_NONE) {
                visits[edge->to].distance = visits[queue[i]].distance + 1;
                queue[n_queued++] = edge->to;
            }
        }
    }
}

static void pass_on(const QuernFlow *flow, Visit *visits, guint32 vertex)
{
    Visit *visit = &visits[vertex];
    QuernDivision division = quern_flow_divide(flow, &visit->waiting);
    QuernShare share = visit->waiting;
    visit->is_own_estimated |= visit->is_estimated || !division.is_own_exact;
    visit->cost += share.cost;
    visit->own += division.own;
    visit->waiting = (QuernShare){.vertex = vertex};
    for (const QuernEdge *edge =
             quern_flow_get_edge(flow, quern_flow_get_vertex(flow, vertex)->first_edge);
         edge; edge = quern_flow_get_edge(flow, edge->next)) {
        QuernShare onward = quern_flow_follow(flow, &share, &division, edge);
        Visit *target = &visits[edge->to];
        quern_share_add(&target->waiting, &onward);
        target->is_estimated |= (visit->is_estimated || onward.is_estimated) && edge->cost > 0;
        target->waiting.is_estimated = FALSE;
    }
}

static void spread(const QuernFlow *flow, const GArray *order, Visit *visits, double total)
{
    double moved = total;
    for (guint round = 0;
         round < MAX_ROUNDS && moved > total * NEGLIGIBLE_SHARE && !quern_is_cancelled(); round++) {
        moved = 0;
        for (guint i = order->len; i-- > 0;) {
            guint32 vertex = g_array_index(order, guint32, i);
            moved += visits[vertex].waiting.cost;
            if (round == 0 || visits[vertex].waiting.cost > 0)
                pass_on(flow, visits, vertex);
        }
    }
}

/* Where outermost calls are reached, they hold the deeper ones. */
static void gather_functions(const QuernFlow *flow, const GArray *order, const Visit *visits,
                             QuernIndirectCost *functions)
{
    g_autofree double *deeper = g_new0(double, flow->costs->n_functions + 1);
    for (guint i = 0; i < order->len; i++) {
        const QuernVertex *vertex = quern_flow_get_vertex(flow, g_array_index(order, guint32, i));
        const Visit *visit = &visits[g_array_index(order, guint32, i)];
        QuernIndirectCost *function = &functions[vertex->function];
        function->distance = MIN(function->distance, visit->distance);
        function->is_estimated |= visit->is_estimated;
        function->is_own_estimated |= visit->is_own_estimated;
        function->own += visit->own;
        if (vertex->outer == QUERN_SOME_FRAME)
            deeper[vertex->function] += visit->cost;
        else if (vertex->outer == QUERN_NONE || visits[vertex->outer].distance == QUERN_NONE)
            function->cost += visit->cost;
    }
    for (guint32 i = 0; i < flow->costs->n_functions; i++) {
        if (functions[i].cost == 0 && deeper[i] > 0) {
            functions[i].cost = deeper[i];
            functions[i].is_estimated = TRUE;
        }
    }
}

QuernIndirectCost *quern_indirect_costs_measure(const QuernFlow *flow, guint32 start)
{
    const QuernCosts *costs = flow->costs;
    double total;
    gboolean is_estimated;
    g_autoptr(GArray) entries = quern_flow_list_entries(flow, start, &total, &is_estimated);
    g_autoptr(GArray) order = quern_flow_order_vertices(flow, entries);
    g_autofree Visit *visits = g_new0(Visit, flow->vertices->len + 1);
    for (guint32 i = 0; i < flow->vertices->len; i++)
        visits[i] = (Visit){.distance = QUERN_NONE, .waiting.vertex = i};
    measure_distances(flow, entries, visits);
    spread(flow, order, visits, total);

    QuernIndirectCost *functions = g_new0(QuernIndirectCost, costs->n_functions + 1);
    for (guint32 i = 0; i < costs->n_functions; i++)
        functions[i] = (QuernIndirectCost){.distance = QUERN_NONE};
    gather_functions(flow, order, visits, functions);
    for (guint32 i = 0; i < costs->n_functions; i++) {
        functions[i].cost = MIN(functions[i].cost, MIN(total, quern_flow_get_limit(flow, i)));
        functions[i].own = MIN(functions[i].own, functions[i].cost);
        /* What is reached whole is not shared out, by whatever ways. */
        if (!is_estimated && !quern_flow_is_approximate(flow, i) && functions[i].cost > 0 &&
            quern_flow_make_figure(functions[i].cost, FALSE).value ==
                (gint64)quern_flow_get_limit(flow, i))
            functions[i].is_estimated = functions[i].is_own_estimated = FALSE;
        functions[i].is_estimated |=
            costs->cycle_of_function[i] != QUERN_NONE || (i == start && is_estimated);
    }
    return functions;
}
