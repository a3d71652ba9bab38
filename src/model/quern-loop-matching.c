#include "model/quern-loop-matching.h"

/* The loops of each side that have no partner yet, in order of their lines. */
typedef struct {
    const QuernCosts *costs;
    GPtrArray *loops[QUERN_N_SIDES];
} Singles;

/* The loops that were compiled from one line, such as a vectorised one and its remainder, go by
 * their cost. */
static int compare_places(gconstpointer a_data, gconstpointer b_data)
{
    const QuernLoop *a = *(QuernLoop *const *)a_data;
    const QuernLoop *b = *(QuernLoop *const *)b_data;
    return a->at.line != b->at.line ? QUERN_COMPARE(a->at.line, b->at.line)
           : a->at.line == 0
               ? QUERN_COMPARE(a->at.address, b->at.address)
               : QUERN_COMPARE(b->self[QUERN_SLOT_EVENTS], a->self[QUERN_SLOT_EVENTS]);
}

static GPtrArray *sort_by_place(GPtrArray *loops)
{
    GPtrArray *sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, loops, NULL, NULL);
    g_ptr_array_sort(sorted, compare_places);
    return sorted;
}

static const QuernLoop *get_loop(const Singles *self, QuernSide side, guint index)
{
    return self->loops[side]->pdata[index];
}

static void take_old_side(QuernLoop *loop, const QuernLoop *old, const QuernCosts *costs)
{
    guint offset = quern_costs_get_offset(costs, QUERN_OLD);
    gsize size = costs->sides[QUERN_OLD]->n_slots * sizeof(gint64);
    memcpy(loop->self + offset, old->self, size);
    memcpy(loop->inclusive + offset, old->inclusive, size);
    loop->old_entries = old->entries;
    loop->old_turns = old->turns;
    loop->is_count_approximate |= old->is_count_approximate;
}

static void pair(const Singles *self, guint old, guint new)
{
    const QuernLoop *old_loop = g_ptr_array_remove_index(self->loops[QUERN_OLD], old);
    take_old_side(g_ptr_array_remove_index(self->loops[QUERN_NEW], new), old_loop, self->costs);
}

typedef gboolean (*Test)(const QuernLoop *old, const QuernLoop *new, guint64 shift);

static gboolean turn_alike(const QuernLoop *old, const QuernLoop *new, guint64 shift)
{
    return old->turns == new->turns && old->entries == new->entries;
}

static gboolean lie_alike(const QuernLoop *old, const QuernLoop *new, guint64 shift)
{
    return old->depth == new->depth && old->at.line > 0 && old->at.line + shift == new->at.line;
}

static void pair_by(const Singles *self, Test test, guint64 shift)
{
    for (guint old = 0; old < self->loops[QUERN_OLD]->len && !quern_is_cancelled();) {
        guint new = 0;
        while (new < self->loops[QUERN_NEW]->len &&
               !test(get_loop(self, QUERN_OLD, old), get_loop(self, QUERN_NEW, new), shift))
            new ++;
        if (new < self->loops[QUERN_NEW]->len)
            pair(self, old, new);
        else
            old++;
    }
}

static gboolean have_same_nesting(const Singles *self)
{
    gboolean is_same = self->loops[QUERN_OLD]->len == self->loops[QUERN_NEW]->len;
    for (guint i = 0; is_same && i < self->loops[QUERN_OLD]->len; i++)
        is_same = get_loop(self, QUERN_OLD, i)->depth == get_loop(self, QUERN_NEW, i)->depth;
    return is_same;
}

static void pair_in_order(const Singles *self)
{
    for (guint i = have_same_nesting(self) ? self->loops[QUERN_OLD]->len : 0; i-- > 0;)
        pair(self, i, i);
}

/* The first and the last line of the function's own file that ran. */
static void find_ends(QuernCosts *side, guint32 function, guint64 ends[2])
{
    const char *home = quern_function_get_source(quern_costs_get_function(side, function));
    g_autoptr(GPtrArray) lines = quern_line_costs_gather(side, function, FALSE, NULL);
    for (guint i = 0; i < lines->len; i++) {
        QuernPosition at = ((const QuernLineCost *)lines->pdata[i])->at;
        if (quern_costs_get_path(side, at.file) != home)
            continue;
        ends[0] = ends[0] > 0 ? ends[0] : at.line;
        ends[1] = at.line;
    }
}

/* An edit moves the lines after it, so a loop keeps its distance from one end of the function. */
static void pair_by_distance(const Singles *self, guint32 function)
{
    guint64 ends[QUERN_N_SIDES][2] = {0};
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
        find_ends(self->costs->sides[side], quern_costs_find_on_side(self->costs, side, function),
                  ends[side]);
    for (guint end = 0; end < 2; end++)
        pair_by(self, lie_alike, ends[QUERN_NEW][end] - ends[QUERN_OLD][end]);
    pair_by(self, lie_alike, 0);
}

void quern_loops_join(GPtrArray *loops, GPtrArray *old_loops, const QuernCosts *costs,
                      guint32 function)
{
    g_return_if_fail(quern_costs_is_comparison(costs));
    g_autoptr(GPtrArray) olds = sort_by_place(old_loops);
    g_autoptr(GPtrArray) news = sort_by_place(loops);
    Singles self = {costs, {olds, news}};
    pair_in_order(&self);
    pair_by(&self, turn_alike, 0);
    if (olds->len > 0 && news->len > 0)
        pair_by_distance(&self, function);
    pair_in_order(&self);
    for (guint i = 0; i < olds->len; i++) {
        const QuernLoop *old = olds->pdata[i];
        QuernLoop *loop =
            quern_loop_new(costs, (QuernLoop){function,
                                              {old->at.address, old->at.line, QUERN_NONE},
                                              old->file,
                                              .depth = old->depth,
                                              .is_shell = old->is_shell});
        take_old_side(loop, old, costs);
        g_ptr_array_add(loops, loop);
    }
    for (guint i = 0; i < loops->len; i++)
        ((QuernLoop *)loops->pdata[i])->is_compared = TRUE;
}
