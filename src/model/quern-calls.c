#include "model/quern-calls.h"

/* The vectors that follow a QuernCall while it is summed. */
enum {
    PLAIN,
    INTO_OUTERMOST,
    FROM_OUTERMOST,
    N_VECTORS,
};

QuernCall *quern_call_new(const QuernCosts *costs, guint32 other_row)
{
    QuernCall *call = g_malloc0(sizeof(QuernCall) + sizeof(gint64) * N_VECTORS * costs->n_events);
    call->row = other_row;
    call->recursive = TRUE;
    return call;
}

void quern_call_add(QuernCall *sum, const QuernCosts *costs, const QuernChosenPart *chosen,
                    const QuernPartCall *call, const gint64 *vector)
{
    const QuernPart *part = chosen->part;
    sum->count = quern_add_saturated(sum->count, call->count);
    sum->approximate |= quern_costs_find_loose_events(
        costs, chosen, costs->row_of_node[call->caller], costs->row_of_node[call->callee]);
    if (costs->split || chosen->rule != QUERN_RULE_LEVELS) {
        quern_part_add_costs(part, vector, sum->vector);
        sum->recursive = FALSE;
        return;
    }
    if (quern_profile_get_variant_of_node(costs->profile, call->callee)->level == 1) {
        quern_part_add_costs(part, vector, sum->vector + (gsize)INTO_OUTERMOST * costs->n_events);
        sum->recursive = FALSE;
    }
    if (quern_profile_get_variant_of_node(costs->profile, call->caller)->level == 1) {
        quern_part_add_costs(part, vector, sum->vector + (gsize)FROM_OUTERMOST * costs->n_events);
        sum->recursive = FALSE;
    }
}

void quern_call_settle(QuernCall *call, const QuernCosts *costs, guint32 row)
{
    gboolean in_cycle = quern_costs_share_cycle(costs, row, call->row);
    call->recursive |= row == call->row || in_cycle;
    for (guint event = 0; event < costs->n_events; event++) {
        gint64 cost = quern_add_saturated(
            call->vector[event], MAX(call->vector[INTO_OUTERMOST * costs->n_events + event],
                                     call->vector[FROM_OUTERMOST * costs->n_events + event]));
        gint64 limit = MIN(quern_costs_get_inclusive(costs, row)[event],
                           quern_costs_get_inclusive(costs, call->row)[event]);
        call->vector[event] = costs->signed_events >> event & 1 ? cost : MIN(cost, limit);
        if (in_cycle || quern_figures_disagree(cost, call->vector[event]))
            call->approximate |= (guint64)1 << event;
    }
}

/* Whether some of the calls were made while @row was on the stack twice. */
static gboolean may_overlap(const QuernCall *call, const QuernCosts *costs, guint32 row,
                            QuernDirection direction, guint event)
{
    const gint64 *outermost =
        call->vector +
        (direction == QUERN_CALLERS ? INTO_OUTERMOST : FROM_OUTERMOST) * costs->n_events;
    const gint64 *other =
        call->vector +
        (direction == QUERN_CALLERS ? FROM_OUTERMOST : INTO_OUTERMOST) * costs->n_events;
    return quern_costs_share_recursion(costs, row, call->row) || other[event] > outermost[event] ||
           (direction == QUERN_CALLEES && costs->recursion_of_row &&
            costs->recursion_of_row[row] != QUERN_NONE);
}

/* Under recursion the calls can add up to more than the function, each of them rightly. */
static void mark_overlaps(GPtrArray *calls, const QuernCosts *costs, guint32 row,
                          QuernDirection direction)
{
    for (guint event = 0; event < costs->n_events; event++) {
        gint64 sum = direction == QUERN_CALLEES ? quern_costs_get_self(costs, row)[event] : 0;
        for (guint i = 0; i < calls->len; i++) {
            const QuernCall *call = calls->pdata[i];
            sum = quern_add_saturated(sum, call->recursive ? 0 : call->vector[event]);
        }
        for (guint i = 0; sum > quern_costs_get_inclusive(costs, row)[event] && i < calls->len;
             i++) {
            QuernCall *call = calls->pdata[i];
            call->overlaps |= !call->recursive && may_overlap(call, costs, row, direction, event);
        }
    }
}

GPtrArray *quern_calls_list(const QuernCosts *costs, guint32 row, QuernDirection direction)
{
    GPtrArray *calls = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_row = g_hash_table_new(NULL, NULL);
    for (const QuernChosenPart *chosen = costs->parts; chosen < costs->parts + costs->n_parts;
         chosen++) {
        for (guint32 i = 0; i < chosen->part->n_calls; i++) {
            const QuernPartCall *call = &chosen->part->calls[i];
            if (costs->row_of_node[direction == QUERN_CALLERS ? call->callee : call->caller] != row)
                continue;
            guint32 other =
                costs->row_of_node[direction == QUERN_CALLERS ? call->caller : call->callee];
            QuernCall *sum = g_hash_table_lookup(by_row, GUINT_TO_POINTER(other));
            if (!sum) {
                sum = quern_call_new(costs, other);
                g_hash_table_insert(by_row, GUINT_TO_POINTER(other), sum);
                g_ptr_array_add(calls, sum);
            }
            quern_call_add(sum, costs, chosen, call,
                           chosen->part->call_costs + (gsize)i * chosen->part->header.width);
        }
    }
    for (guint i = 0; i < calls->len; i++)
        quern_call_settle(g_ptr_array_index(calls, i), costs, row);
    mark_overlaps(calls, costs, row, direction);
    return calls;
}

void quern_calls_line_up(GPtrArray *old, GPtrArray *new, const guint32 *partners)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < new->len; i++)
        g_hash_table_insert(places, GUINT_TO_POINTER(((QuernCall *)new->pdata[i])->row),
                            GUINT_TO_POINTER(i + 1));
    gsize n_old;
    g_autofree QuernCall **calls = (QuernCall **)g_ptr_array_steal(old, &n_old);
    g_ptr_array_set_size(old, (int)new->len);
    for (gsize i = 0; i < n_old; i++) {
        guint place = GPOINTER_TO_UINT(
            g_hash_table_lookup(places, GUINT_TO_POINTER(partners[calls[i]->row])));
        if (place > 0) {
            old->pdata[place - 1] = calls[i];
        } else {
            g_ptr_array_add(old, calls[i]);
            g_ptr_array_add(new, NULL);
        }
    }
}

gboolean quern_calls_get_sides(const QuernCall *const calls[2], QuernFigures sides[2])
{
    gboolean is_recursive = FALSE;
    for (guint side = 0; side < 2; side++) {
        const QuernCall *call = calls[side];
        sides[side] = call ? (QuernFigures){NULL, call->vector, call->approximate, call->count}
                           : (QuernFigures){0};
        is_recursive |= call && call->recursive;
    }
    return is_recursive;
}
