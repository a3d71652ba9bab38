#include "model/quern-part-matching.h"

/* From a thread's name, or "" for none, to a queue of the parts that have it. */
static GHashTable *queue_by_name(const QuernCosts *side)
{
    GHashTable *queues =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    for (guint part = 0; part < side->profile->n_parts; part++) {
        const char *name = quern_names_get_thread_name(side->names, part);
        GQueue *queue = g_hash_table_lookup(queues, name ? name : "");
        if (!queue)
            g_hash_table_insert(queues, (gpointer)(name ? name : ""), queue = g_queue_new());
        g_queue_push_tail(queue, GUINT_TO_POINTER(part));
    }
    return queues;
}

GArray *quern_match_parts(const QuernCosts *costs)
{
    const QuernCosts *old = quern_costs_get_side(costs, QUERN_OLD);
    guint n_old = old ? old->profile->n_parts : 0;
    g_autoptr(GHashTable) queues =
        old ? queue_by_name(old) : g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree gboolean *is_taken = g_new0(gboolean, n_old + 1);
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(QuernPartPair));
    for (guint part = 0; part < costs->profile->n_parts; part++) {
        const char *name = old ? quern_names_get_thread_name(costs->names, part) : NULL;
        GQueue *queue = g_hash_table_lookup(queues, name ? name : "");
        guint partner =
            queue && queue->length > 0 ? GPOINTER_TO_UINT(g_queue_pop_head(queue)) : QUERN_NONE;
        if (partner != QUERN_NONE)
            is_taken[partner] = TRUE;
        g_array_append_vals(pairs, &(QuernPartPair){{partner, part}}, 1);
    }
    /* With as many parts on each side, the rest were renamed. */
    for (guint part = 0, next = 0; part < n_old; part++) {
        while (next < pairs->len &&
               g_array_index(pairs, QuernPartPair, next).parts[QUERN_OLD] != QUERN_NONE)
            next++;
        if (!is_taken[part] && n_old == costs->profile->n_parts)
            g_array_index(pairs, QuernPartPair, next).parts[QUERN_OLD] = part;
        else if (!is_taken[part])
            g_array_append_vals(pairs, &(QuernPartPair){{part, QUERN_NONE}}, 1);
    }
    return pairs;
}
