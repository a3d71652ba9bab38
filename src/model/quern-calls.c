#include "model/quern-calls.h"

/* While a call is summed, two more vectors follow its own. */
static gint64 *get_outermost(const QuernCall *self, const QuernCosts *side,
                             QuernDirection direction)
{
    return (gint64 *)self->vector + (gsize)side->n_slots * (1 + direction);
}

QuernCall *quern_call_new(const QuernCosts *costs, guint32 other)
{
    QuernCall *self = g_malloc0(sizeof(QuernCall) + 3 * sizeof(gint64) * costs->n_slots);
    self->function = other;
    self->recursive = TRUE;
    return self;
}

void quern_call_add(QuernCall *self, const QuernCosts *side, const QuernStrand *strand,
                    const QuernPair *pair)
{
    self->vector[QUERN_SLOT_CALLS] =
        quern_add_saturated(self->vector[QUERN_SLOT_CALLS], pair->count);
    quern_vector_mark(self->vector, quern_costs_mark_pair(side, pair) |
                                        quern_costs_find_loose_events(side, strand, pair));
    gboolean has_levels = (strand->rule == QUERN_RULE_LEVELS ||
                           quern_strand_get_whole(strand)->has_only_inlined_levels) &&
                          !side->origins;
    if (!has_levels)
        quern_strand_add(strand, pair->cost, self->vector);
    if (has_levels && pair->callee->level == 1)
        quern_strand_add(strand, pair->cost, get_outermost(self, side, QUERN_CALLERS));
    if (has_levels && pair->caller->level == 1)
        quern_strand_add(strand, pair->cost, get_outermost(self, side, QUERN_CALLEES));
    self->recursive &= has_levels && pair->callee->level > 1 && pair->caller->level > 1;
}

void quern_call_settle(QuernCall *self, const QuernCosts *side, guint32 function)
{
    gboolean in_cycle = quern_costs_share_cycle(side, function, self->function);
    self->recursive |= function == self->function || in_cycle;
    for (guint event = 0, slot = QUERN_SLOT_EVENTS; event < side->n_events; event++, slot++) {
        gint64 cost = quern_add_saturated(self->vector[slot],
                                          MAX(get_outermost(self, side, QUERN_CALLERS)[slot],
                                              get_outermost(self, side, QUERN_CALLEES)[slot]));
        gint64 limit = MIN(quern_costs_get_inclusive(side, function)[slot],
                           quern_costs_get_inclusive(side, self->function)[slot]);
        self->vector[slot] = side->signed_events >> event & 1 ? cost : MIN(cost, limit);
        gboolean is_limit_estimated =
            side->pruning && (quern_costs_get_inclusive(side, function)[QUERN_SLOT_MARKS] |
                              quern_costs_get_inclusive(side, self->function)[QUERN_SLOT_MARKS]) >>
                                     event &
                                 1;
        if (in_cycle || (is_limit_estimated && cost != self->vector[slot]) ||
            quern_numbers_disagree(cost, self->vector[slot]))
            quern_vector_mark(self->vector, (guint64)1 << event);
    }
}

/* Whether some of the calls were made while @function was on the stack twice. */
static gboolean may_overlap(const QuernCall *call, const QuernCosts *side, guint32 function,
                            QuernDirection direction, guint slot)
{
    return quern_costs_share_recursion(side, function,
                                       direction == QUERN_CALLERS ? call->function : function) ||
           get_outermost(call, side, !direction)[slot] > get_outermost(call, side, direction)[slot];
}

/* Under recursion the calls can add up to more than the function, each of them rightly. */
static void mark_overlaps(GPtrArray *calls, const QuernCosts *side, guint32 function,
                          QuernDirection direction)
{
    for (guint slot = QUERN_SLOT_EVENTS; slot < side->n_slots; slot++) {
        gint64 sum = direction == QUERN_CALLEES ? quern_costs_get_self(side, function)[slot] : 0;
        for (guint i = 0; i < calls->len; i++) {
            const QuernCall *call = calls->pdata[i];
            sum = quern_add_saturated(sum, call->recursive ? 0 : call->vector[slot]);
        }
        for (guint i = 0; sum > quern_costs_get_inclusive(side, function)[slot] && i < calls->len;
             i++) {
            QuernCall *call = calls->pdata[i];
            call->overlaps |=
                !call->recursive && may_overlap(call, side, function, direction, slot);
        }
    }
}

static GPtrArray *list_side(QuernCosts *costs, QuernSide which, guint32 function,
                            QuernDirection direction)
{
    QuernCosts *side = quern_costs_get_side(costs, which);
    GPtrArray *calls = g_ptr_array_new_with_free_func(g_free);
    function = quern_costs_find_on_side(costs, which, function);
    if (function == QUERN_NONE)
        return calls;
    const QuernStrandIndex *index = quern_costs_index_pairs(side, direction);
    g_autoptr(GHashTable) by_function = g_hash_table_new(NULL, NULL);
    for (gsize i = index->starts[function]; i < index->starts[function + 1]; i++) {
        const QuernStrand *strand = &side->strands[index->items[i].strand];
        QuernPair pair = quern_strand_get_pair(strand, index->items[i].index);
        guint32 other = (direction == QUERN_CALLERS ? pair.caller : pair.callee)->function;
        QuernCall *call = g_hash_table_lookup(by_function, GUINT_TO_POINTER(other));
        if (!call) {
            g_ptr_array_add(calls, call = quern_call_new(costs, other));
            g_hash_table_insert(by_function, GUINT_TO_POINTER(other), call);
        }
        quern_call_add(call, side, strand, &pair);
    }
    for (guint i = 0; i < calls->len; i++)
        quern_call_settle(calls->pdata[i], side, function);
    mark_overlaps(calls, side, function, direction);
    return calls;
}

GPtrArray *quern_calls_list(QuernCosts *costs, guint32 function, QuernDirection direction)
{
    g_return_val_if_fail(function < costs->n_functions, NULL);
    GPtrArray *calls = list_side(costs, QUERN_NEW, function, direction);
    if (quern_costs_is_comparison(costs)) {
        g_autoptr(GPtrArray) old_calls = list_side(costs, QUERN_OLD, function, direction);
        quern_calls_join(calls, old_calls, costs);
    }
    return calls;
}

void quern_calls_join(GPtrArray *calls, const GPtrArray *old_calls, const QuernCosts *costs)
{
    g_return_if_fail(quern_costs_is_comparison(costs));
    guint offset = quern_costs_get_offset(costs, QUERN_OLD);
    gsize size = (costs->n_slots - offset) * sizeof(gint64);
    g_autoptr(GHashTable) by_function = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < calls->len; i++) {
        QuernCall *call = calls->pdata[i];
        memset(call->vector + offset, 0, size);
        g_hash_table_insert(by_function, GUINT_TO_POINTER(call->function), call);
    }
    for (guint i = 0; old_calls && i < old_calls->len; i++) {
        const QuernCall *old = old_calls->pdata[i];
        guint32 function = costs->functions_of_old[old->function];
        QuernCall *call = g_hash_table_lookup(by_function, GUINT_TO_POINTER(function));
        gboolean is_recursive = old->recursive || (call && call->recursive);
        if (!call) {
            g_ptr_array_add(calls, call = quern_call_new(costs, function));
            call->is_inlined = old->is_inlined;
        }
        call->recursive = is_recursive;
        memcpy(call->vector + offset, old->vector, size);
    }
}
