#include "model/quern-flow-entries.h"

#include <math.h>

/* Of following surplus up through cycles. */
enum {
    N_ROUNDS = 8
};

typedef struct {
    QuernShare *items;
    guint n_items;
} Shares;

static Shares get_shares(const GArray *entries, guint first)
{
    return (Shares){(QuernShare *)(gpointer)entries->data + first, entries->len - first};
}

static double add_up(Shares shares)
{
    double sum = 0;
    for (guint i = 0; i < shares.n_items; i++)
        sum += shares.items[i].cost;
    return sum;
}

static void set_cost(QuernShare *share, double cost)
{
    share->is_estimated |= !quern_costs_agree(share->cost, cost);
    share->cost = cost;
}

static void scale(Shares shares, double wanted)
{
    double sum = add_up(shares);
    for (guint i = 0; sum > 0 && i < shares.n_items; i++)
        set_cost(&shares.items[i], shares.items[i].cost * (wanted / sum));
}

/* By vertex: the fraction of its cost that calls claim, but that no function below it has. */
static double *measure_hollowness(const QuernFlow *self, const GArray *entries)
{
    g_autoptr(GArray) order = quern_flow_order_vertices(self, entries);
    double *fractions = g_new0(double, self->vertices->len + 1);
    for (guint round = 0;
         round < (self->costs->n_cycles > 0 ? N_ROUNDS : 1) && !quern_is_cancelled(); round++) {
        for (guint i = 0; i < order->len; i++) {
            guint32 index = g_array_index(order, guint32, i);
            const QuernVertex *vertex = quern_flow_get_vertex(self, index);
            double hollow = vertex->surplus;
            for (const QuernEdge *edge = quern_flow_get_edge(self, vertex->first_edge); edge;
                 edge = quern_flow_get_edge(self, edge->next))
                hollow += edge->cost * fractions[edge->to];
            fractions[index] =
                hollow > 0 ? hollow / (vertex->self + vertex->outgoing + vertex->surplus) : 0;
        }
    }
    return fractions;
}

/* The roots whose calls claim too much give way, so that the others keep their figures. */
static void deflate(Shares roots, const double *hollowness, double excess)
{
    double hollow = 0;
    for (guint i = 0; i < roots.n_items; i++)
        hollow += roots.items[i].cost * hollowness[roots.items[i].vertex];
    for (guint i = 0; hollow > 0 && i < roots.n_items; i++) {
        QuernShare *root = &roots.items[i];
        double cost = root->cost * (1 - hollowness[root->vertex] * MIN(excess / hollow, 1));
        if (!quern_costs_agree(cost, root->cost))
            set_cost(root, cost);
    }
}

static int compare_costs(gconstpointer a, gconstpointer b, gpointer data)
{
    return QUERN_COMPARE(((const QuernShare *)b)->cost, ((const QuernShare *)a)->cost);
}

/* In a cut part, a function may lack only its caller, and so lie inside a costlier root. */
static void serve_costliest(Shares roots, double total)
{
    g_qsort_with_data(roots.items, (int)roots.n_items, sizeof(QuernShare), compare_costs, NULL);
    for (guint i = 0; i < roots.n_items; i++) {
        set_cost(&roots.items[i], MIN(roots.items[i].cost, total));
        total -= roots.items[i].cost;
    }
}

/* Cost enters where more leaves a vertex than arrives. Returns how many of those nothing calls;
 * they come first. */
static guint list_roots(const QuernFlow *self, const QuernLane *lane, GArray *entries)
{
    guint first = entries->len;
    guint n_uncalled = 0;
    for (guint pass = 0; pass < 2; pass++) {
        n_uncalled = entries->len - first;
        for (guint32 i = lane->first; i < lane->end; i++) {
            const QuernVertex *vertex = quern_flow_get_vertex(self, i);
            gboolean is_in_cycle = vertex->function < self->costs->n_functions &&
                                   self->costs->cycle_of_function[vertex->function] != QUERN_NONE;
            QuernShare root = {
                .vertex = i,
                .is_estimated = vertex->is_guess || vertex->is_entry_estimated || is_in_cycle,
                .cost = vertex->self + vertex->outgoing - vertex->refund - vertex->incoming,
                .calls = pass ? 0 : vertex->calls};
            /* Less than that is left over from rounding. */
            if (root.cost > 1e-3 && (vertex->incoming > 0) == (pass == 1))
                g_array_append_val(entries, root);
        }
    }
    return n_uncalled;
}

/* Returns the cost of the lane. */
static double add_roots(const QuernFlow *self, const QuernLane *lane, GArray *entries)
{
    g_autoptr(GArray) found = g_array_sized_new(FALSE, FALSE, sizeof(QuernShare), 1);
    guint n_uncalled = list_roots(self, lane, found);
    Shares roots = get_shares(found, 0);
    double total = 0;
    for (guint32 i = lane->first; i < lane->end; i++)
        total += quern_flow_get_vertex(self, i)->self;
    if (lane->stated_total > 0 || self->has_negative_costs)
        total = MIN(add_up(roots), MAX(total, lane->stated_total));
    if (lane->stated_total > 0) {
        serve_costliest(roots, total);
    } else if (add_up(roots) > total) {
        g_autofree double *hollowness =
            quern_costs_agree(add_up(roots), total) ? NULL : measure_hollowness(self, found);
        if (hollowness)
            deflate(roots, hollowness, add_up(roots) - total);
        Shares uncalled = {roots.items, n_uncalled};
        Shares called = get_shares(found, n_uncalled);
        scale(uncalled, MIN(add_up(uncalled), total));
        scale(called, CLAMP(total - add_up(uncalled), 0, add_up(called)));
    }
    for (guint i = 0; i < roots.n_items; i++)
        if (roots.items[i].cost > 1e-3)
            g_array_append_vals(entries, &roots.items[i], 1);
    return total;
}

static double add_all_entries(const QuernFlow *self, GArray *entries)
{
    double cost = 0;
    for (guint i = 0; self->kind != QUERN_FLOW_CALLERS && i < self->lanes->len; i++)
        cost += add_roots(self, &g_array_index(self->lanes, QuernLane, i), entries);
    for (guint32 i = 0; self->kind == QUERN_FLOW_CALLERS && i < self->vertices->len; i++) {
        const QuernVertex *vertex = quern_flow_get_vertex(self, i);
        QuernShare share = {.vertex = i,
                            .is_estimated = vertex->is_self_estimated,
                            .is_misplaced = vertex->has_guessed_self,
                            .cost = vertex->self};
        cost += share.cost;
        if (share.cost > 0)
            g_array_append_val(entries, share);
    }
    return cost;
}

static void add_starts(const QuernFlow *self, guint32 function, guint32 outer, gboolean takes_all,
                       GArray *entries)
{
    for (guint32 i = 0; i < self->vertices->len; i++) {
        const QuernVertex *vertex = quern_flow_get_vertex(self, i);
        if (vertex->function == function && (takes_all || vertex->outer == outer))
            g_array_append_vals(entries,
                                &(QuernShare){.vertex = i,
                                              .is_start = TRUE,
                                              .cost = quern_vertex_get_size(vertex),
                                              .calls = vertex->calls},
                                1);
    }
}

/* Its calls inside the cycle get what its figure has beyond its other costs. */
static void add_cycle_starts(const QuernFlow *self, guint32 function, double cost, GArray *entries)
{
    add_starts(self, function, QUERN_NONE, TRUE, entries);
    Shares starts = get_shares(entries, 0);
    g_autofree double *in_cycle = g_new0(double, starts.n_items + 1);
    double all_in_cycle = 0;
    for (guint i = 0; i < starts.n_items; i++) {
        const QuernVertex *vertex = quern_flow_get_vertex(self, starts.items[i].vertex);
        double calls = quern_flow_measure_cycle_calls(self, vertex);
        starts.items[i].cost = vertex->self + vertex->outgoing - calls;
        all_in_cycle += in_cycle[i] = vertex->outer == QUERN_NONE ? calls : 0;
    }
    double left = MAX(cost - add_up(starts), 0);
    for (guint i = 0; all_in_cycle > 0 && i < starts.n_items; i++)
        starts.items[i].cost += left * in_cycle[i] / all_in_cycle;
}

/* A thread's first function costs more than its callers say, but what it calls is measured. */
static gboolean has_measured_callees(const QuernFlow *self, Shares starts, double cost)
{
    double spent = 0;
    for (guint i = 0; i < starts.n_items; i++) {
        const QuernVertex *vertex = quern_flow_get_vertex(self, starts.items[i].vertex);
        spent += vertex->self + vertex->outgoing;
    }
    return self->kind == QUERN_FLOW_CALLEES && quern_costs_agree(spent, cost);
}

GArray *quern_flow_list_entries(const QuernFlow *self, guint32 function, double *cost,
                                gboolean *is_estimated)
{
    const QuernCosts *costs = self->costs;
    GArray *entries = g_array_sized_new(FALSE, FALSE, sizeof(QuernShare), 1);
    if (function == QUERN_NONE) {
        *cost = add_all_entries(self, entries);
        QuernFigure total = quern_measure_apply(&self->measure, costs->totals);
        *is_estimated = total.approximate ||
                        (costs->incomplete && !quern_costs_agree(*cost, (double)total.value));
        return entries;
    }
    gint64 figure =
        quern_measure_apply(&self->measure, quern_costs_get_inclusive(costs, function)).value;
    gboolean is_in_cycle = costs->cycle_of_function[function] != QUERN_NONE;
    *cost = (double)MAX(figure, 0);
    *is_estimated = quern_flow_is_approximate(self, function);
    if (is_in_cycle && self->kind == QUERN_FLOW_CALLEES) {
        add_cycle_starts(self, function, *cost, entries);
        return entries;
    }
    add_starts(self, function, QUERN_NONE, FALSE, entries);
    /* A dump that starts inside a recursion may have deeper levels alone. */
    if (add_up(get_shares(entries, 0)) == 0)
        add_starts(self, function, QUERN_SOME_FRAME, FALSE, entries);
    Shares starts = get_shares(entries, 0);
    gboolean is_exact =
        !*is_estimated || (!is_in_cycle && has_measured_callees(self, starts, *cost));
    for (guint i = 0; i < starts.n_items; i++)
        starts.items[i].is_estimated = !is_exact;
    if (!quern_costs_agree(add_up(starts), *cost))
        scale(starts, *cost);
    return entries;
}
