#include "model/quern-dominators.h"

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
