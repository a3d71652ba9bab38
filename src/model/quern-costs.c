#include "model/quern-costs.h"

#include "model/quern-cycles.h"

G_DEFINE_FINAL_TYPE(QuernCosts, quern_costs, G_TYPE_OBJECT)

/* The second figure for inclusive cost: what the calls into each row add up to. */
typedef struct {
    gint64 *vector;
    guint8 *is_known;
    guint8 *has_node; /* by node: whether the chosen parts have it */
} Incoming;

static void quern_costs_finalize(GObject *object)
{
    QuernCosts *self = QUERN_COSTS(object);
    g_clear_object(&self->profile);
    g_free(self->parts);
    g_free(self->all_parts);
    g_free(self->row_of_node);
    g_free(self->level_of_node);
    g_free(self->flags);
    g_free(self->calls);
    g_free(self->self_costs);
    g_free(self->inclusive_costs);
    g_free(self->approximate);
    g_free(self->cycle_of_row);
    g_free(self->recursion_of_row);
    g_free(self->cycle_costs);
    G_OBJECT_CLASS(quern_costs_parent_class)->finalize(object);
}

static void quern_costs_class_init(QuernCostsClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_costs_finalize;
}

static void quern_costs_init(QuernCosts *self)
{
}

static guint32 level_of(const QuernCosts *self, guint32 node)
{
    return self->level_of_node[node];
}

static guint32 find_deepest_level(const QuernCosts *self, const QuernPart *part)
{
    guint32 deepest = 1;
    if (!(part->header.producer->quirks & QUERN_QUIRK_NAME_SUFFIXES))
        return deepest;
    for (guint32 i = 0; i < part->n_blocks; i++)
        deepest = MAX(deepest, level_of(self, part->block_nodes[i]));
    for (guint32 i = 0; i < part->n_calls; i++)
        deepest = MAX(deepest, level_of(self, part->calls[i].callee));
    return deepest;
}

static guint hash_run(gconstpointer header)
{
    return g_int64_hash(&((const QuernPartHeader *)header)->pid);
}

static gboolean is_same_run(gconstpointer a_data, gconstpointer b_data)
{
    const QuernPartHeader *a = a_data;
    const QuernPartHeader *b = b_data;
    return a->pid == b->pid && a->command == b->command && a->producer == b->producer;
}

/* No header says whether Valgrind kept levels apart; a level in any part of the run shows it. */
static void choose_parts(QuernCosts *self, const gboolean *chosen)
{
    const QuernProfile *profile = self->profile;
    g_autoptr(GHashTable) levels = g_hash_table_new(hash_run, is_same_run);
    for (guint i = 0; i < profile->n_parts; i++) {
        QuernPartHeader *run = &profile->parts[i]->header;
        guint32 level = find_deepest_level(self, profile->parts[i]);
        if (level > GPOINTER_TO_UINT(g_hash_table_lookup(levels, run)))
            g_hash_table_insert(levels, run, GUINT_TO_POINTER(level));
    }
    self->parts = g_new0(QuernChosenPart, profile->n_parts + 1);
    self->n_parts = 0;
    self->all_parts = g_new(QuernChosenPart, profile->n_parts + 1);
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        guint32 level = GPOINTER_TO_UINT(g_hash_table_lookup(levels, &part->header));
        QuernRule rule = part->inclusive_costs ? QUERN_RULE_CALL_TREE
                         : level > 1           ? QUERN_RULE_LEVELS
                                               : QUERN_RULE_CYCLES;
        self->all_parts[i] = (QuernChosenPart){part, i, rule, level};
        if (!chosen || chosen[i])
            self->parts[self->n_parts++] = self->all_parts[i];
        self->deepest_level = MAX(self->deepest_level, level);
    }
}

static void note_negative_costs(QuernCosts *self, const QuernPart *part, const gint64 *vectors,
                                gsize n_vectors)
{
    gint64 any = 0;
    gsize width = part->header.width;
    for (gsize i = 0; i < n_vectors * width; i++)
        any |= vectors[i];
    for (gsize i = 0; any < 0 && i < n_vectors * width; i++)
        if (vectors[i] < 0)
            self->signed_events |= (guint64)1 << part->header.events[i % width];
}

static void add_totals(QuernCosts *self, const QuernPart *part)
{
    gint64 bases[QUERN_MAX_EVENTS];
    for (guint i = 0; i < part->header.width; i++)
        bases[i] = part->incomplete && part->summary[i] > 0 ? MAX(part->summary[i], part->totals[i])
                                                            : part->totals[i];
    quern_part_add_costs(part, part->totals, self->totals);
    quern_part_add_costs(part, bases, self->bases);
    self->incomplete |= part->incomplete;
    self->peak_memory = MAX(self->peak_memory, part->peak_memory);
    note_negative_costs(self, part, part->self_costs, part->n_blocks);
    note_negative_costs(self, part, part->call_costs, part->n_calls);
}

/* Whether a row can be entered while it is on the stack, with nothing to tell the two apart. */
static gboolean can_reenter(const QuernCosts *self, const QuernChosenPart *chosen, guint32 node)
{
    if (chosen->rule == QUERN_RULE_LEVELS)
        return self->split && level_of(self, node) == chosen->deepest_level;
    return chosen->rule == QUERN_RULE_CYCLES;
}

static void find_cycles(QuernCosts *self)
{
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    g_autoptr(GArray) true_arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    for (guint index = 0; index < self->n_parts; index++) {
        const QuernChosenPart *chosen = &self->parts[index];
        for (guint32 i = 0; i < chosen->part->n_calls; i++) {
            const QuernPartCall *call = &chosen->part->calls[i];
            QuernArc arc = {self->row_of_node[call->caller], self->row_of_node[call->callee]};
            if (can_reenter(self, chosen, call->caller) && can_reenter(self, chosen, call->callee))
                g_array_append_val(arcs, arc);
            else if (chosen->rule == QUERN_RULE_CALL_TREE)
                g_array_append_val(true_arcs, arc);
        }
    }
    self->cycle_of_row = quern_find_cycles(self->n_rows, arcs, &self->n_cycles);
    self->recursion_of_row =
        true_arcs->len > 0 ? quern_find_cycles(self->n_rows, true_arcs, &(guint32){0}) : NULL;
}

guint64 quern_costs_find_loose_events(const QuernCosts *self, const QuernChosenPart *chosen,
                                      guint32 caller, guint32 callee)
{
    const QuernPartHeader *header = &chosen->part->header;
    if (header->kept_event == QUERN_NONE)
        return 0;
    /* Growth needs the call tree, and what is kept comes as pairs alone. */
    if (chosen->rule != QUERN_RULE_CALL_TREE)
        return (guint64)1 << header->events[QUERN_GROWTH_COLUMN];
    return quern_costs_share_recursion(self, caller, callee) ? (guint64)1 << header->kept_event : 0;
}

static void note_node(QuernCosts *self, guint32 node)
{
    const QuernVariant *variant = quern_profile_get_variant_of_node(self->profile, node);
    guint32 row = self->row_of_node[node];
    self->flags[row] |= QUERN_ROW_PRESENT;
    if (!self->split && variant->level > 1)
        self->flags[row] |= QUERN_ROW_HAS_VARIANTS | QUERN_ROW_RECURSES;
    else if (!self->split && variant->context)
        self->flags[row] |= QUERN_ROW_HAS_VARIANTS;
}

/* Under merged levels, deeper ones lie inside the calls of level 1. */
static gboolean is_outermost(const QuernCosts *self, const QuernChosenPart *chosen, guint32 node)
{
    return self->split || chosen->rule != QUERN_RULE_LEVELS || level_of(self, node) == 1;
}

static void add_blocks(QuernCosts *self, const QuernChosenPart *chosen, const Incoming *incoming)
{
    const QuernPart *part = chosen->part;
    for (guint32 block = 0; block < part->n_blocks; block++) {
        guint32 node = part->block_nodes[block];
        gsize from = (gsize)block * part->header.width;
        gsize to = (gsize)self->row_of_node[node] * self->n_events;
        incoming->has_node[node] = TRUE;
        quern_part_add_costs(part, part->self_costs + from, self->self_costs + to);
        if (chosen->rule == QUERN_RULE_CALL_TREE) {
            quern_part_add_costs(part, part->inclusive_costs + from, self->inclusive_costs + to);
            quern_part_add_costs(part, part->inclusive_costs + from, incoming->vector + to);
        } else if (is_outermost(self, chosen, node)) {
            quern_part_add_costs(part, part->self_costs + from, self->inclusive_costs + to);
        }
    }
}

typedef enum {
    COUNTS_FOR_CALLER = 1 << 0,
    COUNTS_FOR_CALLEE = 1 << 1,
} CallShare;

/* Whose inclusive cost a call is part of. */
static CallShare judge_call(const QuernCosts *self, const QuernChosenPart *chosen,
                            const QuernPartCall *call)
{
    if (chosen->rule == QUERN_RULE_CALL_TREE)
        return 0;
    guint32 caller = self->row_of_node[call->caller];
    guint32 callee = self->row_of_node[call->callee];
    gboolean from_outermost = is_outermost(self, chosen, call->caller);
    gboolean to_outermost = is_outermost(self, chosen, call->callee);
    if (from_outermost && to_outermost &&
        (caller == callee || (can_reenter(self, chosen, call->callee) &&
                              quern_costs_share_cycle(self, caller, callee))))
        return 0;
    return (from_outermost ? COUNTS_FOR_CALLER : 0) | (to_outermost ? COUNTS_FOR_CALLEE : 0);
}

static void add_calls(QuernCosts *self, const QuernChosenPart *chosen, const Incoming *incoming)
{
    const QuernPart *part = chosen->part;
    for (guint32 i = 0; i < part->n_calls; i++) {
        const QuernPartCall *call = &part->calls[i];
        const gint64 *vector = part->call_costs + (gsize)i * part->header.width;
        guint32 caller = self->row_of_node[call->caller];
        guint32 callee = self->row_of_node[call->callee];
        incoming->has_node[call->callee] = TRUE;
        self->calls[callee] = quern_add_saturated(self->calls[callee], call->count);
        if (caller == callee)
            self->flags[callee] |= QUERN_ROW_RECURSES;
        if (G_UNLIKELY(part->header.kept_event != QUERN_NONE))
            self->approximate[caller] |=
                quern_costs_find_loose_events(self, chosen, caller, callee);
        CallShare share = judge_call(self, chosen, call);
        if (share & COUNTS_FOR_CALLER)
            quern_part_add_costs(part, vector,
                                 self->inclusive_costs + (gsize)caller * self->n_events);
        if (share & COUNTS_FOR_CALLEE) {
            quern_part_add_costs(part, vector, incoming->vector + (gsize)callee * self->n_events);
            incoming->is_known[callee] = TRUE;
        }
    }
}

/* Makes one figure of @costs and @incoming, which may be NULL. Returns the approximate events. */
static guint64 reconcile(const QuernCosts *self, guint32 row, gint64 *vector,
                         const gint64 *incoming, const gint64 *totals)
{
    guint64 approximate = 0;
    for (guint event = 0; event < self->n_events; event++) {
        gint64 own = vector[event];
        gint64 second = incoming ? incoming[event] : own;
        gint64 larger = MAX(own, second);
        vector[event] = quern_costs_is_bounded(self, event) ? MIN(larger, totals[event]) : larger;
        if (self->cycle_of_row[row] != QUERN_NONE || quern_figures_disagree(own, second) ||
            quern_figures_disagree(larger, vector[event]))
            approximate |= (guint64)1 << event;
    }
    return approximate;
}

/* To be called while inclusive costs are still each row's own figure. */
static void add_up_cycles(QuernCosts *self)
{
    self->cycle_costs = g_new0(gint64, (gsize)self->n_cycles * self->n_events + 1);
    for (guint32 row = 0; row < self->n_rows; row++) {
        if (self->cycle_of_row[row] == QUERN_NONE)
            continue;
        gint64 *sums = self->cycle_costs + (gsize)self->cycle_of_row[row] * self->n_events;
        for (guint event = 0; event < self->n_events; event++) {
            sums[event] =
                quern_add_saturated(sums[event], quern_costs_get_inclusive(self, row)[event]);
            if (quern_costs_is_bounded(self, event))
                sums[event] = MIN(sums[event], self->totals[event]);
        }
    }
}

QuernCosts *quern_costs_new(QuernProfile *profile, const gboolean *chosen_parts, gboolean split)
{
    QuernCosts *self = g_object_new(QUERN_TYPE_COSTS, NULL);
    self->profile = g_object_ref(profile);
    self->split = split;
    self->n_events = profile->n_events;
    self->n_rows = split ? profile->n_variants : profile->n_functions;
    self->row_of_node = g_new(guint32, profile->n_nodes + 1);
    self->level_of_node = g_new(guint32, profile->n_nodes + 1);
    for (guint32 node = 0; node < profile->n_nodes; node++) {
        const QuernVariant *variant = quern_profile_get_variant_of_node(profile, node);
        self->row_of_node[node] = split ? profile->nodes[node].variant : variant->function;
        self->level_of_node[node] = variant->level;
    }

    gsize n_costs = (gsize)self->n_rows * self->n_events + 1;
    self->flags = g_new0(guint8, self->n_rows + 1);
    self->calls = g_new0(gint64, self->n_rows + 1);
    self->approximate = g_new0(guint64, self->n_rows + 1);
    self->self_costs = g_new0(gint64, n_costs);
    self->inclusive_costs = g_new0(gint64, n_costs);
    g_autofree gint64 *incoming_costs = g_new0(gint64, n_costs);
    g_autofree guint8 *is_called = g_new0(guint8, self->n_rows + 1);
    g_autofree guint8 *has_node = g_new0(guint8, profile->n_nodes + 1);
    Incoming incoming = {incoming_costs, is_called, has_node};

    choose_parts(self, chosen_parts);
    find_cycles(self);
    for (guint index = 0; index < self->n_parts; index++) {
        const QuernChosenPart *chosen = &self->parts[index];
        add_totals(self, chosen->part);
        add_blocks(self, chosen, &incoming);
        add_calls(self, chosen, &incoming);
        if (chosen->part->unfinished_node != QUERN_NONE)
            self->approximate[self->row_of_node[chosen->part->unfinished_node]] = G_MAXUINT64;
    }
    for (guint32 node = 0; node < profile->n_nodes; node++)
        if (has_node[node])
            note_node(self, node);
    add_up_cycles(self);
    for (guint32 row = 0; row < self->n_rows; row++) {
        self->n_present += self->flags[row] & QUERN_ROW_PRESENT;
        gsize vector = (gsize)row * self->n_events;
        self->approximate[row] |=
            reconcile(self, row, self->inclusive_costs + vector,
                      is_called[row] ? incoming_costs + vector : NULL, self->totals);
    }
    return self;
}

QuernCosts *quern_costs_new_split(QuernCosts *self)
{
    g_autofree gboolean *chosen = g_new0(gboolean, self->profile->n_parts + 1);
    for (guint i = 0; i < self->n_parts; i++)
        chosen[self->parts[i].index] = TRUE;
    return quern_costs_new(self->profile, chosen, TRUE);
}

gboolean quern_costs_has_calls(const QuernCosts *self)
{
    for (guint i = 0; i < self->n_parts; i++)
        if (self->parts[i].part->n_calls > 0)
            return TRUE;
    return FALSE;
}

guint64 quern_costs_measure_in_part(const QuernCosts *self, guint32 row, guint part_index,
                                    gint64 *vector)
{
    const QuernChosenPart *chosen = &self->all_parts[part_index];
    const QuernPart *part = chosen->part;
    const gint64 *block_costs = part->inclusive_costs ? part->inclusive_costs : part->self_costs;
    gint64 incoming[QUERN_MAX_EVENTS] = {0};
    gint64 totals[QUERN_MAX_EVENTS] = {0};
    gboolean is_called = FALSE;
    memset(vector, 0, self->n_events * sizeof *vector);
    for (guint32 block = 0; block < part->n_blocks; block++)
        if (self->row_of_node[part->block_nodes[block]] == row &&
            is_outermost(self, chosen, part->block_nodes[block]))
            quern_part_add_costs(part, block_costs + (gsize)block * part->header.width, vector);
    for (guint32 i = 0; i < part->n_calls; i++) {
        const QuernPartCall *call = &part->calls[i];
        const gint64 *call_costs = part->call_costs + (gsize)i * part->header.width;
        if (self->row_of_node[call->caller] == row &&
            judge_call(self, chosen, call) & COUNTS_FOR_CALLER)
            quern_part_add_costs(part, call_costs, vector);
        if (self->row_of_node[call->callee] == row &&
            judge_call(self, chosen, call) & COUNTS_FOR_CALLEE) {
            quern_part_add_costs(part, call_costs, incoming);
            is_called = TRUE;
        }
    }
    quern_part_add_costs(part, part->totals, totals);
    return reconcile(self, row, vector, is_called ? incoming : NULL, totals);
}
