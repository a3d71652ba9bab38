#include "model/quern-groups.h"

#include "base/quern-memo.h"
#include "base/quern-text.h"
#include "code/quern-name.h"
#include "model/quern-cycles.h"

enum {
    N_NAMING_MEMBERS = 3
};

const char *const quern_grouping_names[QUERN_N_GROUPINGS] = {"none", "object", "file", "class",
                                                             "cycle"};

QuernGrouping quern_grouping_from_name(const char *name)
{
    QuernGrouping grouping = 0;
    while (grouping < QUERN_N_GROUPINGS && !g_str_equal(quern_grouping_names[grouping], name))
        grouping++;
    return grouping;
}

void quern_groups_free(QuernGroups *self)
{
    for (guint32 i = 0; i < self->n_groups; i++)
        g_free(self->groups[i].name);
    g_free(self->groups);
    g_free(self->self_costs);
    g_free(self->inclusive_costs);
    g_free(self->group_of_function);
    g_free(self);
}

/* The calls of one side, between the functions of @costs. */
static void list_arcs(const QuernCosts *costs, QuernSide which, GArray *arcs)
{
    const QuernCosts *side = quern_costs_get_side(costs, which);
    for (guint index = 0; side && index < side->n_strands; index++) {
        for (guint32 i = 0; i < side->strands[index].n_pairs; i++) {
            QuernPair pair = quern_strand_get_pair(&side->strands[index], i);
            QuernArc arc = {quern_costs_take_from_side(costs, which, pair.caller->function),
                            quern_costs_take_from_side(costs, which, pair.callee->function)};
            g_array_append_val(arcs, arc);
        }
    }
}

static char *dup_group_name(const QuernCosts *costs, guint32 function, QuernGrouping grouping)
{
    const QuernFunction *names = quern_costs_get_merged(costs, function);
    if (grouping != QUERN_GROUP_CLASS)
        return g_strdup(quern_costs_get_new_path(
            costs, grouping == QUERN_GROUP_OBJECT ? names->object
                   : grouping == QUERN_GROUP_FILE ? quern_function_get_source(names)
                                                  : names->file));
    gsize length;
    const char *scope = quern_name_find_scope(names->label, &length);
    return scope ? g_strndup(scope, length) : NULL;
}

static void group_by_name(QuernGroups *self, const QuernCosts *costs, QuernGrouping grouping)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, TRUE, sizeof(QuernGroup));
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 function = 0; function < costs->n_functions; function++) {
        if (!(costs->flags[function] & QUERN_FUNCTION_PRESENT))
            continue;
        g_autofree char *name =
            quern_is_cancelled() ? NULL : dup_group_name(costs, function, grouping);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(by_name, name ? name : ""));
        if (number == 0) {
            QuernGroup group = {.name = g_steal_pointer(&name)};
            number = g_array_append_val(groups, group)->len;
            g_hash_table_insert(by_name, group.name ? group.name : (gpointer) "",
                                GUINT_TO_POINTER(number));
        }
        self->group_of_function[function] = number - 1;
    }
    self->n_groups = groups->len;
    self->groups = g_array_steal(groups, NULL);
}

static void rank_member(const QuernCosts *costs, guint32 *best, guint32 function)
{
    for (guint i = 0; i < N_NAMING_MEMBERS && function != QUERN_NONE; i++) {
        if (best[i] == QUERN_NONE || quern_costs_get_self(costs, function)[QUERN_SLOT_EVENTS] >
                                         quern_costs_get_self(costs, best[i])[QUERN_SLOT_EVENTS]) {
            guint32 displaced = best[i];
            best[i] = function;
            function = displaced;
        }
    }
}

/* Not translated: scripts see it as a name. */
static char *name_cycle(const QuernCosts *costs, const guint32 *best, guint32 n_members)
{
    GString *name = g_string_new(NULL);
    for (guint i = 0; i < N_NAMING_MEMBERS && best[i] != QUERN_NONE; i++) {
        g_autofree char *member = quern_costs_dup_short_name(costs, best[i]);
        g_string_append_printf(name, i > 0 ? " ↔ %s" : "%s", member);
    }
    if (n_members > N_NAMING_MEMBERS)
        g_string_append_printf(name, " (+%u)", n_members - N_NAMING_MEMBERS);
    return g_string_free(name, FALSE);
}

typedef struct {
    guint32 best[N_NAMING_MEMBERS];
    guint32 n_members;
} Members;

static gpointer rank_members(gpointer data)
{
    const QuernCosts *costs = data;
    Members *cycles = g_new0(Members, costs->n_cycles + 1);
    for (guint32 cycle = 0; cycle < costs->n_cycles; cycle++)
        memset(cycles[cycle].best, 0xff, sizeof cycles->best);
    for (guint32 function = 0; costs->n_cycles > 0 && function < costs->n_functions; function++) {
        if (costs->cycle_of_function[function] == QUERN_NONE)
            continue;
        rank_member(costs, cycles[costs->cycle_of_function[function]].best, function);
        cycles[costs->cycle_of_function[function]].n_members++;
    }
    return cycles;
}

static const Members *get_members(const QuernCosts *costs)
{
    return quern_memo_get(costs, "cycle-members", rank_members, g_free);
}

void quern_costs_prepare_cycle_names(const QuernCosts *costs)
{
    if (!quern_is_cancelled())
        get_members(costs);
}

char *quern_costs_dup_cycle_name(const QuernCosts *costs, guint32 cycle)
{
    g_return_val_if_fail(cycle < costs->n_cycles, NULL);
    return name_cycle(costs, get_members(costs)[cycle].best, get_members(costs)[cycle].n_members);
}

/* All cycles count here, also those through which levels or a call tree give exact figures. */
static void group_by_cycle(QuernGroups *self, const QuernCosts *costs)
{
    guint32 n_cycles;
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    list_arcs(costs, QUERN_NEW, arcs);
    list_arcs(costs, QUERN_OLD, arcs);
    g_autofree guint32 *cycles = quern_find_cycles(costs->n_functions, arcs, &n_cycles);
    g_autofree guint32 *best = quern_new_indices((gsize)n_cycles * N_NAMING_MEMBERS);
    g_autofree guint32 *sizes = g_new0(guint32, n_cycles + 1);
    for (guint32 function = 0; function < costs->n_functions; function++) {
        if (!(costs->flags[function] & QUERN_FUNCTION_PRESENT))
            continue;
        self->group_of_function[function] = MIN(cycles[function], n_cycles);
        sizes[self->group_of_function[function]]++;
        if (cycles[function] != QUERN_NONE)
            rank_member(costs, best + (gsize)cycles[function] * N_NAMING_MEMBERS, function);
    }
    self->n_groups = n_cycles + (sizes[n_cycles] > 0);
    self->groups = g_new0(QuernGroup, n_cycles + 1);
    for (guint32 cycle = 0; cycle < n_cycles; cycle++)
        self->groups[cycle].name =
            name_cycle(costs, best + (gsize)cycle * N_NAMING_MEMBERS, sizes[cycle]);
}

/* One side of the groups. */
typedef struct {
    QuernGroups *groups;
    const QuernCosts *costs;
    guint32 *group_of_function; /* by the side's own numbers */
    guint offset;
} Side;

static gint64 *get_inclusive(const Side *self, guint32 group)
{
    return (gint64 *)quern_groups_get_inclusive(self->groups, group) + self->offset;
}

/* Returns the calls between groups. */
static GArray *add_leaving_calls(const Side *self)
{
    GArray *arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    for (guint index = 0; index < self->costs->n_strands; index++) {
        const QuernStrand *strand = &self->costs->strands[index];
        for (guint32 i = 0; i < strand->n_pairs; i++) {
            QuernPair pair = quern_strand_get_pair(strand, i);
            QuernArc arc = {self->group_of_function[pair.caller->function],
                            self->group_of_function[pair.callee->function]};
            if (arc.from == arc.to || arc.from == QUERN_NONE || arc.to == QUERN_NONE)
                continue;
            gint64 *calls = &get_inclusive(self, arc.to)[QUERN_SLOT_CALLS];
            *calls = quern_add_saturated(*calls, pair.count);
            quern_strand_add(strand, pair.cost, get_inclusive(self, arc.from));
            quern_vector_mark(get_inclusive(self, arc.from), pair.marks & ~QUERN_MARK_CALLS);
            quern_vector_mark(get_inclusive(self, arc.to), pair.marks & QUERN_MARK_CALLS);
            g_array_append_val(arcs, arc);
        }
    }
    return arcs;
}

/* A group costs at least as much as any member, and at most as much as all together. */
static void bound_by_members(const Side *self, guint event)
{
    const QuernCosts *costs = self->costs;
    guint slot = QUERN_SLOT_EVENTS + event;
    g_autofree gint64 *least = g_new0(gint64, self->groups->n_groups + 1);
    g_autofree gint64 *most = g_new0(gint64, self->groups->n_groups + 1);
    for (guint32 function = 0; function < costs->n_functions; function++) {
        guint32 group = self->group_of_function[function];
        if (group == QUERN_NONE)
            continue;
        gint64 cost = quern_costs_get_inclusive(costs, function)[slot];
        least[group] = MAX(least[group], cost);
        most[group] = costs->cycle_of_function[function] == QUERN_NONE
                          ? quern_add_saturated(most[group], cost)
                          : G_MAXINT64;
    }
    for (guint32 group = 0; group < self->groups->n_groups; group++) {
        gint64 *vector = get_inclusive(self, group);
        gint64 limit = quern_costs_is_bounded(costs, event) ? MIN(most[group], costs->totals[slot])
                                                            : most[group];
        gint64 bounded = MAX(least[group], MIN(vector[slot], limit));
        quern_vector_mark(vector, (guint64)quern_numbers_disagree(vector[slot], bounded) << event);
        vector[slot] = bounded;
    }
}

static void add_up(QuernGroups *self, const QuernCosts *whole, QuernSide which)
{
    const QuernCosts *costs = quern_costs_get_side(whole, which);
    g_autofree guint32 *groups = quern_new_indices(costs->n_functions);
    Side side = {self, costs, groups, quern_costs_get_offset(whole, which)};
    for (guint32 function = 0; function < costs->n_functions; function++) {
        if (!(costs->flags[function] & QUERN_FUNCTION_PRESENT))
            continue;
        guint32 group = groups[function] =
            self->group_of_function[quern_costs_take_from_side(whole, which, function)];
        const gint64 *own = quern_costs_get_self(costs, function);
        quern_vector_add((gint64 *)quern_groups_get_self(self, group) + side.offset, own,
                         costs->n_events);
        quern_vector_add(get_inclusive(&side, group), own, costs->n_events);
    }
    g_autoptr(GArray) arcs = add_leaving_calls(&side);
    for (guint event = 0; event < costs->n_events; event++)
        if (!(costs->signed_events >> event & 1))
            bound_by_members(&side, event);
    /* No call that leaves a cycle comes back, though the lump of all other functions makes it look
     * so. */
    g_autofree guint32 *cycles = quern_find_cycles(self->n_groups, arcs, &(guint32){0});
    for (guint32 group = 0; group < self->n_groups; group++)
        if (cycles[group] != QUERN_NONE &&
            (self->grouping != QUERN_GROUP_CYCLE || !self->groups[group].name))
            quern_vector_mark(get_inclusive(&side, group), quern_mark_all_events(costs->n_events));
}

QuernGroups *quern_groups_new(const QuernCosts *costs, QuernGrouping grouping)
{
    g_return_val_if_fail(grouping > QUERN_GROUP_NONE && grouping != QUERN_N_GROUPINGS, NULL);
    QuernGroups *self = g_new0(QuernGroups, 1);
    self->grouping = grouping == QUERN_GROUP_RECORDED_FILE ? QUERN_GROUP_FILE : grouping;
    self->n_slots = costs->n_slots;
    self->group_of_function = quern_new_indices(costs->n_functions);
    if (grouping == QUERN_GROUP_CYCLE)
        group_by_cycle(self, costs);
    else
        group_by_name(self, costs, grouping);
    for (guint32 function = 0; function < costs->n_functions; function++)
        if (self->group_of_function[function] != QUERN_NONE)
            self->groups[self->group_of_function[function]].n_members++;
    self->self_costs = g_new0(gint64, (gsize)self->n_groups * self->n_slots + 1);
    self->inclusive_costs = g_new0(gint64, (gsize)self->n_groups * self->n_slots + 1);
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
        if (quern_costs_get_side(costs, side))
            add_up(self, costs, side);
    return self;
}
