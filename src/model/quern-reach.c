#include "model/quern-reach.h"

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
    for (guint round = 0; round < MAX_ROUNDS && moved > total * NEGLIGIBLE_SHARE; round++) {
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
static void gather_rows(const QuernFlow *flow, const GArray *order, const Visit *visits,
                        QuernReach *rows)
{
    g_autofree double *deeper = g_new0(double, flow->costs->n_rows + 1);
    for (guint i = 0; i < order->len; i++) {
        const QuernVertex *vertex = quern_flow_get_vertex(flow, g_array_index(order, guint32, i));
        const Visit *visit = &visits[g_array_index(order, guint32, i)];
        QuernReach *row = &rows[vertex->row];
        row->distance = MIN(row->distance, visit->distance);
        row->is_estimated |= visit->is_estimated;
        row->is_own_estimated |= visit->is_own_estimated;
        row->own += visit->own;
        if (vertex->outer == QUERN_SOME_VERTEX)
            deeper[vertex->row] += visit->cost;
        else if (vertex->outer == QUERN_NONE || visits[vertex->outer].distance == QUERN_NONE)
            row->cost += visit->cost;
    }
    for (guint32 i = 0; i < flow->costs->n_rows; i++) {
        if (rows[i].cost == 0 && deeper[i] > 0) {
            rows[i].cost = deeper[i];
            rows[i].is_estimated = TRUE;
        }
    }
}

QuernReach *quern_reach_measure(const QuernFlow *flow, guint32 start)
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

    QuernReach *rows = g_new0(QuernReach, costs->n_rows + 1);
    for (guint32 i = 0; i < costs->n_rows; i++)
        rows[i] = (QuernReach){.distance = QUERN_NONE};
    gather_rows(flow, order, visits, rows);
    for (guint32 i = 0; i < costs->n_rows; i++) {
        rows[i].cost = MIN(rows[i].cost, MIN(total, quern_flow_get_limit(flow, i)));
        rows[i].own = MIN(rows[i].own, rows[i].cost);
        /* What is reached whole is not shared out, by whatever ways. */
        if (!is_estimated && !quern_flow_is_approximate(flow, i) && rows[i].cost > 0 &&
            quern_flow_make_figure(rows[i].cost, FALSE).value ==
                (gint64)quern_flow_get_limit(flow, i))
            rows[i].is_estimated = rows[i].is_own_estimated = FALSE;
        rows[i].is_estimated |=
            costs->cycle_of_row[i] != QUERN_NONE || (i == start && is_estimated);
    }
    return rows;
}
