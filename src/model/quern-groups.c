#include "model/quern-groups.h"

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

static void free_groups(QuernGroups *self)
{
    for (guint32 i = 0; i < self->n_groups; i++)
        g_free(self->groups[i].name);
    g_free(self->groups);
}

void quern_groups_free(QuernGroups *self)
{
    free_groups(self);
    g_free(self->self_costs);
    g_free(self->inclusive_costs);
    g_free(self->group_of_row);
    g_free(self);
}

/* The circles of calls among rows, or among groups if @group_of_row is given. */
static guint32 *find_circles(const QuernCosts *costs, const guint32 *group_of_row,
                             guint32 n_vertices, guint32 *n_circles)
{
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    for (const QuernChosenPart *chosen = costs->parts; chosen < costs->parts + costs->n_parts;
         chosen++) {
        for (guint32 i = 0; i < chosen->part->n_calls; i++) {
            QuernArc arc = {costs->row_of_node[chosen->part->calls[i].caller],
                            costs->row_of_node[chosen->part->calls[i].callee]};
            if (group_of_row)
                arc = (QuernArc){group_of_row[arc.from], group_of_row[arc.to]};
            if (arc.from != arc.to)
                g_array_append_val(arcs, arc);
        }
    }
    return quern_find_cycles(n_vertices, arcs, n_circles);
}

static char *dup_key(const QuernFunction *function, QuernGrouping grouping)
{
    if (grouping != QUERN_GROUP_CLASS)
        return g_strdup(grouping == QUERN_GROUP_OBJECT ? function->object : function->file);
    gsize length;
    const char *scope = quern_name_find_scope(function->label, &length);
    return scope ? g_strndup(scope, length) : NULL;
}

static void group_by_name(QuernGroups *self, const QuernCosts *costs)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, TRUE, sizeof(QuernGroup));
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 row = 0; row < costs->n_rows; row++) {
        if (!(costs->flags[row] & QUERN_ROW_PRESENT))
            continue;
        g_autofree char *name = dup_key(quern_costs_get_function(costs, row), self->grouping);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(by_name, name ? name : ""));
        if (number == 0) {
            QuernGroup group = {.name = g_steal_pointer(&name)};
            number = g_array_append_val(groups, group)->len;
            g_hash_table_insert(by_name, group.name ? group.name : (gpointer) "",
                                GUINT_TO_POINTER(number));
        }
        self->group_of_row[row] = number - 1;
    }
    self->n_groups = groups->len;
    self->groups = g_array_steal(groups, NULL);
}

static void rank_member(const QuernCosts *costs, guint32 *best, guint32 row)
{
    for (guint i = 0; i < N_NAMING_MEMBERS && row != QUERN_NONE; i++) {
        if (best[i] == QUERN_NONE ||
            quern_costs_get_self(costs, row)[0] > quern_costs_get_self(costs, best[i])[0]) {
            guint32 displaced = best[i];
            best[i] = row;
            row = displaced;
        }
    }
}

/* Not translated: scripts see it as a name. */
static char *name_cycle(const QuernCosts *costs, const guint32 *best, guint32 n_members)
{
    GString *name = g_string_new(NULL);
    for (guint i = 0; i < N_NAMING_MEMBERS && best[i] != QUERN_NONE; i++) {
        g_autofree char *member = quern_name_shorten(quern_costs_get_name(costs, best[i]));
        g_string_append_printf(name, i > 0 ? " ↔ %s" : "%s", member);
    }
    if (n_members > N_NAMING_MEMBERS)
        g_string_append_printf(name, " (+%u)", n_members - N_NAMING_MEMBERS);
    return g_string_free(name, FALSE);
}

char *quern_costs_dup_cycle_name(const QuernCosts *costs, guint32 cycle)
{
    g_autofree guint32 *best = quern_new_indices(N_NAMING_MEMBERS);
    guint32 n_members = 0;
    for (guint32 row = 0; row < costs->n_rows; row++) {
        if (costs->cycle_of_row[row] == cycle) {
            rank_member(costs, best, row);
            n_members++;
        }
    }
    return name_cycle(costs, best, n_members);
}

/* All circles count here, also those through which levels or a call tree give exact figures. */
static void group_by_cycle(QuernGroups *self, const QuernCosts *costs)
{
    guint32 n_cycles;
    g_autofree guint32 *cycles = find_circles(costs, NULL, costs->n_rows, &n_cycles);
    g_autofree guint32 *best = quern_new_indices((gsize)n_cycles * N_NAMING_MEMBERS);
    g_autofree guint32 *sizes = g_new0(guint32, n_cycles + 1);
    for (guint32 row = 0; row < costs->n_rows; row++) {
        if (!(costs->flags[row] & QUERN_ROW_PRESENT))
            continue;
        self->group_of_row[row] = MIN(cycles[row], n_cycles);
        sizes[self->group_of_row[row]]++;
        if (cycles[row] != QUERN_NONE)
            rank_member(costs, best + (gsize)cycles[row] * N_NAMING_MEMBERS, row);
    }
    self->n_groups = n_cycles + (sizes[n_cycles] > 0);
    self->groups = g_new0(QuernGroup, n_cycles + 1);
    for (guint32 cycle = 0; cycle < n_cycles; cycle++)
        self->groups[cycle].name =
            name_cycle(costs, best + (gsize)cycle * N_NAMING_MEMBERS, sizes[cycle]);
}

static void add_leaving_calls(QuernGroups *self, const QuernCosts *costs, const QuernPart *part)
{
    for (guint32 i = 0; i < part->n_calls; i++) {
        guint32 from = self->group_of_row[costs->row_of_node[part->calls[i].caller]];
        guint32 to = self->group_of_row[costs->row_of_node[part->calls[i].callee]];
        if (from == to)
            continue;
        quern_part_add_costs(part, part->call_costs + (gsize)i * part->header.width,
                             self->inclusive_costs + (gsize)from * self->n_events);
        self->groups[to].calls = quern_add_saturated(self->groups[to].calls, part->calls[i].count);
    }
}

/* A group costs at least as much as any member, and at most as much as all together. */
static void bound_by_members(QuernGroups *self, const QuernCosts *costs, guint event)
{
    g_autofree gint64 *least = g_new0(gint64, self->n_groups + 1);
    g_autofree gint64 *most = g_new0(gint64, self->n_groups + 1);
    for (guint32 row = 0; row < costs->n_rows; row++) {
        guint32 group = self->group_of_row[row];
        if (group == QUERN_NONE)
            continue;
        gint64 cost = quern_costs_get_inclusive(costs, row)[event];
        least[group] = MAX(least[group], cost);
        most[group] = costs->cycle_of_row[row] == QUERN_NONE
                          ? quern_add_saturated(most[group], cost)
                          : G_MAXINT64;
    }
    for (guint32 group = 0; group < self->n_groups; group++) {
        gint64 *cost = &self->inclusive_costs[(gsize)group * self->n_events + event];
        gint64 limit = quern_costs_is_bounded(costs, event) ? MIN(most[group], costs->totals[event])
                                                            : most[group];
        gint64 bounded = MAX(least[group], MIN(*cost, limit));
        if (quern_figures_disagree(*cost, bounded))
            self->groups[group].approximate |= (guint64)1 << event;
        *cost = bounded;
    }
}

static void add_up(QuernGroups *self, const QuernCosts *costs)
{
    gsize n_costs = (gsize)self->n_groups * self->n_events + 1;
    self->self_costs = g_new0(gint64, n_costs);
    for (guint32 row = 0; row < costs->n_rows; row++) {
        guint32 group = self->group_of_row[row];
        if (group == QUERN_NONE)
            continue;
        gint64 *sums = self->self_costs + (gsize)group * self->n_events;
        self->groups[group].n_members++;
        for (guint event = 0; event < self->n_events; event++)
            sums[event] = quern_add_saturated(sums[event], quern_costs_get_self(costs, row)[event]);
    }
    self->inclusive_costs = g_memdup2(self->self_costs, n_costs * sizeof(gint64));
    for (guint i = 0; i < costs->n_parts; i++)
        add_leaving_calls(self, costs, costs->parts[i].part);
    for (guint event = 0; event < self->n_events; event++)
        if (!(costs->signed_events >> event & 1))
            bound_by_members(self, costs, event);

    /* No call that leaves a cycle comes back, though the lump of all other rows makes it look so.
     */
    guint32 n_circles;
    g_autofree guint32 *circles =
        find_circles(costs, self->group_of_row, self->n_groups, &n_circles);
    for (guint32 group = 0; group < self->n_groups; group++)
        if (circles[group] != QUERN_NONE &&
            (self->grouping != QUERN_GROUP_CYCLE || !self->groups[group].name))
            self->groups[group].approximate = G_MAXUINT64;
}

static QuernGroups *assign_rows(const QuernCosts *costs, QuernGrouping grouping)
{
    QuernGroups *self = g_new0(QuernGroups, 1);
    self->grouping = grouping;
    self->n_events = costs->n_events;
    self->group_of_row = quern_new_indices(costs->n_rows);
    if (grouping == QUERN_GROUP_CYCLE)
        group_by_cycle(self, costs);
    else
        group_by_name(self, costs);
    return self;
}

QuernGroups *quern_groups_new(const QuernCosts *costs, QuernGrouping grouping)
{
    QuernGroups *self = assign_rows(costs, grouping);
    add_up(self, costs);
    return self;
}

/* For each old group, the new one that has a member of it, else its name, else one that is added.
 */
static guint32 *find_heirs(const QuernGroups *old, QuernGroups *new, const guint32 *partners,
                           guint32 n_rows)
{
    guint32 *heirs = quern_new_indices(old->n_groups);
    for (guint32 row = 0; row < n_rows; row++)
        if (partners[row] != QUERN_NONE && !old->groups[old->group_of_row[row]].name ==
                                               !new->groups[new->group_of_row[partners[row]]].name)
            heirs[old->group_of_row[row]] = new->group_of_row[partners[row]];
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 group = 0; group < new->n_groups; group++)
        g_hash_table_insert(by_name,
                            new->groups[group].name ? new->groups[group].name : (gpointer) "",
                            GUINT_TO_POINTER(group + 1));
    new->groups = g_renew(QuernGroup, new->groups, (gsize) new->n_groups + old->n_groups + 1);
    for (guint32 group = 0; group < old->n_groups; group++) {
        const char *name = old->groups[group].name;
        if (heirs[group] == QUERN_NONE)
            heirs[group] = GPOINTER_TO_UINT(g_hash_table_lookup(by_name, name ? name : "")) - 1;
        if (heirs[group] == QUERN_NONE) {
            heirs[group] = new->n_groups++;
            new->groups[heirs[group]] = (QuernGroup){.name = g_strdup(name)};
        }
    }
    return heirs;
}

void quern_groups_new_matched(const QuernCosts *const graphs[QUERN_N_SIDES],
                              const QuernMatching *matching, QuernGrouping grouping,
                              QuernGroups *groups[QUERN_N_SIDES])
{
    QuernGroups *old = groups[QUERN_OLD] = assign_rows(graphs[QUERN_OLD], grouping);
    QuernGroups *new = groups[QUERN_NEW] = assign_rows(graphs[QUERN_NEW], grouping);
    const guint32 *partners = matching->rows[QUERN_OLD];
    g_autofree guint32 *heirs = find_heirs(old, new, partners, graphs[QUERN_OLD]->n_rows);
    for (guint32 row = 0; row < graphs[QUERN_OLD]->n_rows; row++)
        if (old->group_of_row[row] != QUERN_NONE)
            old->group_of_row[row] = partners[row] == QUERN_NONE ? heirs[old->group_of_row[row]]
                                                                 : new->group_of_row[partners[row]];
    free_groups(old);
    old->n_groups = new->n_groups;
    old->groups = g_new0(QuernGroup, old->n_groups + 1);
    add_up(old, graphs[QUERN_OLD]);
    add_up(new, graphs[QUERN_NEW]);
}

char *quern_groups_dup_label(const QuernGroups *self, guint32 group)
{
    static const char *const nameless[QUERN_N_GROUPINGS] = {
        [QUERN_GROUP_OBJECT] = N_("(unknown object)"),
        [QUERN_GROUP_FILE] = N_("(unknown file)"),
        [QUERN_GROUP_CLASS] = N_("(no class or namespace)"),
        [QUERN_GROUP_CYCLE] = N_("(in no cycle)"),
    };
    const char *name = self->groups[group].name;
    if (!name)
        return g_strdup(_(nameless[self->grouping]));
    if (self->grouping == QUERN_GROUP_CLASS)
        return quern_name_shorten(name);
    return quern_text_printable(self->grouping == QUERN_GROUP_CYCLE ? name
                                                                    : quern_path_get_name(name));
}
