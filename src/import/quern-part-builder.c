#include "import/quern-part-builder.h"

#include "base/quern-array.h"

/* Valgrind writes a function in a few blocks. One that keeps coming back is being logged. */
enum {
    MAX_PACKED_VISITS = 64
};

QuernPartBuilder *quern_part_builder_new(const QuernPartHeader *header,
                                         const gint64 *earlier_totals, QuernSiteWriter *writer,
                                         GArray *block_of_node)
{
    QuernPartBuilder *self = g_new0(QuernPartBuilder, 1);
    self->header = *header;
    for (guint i = 0; i < header->width; i++)
        self->grand_totals[i] = self->earlier_totals[i] = earlier_totals[header->events[i]];
    self->block_nodes = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->block_visits = g_array_new(FALSE, TRUE, sizeof(guint8));
    self->self_costs = quern_packed_costs_new();
    self->block = QUERN_NONE;
    self->first_calls = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->block_of_node = block_of_node;
    quern_call_sums_init(&self->calls);
    quern_site_tally_init(&self->tally, header->width);
    self->writer = writer;
    writer->has_addresses = header->has_addresses;
    return self;
}

void quern_part_builder_free(QuernPartBuilder *self)
{
    g_array_unref(self->block_nodes);
    g_array_unref(self->block_visits);
    g_clear_pointer(&self->self_costs, quern_packed_costs_free);
    g_array_unref(self->first_calls);
    quern_call_sums_clear(&self->calls);
    quern_site_tally_clear(&self->tally);
    g_free(self);
}

static void store_block(QuernPartBuilder *self)
{
    if (self->block != QUERN_NONE)
        quern_packed_costs_set(self->self_costs, self->block, self->node_costs, self->header.width);
}

guint32 quern_part_builder_enter_block(QuernPartBuilder *self, guint32 node)
{
    guint32 *known = quern_ensure_index(self->block_of_node, node);
    if (*known == QUERN_NONE) {
        *known = self->block_nodes->len;
        *quern_array_push(self->block_nodes, guint32) = node;
        *quern_array_push(self->first_calls, guint32) = self->calls.calls->len;
        *quern_array_push(self->block_visits, guint8) = 0;
    }
    store_block(self);
    self->block = *known;
    self->node = node;
    quern_columns_unpack(quern_packed_costs_get(self->self_costs, self->block), self->node_costs,
                         self->header.width);
    return self->block;
}

guint32 quern_part_builder_begin_block(QuernPartBuilder *self, guint32 node)
{
    guint32 block = quern_part_builder_enter_block(self, node);
    guint8 *visits = &g_array_index(self->block_visits, guint8, block);
    self->tallying = self->pack || *visits == MAX_PACKED_VISITS;
    quern_call_sums_begin_caller(&self->calls, !self->tallying && *visits == 0);
    if (!self->tallying) {
        if (*visits == 1)
            quern_call_sums_index_caller(&self->calls, node,
                                         g_array_index(self->first_calls, guint32, block));
        ++*visits;
        quern_site_writer_begin_run(self->writer, node);
    }
    return block;
}

gboolean quern_part_builder_add_call(QuernPartBuilder *self, const QuernPosition *at,
                                     const gint64 *values, guint n_costs)
{
    guint32 callee = (guint32)values[QUERN_CALL_CALLEE];
    gint64 count = values[QUERN_CALL_COUNT];
    const gint64 *costs = values + QUERN_CALL_COSTS;

    guint32 n_known = self->calls.calls->len;
    self->pair = quern_call_sums_ensure_nearby(&self->calls, self->node, callee);
    QuernPartCall *call = &g_array_index(self->calls.calls, QuernPartCall, self->pair);
    if (__builtin_add_overflow(call->count, count, &call->count))
        return FALSE;
    if (self->pair == n_known)
        quern_packed_costs_set(self->calls.costs, self->pair, costs, n_costs);
    else if (!quern_packed_costs_add(self->calls.costs, self->pair,
                                     quern_columns_view(costs, n_costs)))
        return FALSE;

    if (self->tallying) {
        QuernTalliedSite site = {at->address, at->line, at->file, self->node, callee};
        self->site = quern_site_tally_add(&self->tally, &site, count, costs, n_costs);
    } else {
        quern_site_writer_add(self->writer, QUERN_SITE_CALL, at, values,
                              QUERN_CALL_COSTS + (self->omits_lines ? 0 : n_costs));
    }
    return TRUE;
}

void quern_part_builder_add_jump(QuernPartBuilder *self, const QuernPosition *at,
                                 const gint64 *values)
{
    guint n_values = QUERN_JUMP_N_VALUES;
    while (n_values > 0 && values[n_values - 1] == 0)
        n_values--;
    if (self->writer->node != self->node)
        quern_site_writer_begin_run(self->writer, self->node);
    quern_site_writer_add(self->writer, QUERN_SITE_JUMP, at, values, n_values);
}

static QuernPackedCosts *take_costs(QuernPackedCosts **costs, gboolean is_copy)
{
    return is_copy ? quern_packed_costs_copy(*costs) : g_steal_pointer(costs);
}

/* The tally goes to @writer, which has the runs. */
static QuernPart *make_part(QuernPartBuilder *self, gboolean is_copy, QuernSiteWriter *writer)
{
    gpointer (*take)(GArray *) = is_copy ? quern_array_copy_items : quern_array_steal_items;
    store_block(self);
    QuernPart *part = quern_part_new(&self->header);
    for (guint i = 0; i < self->header.width; i++)
        part->totals[i] =
            (gint64)((guint64)self->grand_totals[i] - (guint64)self->earlier_totals[i]);
    part->n_blocks = self->block_nodes->len;
    part->block_nodes = take(self->block_nodes);
    part->self_costs = take_costs(&self->self_costs, is_copy);
    part->n_calls = self->calls.calls->len;
    part->calls = take(self->calls.calls);
    part->call_costs = take_costs(&self->calls.costs, is_copy);
    if (self->pack)
        self->pack(part, &self->tally, writer, self->pack_data);
    else
        quern_site_tally_pack(&self->tally, writer);
    part->runs = quern_site_writer_steal_runs(writer, &part->n_runs);
    return part;
}

QuernPart *quern_part_builder_snapshot(QuernPartBuilder *self)
{
    /* The tally will change, so this packing of it must not stay in the shared arena. */
    QuernArena *arena = quern_arena_new(NULL);
    QuernSiteWriter writer;
    quern_site_writer_init(&writer, arena);
    writer.has_addresses = self->header.has_addresses;
    quern_site_writer_flush(self->writer);
    g_array_append_vals(writer.runs, self->writer->runs->data, self->writer->runs->len);
    QuernPart *part = make_part(self, TRUE, &writer);
    quern_site_writer_clear(&writer);
    part->own_arena = arena;
    part->incomplete = TRUE;
    memcpy(part->summary, self->summary, sizeof part->summary);
    return part;
}

QuernPart *quern_part_builder_finish(QuernPartBuilder *self, gboolean was_cut)
{
    QuernPart *part = make_part(self, FALSE, self->writer);
    part->incomplete = was_cut;
    for (guint32 block = 0; block < part->n_blocks; block++)
        g_array_index(self->block_of_node, guint32, part->block_nodes[block]) = QUERN_NONE;
    return part;
}
