#include "model/quern-untangle.h"

/* A call that has less of the total is not worth a vertex. */
#define MIN_PLACED_SHARE 0.01

typedef struct {
    guint32 first_in; /* pairs */
    guint32 first_out;
    double incoming;
    double outgoing;
    double reentry; /* what calls from its own cycle bring */
} Links;

typedef struct {
    guint32 next_in;
    guint32 next_out;
} Chain;

typedef struct {
    QuernFlow *flow;
    guint32 first;
    GArray *pairs;
    GArray *chains; /* by pair */
    GArray *links;  /* by vertex, from @first */
    double total;
} Tangle;

static QuernLooseEdge *get_pair(const Tangle *self, guint32 pair)
{
    return &g_array_index(self->pairs, QuernLooseEdge, pair);
}

static Links *get_links(const Tangle *self, guint32 vertex)
{
    return &g_array_index(self->links, Links, vertex - self->first);
}

#define FOR_EACH_IN(self, vertex, pair)                                                            \
    for (guint32 pair = get_links(self, vertex)->first_in; (pair) != QUERN_NONE;                   \
         (pair) = g_array_index((self)->chains, Chain, pair).next_in)
#define FOR_EACH_OUT(self, vertex, pair)                                                           \
    for (guint32 pair = get_links(self, vertex)->first_out; (pair) != QUERN_NONE;                  \
         (pair) = g_array_index((self)->chains, Chain, pair).next_out)

/* The pieces of a pair that was cut are already in the sums. */
static void link_new_pairs(Tangle *self, gboolean adds_up)
{
    while (self->links->len < self->flow->vertices->len - self->first)
        g_array_append_vals(self->links, &(Links){.first_in = QUERN_NONE, .first_out = QUERN_NONE},
                            1);
    for (guint32 i = self->chains->len; i < self->pairs->len; i++) {
        const QuernLooseEdge *pair = get_pair(self, i);
        Links *caller = get_links(self, pair->caller);
        Links *callee = get_links(self, pair->callee);
        g_array_append_vals(self->chains, &(Chain){callee->first_in, caller->first_out}, 1);
        callee->first_in = caller->first_out = i;
        double cost = adds_up ? MAX(pair->cost, 0) : 0;
        caller->outgoing += cost;
        callee->incoming += cost;
        callee->reentry += pair->is_in_cycle ? cost : 0;
    }
}

/* The twin gets @share of the self cost. */
static guint32 add_twin(Tangle *self, guint32 vertex, guint32 outer, double share)
{
    guint32 twin = quern_flow_add_vertex(
        self->flow, quern_flow_get_vertex(self->flow, vertex)->function, outer);
    double moved = quern_flow_get_vertex(self->flow, vertex)->self * share;
    quern_flow_get_vertex(self->flow, vertex)->self -= moved;
    quern_flow_get_vertex(self->flow, twin)->self = moved;
    quern_flow_get_vertex(self->flow, twin)->is_self_estimated =
        quern_flow_get_vertex(self->flow, vertex)->is_self_estimated;
    return twin;
}

static void move_share(Tangle *self, guint32 index, guint32 twin, double share, gboolean is_guess)
{
    QuernLooseEdge *pair = get_pair(self, index);
    if (share <= 0)
        return;
    if (share >= 1) {
        pair->caller = twin;
        return;
    }
    pair->is_guess |= is_guess;
    QuernLooseEdge piece = {twin,
                            pair->callee,
                            pair->is_in_cycle,
                            pair->is_guess,
                            pair->is_estimated,
                            pair->cost * share,
                            pair->calls * share};
    pair->cost -= piece.cost;
    pair->calls -= piece.calls;
    g_array_append_val(self->pairs, piece);
}

static gboolean costs_more_per_call(const QuernLooseEdge *pair, double limit)
{
    return pair->calls > 0 && pair->cost / pair->calls > limit;
}

/* A function where a cycle is entered, such as Python's exec, has calls that only its outermost
 * call can have made: each costs more than all that comes back to it round the cycle. */
static void part_nested_calls(Tangle *self, guint32 vertex)
{
    Links links = *get_links(self, vertex);
    double outermost = 0;
    FOR_EACH_OUT (self, vertex, i)
        outermost +=
            costs_more_per_call(get_pair(self, i), links.reentry) ? get_pair(self, i)->cost : 0;
    if (outermost == 0)
        return;
    double loose = links.outgoing + quern_flow_get_vertex(self->flow, vertex)->self - outermost;
    double outer_loose = MIN(loose - links.reentry, self->total - outermost);
    double share = outer_loose > 0 ? 1 - outer_loose / loose : 1;
    guint32 nested = add_twin(self, vertex, vertex, share);
    quern_flow_get_vertex(self->flow, vertex)->is_guess =
        quern_flow_get_vertex(self->flow, nested)->is_guess = TRUE;
    FOR_EACH_IN (self, vertex, i)
        get_pair(self, i)->callee = get_pair(self, i)->is_in_cycle ? nested : vertex;
    FOR_EACH_OUT (self, vertex, i)
        if (!costs_more_per_call(get_pair(self, i), links.reentry))
            move_share(self, i, nested, share, FALSE);
}

/* clone returns twice: to its caller, having called nothing, and as the new thread. */
static gboolean part_thread_start(Tangle *self, guint32 vertex)
{
    Links links = *get_links(self, vertex);
    double own = quern_flow_get_vertex(self->flow, vertex)->self;
    if (links.incoming == 0 || links.incoming > own || links.outgoing <= own)
        return FALSE;
    FOR_EACH_OUT (self, vertex, i)
        if (!costs_more_per_call(get_pair(self, i), links.incoming))
            return FALSE;
    guint32 thread = add_twin(self, vertex, QUERN_NONE, 1 - links.incoming / own);
    FOR_EACH_OUT (self, vertex, i)
        get_pair(self, i)->caller = thread;
    return TRUE;
}

/* A way into a function, and what is left of its cost. */
typedef struct {
    guint32 pair;
    double room;
    GSList *placed; /* the pairs that must lie under it */
} Entrance;

static int compare_costs(gconstpointer a, gconstpointer b, gpointer self)
{
    return QUERN_COMPARE(get_pair(self, *(const guint32 *)b)->cost,
                         get_pair(self, *(const guint32 *)a)->cost);
}

static Entrance *find_only_entrance(GArray *entrances, double cost)
{
    Entrance *found = NULL;
    for (guint i = 0; i < entrances->len; i++) {
        Entrance *entrance = &g_array_index(entrances, Entrance, i);
        if (entrance->room >= cost && found)
            return NULL;
        found = entrance->room >= cost ? entrance : found;
    }
    return found;
}

/* @room is that of all entrances that still lead to @vertex. */
static void part_entrance(Tangle *self, guint32 vertex, const Entrance *entrance, double room)
{
    double share = room > 0 ? entrance->room / room : 0;
    guint32 twin = add_twin(self, vertex, QUERN_NONE, share);
    quern_flow_get_vertex(self->flow, vertex)->has_guessed_self =
        quern_flow_get_vertex(self->flow, twin)->has_guessed_self = TRUE;
    get_pair(self, entrance->pair)->callee = twin;
    FOR_EACH_OUT (self, vertex, i)
        if (get_pair(self, i)->caller == vertex)
            move_share(self, i, twin, share, TRUE);
    for (const GSList *item = entrance->placed; item; item = item->next)
        get_pair(self, GPOINTER_TO_UINT(item->data))->caller = twin;
}

/* A call that was made once lies whole under one caller, and often only one can hold it. So Rust's
 * main stays out of the other threads, which start through the same function. */
static void place_single_calls(Tangle *self, guint32 vertex)
{
    const Links *links = get_links(self, vertex);
    double size = links->outgoing + quern_flow_get_vertex(self->flow, vertex)->self;
    if (links->outgoing < self->total * MIN_PLACED_SHARE || ABS(size - links->incoming) > 1)
        return;
    g_autoptr(GArray) entrances = g_array_new(FALSE, FALSE, sizeof(Entrance));
    g_autoptr(GArray) singles = g_array_new(FALSE, FALSE, sizeof(guint32));
    FOR_EACH_IN (self, vertex, i) {
        if (get_pair(self, i)->is_guess || get_pair(self, i)->is_estimated)
            return;
        g_array_append_vals(entrances, &(Entrance){i, get_pair(self, i)->cost, NULL}, 1);
    }
    FOR_EACH_OUT (self, vertex, i)
        if (get_pair(self, i)->calls == 1 &&
            get_pair(self, i)->cost >= self->total * MIN_PLACED_SHARE)
            g_array_append_val(singles, i);
    g_array_sort_with_data(singles, compare_costs, self);
    for (guint i = 0; entrances->len > 1 && i < singles->len; i++) {
        guint32 index = g_array_index(singles, guint32, i);
        Entrance *entrance = find_only_entrance(entrances, get_pair(self, index)->cost);
        if (!entrance)
            break;
        entrance->room -= get_pair(self, index)->cost;
        size -= get_pair(self, index)->cost;
        entrance->placed = g_slist_prepend(entrance->placed, GUINT_TO_POINTER(index));
        get_pair(self, index)->caller = QUERN_NONE;
    }
    for (guint i = 0; i < entrances->len; i++) {
        const Entrance *entrance = &g_array_index(entrances, Entrance, i);
        if (entrance->placed)
            part_entrance(self, vertex, entrance, size);
        size -= entrance->placed ? entrance->room : 0;
        g_slist_free(entrance->placed);
    }
}

void quern_flow_untangle(QuernFlow *flow, guint32 first, GArray *pairs, double total,
                         gboolean is_whole_run)
{
    g_return_if_fail(QUERN_IS_FLOW(flow));
    g_autoptr(GArray) chains = g_array_sized_new(FALSE, FALSE, sizeof(Chain), pairs->len);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Links));
    Tangle self = {flow, first, pairs, chains, links, total};
    gboolean is_signed = (flow->measure.events & flow->costs->signed_events) != 0;
    link_new_pairs(&self, TRUE);
    for (guint32 vertex = first, end = flow->vertices->len; vertex < end && !quern_is_cancelled();
         vertex++) {
        const QuernVertex *item = quern_flow_get_vertex(flow, vertex);
        gboolean can_nest = item->outer != QUERN_NONE ||
                            flow->costs->cycle_of_function[item->function] != QUERN_NONE;
        if (get_links(&self, vertex)->reentry > 0)
            part_nested_calls(&self, vertex);
        else if (!can_nest && !is_signed && !part_thread_start(&self, vertex) && is_whole_run)
            place_single_calls(&self, vertex);
        link_new_pairs(&self, FALSE);
    }
}
