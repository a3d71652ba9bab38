#include "model/quern-folding.h"

/* Estimated cost goes round until this share of it is left, which then goes where the rest went. */
#define NEGLIGIBLE_SHARE 1e-3

enum {
    MAX_ROUNDS = 200
};

/* Shares, one for each vertex. */
typedef struct {
    GArray *shares;
    guint32 *index_of_vertex;
} Pool;

struct QuernFold {
    const QuernFlow *flow;
    guint32 path; /* its number */
    guint32 *path_of_function;
    Pool waiting;
    Pool ends;
    GArray *round;
};

static Pool make_pool(const QuernFlow *flow)
{
    return (Pool){g_array_new(FALSE, FALSE, sizeof(QuernShare)),
                  quern_new_indices(flow->vertices->len)};
}

static void add_share(Pool *self, const QuernShare *share)
{
    guint32 *index = &self->index_of_vertex[share->vertex];
    if (*index == QUERN_NONE)
        *index = g_array_append_vals(self->shares, share, 1)->len - 1;
    else
        quern_share_add(&g_array_index(self->shares, QuernShare, *index), share);
}

static void empty_pool(Pool *self)
{
    for (guint i = 0; i < self->shares->len; i++)
        self->index_of_vertex[g_array_index(self->shares, QuernShare, i).vertex] = QUERN_NONE;
    g_array_set_size(self->shares, 0);
}

static double add_up(const Pool *self, gboolean *has_exact)
{
    double sum = 0;
    *has_exact = FALSE;
    for (guint i = 0; i < self->shares->len; i++) {
        sum += g_array_index(self->shares, QuernShare, i).cost;
        *has_exact |= !g_array_index(self->shares, QuernShare, i).is_estimated;
    }
    return sum;
}

QuernFold *quern_fold_new(const QuernFlow *flow)
{
    QuernFold self = {flow,
                      0,
                      quern_new_indices(flow->costs->n_functions),
                      make_pool(flow),
                      make_pool(flow),
                      g_array_new(FALSE, FALSE, sizeof(QuernShare))};
    return g_memdup2(&self, sizeof self);
}

void quern_fold_free(QuernFold *self)
{
    g_free(self->path_of_function);
    g_array_unref(self->waiting.shares);
    g_free(self->waiting.index_of_vertex);
    g_array_unref(self->ends.shares);
    g_free(self->ends.index_of_vertex);
    g_array_unref(self->round);
    g_free(self);
}

void quern_fold_add_to_path(QuernFold *self, guint32 function)
{
    if (function != QUERN_NONE)
        self->path_of_function[function] = self->path;
}

gboolean quern_fold_take(QuernFold *self, const QuernShare *share)
{
    guint32 function = quern_flow_get_vertex(self->flow, share->vertex)->function;
    if (self->path_of_function[function] != self->path)
        return FALSE;
    add_share(&self->waiting, share);
    return TRUE;
}

static void pass_on(QuernFold *self, const QuernShare *share, gsize *n_steps)
{
    const QuernFlow *flow = self->flow;
    QuernDivision division = quern_flow_divide(flow, share);
    add_share(&self->ends, &(QuernShare){.vertex = share->vertex,
                                         .is_estimated = !division.is_own_exact,
                                         .is_spent = TRUE,
                                         .cost = division.own,
                                         .calls = share->calls});
    for (const QuernEdge *edge =
             quern_flow_get_edge(flow, quern_flow_get_vertex(flow, share->vertex)->first_edge);
         edge; edge = quern_flow_get_edge(flow, edge->next), ++*n_steps) {
        QuernShare onward = quern_flow_follow(flow, share, &division, edge);
        if (!quern_fold_take(self, &onward))
            add_share(&self->ends, &onward);
    }
}

const GArray *quern_fold_finish(QuernFold *self, gsize *n_steps)
{
    gboolean has_exact;
    double taken = add_up(&self->waiting, &has_exact);
    double left = taken;
    empty_pool(&self->ends);
    /* Exact shares cannot go round for ever, since each takes all of a vertex. */
    for (guint round = 0; round < self->flow->vertices->len + MAX_ROUNDS &&
                          (has_exact || (round < MAX_ROUNDS && left > taken * NEGLIGIBLE_SHARE));
         round++) {
        g_array_append_vals(g_array_set_size(self->round, 0), self->waiting.shares->data,
                            self->waiting.shares->len);
        empty_pool(&self->waiting);
        for (guint i = 0; i < self->round->len; i++)
            pass_on(self, &g_array_index(self->round, QuernShare, i), n_steps);
        left = add_up(&self->waiting, &has_exact);
    }
    for (guint i = 0; left > 0 && left < taken && i < self->ends.shares->len; i++) {
        QuernShare *end = &g_array_index(self->ends.shares, QuernShare, i);
        end->cost *= taken / (taken - left);
        end->is_estimated = TRUE;
    }
    empty_pool(&self->waiting);
    self->path++;
    return self->ends.shares;
}
