#include "model/quern-neighbours.h"

typedef struct {
    guint member;
    QuernDirection direction;
    const QuernCall *call;
    double weight;
} Candidate;

static double weigh(const QuernViewContext *context, const gint64 *vector)
{
    return (double)quern_figure_get_size(quern_measure_apply(context->shown[0], vector));
}

static double weigh_function(const QuernViewContext *context, guint32 function)
{
    return weigh(context, quern_costs_get_inclusive(context->costs, function));
}

static int compare_calls(gconstpointer a, gconstpointer b, gpointer context)
{
    return QUERN_COMPARE(weigh(context, (*(QuernCall *const *)b)->vector),
                         weigh(context, (*(QuernCall *const *)a)->vector));
}

static guint add_member(QuernNeighbours *self, const QuernViewContext *context,
                        QuernNeighbour member)
{
    for (QuernDirection direction = QUERN_CALLERS; direction <= QUERN_CALLEES; direction++) {
        member.calls[direction] = quern_calls_list(context->costs, member.function, direction);
        g_ptr_array_sort_with_data(member.calls[direction], compare_calls, (gpointer)context);
    }
    self->members[self->n_members] = member;
    return self->n_members++;
}

static guint find_member(const QuernNeighbours *self, guint32 function)
{
    for (guint i = 0; i < self->n_members; i++)
        if (self->members[i].function == function)
            return i;
    return QUERN_NONE;
}

static QuernLink make_link(const Candidate *candidate, guint other)
{
    return candidate->direction == QUERN_CALLEES
               ? (QuernLink){candidate->member, other, .call = candidate->call}
               : (QuernLink){other, candidate->member, .call = candidate->call};
}

static gboolean is_linked(const QuernNeighbours *self, const Candidate *candidate)
{
    QuernLink link = make_link(candidate, find_member(self, candidate->call->function));
    for (guint i = 0; i < self->n_links; i++)
        if (self->links[i].caller == link.caller && self->links[i].callee == link.callee)
            return TRUE;
    return FALSE;
}

static Candidate make_candidate(const QuernNeighbours *self, const QuernViewContext *context,
                                guint member, QuernDirection direction, guint index)
{
    const QuernNeighbour *from = &self->members[member];
    const QuernCall *call = from->calls[direction]->pdata[index];
    double whole = weigh_function(context, from->function);
    double share = whole > 0 ? MIN(weigh(context, call->vector) / whole, 1) : 1;
    return (Candidate){member, direction, call, from->weight * share};
}

/* The weightiest call to a function that is not there yet. Its call is NULL if there is none. */
static Candidate find_newcomer(const QuernNeighbours *self, const QuernViewContext *context,
                               const QuernNeighbourQuery *query)
{
    Candidate best = {.weight = -1};
    for (guint member = 0; member < self->n_members; member++) {
        const QuernNeighbour *from = &self->members[member];
        for (QuernDirection direction = QUERN_CALLERS; direction <= QUERN_CALLEES; direction++) {
            int depth = direction == QUERN_CALLEES ? from->level : -from->level;
            const GPtrArray *calls = from->calls[direction];
            guint i = 0;
            while (i < calls->len &&
                   find_member(self, ((const QuernCall *)calls->pdata[i])->function) != QUERN_NONE)
                i++;
            if (depth < 0 || (guint)depth >= query->depths[direction] || i == calls->len)
                continue;
            Candidate candidate = make_candidate(self, context, member, direction, i);
            if (candidate.weight > best.weight && candidate.weight >= query->min_share)
                best = candidate;
        }
    }
    return best;
}

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Candidate *)b)->weight, ((const Candidate *)a)->weight);
}

/* Recursion is shown whatever it costs, since its cost is counted elsewhere. */
static void add_cross_links(QuernNeighbours *self, const QuernViewContext *context,
                            double min_share)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint member = 0; member < self->n_members; member++) {
        QuernDirection direction = self->members[member].level < 0 ? QUERN_CALLERS : QUERN_CALLEES;
        for (guint i = 0; i < self->members[member].calls[direction]->len; i++) {
            Candidate candidate = make_candidate(self, context, member, direction, i);
            if ((candidate.call->recursive || candidate.weight >= min_share / 2) &&
                find_member(self, candidate.call->function) != QUERN_NONE)
                g_array_append_val(candidates, candidate);
        }
    }
    g_array_sort(candidates, compare_candidates);
    guint limit = MIN(QUERN_MAX_LINKS, self->n_members * 8 / 5 + 2);
    for (guint i = 0; i < candidates->len && self->n_links < limit; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (!is_linked(self, candidate))
            self->links[self->n_links++] =
                make_link(candidate, find_member(self, candidate->call->function));
    }
}

static void find_cycles(QuernNeighbours *self)
{
    G_STATIC_ASSERT(QUERN_MAX_NEIGHBOURS <= 64);
    guint64 below[QUERN_MAX_NEIGHBOURS] = {0};
    for (guint i = 0; i < self->n_links; i++) {
        QuernLink *link = &self->links[i];
        link->closes_cycle =
            link->caller == link->callee || below[link->callee] >> link->caller & 1;
        for (guint above = 0; !link->closes_cycle && above < self->n_members; above++)
            if (above == link->caller || below[above] >> link->caller & 1)
                below[above] |= below[link->callee] | (guint64)1 << link->callee;
    }
}

static void weigh_changes(QuernNeighbours *self, const QuernViewContext *context)
{
    double full = 0;
    for (guint i = 0; i < self->n_members; i++) {
        QuernFigure figure = quern_view_context_get_figure(context, self->members[i].function,
                                                           QUERN_QUANTITY_INCLUSIVE);
        self->members[i].change = (double)quern_figure_get_real_change(figure);
        full =
            MAX(full, i == 0 ? quern_figure_get_full_change(figure) : ABS(self->members[i].change));
    }
    for (guint i = 0; i < self->n_members; i++)
        self->members[i].change /= full;
    for (guint i = 0; i < self->n_links; i++) {
        QuernFigure figure = quern_measure_apply(context->shown[0], self->links[i].call->vector);
        self->links[i].change = CLAMP((double)quern_figure_get_real_change(figure) / full, -1, 1);
    }
}

static void rate(QuernNeighbours *self, const QuernViewContext *context)
{
    /* Where nothing in the graph costs much itself, nothing looks hot. */
    double hottest = MAX(weigh_function(context, self->members[0].function) / 5, 1);
    double heaviest = 1;
    for (guint i = 0; i < self->n_members; i++)
        hottest =
            MAX(hottest,
                weigh(context, quern_costs_get_self(context->costs, self->members[i].function)));
    for (guint i = 0; i < self->n_links; i++)
        heaviest = MAX(heaviest, weigh(context, self->links[i].call->vector));
    for (guint i = 0; i < self->n_members; i++)
        self->members[i].heat =
            weigh(context, quern_costs_get_self(context->costs, self->members[i].function)) /
            hottest;
    for (guint i = 0; i < self->n_links; i++)
        self->links[i].weight = weigh(context, self->links[i].call->vector) / heaviest;
    if (context->shown[0]->old)
        weigh_changes(self, context);
}

QuernNeighbours *quern_neighbours_new(const QuernViewContext *context,
                                      const QuernNeighbourQuery *query)
{
    QuernNeighbours *self = g_new0(QuernNeighbours, 1);
    add_member(self, context, (QuernNeighbour){.function = query->root, .weight = 1});
    while (self->n_members < QUERN_MAX_NEIGHBOURS && !quern_is_cancelled()) {
        Candidate best = find_newcomer(self, context, query);
        if (!best.call)
            break;
        int level = self->members[best.member].level + (best.direction == QUERN_CALLEES ? 1 : -1);
        guint member =
            add_member(self, context,
                       (QuernNeighbour){
                           .function = best.call->function, .level = level, .weight = best.weight});
        self->links[self->n_links++] = make_link(&best, member);
    }
    add_cross_links(self, context, query->min_share);
    find_cycles(self);
    rate(self, context);
    return self;
}

void quern_neighbours_free(QuernNeighbours *self)
{
    for (guint i = 0; i < self->n_members; i++) {
        g_ptr_array_unref(self->members[i].calls[QUERN_CALLERS]);
        g_ptr_array_unref(self->members[i].calls[QUERN_CALLEES]);
    }
    g_free(self);
}

GPtrArray *quern_neighbours_list_pruned(const QuernNeighbours *self, guint member,
                                        QuernDirection direction)
{
    GPtrArray *pruned = g_ptr_array_new();
    const GPtrArray *calls = self->members[member].calls[direction];
    for (guint i = 0; i < calls->len; i++)
        if (!is_linked(self, &(Candidate){member, direction, calls->pdata[i], 0}))
            g_ptr_array_add(pruned, calls->pdata[i]);
    return pruned;
}
