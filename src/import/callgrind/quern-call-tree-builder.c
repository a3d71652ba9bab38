#include "import/callgrind/quern-call-tree-builder.h"

#include "base/quern-array.h"
#include "base/quern-spill-stack.h"

/* A tree is folded when it is this much more than twice what its last folding left. */
enum {
    FOLD_SLACK = 128
};

/* The stack holds trees in post-order. An entry is one finished call; or, after folding, the sum
 * for one function or for one pair of caller and callee, with the other field QUERN_NONE. */
typedef struct {
    guint32 block;
    guint32 call;    /* means nothing in a root */
    guint32 n_below; /* its descendants, which lie just under it */
    guint32 n_folded;
    gint64 costs[];
} Entry;

typedef struct {
    guint32 node;
    guint32 name;
} Block;

/* The running sum for one function or call during a walk down the stack. */
typedef struct {
    guint64 covered_from; /* plus one; from there up, entries lie inside one already counted */
    gint64 costs[];
} Sum;

typedef struct {
    guint8 *sums;
    guint32 n_sums;
    GArray *touched; /* the indices of the sums in use */
} SumSet;

struct QuernCallTreeBuilder {
    QuernCallSums *calls;
    QuernCallLog *log;
    guint width;
    gboolean sound;
    gboolean has_ended;
    QuernSpillStack stack;
    GArray *blocks;
    SumSet block_sums;
    SumSet call_sums;
    GArray *site_growth; /* NULL if growth is not traced */

    guint32 open_block;
    QuernSpillStack open_calls; /* QuernResolvedSite; they can be as many as the file has */
    gint64 open_costs[QUERN_MAX_EVENTS];
    gint64 open_call_costs[QUERN_MAX_EVENTS]; /* as its lines state them */
};

/* A block with all its calls. */
typedef struct {
    guint32 block;
    const gint64 *costs;
    guint64 n_calls;
    const QuernParsedRecord *calls; /* these two are NULL for the open block */
    const QuernResolvedSite *resolved;
} WholeBlock;

QUERN_HOT_INLINE gsize sum_size(guint width)
{
    return sizeof(Sum) + width * sizeof(gint64);
}

static void add_sums(SumSet *set, guint32 highest, guint width)
{
    guint32 n_sums = highest + highest / 4 + 1;
    set->sums = g_realloc_n(set->sums, n_sums, sum_size(width));
    memset(set->sums + set->n_sums * sum_size(width), 0, (n_sums - set->n_sums) * sum_size(width));
    set->n_sums = n_sums;
}

QUERN_HOT_INLINE Sum *get_sum(const SumSet *set, guint32 index, guint width)
{
    return (gpointer)(set->sums + index * sum_size(width));
}

QuernCallTreeBuilder *quern_call_tree_builder_new(QuernPartBuilder *part, gboolean logs_calls)
{
    g_return_val_if_fail(part->block_nodes->len == 0, NULL);
    QuernCallTreeBuilder *self = g_new0(QuernCallTreeBuilder, 1);
    self->calls = &part->calls;
    self->width = part->header.width;
    self->log = logs_calls ? quern_call_log_new(part->writer->arena, self->width) : NULL;
    self->sound = TRUE;
    self->open_block = QUERN_NONE;
    self->blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    quern_spill_stack_init(&self->stack, sizeof(Entry) + self->width * sizeof(gint64));
    quern_spill_stack_init(&self->open_calls, sizeof(QuernResolvedSite));
    self->site_growth =
        part->header.kept_event != QUERN_NONE ? g_array_new(FALSE, TRUE, sizeof(gint64)) : NULL;
    self->block_sums.touched = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->call_sums.touched = g_array_new(FALSE, FALSE, sizeof(guint32));
    return self;
}

void quern_call_tree_builder_free(QuernCallTreeBuilder *self)
{
    g_clear_pointer(&self->log, quern_call_log_free);
    quern_spill_stack_clear(&self->stack);
    quern_spill_stack_clear(&self->open_calls);
    g_clear_pointer(&self->site_growth, g_array_unref);
    g_array_unref(self->blocks);
    g_free(self->block_sums.sums);
    g_array_unref(self->block_sums.touched);
    g_free(self->call_sums.sums);
    g_array_unref(self->call_sums.touched);
    g_free(self);
}

QUERN_HOT_INLINE void add_costs(gint64 *sums, const gint64 *costs, guint n_costs)
{
    for (guint i = 0; i < n_costs; i++)
        sums[i] = quern_add_saturated(sums[i], costs[i]);
}

QUERN_HOT_INLINE void count_outermost(SumSet *set, guint32 index, const Entry *entry, guint64 item,
                                      guint width)
{
    if (G_UNLIKELY(index >= set->n_sums)) {
        if (index == QUERN_NONE)
            return;
        add_sums(set, index, width);
    }
    Sum *sum = get_sum(set, index, width);
    if (G_UNLIKELY(sum->covered_from == 0)) {
        *quern_array_push(set->touched, guint32) = index;
        sum->covered_from = G_MAXUINT64;
    }
    /* With no branch, since recursion makes this a toss-up. */
    guint64 counts = 0 - (guint64)(item + 1 < sum->covered_from);
    sum->covered_from = MIN(sum->covered_from, item - entry->n_below + 1);
    for (guint i = 0; i < width; i++)
        sum->costs[i] = quern_add_saturated(sum->costs[i], entry->costs[i] & (gint64)counts);
}

QUERN_HOT_INLINE guint32 find_call(QuernCallTreeBuilder *self, guint32 caller_block,
                                   guint32 callee_block)
{
    const Block *blocks = (gpointer)self->blocks->data;
    return quern_call_sums_ensure(self->calls, blocks[caller_block].node,
                                  blocks[callee_block].node);
}

QUERN_HOT_INLINE void sum_trees_of_width(QuernCallTreeBuilder *self, guint64 start, guint32 caller,
                                         guint width)
{
    guint64 tree_start = self->stack.n_items;
    for (guint64 item = self->stack.n_items; item-- > start;) {
        const Entry *entry = quern_spill_stack_get(&self->stack, item);
        guint32 call = entry->call;
        if (item < tree_start) {
            tree_start = item - entry->n_below;
            call = caller == QUERN_NONE ? QUERN_NONE : find_call(self, caller, entry->block);
        }
        count_outermost(&self->block_sums, entry->block, entry, item, width);
        count_outermost(&self->call_sums, call, entry, item, width);
    }
}

/* Sums the trees from @start up. Their roots count as called by @caller, unless that is NONE. A
 * constant width unrolls every loop over costs. */
static void sum_trees(QuernCallTreeBuilder *self, guint64 start, guint32 caller)
{
    if (self->width == QUERN_PARSED_CALL_WIDTH)
        sum_trees_of_width(self, start, caller, QUERN_PARSED_CALL_WIDTH);
    else
        sum_trees_of_width(self, start, caller, self->width);
}

/* Returns the entry, which is of no function or call yet. */
QUERN_HOT_INLINE Entry *push(QuernCallTreeBuilder *self, const gint64 *costs, guint width)
{
    Entry *entry = quern_spill_stack_push(&self->stack);
    *entry = (Entry){.block = QUERN_NONE, .call = QUERN_NONE};
    for (guint i = 0; i < width; i++)
        entry->costs[i] = costs[i];
    return entry;
}

/* Empties @set into @vectors, or onto the stack if that is NULL. */
static void drain(QuernCallTreeBuilder *self, SumSet *set, QuernPackedCosts *vectors)
{
    for (guint i = 0; i < set->touched->len; i++) {
        guint32 index = g_array_index(set->touched, guint32, i);
        Sum *sum = get_sum(set, index, self->width);
        if (vectors)
            quern_packed_costs_add(vectors, index, quern_columns_view(sum->costs, self->width));
        else if (set == &self->call_sums)
            push(self, sum->costs, self->width)->call = index;
        else
            push(self, sum->costs, self->width)->block = index;
        memset(sum, 0, sum_size(self->width));
    }
    g_array_set_size(set->touched, 0);
}

static void fold(QuernCallTreeBuilder *self, guint64 start, guint32 caller)
{
    sum_trees(self, start, caller);
    quern_spill_stack_truncate(&self->stack, start);
    drain(self, &self->block_sums, NULL);
    drain(self, &self->call_sums, NULL);
}

static void adopt_roots(QuernCallTreeBuilder *self, guint64 start, guint32 caller)
{
    for (guint64 end = self->stack.n_items; end > start;) {
        Entry *root = quern_spill_stack_get(&self->stack, end - 1);
        root->call = find_call(self, caller, root->block);
        end -= (guint64)root->n_below + 1;
    }
}

static guint64 checksum_of(guint32 name)
{
    guint64 mixed = (name + 1ULL) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 29;
}

QUERN_HOT_INLINE const QuernResolvedSite *get_call(QuernCallTreeBuilder *self, WholeBlock whole,
                                                   guint64 index)
{
    return whole.resolved ? &whole.resolved[whole.calls[index].site]
                          : quern_spill_stack_get(&self->open_calls, index);
}

/* The calls of a block stand in the order of the blocks that they claim. */
QUERN_HOT_INLINE void trace_growth(QuernCallTreeBuilder *self, WholeBlock whole)
{
    guint64 end = self->stack.n_items;
    for (guint64 index = whole.n_calls; index-- > 0;) {
        const Entry *root = quern_spill_stack_get(&self->stack, end - 1);
        guint32 site = get_call(self, whole, index)->site;
        end -= (guint64)root->n_below + 1;
        if (site >= self->site_growth->len)
            g_array_set_size(self->site_growth, site + 1);
        add_costs(&g_array_index(self->site_growth, gint64, site),
                  &root->costs[QUERN_GROWTH_COLUMN], 1);
    }
}

/* Returns FALSE, and changes nothing, if the waiting blocks are not its callees. */
QUERN_HOT_INLINE gboolean add_whole_block(QuernCallTreeBuilder *self, WholeBlock whole, guint width)
{
    gint64 total[QUERN_MAX_EVENTS];
    for (guint i = 0; i < width; i++)
        total[i] = whole.costs[i];

    guint64 start = self->stack.n_items;
    guint64 lowest_root = start;
    guint32 n_folded = 0;
    /* A call may give its callee another file, or stand in another place; the names must agree. */
    gboolean has_other_nodes = FALSE;
    guint64 checksum = 0;
    for (guint64 index = whole.n_calls; index-- > 0;) {
        if (G_UNLIKELY(start == 0))
            return FALSE;
        const QuernResolvedSite *call = get_call(self, whole, index);
        Entry *root = quern_spill_stack_get(&self->stack, lowest_root = start - 1);
        const Block *callee = &g_array_index(self->blocks, Block, root->block);
        if (G_UNLIKELY(callee->node != call->node)) {
            has_other_nodes = TRUE;
            checksum += checksum_of(callee->name) - checksum_of(call->name);
        }
        root->call = call->pair;
        add_costs(total, root->costs, width);
        n_folded = MAX(n_folded, root->n_folded);
        start -= (guint64)root->n_below + 1;
    }
    if (checksum != 0)
        return FALSE;

    if (width > QUERN_GROWTH_COLUMN &&
        total[QUERN_GROWTH_COLUMN] != whole.costs[QUERN_GROWTH_COLUMN] && self->site_growth)
        trace_growth(self, whole);
    /* A root that has gone to disk cannot be told its caller where it lies. */
    if (lowest_root < self->stack.n_spilled ||
        self->stack.n_items - start > 2 * (guint64)n_folded + FOLD_SLACK) {
        fold(self, start, whole.block);
        n_folded = (guint32)(self->stack.n_items - start);
    } else if (has_other_nodes) {
        adopt_roots(self, start, whole.block);
    }
    guint32 n_below = (guint32)(self->stack.n_items - start);
    Entry *entry = push(self, total, width);
    entry->block = whole.block;
    entry->n_below = n_below;
    entry->n_folded = n_folded;
    if (self->log)
        quern_call_log_add(self->log, whole.block, whole.n_calls, total, width);
    return TRUE;
}

gboolean quern_call_tree_builder_can_finish(QuernCallTreeBuilder *self)
{
    if (!self->sound || self->open_block == QUERN_NONE)
        return TRUE;
    if (!add_whole_block(
            self,
            (WholeBlock){self->open_block, self->open_costs, .n_calls = self->open_calls.n_items},
            self->width))
        return FALSE;
    self->open_block = QUERN_NONE;
    return TRUE;
}

static void close_open_block(QuernCallTreeBuilder *self)
{
    if (!quern_call_tree_builder_can_finish(self))
        self->sound = FALSE;
}

QUERN_HOT_INLINE void note_block(QuernCallTreeBuilder *self, const QuernResolvedSite *head)
{
    if (G_UNLIKELY(head->block == self->blocks->len))
        g_array_append_vals(self->blocks, &(Block){head->node, head->name}, 1);
}

void quern_call_tree_builder_begin_block(QuernCallTreeBuilder *self, const QuernResolvedSite *head)
{
    close_open_block(self);
    note_block(self, head);
    self->open_block = head->block;
    quern_spill_stack_truncate(&self->open_calls, 0);
    for (guint i = 0; i < self->width; i++)
        self->open_costs[i] = self->open_call_costs[i] = 0;
}

void quern_call_tree_builder_add_self(QuernCallTreeBuilder *self, const gint64 *costs,
                                      guint n_costs)
{
    add_costs(self->open_costs, costs, n_costs);
}

void quern_call_tree_builder_add_call(QuernCallTreeBuilder *self, const QuernResolvedSite *call,
                                      gint64 count, const gint64 *costs, guint n_costs)
{
    add_costs(self->open_call_costs, costs, n_costs);
    if (count != 1)
        self->sound = FALSE;
    *(QuernResolvedSite *)quern_spill_stack_push(&self->open_calls) = *call;
}

static void add_record(QuernCallTreeBuilder *self, const QuernParsedRecord *record,
                       const QuernResolvedSite *site)
{
    g_assert(self->width <= QUERN_PARSED_CALL_WIDTH);
    const gint64 costs[] = {record->costs[0], record->costs[1]};
    if (site->block == QUERN_NONE) {
        quern_call_tree_builder_add_call(self, site, 1, costs, self->width);
    } else {
        quern_call_tree_builder_begin_block(self, site);
        quern_call_tree_builder_add_self(self, costs, self->width);
    }
}

/* From one head up to the head @last. */
QUERN_HOT_INLINE void add_whole_blocks(QuernCallTreeBuilder *self, const QuernParsedRecord *head,
                                       const QuernParsedRecord *last,
                                       const QuernResolvedSite *resolved, guint width)
{
    while (head < last && self->sound) {
        const QuernParsedRecord *next = head + 1;
        while (resolved[next->site].block == QUERN_NONE)
            next++;
        const gint64 costs[] = {head->costs[0], head->costs[1]};
        if (!add_whole_block(self,
                             (WholeBlock){resolved[head->site].block, costs,
                                          (guint64)(next - head - 1), head + 1, resolved},
                             width))
            self->sound = FALSE;
        head = next;
    }
}

void quern_call_tree_builder_add_records(QuernCallTreeBuilder *self,
                                         const QuernParsedRecord *records, guint n_records,
                                         const QuernResolvedSite *resolved, guint n_sites)
{
    for (guint i = 0; i < n_sites; i++)
        note_block(self, &resolved[i]);
    /* The first calls are those of the open block, and the last block may go on. */
    const QuernParsedRecord *end = records + n_records;
    const QuernParsedRecord *first = records;
    for (; first < end && resolved[first->site].block == QUERN_NONE; first++)
        add_record(self, first, &resolved[first->site]);
    if (first == end)
        return;
    const QuernParsedRecord *last = end - 1;
    while (resolved[last->site].block == QUERN_NONE)
        last--;
    close_open_block(self);
    if (self->width == QUERN_PARSED_CALL_WIDTH)
        add_whole_blocks(self, first, last, resolved, QUERN_PARSED_CALL_WIDTH);
    else
        add_whole_blocks(self, first, last, resolved, 1);
    for (; last < end; last++)
        add_record(self, last, &resolved[last->site]);
}

void quern_call_tree_builder_finish(QuernCallTreeBuilder *self, gboolean was_cut)
{
    if (!quern_call_tree_builder_can_finish(self) && !was_cut)
        self->sound = FALSE;
    self->has_ended = TRUE;
}

void quern_call_tree_builder_report(QuernCallTreeBuilder *self, QuernPart *part)
{
    if (!self->sound)
        return;
    sum_trees(self, 0, QUERN_NONE);
    if (self->stack.failed || self->open_calls.failed) {
        self->sound = FALSE;
        return;
    }
    part->inclusive_costs = quern_packed_costs_new();
    if (self->open_block != QUERN_NONE) {
        /* Its callees are not known, so its call lines have to be believed. */
        quern_packed_costs_set(part->inclusive_costs, self->open_block, self->open_costs,
                               self->width);
        quern_packed_costs_add(part->inclusive_costs, self->open_block,
                               quern_columns_view(self->open_call_costs, self->width));
        part->unfinished_node = part->block_nodes[self->open_block];
    }
    for (guint32 call = 0; call < part->n_calls; call++) {
        gboolean is_summed = call < self->call_sums.n_sums &&
                             get_sum(&self->call_sums, call, self->width)->covered_from > 0;
        if (is_summed || part->calls[call].caller != part->unfinished_node)
            quern_packed_costs_set(part->call_costs, call, NULL, 0);
    }
    drain(self, &self->block_sums, part->inclusive_costs);
    drain(self, &self->call_sums, part->call_costs);
    if (self->has_ended && self->log) {
        quern_call_log_close(self->log);
        part->call_log = g_steal_pointer(&self->log);
    }
}

const GArray *quern_call_tree_builder_get_site_growth(const QuernCallTreeBuilder *self)
{
    return self->sound ? self->site_growth : NULL;
}
