#include "model/quern-dominators.h"

guint32 *quern_rank_vertices(guint32 n_vertices, GArray *arcs)
{
    g_autofree guint32 *first_arcs = quern_new_indices(n_vertices);
    g_autofree guint32 *next_arcs = g_new(guint32, arcs->len + 1);
    for (guint i = arcs->len; i-- > 0;) {
        guint32 *first = &first_arcs[g_array_index(arcs, QuernArc, i).from];
        next_arcs[i] = *first;
        *first = i;
    }
    guint32 *ranks = quern_new_indices(n_vertices);
    g_autofree guint32 *path = g_new0(guint32, n_vertices + 1);
    ranks[0] = 0;
    for (guint32 depth = 0, n_left = n_vertices, stray = 0; n_left > 1;) {
        guint32 *arc = &first_arcs[path[depth]];
        if (*arc == QUERN_NONE && depth > 0) {
            ranks[path[depth--]] = --n_left;
            continue;
        }
        guint32 target = *arc == QUERN_NONE ? ++stray : g_array_index(arcs, QuernArc, *arc).to;
        if (*arc != QUERN_NONE)
            *arc = next_arcs[*arc];
        else if (ranks[target] == QUERN_NONE)
            g_array_append_vals(arcs, &(QuernArc){0, target}, 1);
        if (ranks[target] == QUERN_NONE)
            ranks[path[++depth] = target] = 0;
    }
    return ranks;
}

static guint32 find_common(const guint32 *dominators, guint32 a, guint32 b)
{
    while (a != b) {
        if (a > b)
            a = dominators[a];
        else
            b = dominators[b];
    }
    return a;
}

static int compare_targets(gconstpointer a_data, gconstpointer b_data)
{
    const QuernArc *a = a_data;
    const QuernArc *b = b_data;
    return a->to != b->to ? QUERN_COMPARE(a->to, b->to) : QUERN_COMPARE(a->from, b->from);
}

/* The iteration of Cooper, Harvey and Kennedy. */
guint32 *quern_find_dominators(guint32 n_vertices, const GArray *arcs)
{
    g_autoptr(GArray) sorted = g_array_copy((GArray *)arcs);
    g_array_sort(sorted, compare_targets);
    guint32 *dominators = quern_new_indices(n_vertices);
    dominators[0] = 0;
    for (gboolean has_changed = TRUE; has_changed && !quern_is_cancelled();) {
        has_changed = FALSE;
        for (guint i = 0; i < sorted->len; i++) {
            QuernArc arc = g_array_index(sorted, QuernArc, i);
            guint32 known = dominators[arc.to];
            if (dominators[arc.from] == QUERN_NONE || (known == QUERN_NONE && arc.from >= arc.to))
                continue;
            dominators[arc.to] =
                known == QUERN_NONE ? arc.from : find_common(dominators, known, arc.from);
            has_changed |= dominators[arc.to] != known;
        }
    }
    for (guint32 vertex = 0; vertex < n_vertices; vertex++)
        dominators[vertex] = dominators[vertex] == QUERN_NONE ? 0 : dominators[vertex];
    return dominators;
}
