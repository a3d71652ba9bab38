#include "analysis/quern-flow-private.h"

#include <math.h>

/* Sums of fractions are a little off. */
#define ALMOST_ALL (1 - 1e-12)

G_DEFINE_FINAL_TYPE(QuernFlow, quern_flow, G_TYPE_OBJECT)

static void quern_flow_finalize(GObject *object)
{
    QuernFlow *self = QUERN_FLOW(object);
    g_object_unref(self->graph);
    g_object_unref(self->measures);
    g_array_unref(self->vertices);
    g_array_unref(self->edges);
    g_array_unref(self->places);
    G_OBJECT_CLASS(quern_flow_parent_class)->finalize(object);
}

static void quern_flow_class_init(QuernFlowClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_flow_finalize;
}

static void quern_flow_init(QuernFlow *self)
{
    self->vertices = g_array_new(FALSE, FALSE, sizeof(QuernVertex));
    self->edges = g_array_new(FALSE, FALSE, sizeof(QuernEdge));
    self->places = g_array_new(FALSE, FALSE, sizeof(QuernFunction));
}

guint32 quern_flow_add_vertex(QuernFlow *self, guint32 row, guint32 outer)
{
    g_array_append_vals(self->vertices,
                        &(QuernVertex){.row = row, .outer = outer, .first_edge = QUERN_NONE}, 1);
    return self->vertices->len - 1;
}

static double make_positive(QuernFlow *self, double cost)
{
    self->has_negative_costs |= cost < 0;
    return MAX(cost, 0);
}

/* A call to itself is left out, which folds the recursion into one step. */
void quern_flow_add_call(QuernFlow *self, guint32 caller, guint32 callee, double cost, double calls)
{
    if (caller == callee)
        return;
    gboolean goes_up = self->kind == QUERN_FLOW_CALLERS;
    QuernVertex *from = quern_flow_get_vertex(self, goes_up ? callee : caller);
    QuernEdge edge = {goes_up ? caller : callee, from->first_edge, make_positive(self, cost),
                      calls};
    from->first_edge = self->edges->len;
    g_array_append_val(self->edges, edge);
    quern_flow_get_vertex(self, caller)->outgoing += edge.cost;
    quern_flow_get_vertex(self, callee)->incoming += edge.cost;
    quern_flow_get_vertex(self, callee)->calls += calls;
}

double quern_flow_weigh(const QuernFlow *self, const QuernPart *part, const gint64 *costs)
{
    double cost = 0;
    for (guint i = 0; i < part->header.width; i++)
        cost += (double)costs[i] * (double)self->measure->weights[part->header.events[i]];
    return cost;
}

static void add_calls(QuernFlow *self, guint max_true_paths)
{
    const QuernGraph *graph = self->graph;
    for (guint32 i = 0; i < graph->profile->n_variants; i++) {
        const QuernVariant *variant = &graph->profile->variants[i];
        quern_flow_add_vertex(self, graph->split ? i : variant->function,
                              graph->split || variant->level == 1 ? QUERN_NONE : QUERN_SOME_VERTEX);
    }
    quern_flow_add_pairs(self);
    for (guint i = 0; i < graph->n_parts; i++)
        self->has_true_tree |= graph->parts[i].part->call_log != NULL;
    if (self->has_true_tree)
        quern_flow_add_true_tree(self, max_true_paths);
}

/* As quern_figures_disagree() has it. */
static gboolean agree(double a, double b)
{
    return fabs(a - b) <= MAX(a, b) / 100;
}

QuernFlow *quern_flow_new(QuernGraph *graph, QuernMeasures *measures, const QuernMeasure *measure,
                          QuernFlowKind kind, guint max_true_paths)
{
    QuernFlow *self = g_object_new(QUERN_TYPE_FLOW, NULL);
    self->graph = g_object_ref(graph);
    self->measures = g_object_ref(measures);
    self->measure = measure;
    self->kind = kind;
    if (kind == QUERN_FLOW_PLACES)
        quern_flow_add_places(self);
    else
        add_calls(self, max_true_paths);
    double total = (double)quern_measure_apply(measure, graph->totals, 0).value;
    for (guint32 i = 0; i < self->vertices->len; i++) {
        QuernVertex *vertex = quern_flow_get_vertex(self, i);
        vertex->self = make_positive(self, vertex->self);
        /* Some producers count a recursive call again in the call further out. */
        gboolean is_in_cycle =
            vertex->row < graph->n_rows && graph->cycle_of_row[vertex->row] != QUERN_NONE;
        double limit = MAX(is_in_cycle ? 0 : total, vertex->self + vertex->outgoing);
        vertex->is_guess |= !agree(MIN(vertex->incoming, limit), vertex->incoming);
        vertex->incoming = MIN(vertex->incoming, limit);
    }
    return self;
}

static double get_size(const QuernVertex *vertex)
{
    return MAX(vertex->self + vertex->outgoing, vertex->incoming);
}

static double add_up(const GArray *shares, guint from)
{
    double sum = 0;
    for (guint i = from; i < shares->len; i++)
        sum += g_array_index(shares, QuernShare, i).cost;
    return sum;
}

static void scale(GArray *shares, guint from, double wanted)
{
    double sum = add_up(shares, from);
    for (guint i = from; sum > 0 && i < shares->len; i++)
        g_array_index(shares, QuernShare, i).cost *= wanted / sum;
}

/* Cost enters where more leaves a vertex than arrives. What nothing calls is served first; the
 * others share the rest, as a thread's first function or the calls in a cut file do. */
static gboolean list_roots(const QuernFlow *self, GArray *entries, double total)
{
    gboolean is_exact = TRUE;
    for (guint pass = 0; pass < 2; pass++) {
        guint from = entries->len;
        double left = total - add_up(entries, 0);
        for (guint32 i = 0; left >= 1 && i < self->vertices->len; i++) {
            const QuernVertex *vertex = quern_flow_get_vertex(self, i);
            double excess = get_size(vertex) - vertex->incoming;
            if (excess > 0 && (vertex->incoming > 0) == (pass == 1))
                g_array_append_vals(entries, &(QuernShare){i, excess, pass ? 0 : vertex->calls}, 1);
        }
        for (guint i = from; i < entries->len; i++)
            is_exact &= !quern_flow_get_vertex(self, g_array_index(entries, QuernShare, i).vertex)
                             ->is_guess;
        double sum = add_up(entries, from);
        if (sum > left) {
            is_exact &= sum - left <= total / 100;
            scale(entries, from, left);
        }
    }
    return is_exact;
}

static GArray *list_all_entries(const QuernFlow *self, double *cost, gboolean *is_exact)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(QuernShare));
    *cost = 0;
    for (guint32 i = 0; i < self->vertices->len; i++) {
        double own = quern_flow_get_vertex(self, i)->self;
        *cost += own;
        if (own > 0 && self->kind == QUERN_FLOW_CALLERS)
            g_array_append_vals(entries, &(QuernShare){i, own, 0}, 1);
    }
    *is_exact = self->kind == QUERN_FLOW_CALLERS || list_roots(self, entries, *cost);
    return entries;
}

double quern_flow_get_limit(const QuernFlow *self, guint32 row)
{
    const QuernGraph *graph = self->graph;
    guint32 cycle = graph->cycle_of_row[row];
    gint64 limit =
        quern_measure_apply(self->measure, quern_graph_get_inclusive(graph, row), 0).value;
    if (cycle != QUERN_NONE)
        limit =
            MAX(limit, quern_measure_apply(self->measure,
                                           graph->cycle_costs + (gsize)cycle * graph->n_events, 0)
                           .value);
    return (double)MAX(limit, 0);
}

static QuernFigure get_inclusive(const QuernFlow *self, guint32 row)
{
    return quern_measure_apply(self->measure, quern_graph_get_inclusive(self->graph, row),
                               self->graph->approximate[row]);
}

gboolean quern_flow_is_approximate(const QuernFlow *self, guint32 row)
{
    return row != QUERN_NONE && get_inclusive(self, row).approximate;
}

/* A thread's first function costs more than its callers say, but what it calls is measured. */
static gboolean has_measured_callees(const QuernFlow *self, guint32 row, const GArray *entries,
                                     double cost)
{
    double spent = 0;
    for (guint i = 0; i < entries->len; i++) {
        const QuernVertex *vertex =
            quern_flow_get_vertex(self, g_array_index(entries, QuernShare, i).vertex);
        spent += vertex->self + vertex->outgoing;
    }
    return self->kind == QUERN_FLOW_CALLEES && self->graph->cycle_of_row[row] == QUERN_NONE &&
           agree(spent, cost);
}

GArray *quern_flow_list_entries(const QuernFlow *self, guint32 row, double *cost,
                                gboolean *is_exact)
{
    if (row == QUERN_NONE)
        return list_all_entries(self, cost, is_exact);
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(QuernShare));
    /* A dump that starts inside a recursion may have deeper levels alone. */
    for (guint pass = 0; pass < 2 && add_up(entries, 0) == 0; pass++) {
        for (guint32 i = 0; i < self->vertices->len; i++) {
            const QuernVertex *vertex = quern_flow_get_vertex(self, i);
            if (vertex->row == row && vertex->outer == (pass ? QUERN_SOME_VERTEX : QUERN_NONE))
                g_array_append_vals(entries, &(QuernShare){i, get_size(vertex), vertex->calls}, 1);
        }
    }
    QuernFigure figure = get_inclusive(self, row);
    *cost =
        MAX((double)MAX(figure.value, 0), MIN(add_up(entries, 0), quern_flow_get_limit(self, row)));
    *is_exact = !figure.approximate || has_measured_callees(self, row, entries, *cost);
    if (!agree(add_up(entries, 0), *cost))
        scale(entries, 0, *cost);
    return entries;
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

QuernDivision quern_flow_divide(const QuernFlow *self, const QuernShare *share)
{
    const QuernVertex *vertex = quern_flow_get_vertex(self, share->vertex);
    gboolean goes_up = self->kind == QUERN_FLOW_CALLERS;
    double size = get_size(vertex);
    double arriving = goes_up ? vertex->self + vertex->outgoing : vertex->incoming;
    double leaving = goes_up ? vertex->incoming : vertex->outgoing;
    double own = goes_up ? size - leaving : vertex->self;

    if (share->cost >= arriving * ALMOST_ALL && agree(share->cost, size) &&
        (goes_up || share->calls >= vertex->calls * ALMOST_ALL))
        return (QuernDivision){1, own, !vertex->is_guess};
    if (leaving == 0 && agree(own, size))
        return (QuernDivision){0, share->cost, TRUE};
    if (goes_up && agree(leaving, size) && has_one_target(self, vertex))
        return (QuernDivision){share->cost / leaving, 0, !vertex->is_guess};
    double fraction = size > 0 ? share->cost / size : 0;
    return (QuernDivision){fraction, own * fraction, FALSE};
}

QuernFigure quern_flow_make_figure(double cost, gboolean is_estimated)
{
    /* Rounded down, so that no children add up to more than their parent. */
    double whole = floor(MIN(cost, 0x1p62) + MIN(cost * 1e-11, 0.25));
    return (QuernFigure){.value = (gint64)whole,
                         .approximate = (is_estimated && cost > 0) || cost > 0x1p53};
}
