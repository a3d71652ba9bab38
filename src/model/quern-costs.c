#include "model/quern-costs.h"

#include "base/quern-large.h"
#include "base/quern-object.h"
#include "import/quern-stack-summer.h"
#include "model/quern-cycles.h"

enum {
    INDEX_OF_SITES = QUERN_CALLEES + 1,
    INDEX_OF_PIECES,
};

static void clear(QuernCosts *self)
{
    for (guint i = 0; self->pruning && i < self->profile->n_parts; i++)
        quern_pruning_clear_strand(&self->all_strands[i]);
    gpointer arrays[] = {self->origins,         self->strands,
                         self->flags,           self->self_costs,
                         self->inclusive_costs, self->cycle_of_function,
                         self->cycle_costs,     self->recursion_of_function,
                         self->old_functions,   self->functions_of_old,
                         self->own_functions,   self->frames,
                         self->all_strands,     self->caller_marks};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(self->indices); i++) {
        g_free(self->indices[i].starts);
        g_free(self->indices[i].items);
    }
    g_clear_pointer(&self->stacks, quern_strand_free_stacks);
    g_clear_pointer(&self->parts, g_ptr_array_unref);
    g_clear_pointer(&self->new_paths, g_hash_table_unref);
    g_clear_object(&self->sides[QUERN_OLD]);
    g_clear_object(&self->sides[QUERN_NEW]);
    g_clear_pointer(&self->pruning, quern_pruning_free);
    g_clear_pointer(&self->labels, g_string_chunk_free);
    g_clear_object(&self->unpruned);
    g_object_unref(self->names);
    g_object_unref(self->profile);
    g_mutex_clear(&self->lock);
    g_mutex_clear(&self->stacks_lock);
}

QUERN_DEFINE_PLAIN_TYPE(QuernCosts, quern_costs, clear)

/* A function that was named from its binary passes that name on to its variants. */
static const char *label_variant(QuernCosts *self, const QuernVariant *variant)
{
    const QuernFunction *merged = &self->names->functions[variant->function];
    if (merged->label == self->profile->functions[variant->function].label)
        return variant->label;
    g_autofree char *label = g_strconcat(merged->label, variant->name + strlen(merged->name), NULL);
    return g_string_chunk_insert(self->labels, label);
}

static void split_functions(QuernCosts *self)
{
    const QuernProfile *profile = self->profile;
    self->n_functions = profile->n_variants;
    self->functions = self->own_functions = g_new(QuernFunction, self->n_functions + 1);
    self->origins = g_new(QuernOrigin, self->n_functions + 1);
    self->labels = g_string_chunk_new(1024);
    for (guint32 i = 0; i < self->n_functions; i++) {
        const QuernVariant *variant = &profile->variants[i];
        const QuernFunction *merged = &self->names->functions[variant->function];
        self->own_functions[i] = *merged;
        self->own_functions[i].name = variant->name;
        self->own_functions[i].label = label_variant(self, variant);
        self->origins[i] = (QuernOrigin){merged, variant->level, variant->context};
    }
    const QuernFunction *outside = &self->names->functions[profile->n_functions];
    self->own_functions[self->n_functions] = *outside;
    self->origins[self->n_functions] = (QuernOrigin){outside, 1, NULL};
}

static void make_frames(QuernCosts *self)
{
    const QuernProfile *profile = self->profile;
    g_autofree guint32 *identities = quern_new_indices(profile->n_variants);
    self->frames = g_new0(QuernFrame, profile->n_nodes + 1);
    for (guint32 node = profile->n_nodes; node-- > 0;)
        identities[profile->nodes[node].variant] = node;
    for (guint32 node = 0; node < profile->n_nodes; node++) {
        guint32 index = profile->nodes[node].variant;
        const QuernVariant *variant = &profile->variants[index];
        guint32 stack = variant->same_stack > 0 && !self->origins && !profile->inlining
                            ? variant->same_stack - 1
                            : index;
        gboolean is_inlined = quern_inlining_get_node(profile->inlining, node) != NULL;
        self->frames[node] =
            (QuernFrame){self->origins ? index : variant->function,
                         is_inlined ? node : identities[stack],
                         variant->level,
                         self->origins || variant->level == 1 ? QUERN_NONE : QUERN_SOME_FRAME,
                         is_inlined,
                         FALSE};
        self->frames[self->frames[node].identity].may_be_nested |=
            (profile->nodes[node].flags & QUERN_NODE_MAY_BE_NESTED) != 0;
        self->has_callers_apart |= variant->context != NULL;
    }
}

static guint32 find_deepest_level(const QuernStrand *strand)
{
    guint32 deepest = 1;
    if (!(strand->part->header.producer->quirks & QUERN_QUIRK_NAME_SUFFIXES) ||
        strand->part->has_only_inlined_levels)
        return deepest;
    for (guint32 i = 0; i < strand->n_blocks; i++)
        deepest = MAX(deepest, quern_strand_get_block(strand, i).frame->level);
    for (guint32 i = 0; i < strand->n_pairs; i++)
        deepest = MAX(deepest, quern_strand_get_pair(strand, i).callee->level);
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
static void make_strands(QuernCosts *self, const gboolean *chosen)
{
    const QuernProfile *profile = self->profile;
    g_autoptr(GHashTable) levels = g_hash_table_new(hash_run, is_same_run);
    self->all_strands = g_new(QuernStrand, profile->n_parts + 1);
    self->strands = g_new(QuernStrand, profile->n_parts + 1);
    for (guint i = 0; i < profile->n_parts; i++) {
        QuernPart *part = self->parts->pdata[i];
        self->all_strands[i] = (QuernStrand){
            part, i, profile->n_nodes, self->frames, part->n_blocks, .n_pairs = part->n_calls};
        guint32 level = find_deepest_level(&self->all_strands[i]);
        if (level > GPOINTER_TO_UINT(g_hash_table_lookup(levels, &part->header)))
            g_hash_table_insert(levels, &part->header, GUINT_TO_POINTER(level));
    }
    for (guint i = 0; i < profile->n_parts; i++) {
        QuernStrand *strand = &self->all_strands[i];
        strand->deepest_level =
            GPOINTER_TO_UINT(g_hash_table_lookup(levels, &strand->part->header));
        strand->rule = strand->part->inclusive_costs ? QUERN_RULE_CALL_TREE
                       : strand->deepest_level > 1   ? QUERN_RULE_LEVELS
                                                     : QUERN_RULE_CYCLES;
        if (!chosen || chosen[i])
            self->strands[self->n_strands++] = *strand;
        self->deepest_level = MAX(self->deepest_level, strand->deepest_level);
    }
    self->n_parts = self->n_strands;
}

static GPtrArray *list_parts(const QuernProfile *profile, QuernSpan span, gboolean split)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)quern_part_unref);
    g_auto(QuernStackSummer) summer;
    quern_stack_summer_init(&summer);
    for (guint i = 0; i < profile->n_parts; i++) {
        QuernPart *part = profile->parts[i];
        QuernSpan its_span = quern_stacks_have_times(part->stacks) ? span : QUERN_WHOLE_SPAN;
        gboolean is_spelled = split && part->stacks && part->stacks->has_spellings;
        g_ptr_array_add(
            parts,
            (is_spelled || !quern_span_is_whole(its_span)) && !quern_is_cancelled()
                ? quern_stack_summer_sum_again(&summer, part, part->stacks, its_span, is_spelled)
                : quern_part_ref(part));
    }
    return parts;
}

/* Takes @parts. */
static QuernCosts *new_from_parts(QuernNames *names, GPtrArray *parts, const gboolean *chosen,
                                  QuernSpan span, gboolean split)
{
    QuernCosts *self = g_object_new(QUERN_TYPE_COSTS, NULL);
    quern_names_work_out(names);
    self->names = g_object_ref(names);
    self->profile = g_object_ref(names->profile);
    self->parts = parts;
    self->span = span;
    self->is_sampled = (quern_profile_get_quirks(self->profile) & QUERN_QUIRK_SAMPLES) != 0;
    self->n_events = self->profile->n_events;
    self->n_slots = QUERN_SLOT_EVENTS + self->n_events;
    self->n_functions = self->profile->n_functions;
    self->functions = names->functions;
    if (split)
        split_functions(self);
    make_frames(self);
    make_strands(self, chosen);
    return self;
}

QuernCosts *quern_costs_new(QuernNames *names, const gboolean *chosen, QuernSpan span,
                            gboolean split)
{
    g_return_val_if_fail(QUERN_IS_NAMES(names), NULL);
    return new_from_parts(names, list_parts(names->profile, span, split), chosen, span, split);
}

gboolean *quern_costs_list_chosen_parts(const QuernCosts *self)
{
    gboolean *chosen = g_new0(gboolean, self->profile->n_parts + 1);
    for (guint i = 0; i < self->n_strands; i++)
        chosen[self->strands[i].index] = TRUE;
    return chosen;
}

QuernCosts *quern_costs_prune(QuernCosts *whole, GArray *prunes, gboolean is_mine)
{
    g_return_val_if_fail(!whole->unpruned && !quern_costs_is_comparison(whole), NULL);
    g_autofree gboolean *chosen = quern_costs_list_chosen_parts(whole);
    QuernCosts *self = new_from_parts(whole->names, g_ptr_array_ref(whole->parts), chosen,
                                      whole->span, whole->origins != NULL);
    guint32 outside = self->profile->n_nodes;
    quern_costs_add_up(whole);
    self->unpruned = g_object_ref(whole);
    self->pruning = quern_pruning_new(prunes, is_mine, self->names);
    self->caller_marks = g_new0(guint64, self->n_functions + 1);
    self->frames[outside] = (QuernFrame){self->n_functions++, outside, 1, .outer = QUERN_NONE};
    for (guint i = 0; i < self->profile->n_parts; i++)
        self->all_strands[i].n_frames++;
    quern_pruning_apply(self->pruning, self->all_strands, self->profile->n_parts);
    for (guint i = 0; i < whole->n_strands; i++)
        self->strands[i] = self->all_strands[whole->strands[i].index];
    return self;
}

static void add_totals(QuernCosts *self, const QuernStrand *strand)
{
    const QuernPart *part = strand->part;
    gint64 bases[QUERN_MAX_EVENTS];
    for (guint i = 0; i < part->header.width; i++)
        bases[i] = part->incomplete && part->summary[i] > 0 ? MAX(part->summary[i], part->totals[i])
                                                            : part->totals[i];
    quern_strand_add(strand, quern_part_get_totals(part), self->totals);
    quern_strand_add(strand, quern_part_get_totals(self->profile->parts[strand->index]),
                     self->run_totals);
    quern_strand_add(strand, quern_strand_view(strand, bases), self->bases);
    self->incomplete |= part->incomplete;
    quern_vector_mark(self->totals, strand->pruned ? strand->pruned->total_marks : 0);
    quern_vector_mark(self->bases, (guint64)self->totals[QUERN_SLOT_MARKS]);
    self->has_calls |= quern_strand_get_whole(strand)->n_calls > 0 || self->is_sampled;
    self->has_threads |=
        part->header.thread > 0 && !quern_part_is_same_thread(part, self->strands->part);
    self->has_addresses |= part->header.has_addresses;
    self->peak_memory = MAX(self->peak_memory, part->peak_memory);
    self->signed_events |=
        self->unpruned ? self->unpruned->signed_events : quern_strand_find_signed_events(strand);
}

/* Whether a frame can be entered while it is on the stack, with nothing to tell the two apart. */
static gboolean can_reenter(const QuernCosts *self, const QuernStrand *strand,
                            const QuernFrame *frame)
{
    if (strand->rule == QUERN_RULE_LEVELS)
        return self->origins && frame->level == strand->deepest_level;
    return strand->rule == QUERN_RULE_CYCLES;
}

/* Cycles are among real functions, as they were before inlining; but split rows are all alike. */
static guint32 get_host(const QuernCosts *self, const QuernFrame *frame)
{
    return frame->is_inlined && !self->origins
               ? self->frames[quern_inlining_get_host(self->profile->inlining, frame->identity)]
                     .function
               : frame->function;
}

static void find_cycles(QuernCosts *self)
{
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    g_autoptr(GArray) true_arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    for (const QuernStrand *strand = self->strands; strand < self->strands + self->n_strands;
         strand++) {
        for (guint32 i = 0;
             (self->origins || strand->rule != QUERN_RULE_LEVELS) && i < strand->n_pairs; i++) {
            QuernPair pair = quern_strand_get_pair(strand, i);
            QuernArc arc = {get_host(self, pair.caller), get_host(self, pair.callee)};
            if (can_reenter(self, strand, pair.caller) && can_reenter(self, strand, pair.callee))
                g_array_append_val(arcs, arc);
            else if (strand->rule == QUERN_RULE_CALL_TREE)
                g_array_append_val(true_arcs, arc);
        }
    }
    self->cycle_of_function = quern_find_cycles(self->n_functions, arcs, &self->n_cycles);
    guint32 n_recursions = 0;
    if (true_arcs->len > 0)
        self->recursion_of_function =
            quern_find_cycles(self->n_functions, true_arcs, &n_recursions);
    self->has_recursion = self->n_cycles + n_recursions > 0;
}

guint64 quern_costs_find_loose_events(const QuernCosts *self, const QuernStrand *strand,
                                      const QuernPair *pair)
{
    const QuernPartHeader *header = &strand->part->header;
    if (header->kept_event == QUERN_NONE)
        return 0;
    /* Growth needs the call tree, and what is kept comes as pairs alone. */
    if (strand->rule != QUERN_RULE_CALL_TREE)
        return (guint64)1 << header->events[QUERN_GROWTH_COLUMN];
    return (guint64)quern_costs_share_recursion(self, pair->caller->function,
                                                pair->callee->function)
           << header->kept_event;
}

/* Inclusive cost has two figures: self cost with the calls out, and the calls in. Each vector is
 * NULL where it is not wanted. The calls slot of @incoming says that it is known. */
static void add_block(const QuernStrand *strand, const QuernBlock *block, gint64 *own,
                      gint64 *incoming)
{
    if (block->inclusive.bytes)
        quern_strand_add(strand, block->inclusive, incoming);
    if (quern_strand_is_outermost(strand, block->frame))
        quern_strand_add(strand, block->inclusive.bytes ? block->inclusive : block->self, own);
}

/* Whether inlined code makes a call that the figure of its host leaves out. */
static gboolean is_in_cycle_of_host(const QuernCosts *self, const QuernStrand *strand,
                                    const QuernPair *pair)
{
    if (!pair->caller->is_inlined || pair->callee->is_inlined ||
        strand->rule != QUERN_RULE_CYCLES || self->origins)
        return FALSE;
    guint32 host = get_host(self, pair->caller);
    return host == pair->callee->function ||
           quern_costs_share_cycle(self, host, pair->callee->function);
}

static void take_from_host(const QuernStrand *strand, const QuernPair *pair, gint64 *own)
{
    gint64 negated[QUERN_MAX_EVENTS];
    for (guint column = 0; column < strand->part->header.width; column++)
        negated[column] = -MAX(quern_columns_get(pair->cost, column), -G_MAXINT64);
    quern_strand_add(strand, quern_strand_view(strand, negated), own);
}

static void add_pair(const QuernCosts *self, const QuernStrand *strand, const QuernPair *pair,
                     gint64 *own, gint64 *incoming)
{
    guint32 caller = pair->caller->function;
    guint32 callee = pair->callee->function;
    gboolean from_outermost = quern_strand_is_outermost(strand, pair->caller);
    gboolean to_outermost = quern_strand_is_outermost(strand, pair->callee);
    if (own)
        quern_vector_mark(own, quern_costs_find_loose_events(self, strand, pair));
    if (strand->rule == QUERN_RULE_CALL_TREE ||
        (from_outermost && to_outermost &&
         (caller == callee || (can_reenter(self, strand, pair->callee) &&
                               quern_costs_share_cycle(self, caller, callee)))))
        return;
    if (own && from_outermost)
        quern_strand_add(strand, pair->cost, own);
    if (incoming && to_outermost && !is_in_cycle_of_host(self, strand, pair)) {
        quern_strand_add(strand, pair->cost, incoming);
        incoming[QUERN_SLOT_CALLS] = TRUE;
    }
}

/* Makes one figure of the two, in @own. */
static void reconcile(const QuernCosts *self, guint32 function, gint64 *own, const gint64 *incoming,
                      const gint64 *totals)
{
    for (guint event = 0, slot = QUERN_SLOT_EVENTS; event < self->n_events; event++, slot++) {
        gint64 first = own[slot];
        gint64 second = incoming[QUERN_SLOT_CALLS] ? incoming[slot] : first;
        gint64 larger = MAX(first, second);
        if (self->flags[function] & QUERN_FUNCTION_MAY_BE_NESTED && totals[slot] != 0)
            quern_vector_mark(own, (guint64)1 << event);
        own[slot] = quern_costs_is_bounded(self, event) ? MIN(larger, totals[slot]) : larger;
        if (self->cycle_of_function[function] != QUERN_NONE ||
            quern_numbers_disagree(first, second) || quern_numbers_disagree(larger, own[slot]))
            quern_vector_mark(own, (guint64)1 << event);
    }
}

static void add_self_costs(QuernCosts *self)
{
    for (const QuernStrand *strand = self->strands;
         strand < self->strands + self->n_strands && !quern_is_cancelled(); strand++) {
        for (guint32 i = 0; i < strand->n_blocks; i++) {
            QuernBlock block = quern_strand_get_block(strand, i);
            gint64 *sums = self->self_costs + (gsize)block.frame->function * self->n_slots;
            quern_strand_add(strand, block.self, sums);
            quern_vector_mark(sums, block.marks);
        }
    }
}

static void add_strand(QuernCosts *self, const QuernStrand *strand, gint64 *incoming,
                       guint8 *has_frame)
{
    gsize n_slots = self->n_slots;
    /* After pruning, the sums serve only cycles. */
    gboolean needs_sums = !self->unpruned || self->n_cycles > 0;
    for (guint32 i = 0; i < strand->n_blocks; i++) {
        QuernBlock block = quern_strand_get_block(strand, i);
        gsize start = block.frame->function * n_slots;
        has_frame[block.frame->identity] = TRUE;
        if (needs_sums)
            add_block(strand, &block, self->inclusive_costs + start, incoming + start);
    }
    for (guint32 i = 0; i < strand->n_pairs; i++) {
        QuernPair pair = quern_strand_get_pair(strand, i);
        guint32 callee = pair.callee->function;
        gint64 *calls = &self->inclusive_costs[callee * n_slots + QUERN_SLOT_CALLS];
        *calls = quern_add_saturated(*calls, pair.count);
        has_frame[pair.callee->identity] = TRUE;
        if (self->caller_marks)
            self->caller_marks[callee] |= pair.marks;
        if (pair.caller->function == callee)
            self->flags[callee] |= QUERN_FUNCTION_RECURSES;
        self->has_recursion |= pair.caller->function == callee;
        if (needs_sums)
            add_pair(self, strand, &pair, self->inclusive_costs + pair.caller->function * n_slots,
                     incoming + callee * n_slots);
        if (!self->unpruned && is_in_cycle_of_host(self, strand, &pair))
            take_from_host(strand, &pair,
                           self->inclusive_costs + get_host(self, pair.caller) * n_slots);
    }
    if (strand->part->unfinished_node != QUERN_NONE)
        quern_vector_mark(self->inclusive_costs +
                              strand->frames[strand->part->unfinished_node].function * n_slots,
                          quern_mark_all_events(self->n_events));
}

static void note_frame(QuernCosts *self, guint32 node)
{
    const QuernFrame *frame = &self->frames[node];
    guint8 *flags = &self->flags[frame->function];
    self->n_present += !(*flags & QUERN_FUNCTION_PRESENT);
    QuernNodeFlags stated = node < self->profile->n_nodes ? self->profile->nodes[node].flags : 0;
    gboolean is_inlined = frame->is_inlined || stated & QUERN_NODE_IS_INLINED;
    *flags |= QUERN_FUNCTION_PRESENT | (is_inlined ? QUERN_FUNCTION_IS_INLINED : 0) |
              (!is_inlined || stated & QUERN_NODE_IS_REAL ? QUERN_FUNCTION_IS_REAL : 0) |
              (frame->may_be_nested ? QUERN_FUNCTION_MAY_BE_NESTED : 0);
    self->has_recursion |= frame->level > 1;
    if (frame->outer != QUERN_NONE)
        *flags |= QUERN_FUNCTION_HAS_VARIANTS | QUERN_FUNCTION_RECURSES;
    else if (!self->origins && node < self->profile->n_nodes &&
             quern_profile_get_variant_of_node(self->profile, node)->context)
        *flags |= QUERN_FUNCTION_HAS_VARIANTS;
}

/* To be called while inclusive costs are still each function's own figure. */
static void add_up_cycles(QuernCosts *self)
{
    self->cycle_costs = g_new0(gint64, (gsize)self->n_cycles * self->n_slots + 1);
    for (guint32 function = 0; function < self->n_functions; function++) {
        if (self->cycle_of_function[function] == QUERN_NONE)
            continue;
        gint64 *sums = self->cycle_costs + (gsize)self->cycle_of_function[function] * self->n_slots;
        quern_vector_add(sums, quern_costs_get_inclusive(self, function), self->n_events);
        for (guint event = 0, slot = QUERN_SLOT_EVENTS; event < self->n_events; event++, slot++)
            sums[slot] = quern_costs_is_bounded(self, event) ? MIN(sums[slot], self->totals[slot])
                                                             : sums[slot];
    }
}

/* It stays between the function's self cost and the total. */
static void bound_pruned(const QuernCosts *self, gint64 *inclusive, const gint64 *own,
                         const gint64 *totals)
{
    for (guint event = 0, slot = QUERN_SLOT_EVENTS; event < self->n_events; event++, slot++) {
        gboolean is_estimate = ((guint64)inclusive[QUERN_SLOT_MARKS] >> event & 1) != 0;
        gint64 bounded =
            MIN(is_estimate ? MAX(inclusive[slot], own[slot]) : inclusive[slot], totals[slot]);
        if (!quern_costs_is_bounded(self, event) ||
            (!is_estimate && (guint64)totals[QUERN_SLOT_MARKS] >> event & 1))
            continue;
        quern_vector_mark(inclusive, (guint64)quern_numbers_disagree(inclusive[slot], bounded)
                                         << event);
        inclusive[slot] = bounded;
    }
}

static gboolean is_zero(const QuernCosts *self, const gint64 *vector)
{
    gint64 any = 0;
    for (guint slot = QUERN_SLOT_CALLS; slot < self->n_slots; slot++)
        any |= vector[slot];
    return any == 0;
}

/* Pruning knows each frame's inclusive cost, also where the pieces of that are estimates. */
static void settle_pruned(QuernCosts *self)
{
    gsize stride = (gsize)QUERN_N_SUMS * self->n_slots;
    g_autofree gint64 *sums = g_new0(gint64, self->n_functions * stride);
    for (const QuernStrand *strand = self->strands; strand < self->strands + self->n_strands;
         strand++) {
        for (guint32 i = 0; i < strand->pruned->n_changes; i++) {
            guint32 function = strand->frames[strand->pruned->changes[i].frame].function;
            quern_pruning_add_change(strand, i, sums + function * stride, self->n_slots);
            self->caller_marks[function] |= strand->pruned->changes[i].call_marks;
        }
    }
    for (guint32 function = 0; function < self->n_functions; function++) {
        gint64 *inclusive = self->inclusive_costs + (gsize)function * self->n_slots;
        const gint64 *own = quern_costs_get_self(self, function);
        gboolean is_outside = quern_costs_is_outside(self, function);
        if (!(self->flags[function] & QUERN_FUNCTION_PRESENT))
            continue;
        if (is_outside)
            memcpy(inclusive, own, self->n_slots * sizeof *own);
        else
            quern_pruning_settle(inclusive, quern_costs_get_inclusive(self->unpruned, function),
                                 sums + function * stride, self->n_slots);
        bound_pruned(self, inclusive, own, self->totals);
        /* An estimate can leave a function with nothing at all. */
        if ((is_outside || inclusive[QUERN_SLOT_MARKS] != 0) && is_zero(self, inclusive) &&
            is_zero(self, own)) {
            self->flags[function] = 0;
            self->n_present--;
        }
    }
}

/* However its inlined copies nest, a function costs no more than those that hold them, and its own
 * outermost calls. */
static void bound_by_hosts(QuernCosts *self, const guint8 *has_frame)
{
    gsize n_slots = self->n_slots;
    g_autofree gint64 *bounds = g_new0(gint64, self->n_functions * n_slots + 1);
    g_autoptr(GHashTable) counted =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint32 node = self->profile->inlining->first_node; node < self->profile->n_nodes;
         node++) {
        guint32 function = self->frames[node].function;
        guint32 host =
            self->frames[quern_inlining_get_host(self->profile->inlining, node)].function;
        guint64 pair = (guint64)function << 32 | (host ^ function * 0x9e3779b1U);
        if (has_frame[node] && self->flags[function] & QUERN_FUNCTION_MAY_BE_NESTED &&
            host != function && g_hash_table_add(counted, g_memdup2(&pair, sizeof pair)))
            quern_vector_add(bounds + function * n_slots, quern_costs_get_inclusive(self, host),
                             self->n_events);
    }
    for (const QuernStrand *strand = self->strands; strand < self->strands + self->n_strands;
         strand++) {
        for (guint32 i = 0; i < strand->n_pairs; i++) {
            QuernPair pair = quern_strand_get_pair(strand, i);
            if (!pair.callee->is_inlined &&
                self->flags[pair.callee->function] & QUERN_FUNCTION_MAY_BE_NESTED &&
                (quern_strand_is_outermost(strand, pair.callee) || pair.callee->may_be_nested))
                quern_strand_add(strand, pair.cost, bounds + pair.callee->function * n_slots);
        }
    }
    for (guint32 function = 0; function < self->n_functions; function++) {
        gint64 *inclusive = self->inclusive_costs + function * n_slots;
        for (gsize slot = QUERN_SLOT_EVENTS;
             self->flags[function] & QUERN_FUNCTION_MAY_BE_NESTED && slot < n_slots; slot++)
            inclusive[slot] = MAX(MIN(inclusive[slot], bounds[function * n_slots + slot]),
                                  quern_costs_get_self(self, function)[slot]);
    }
}

void quern_costs_add_up(QuernCosts *self)
{
    g_return_if_fail(QUERN_IS_COSTS(self));
    if (self->flags)
        return;
    gsize n_slots = (gsize)self->n_functions * self->n_slots + 1;
    g_autofree guint8 *has_frame = g_new0(guint8, self->profile->n_nodes + 1);
    self->flags = g_new0(guint8, self->n_functions + 1);
    self->inclusive_costs = quern_new_large(gint64, n_slots);
    /* Self costs come last, so that their memory can serve for the calls in until then. */
    gint64 *incoming = quern_new_large(gint64, n_slots);
    find_cycles(self);
    for (guint i = 0; i < self->n_strands && !quern_is_cancelled(); i++) {
        add_totals(self, &self->strands[i]);
        add_strand(self, &self->strands[i], incoming, has_frame);
    }
    for (guint32 node = 0; node <= self->profile->n_nodes; node++)
        if (has_frame[node])
            note_frame(self, node);
    add_up_cycles(self);
    for (guint32 function = 0; !self->unpruned && function < self->n_functions; function++) {
        gint64 *inclusive = self->inclusive_costs + (gsize)function * self->n_slots;
        reconcile(self, function, inclusive, incoming + (gsize)function * self->n_slots,
                  self->totals);
    }
    self->self_costs = memset(incoming, 0, n_slots * sizeof *incoming);
    add_self_costs(self);
    if (self->unpruned)
        settle_pruned(self);
    else if (self->profile->inlining)
        bound_by_hosts(self, has_frame);
}

static void measure_in_strand(const QuernCosts *self, const QuernStrand *strand, guint32 function,
                              gint64 *inclusive)
{
    gint64 incoming[QUERN_MAX_SLOTS] = {0};
    gint64 total[QUERN_MAX_SLOTS] = {0};
    quern_strand_add(strand, quern_part_get_totals(strand->part), total);
    for (guint32 i = 0; i < strand->n_blocks; i++) {
        QuernBlock block = quern_strand_get_block(strand, i);
        if (block.frame->function == function)
            add_block(strand, &block, inclusive, incoming);
    }
    for (guint32 i = 0; i < strand->n_pairs; i++) {
        QuernPair pair = quern_strand_get_pair(strand, i);
        add_pair(self, strand, &pair, pair.caller->function == function ? inclusive : NULL,
                 pair.callee->function == function ? incoming : NULL);
        if (is_in_cycle_of_host(self, strand, &pair) && get_host(self, pair.caller) == function)
            take_from_host(strand, &pair, inclusive);
    }
    reconcile(self, function, inclusive, incoming, total);
}

void quern_costs_measure_part(const QuernCosts *self, guint part, guint32 function, gint64 *total,
                              gint64 *inclusive)
{
    g_return_if_fail(part < self->profile->n_parts);
    self = quern_costs_get_side(self, QUERN_NEW);
    const QuernStrand *strand = &self->all_strands[part];
    quern_strand_add(strand, quern_part_get_totals(strand->part), total);
    quern_vector_mark(total, strand->pruned ? strand->pruned->total_marks : 0);
    if (function >= self->n_functions)
        return;
    if (!self->unpruned || !strand->pruned || quern_costs_is_outside(self, function)) {
        measure_in_strand(self, strand, function, inclusive);
        return;
    }
    gint64 unpruned[QUERN_MAX_SLOTS] = {0};
    gint64 sums[QUERN_N_SUMS * QUERN_MAX_SLOTS] = {0};
    measure_in_strand(self->unpruned, &self->unpruned->all_strands[part], function, unpruned);
    for (guint32 i = 0; i < strand->pruned->n_changes; i++)
        if (strand->frames[strand->pruned->changes[i].frame].function == function)
            quern_pruning_add_change(strand, i, sums, self->n_slots);
    quern_pruning_settle(inclusive, unpruned, sums, self->n_slots);
    bound_pruned(self, inclusive, inclusive, total);
}

static guint32 get_owner(const QuernStrand *strand, guint kind, guint32 index)
{
    if (kind == INDEX_OF_SITES && quern_strand_get_sampled_sites(strand))
        return strand->frames[quern_sampled_sites_get(strand->pruned->sites, index)->frame]
            .function;
    if (kind == INDEX_OF_SITES)
        return strand->frames[quern_strand_get_whole(strand)->runs[index].node].function;
    if (kind == INDEX_OF_PIECES)
        return strand->frames[quern_pieces_get(strand->pruned->pieces, index)->from].function;
    QuernPair pair = quern_strand_get_pair(strand, index);
    return (kind == QUERN_CALLERS ? pair.callee : pair.caller)->function;
}

static guint32 count_items(const QuernStrand *strand, guint kind)
{
    if (kind == INDEX_OF_PIECES)
        return strand->pruned ? strand->pruned->pieces->len : 0;
    if (kind == INDEX_OF_SITES && quern_strand_get_sampled_sites(strand))
        return strand->pruned->sites->len;
    return kind == INDEX_OF_SITES ? quern_strand_get_whole(strand)->n_runs : strand->n_pairs;
}

static const QuernStrandIndex *ensure_index(QuernCosts *self, guint kind)
{
    g_return_val_if_fail(self->flags && !quern_costs_is_comparison(self), NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    QuernStrandIndex *index = &self->indices[kind];
    if (index->starts)
        return index;
    gsize *starts = index->starts = g_new0(gsize, (gsize)self->n_functions + 1);
    for (guint32 strand = 0; strand < self->n_strands; strand++)
        for (guint32 i = 0; i < count_items(&self->strands[strand], kind); i++)
            starts[get_owner(&self->strands[strand], kind, i)]++;
    for (guint32 function = 0; function < self->n_functions; function++)
        starts[function + 1] += starts[function];
    /* Each function is filled from its end, which leaves its start. */
    index->items = g_new(struct QuernStrandItem, starts[self->n_functions] + 1);
    for (guint32 strand = self->n_strands; strand-- > 0;)
        for (guint32 i = count_items(&self->strands[strand], kind); i-- > 0;)
            index->items[--starts[get_owner(&self->strands[strand], kind, i)]] =
                (struct QuernStrandItem){strand, i};
    return index;
}

const QuernStrandIndex *quern_costs_index_pairs(QuernCosts *self, QuernDirection direction)
{
    g_return_val_if_fail(QUERN_IS_COSTS(self), NULL);
    return ensure_index(self, direction);
}

const QuernStrandIndex *quern_costs_index_sites(QuernCosts *self)
{
    g_return_val_if_fail(QUERN_IS_COSTS(self), NULL);
    return ensure_index(self, INDEX_OF_SITES);
}

const QuernStrandIndex *quern_costs_index_pieces(QuernCosts *self)
{
    g_return_val_if_fail(QUERN_IS_COSTS(self), NULL);
    return ensure_index(self, INDEX_OF_PIECES);
}

const QuernStrand *quern_costs_get_stacks(QuernCosts *self)
{
    g_return_val_if_fail(self->flags && !quern_costs_is_comparison(self), NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->stacks_lock);
    if (!self->stacks && self->pruning)
        self->stacks = quern_pruning_make_stacks(self->pruning, self->strands, self->n_strands,
                                                 self->n_functions, QUERN_MAX_STACKS);
    else if (!self->stacks)
        self->stacks = quern_strand_new_stacks(self->strands, self->n_strands, self->n_functions,
                                               QUERN_MAX_STACKS);
    return self->stacks;
}

char *quern_costs_dup_short_name(const QuernCosts *self, guint32 function)
{
    g_return_val_if_fail(function < self->n_functions, NULL);
    return quern_names_shorten(quern_costs_get_names(self, function),
                               self->functions[function].label);
}
