#include "model/quern-flow.h"

#include "base/quern-object.h"

#include <math.h>

/* Sums of fractions are a little off. */
#define ALMOST_ALL (1 - 1e-12)

static void clear(QuernFlow *self)
{
    g_object_unref(self->costs);
    g_object_unref(self->measures);
    g_array_unref(self->vertices);
    g_array_unref(self->edges);
    g_array_unref(self->lanes);
    g_array_unref(self->threads);
    g_array_unref(self->groups);
}

QUERN_DEFINE_PLAIN_TYPE(QuernFlow, quern_flow, clear)

QuernFlow *quern_flow_new_empty(void)
{
    QuernFlow *self = g_object_new(QUERN_TYPE_FLOW, NULL);
    self->vertices = g_array_new(FALSE, FALSE, sizeof(QuernVertex));
    self->edges = g_array_new(FALSE, FALSE, sizeof(QuernEdge));
    self->lanes = g_array_new(FALSE, FALSE, sizeof(QuernLane));
    self->threads = g_array_new(FALSE, FALSE, sizeof(guint));
    self->groups = g_array_new(FALSE, FALSE, sizeof(QuernFunction));
    return self;
}

guint32 quern_flow_add_vertex(QuernFlow *self, guint32 function, guint32 outer)
{
    g_return_val_if_fail(QUERN_IS_FLOW(self), QUERN_NONE);
    g_array_append_vals(
        self->vertices,
        &(QuernVertex){.function = function, .outer = outer, .first_edge = QUERN_NONE}, 1);
    return self->vertices->len - 1;
}

static double make_positive(QuernFlow *self, double cost)
{
    self->has_negative_costs |= cost < 0;
    return MAX(cost, 0);
}

/* A call to itself is left out, which folds the recursion into one step. */
void quern_flow_add_call(QuernFlow *self, guint32 caller, QuernEdge call)
{
    g_return_if_fail(QUERN_IS_FLOW(self));
    guint32 callee = call.to;
    if (caller == callee)
        return;
    gboolean goes_up = self->kind == QUERN_FLOW_CALLERS;
    QuernVertex *from = quern_flow_get_vertex(self, goes_up ? callee : caller);
    call.to = goes_up ? caller : callee;
    call.next = from->first_edge;
    call.cost = make_positive(self, call.cost);
    from->first_edge = self->edges->len;
    g_array_append_val(self->edges, call);
    quern_flow_get_vertex(self, caller)->outgoing += call.cost;
    quern_flow_get_vertex(self, callee)->incoming += call.cost;
    quern_flow_get_vertex(self, callee)->calls += call.calls;
    quern_flow_get_vertex(self, callee)->is_entry_estimated |= call.is_estimated;
}

void quern_flow_end_lane(QuernFlow *self, guint32 end, double stated_total)
{
    g_return_if_fail(QUERN_IS_FLOW(self));
    QuernLane lane = {
        self->lanes->len > 0 ? g_array_index(self->lanes, QuernLane, self->lanes->len - 1).end : 0,
        end, stated_total, 0};
    g_array_append_val(self->lanes, lane);
    double total = 0;
    for (guint32 i = lane.first; i < lane.end; i++) {
        QuernVertex *vertex = quern_flow_get_vertex(self, i);
        vertex->refund = MAX(-vertex->self, 0);
        total += vertex->self;
        vertex->self = make_positive(self, vertex->self);
    }
    for (guint32 i = lane.first; i < lane.end; i++) {
        QuernVertex *vertex = quern_flow_get_vertex(self, i);
        /* Some producers count a recursive call again in the call further out. */
        gboolean is_in_cycle = vertex->function < self->costs->n_functions &&
                               self->costs->cycle_of_function[vertex->function] != QUERN_NONE;
        double limit =
            MAX(is_in_cycle ? 0 : MAX(total, stated_total), vertex->self + vertex->outgoing);
        vertex->surplus = MAX(vertex->incoming - vertex->self - vertex->outgoing, 0);
        vertex->is_guess |= !quern_costs_agree(MIN(vertex->incoming, limit), vertex->incoming);
        vertex->incoming = MIN(vertex->incoming, limit);
    }
}

double quern_flow_get_limit(const QuernFlow *self, guint32 function)
{
    const QuernCosts *costs = self->costs;
    guint32 cycle = costs->cycle_of_function[function];
    gint64 limit =
        quern_measure_apply(&self->measure, quern_costs_get_inclusive(costs, function)).value;
    if (cycle != QUERN_NONE)
        limit = MAX(limit, quern_measure_apply(&self->measure,
                                               costs->cycle_costs + (gsize)cycle * costs->n_slots)
                               .value);
    return (double)MAX(limit, 0);
}

gboolean quern_flow_is_approximate(const QuernFlow *self, guint32 function)
{
    return function != QUERN_NONE &&
           quern_measure_apply(&self->measure, quern_costs_get_inclusive(self->costs, function))
               .approximate;
}

static gboolean stays_in_cycle(const QuernFlow *self, const QuernVertex *vertex,
                               const QuernEdge *edge)
{
    return quern_costs_share_cycle(self->costs, vertex->function,
                                   quern_flow_get_vertex(self, edge->to)->function);
}

double quern_flow_measure_cycle_calls(const QuernFlow *self, const QuernVertex *vertex)
{
    double cost = 0;
    for (const QuernEdge *edge = quern_flow_get_edge(self, vertex->first_edge); edge;
         edge = quern_flow_get_edge(self, edge->next))
        cost += stays_in_cycle(self, vertex, edge) ? edge->cost : 0;
    return cost;
}

static gboolean has_one_target(const QuernFlow *self, const QuernVertex *vertex)
{
    guint32 target = QUERN_NONE;
    for (const QuernEdge *edge = quern_flow_get_edge(self, vertex->first_edge); edge;
         edge = quern_flow_get_edge(self, edge->next)) {
        if (edge->cost > 0 && target != QUERN_NONE && target != edge->to)
            return FALSE;
        target = edge->cost > 0 ? edge->to : target;
    }
    return TRUE;
}

static QuernDivision divide(const QuernFlow *self, const QuernVertex *vertex,
                            const QuernShare *share)
{
    gboolean goes_up = self->kind == QUERN_FLOW_CALLERS;
    double size = quern_vertex_get_size(vertex);
    double arriving = goes_up ? vertex->self + vertex->outgoing : vertex->incoming;
    double leaving = goes_up ? vertex->incoming : vertex->outgoing;
    double own = goes_up ? size - leaving : vertex->self;
    if (share->cost >= arriving * ALMOST_ALL && quern_costs_agree(share->cost, size) &&
        (goes_up || share->calls >= vertex->calls * ALMOST_ALL))
        return (QuernDivision){.fraction = 1, .own = own, .is_exact = !vertex->is_guess};
    if (leaving == 0 && quern_costs_agree(own, size))
        return (QuernDivision){.own = share->cost, .is_exact = TRUE};
    if (goes_up && quern_costs_agree(leaving, size) && has_one_target(self, vertex))
        return (QuernDivision){.fraction = share->cost / leaving, .is_exact = !vertex->is_guess};
    double fraction = size > 0 ? share->cost / size : 0;
    return (QuernDivision){.fraction = fraction, .own = own * fraction};
}

QuernDivision quern_flow_divide(const QuernFlow *self, const QuernShare *share)
{
    const QuernVertex *vertex = quern_flow_get_vertex(self, share->vertex);
    /* The figure of a cycle's member has its other calls whole, and those in the cycle if at all.
     */
    if (share->is_start && self->kind == QUERN_FLOW_CALLEES &&
        self->costs->cycle_of_function[vertex->function] != QUERN_NONE) {
        double in_cycle = quern_flow_measure_cycle_calls(self, vertex);
        double left = share->cost - (vertex->self + vertex->outgoing - in_cycle);
        return (QuernDivision){.fraction = 1,
                               .cycle_fraction = in_cycle > 0 ? CLAMP(left / in_cycle, 0, 1) : 0,
                               .own = vertex->self};
    }
    QuernDivision division = divide(self, vertex, share);
    division.cycle_fraction = division.fraction;
    division.is_exact &= !share->is_estimated && !share->is_misplaced;
    division.is_own_exact = division.is_exact && (!vertex->has_guessed_self || share->is_start ||
                                                  self->kind == QUERN_FLOW_CALLERS);
    division.is_own_exact &=
        self->kind == QUERN_FLOW_CALLERS ? !vertex->is_entry_estimated : !vertex->is_self_estimated;
    return division;
}

QuernShare quern_flow_follow(const QuernFlow *self, const QuernShare *share,
                             const QuernDivision *division, const QuernEdge *edge)
{
    gboolean goes_up = self->kind == QUERN_FLOW_CALLERS;
    double fraction =
        share->is_start && stays_in_cycle(self, quern_flow_get_vertex(self, share->vertex), edge)
            ? division->cycle_fraction
            : division->fraction;
    return (QuernShare){.vertex = edge->to,
                        .is_estimated = !division->is_exact || edge->is_estimated ||
                                        (edge->is_guess && !goes_up && !share->is_start),
                        .is_misplaced = edge->is_guess && goes_up,
                        .cost = edge->cost * fraction,
                        .calls = edge->calls * fraction};
}

GArray *quern_flow_order_vertices(const QuernFlow *self, const GArray *entries)
{
    GArray *order = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint8 *is_seen = g_new0(guint8, self->vertices->len + 1);
    g_autofree guint32 *stack = g_new(guint32, self->vertices->len + 1);
    g_autofree guint32 *next_edges = g_new(guint32, self->vertices->len + 1);
    for (guint i = 0, depth = 0; i < entries->len || depth > 0;) {
        const QuernEdge *edge = depth > 0 ? quern_flow_get_edge(self, next_edges[depth - 1]) : NULL;
        if (depth > 0 && !edge) {
            g_array_append_vals(order, &stack[--depth], 1);
            continue;
        }
        guint32 vertex = edge ? edge->to : g_array_index(entries, QuernShare, i++).vertex;
        if (edge)
            next_edges[depth - 1] = edge->next;
        if (!is_seen[vertex]) {
            is_seen[vertex] = TRUE;
            stack[depth] = vertex;
            next_edges[depth++] = quern_flow_get_vertex(self, vertex)->first_edge;
        }
    }
    return order;
}

QuernFigure quern_flow_make_figure(double cost, gboolean is_estimated)
{
    /* Rounded down, so that no children add up to more than their parent. */
    double whole = floor(MIN(cost, 0x1p62) + MIN(cost * 1e-11, 0.25));
    return (QuernFigure){.value = (gint64)whole,
                         .approximate = (is_estimated && cost > 0) || cost > 0x1p53};
}
