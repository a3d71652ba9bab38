#include "import/callgrind/quern-call-tree-builder.h"

#include "base/quern-spill-stack.h"

/* A tree is folded when it is this much more than twice what its last folding left. */
enum {
    FOLD_SLACK = 256
};

/* The stack holds trees in post-order. An entry is one finished call; or, after folding, the sum
 * for one function or for one pair of caller and callee, with the other field QUERN_NONE. */
typedef struct {
    guint32 block;
    guint32 call;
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
    GArray *sums;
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

    guint32 open_block;
    guint64 n_callees;
    GArray *site_growth;        /* NULL if growth is not traced */
    QuernSpillStack open_sites; /* of its calls, in order */
    guint64 callee_checksum;    /* the list of callees can be as long as the file */
    gint64 open_costs[QUERN_MAX_EVENTS];
    gint64 open_call_costs[QUERN_MAX_EVENTS]; /* as its lines state them */
};

static gsize sum_size(const QuernCallTreeBuilder *self)
{
    return sizeof(Sum) + self->width * sizeof(gint64);
}

static void init_sums(const QuernCallTreeBuilder *self, SumSet *set)
{
    set->sums = g_array_new(FALSE, TRUE, (guint)sum_size(self));
    set->touched = g_array_new(FALSE, FALSE, sizeof(guint32));
}

static Sum *get_sum(const QuernCallTreeBuilder *self, const SumSet *set, guint32 index)
{
    return (gpointer)(set->sums->data + index * sum_size(self));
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
    quern_spill_stack_init(&self->open_sites, sizeof(guint32));
    self->site_growth =
        part->header.kept_event != QUERN_NONE ? g_array_new(FALSE, TRUE, sizeof(gint64)) : NULL;
    init_sums(self, &self->block_sums);
    init_sums(self, &self->call_sums);
    return self;
}

void quern_call_tree_builder_free(QuernCallTreeBuilder *self)
{
    g_clear_pointer(&self->log, quern_call_log_free);
    quern_spill_stack_clear(&self->stack);
    quern_spill_stack_clear(&self->open_sites);
    g_clear_pointer(&self->site_growth, g_array_unref);
    g_array_unref(self->blocks);
    g_array_unref(self->block_sums.sums);
    g_array_unref(self->block_sums.touched);
    g_array_unref(self->call_sums.sums);
    g_array_unref(self->call_sums.touched);
    g_free(self);
}

QUERN_HOT_INLINE void add_costs(gint64 *sums, const gint64 *costs, guint n_costs)
{
    for (guint i = 0; i < n_costs; i++)
        sums[i] = quern_add_saturated(sums[i], costs[i]);
}

QUERN_HOT_INLINE void count_outermost(QuernCallTreeBuilder *self, SumSet *set, guint32 index,
                                      const Entry *entry, guint64 item, guint width)
{
    if (index == QUERN_NONE)
        return;
    if (G_UNLIKELY(index >= set->sums->len))
        g_array_set_size(set->sums, index + 1);
    Sum *sum = get_sum(self, set, index);
    if (G_UNLIKELY(sum->covered_from == 0)) {
        g_array_append_val(set->touched, index);
        sum->covered_from = G_MAXUINT64;
    }
    /* With no branch, since recursion makes this a toss-up. */
    guint64 counts = 0 - (guint64)(item + 1 < sum->covered_from);
    sum->covered_from ^= (sum->covered_from ^ (item - entry->n_below + 1)) & counts;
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

/* Sums the trees from @start up. Their roots count as called by @caller, unless that is NONE. */
QUERN_HOT_INLINE void sum_trees(QuernCallTreeBuilder *self, guint64 start, guint32 caller,
                                guint width)
{
    guint64 tree_start = self->stack.n_items;
    for (guint64 item = self->stack.n_items; item-- > start;) {
        const Entry *entry = quern_spill_stack_get(&self->stack, item);
        guint32 call = entry->call;
        if (item < tree_start) {
            tree_start = item - entry->n_below;
            if (caller != QUERN_NONE)
                call = find_call(self, caller, entry->block);
        }
        count_outermost(self, &self->block_sums, entry->block, entry, item, width);
        count_outermost(self, &self->call_sums, call, entry, item, width);
    }
}

QUERN_HOT_INLINE void push(QuernCallTreeBuilder *self, const Entry *head, const gint64 *costs,
                           guint width)
{
    Entry *entry = quern_spill_stack_push(&self->stack);
    *entry = *head;
    for (guint i = 0; i < width; i++)
        entry->costs[i] = costs[i];
}

/* Empties @set into @vectors, or onto the stack if that is NULL. */
static void drain(QuernCallTreeBuilder *self, SumSet *set, QuernPackedCosts *vectors)
{
    gboolean of_calls = set == &self->call_sums;
    for (guint i = 0; i < set->touched->len; i++) {
        guint32 index = g_array_index(set->touched, guint32, i);
        Sum *sum = get_sum(self, set, index);
        if (vectors)
            quern_packed_costs_add(vectors, index, quern_columns_view(sum->costs, self->width));
        else
            push(self,
                 &(Entry){.block = of_calls ? QUERN_NONE : index,
                          .call = of_calls ? index : QUERN_NONE},
                 sum->costs, self->width);
        memset(sum, 0, sum_size(self));
    }
    g_array_set_size(set->touched, 0);
}

QUERN_HOT_INLINE void fold(QuernCallTreeBuilder *self, guint64 start, guint width)
{
    sum_trees(self, start, self->open_block, width);
    quern_spill_stack_truncate(&self->stack, start);
    drain(self, &self->block_sums, NULL);
    drain(self, &self->call_sums, NULL);
}

QUERN_HOT_INLINE void adopt_roots(QuernCallTreeBuilder *self, guint64 start)
{
    for (guint64 end = self->stack.n_items; end > start;) {
        Entry *root = quern_spill_stack_get(&self->stack, end - 1);
        root->call = find_call(self, self->open_block, root->block);
        end -= (guint64)root->n_below + 1;
    }
}

static guint64 checksum_of(guint32 name)
{
    guint64 mixed = (name + 1ULL) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 29;
}

/* The calls of a block stand in the order of the blocks that they claim. */
static void trace_growth(QuernCallTreeBuilder *self)
{
    guint64 end = self->stack.n_items;
    for (guint64 call = self->n_callees; call-- > 0;) {
        const Entry *root = quern_spill_stack_get(&self->stack, end - 1);
        guint32 site = *(const guint32 *)quern_spill_stack_get(&self->open_sites, call);
        end -= (guint64)root->n_below + 1;
        if (site >= self->site_growth->len)
            g_array_set_size(self->site_growth, site + 1);
        add_costs(&g_array_index(self->site_growth, gint64, site),
                  &root->costs[QUERN_GROWTH_COLUMN], 1);
    }
}

/* Returns FALSE, and changes nothing, if the waiting blocks are not the open block's callees. */
QUERN_HOT_INLINE gboolean close_block(QuernCallTreeBuilder *self, guint width)
{
    gint64 total[QUERN_MAX_EVENTS];
    for (guint i = 0; i < width; i++)
        total[i] = self->open_costs[i];

    guint64 start = self->stack.n_items;
    guint64 lowest_root = start;
    guint64 checksum = 0;
    guint32 n_folded = 0;
    for (guint64 i = 0; i < self->n_callees; i++) {
        if (start == 0)
            return FALSE;
        lowest_root = start - 1;
        const Entry *root = quern_spill_stack_get(&self->stack, lowest_root);
        checksum += checksum_of(g_array_index(self->blocks, Block, root->block).name);
        add_costs(total, root->costs, width);
        n_folded = MAX(n_folded, root->n_folded);
        start -= (guint64)root->n_below + 1;
    }
    if (checksum != self->callee_checksum)
        return FALSE;

    if (width > QUERN_GROWTH_COLUMN && self->site_growth &&
        total[QUERN_GROWTH_COLUMN] != self->open_costs[QUERN_GROWTH_COLUMN])
        trace_growth(self);
    /* A root that has gone to disk cannot be told its caller where it lies. */
    if (lowest_root < self->stack.n_spilled ||
        self->stack.n_items - start > 2 * (guint64)n_folded + FOLD_SLACK) {
        fold(self, start, width);
        n_folded = (guint32)(self->stack.n_items - start);
    } else {
        adopt_roots(self, start);
    }
    push(self,
         &(Entry){self->open_block, QUERN_NONE, (guint32)(self->stack.n_items - start), n_folded},
         total, width);
    if (self->log)
        quern_call_log_add(self->log, self->open_block, self->n_callees, total, width);
    self->open_block = QUERN_NONE;
    return TRUE;
}

QUERN_HOT_INLINE void begin_block(QuernCallTreeBuilder *self, guint32 block, guint32 node,
                                  guint32 name, guint width)
{
    if (self->sound && self->open_block != QUERN_NONE)
        self->sound = close_block(self, width);
    if (block == self->blocks->len)
        g_array_append_vals(self->blocks, &(Block){node, name}, 1);
    self->open_block = block;
    self->n_callees = 0;
    self->callee_checksum = 0;
    quern_spill_stack_truncate(&self->open_sites, 0);
    for (guint i = 0; i < width; i++)
        self->open_costs[i] = self->open_call_costs[i] = 0;
}

void quern_call_tree_builder_begin_block(QuernCallTreeBuilder *self, guint32 block, guint32 node,
                                         guint32 name)
{
    begin_block(self, block, node, name, self->width);
}

void quern_call_tree_builder_add_self(QuernCallTreeBuilder *self, const gint64 *costs,
                                      guint n_costs)
{
    add_costs(self->open_costs, costs, n_costs);
}

QUERN_HOT_INLINE void add_callee(QuernCallTreeBuilder *self, guint32 name, guint32 site)
{
    self->n_callees++;
    self->callee_checksum += checksum_of(name);
    *(guint32 *)quern_spill_stack_push(&self->open_sites) = site;
}

void quern_call_tree_builder_add_call(QuernCallTreeBuilder *self, guint32 callee_name, guint32 site,
                                      gint64 count, const gint64 *costs, guint n_costs)
{
    add_costs(self->open_call_costs, costs, n_costs);
    if (count != 1)
        self->sound = FALSE;
    add_callee(self, callee_name, site);
}

QUERN_HOT_INLINE void add_records(QuernCallTreeBuilder *self, const QuernParsedRecord *records,
                                  guint n_records, const QuernResolvedSite *resolved, guint width)
{
    for (const QuernParsedRecord *record = records; record < records + n_records; record++) {
        const QuernResolvedSite *site = &resolved[record->site];
        const gint64 costs[] = {record->costs[0], record->costs[1]};
        if (site->block == QUERN_NONE) {
            add_costs(self->open_call_costs, costs, width);
            add_callee(self, site->name, site->site);
        } else {
            begin_block(self, site->block, site->node, site->name, width);
            for (guint i = 0; i < width; i++)
                self->open_costs[i] = costs[i];
        }
    }
}

/* A constant width unrolls every loop over costs. */
void quern_call_tree_builder_add_records(QuernCallTreeBuilder *self,
                                         const QuernParsedRecord *records, guint n_records,
                                         const QuernResolvedSite *resolved)
{
    if (self->width == QUERN_PARSED_CALL_WIDTH)
        add_records(self, records, n_records, resolved, QUERN_PARSED_CALL_WIDTH);
    else
        add_records(self, records, n_records, resolved, 1);
}

gboolean quern_call_tree_builder_can_finish(QuernCallTreeBuilder *self)
{
    return !self->sound || self->open_block == QUERN_NONE || close_block(self, self->width);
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
    sum_trees(self, 0, QUERN_NONE, self->width);
    if (self->stack.failed || self->open_sites.failed) {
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
        gboolean is_summed = call < self->call_sums.sums->len &&
                             get_sum(self, &self->call_sums, call)->covered_from > 0;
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
