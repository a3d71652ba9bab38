#include "model/quern-hidden-costs.h"

enum {
    /* To find a callee again is worth it only while that is quick. */
    MAX_CALLEES = 2000
};

void quern_hidden_costs_add(GPtrArray *self, const QuernCosts *costs, const QuernStrand *strand,
                            const QuernPair *pair)
{
    const QuernCosts *side = quern_costs_get_side(costs, QUERN_NEW);
    guint32 function = side->pruning->functions[pair->callee->identity];
    guint32 target = side->names->stub_targets[function];
    const QuernFunction *callee = &side->names->functions[target == QUERN_NONE ? function : target];
    QuernHiddenCost *cost = NULL;
    for (guint i = 0; i < MIN(self->len, MAX_CALLEES) && !cost; i++)
        cost = ((QuernHiddenCost *)self->pdata[i])->callee == callee ? self->pdata[i] : NULL;
    if (!cost) {
        g_ptr_array_add(self, cost = g_malloc0(sizeof *cost + costs->n_slots * sizeof(gint64)));
        cost->callee = callee;
    }
    cost->vector[QUERN_SLOT_CALLS] =
        quern_add_saturated(cost->vector[QUERN_SLOT_CALLS], pair->count);
    quern_vector_mark(cost->vector, pair->marks);
    quern_strand_add(strand, pair->cost, cost->vector);
}

GPtrArray *quern_hidden_costs_list(QuernCosts *costs, guint32 function)
{
    g_return_val_if_fail(function < costs->n_functions, NULL);
    QuernCosts *side = quern_costs_get_side(costs, QUERN_NEW);
    GPtrArray *self = g_ptr_array_new_with_free_func(g_free);
    if (!side->pruning || function >= side->n_functions)
        return self;
    const QuernStrandIndex *index = quern_costs_index_pieces(side);
    for (gsize i = index->starts[function]; i < index->starts[function + 1]; i++) {
        const QuernStrand *strand = &side->strands[index->items[i].strand];
        const QuernPiece *piece = quern_pieces_get(strand->pruned->pieces, index->items[i].index);
        guint64 all = quern_mark_all_events(side->n_events);
        if (piece->to == QUERN_NONE && piece->origin != QUERN_NONE)
            quern_hidden_costs_add(self, costs, strand,
                                   &(QuernPair){NULL, &strand->frames[piece->origin], piece->count,
                                                quern_strand_view(strand, piece->cost),
                                                piece->is_misplaced ? all : piece->marks});
    }
    return self;
}

static int compare_costs(gconstpointer a, gconstpointer b, gpointer measure)
{
    return QUERN_COMPARE(
        quern_measure_apply(measure, (*(QuernHiddenCost *const *)b)->vector).value,
        quern_measure_apply(measure, (*(QuernHiddenCost *const *)a)->vector).value);
}

void quern_hidden_costs_sort(GPtrArray *self, const QuernMeasure *measure)
{
    g_ptr_array_sort_with_data(self, compare_costs, (gpointer)measure);
}
