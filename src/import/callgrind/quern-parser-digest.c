/* Takes the stretches of a digest in place of their lines. */
#include "import/callgrind/quern-parser-private.h"

QuernLayout quern_parser_get_layout(const QuernParser *self)
{
    const QuernPartHeader *header = self->part ? &self->part->header : NULL;
    if (!header || self->has_basic_blocks || !(header->has_addresses || header->has_lines))
        return 0;
    QuernLayout layout = header->width | (header->has_addresses ? QUERN_LAYOUT_ADDRESSES : 0) |
                         (header->has_lines ? QUERN_LAYOUT_LINES : 0);
    if (!self->part->ledger)
        return layout;
    return header->has_addresses || header->width > QUERN_DIGEST_CALL_WIDTH
               ? 0
               : layout | QUERN_LAYOUT_BLOCK_PER_CALL;
}

static gboolean take_costs(QuernParser *self, const QuernDigest *digest,
                           const QuernStretch *stretch)
{
    QuernPosition *at = &self->body.at;
    QuernPartBuilder *part = self->part;
    QuernSiteWriter *writer = part->writer;
    if (part->tallying || self->body.jump_file.is_set || self->body.jump_function != QUERN_NONE ||
        (stretch->anchors & QUERN_LAYOUT_ADDRESSES && stretch->address != at->address) ||
        (stretch->anchors & QUERN_LAYOUT_LINES && stretch->line != at->line) ||
        writer->cursor >= writer->limit || writer->at.file != at->file ||
        writer->at.address != at->address || writer->at.line != at->line)
        return FALSE;
    const gint64 *sums = &g_array_index(digest->sums, gint64, stretch->first_sum);
    gboolean overflows = FALSE;
    for (guint i = 0; i < stretch->n_sums; i++)
        overflows |= MAX(part->node_costs[i], part->grand_totals[i]) > G_MAXINT64 - sums[i];
    if (overflows)
        return FALSE;
    for (guint i = 0; i < stretch->n_sums; i++) {
        part->node_costs[i] += sums[i];
        part->grand_totals[i] += sums[i];
    }
    writer->cursor =
        mempcpy(writer->cursor, digest->items->data + stretch->first, stretch->n_items);
    writer->at.address = at->address += stretch->address_step;
    writer->at.line = at->line += stretch->line_step;
    return TRUE;
}

/* Returns FALSE if one of its ids is not defined. */
static gboolean name_site(QuernParser *self, const QuernDigestSite *site, QuernNode *node)
{
    const QuernIdEntry *file = quern_id_table_find(&self->ids[QUERN_NAMES_FILE], site->file_id);
    const QuernIdEntry *function =
        quern_id_table_find(&self->ids[QUERN_NAMES_FUNCTION], site->function_id);
    if (file && function)
        *node = (QuernNode){.name = function->string,
                            .file = file->string,
                            .object = self->body.object,
                            .id = site->function_id,
                            .flags = site->caller == QUERN_DIGEST_BLOCK ? QUERN_NODE_HAS_BLOCK : 0};
    return file && function;
}

/* Adds each site's sums to the part, and tells @targets what it is to the ledger. */
static gboolean sum_sites(QuernParser *self, const QuernDigestSite *sites, const QuernNode *names,
                          guint n_sites, QuernLedgerTarget *targets)
{
    QuernPartBuilder *part = self->part;
    guint32 open_node = part->node;
    gboolean fits = TRUE;
    for (guint i = 0; i < n_sites; i++) {
        const QuernDigestSite *site = &sites[i];
        guint32 node = quern_parser_ensure_node(self, names[i]);
        targets[i] = (QuernLedgerTarget){QUERN_NONE, node, names[i].name, QUERN_NONE};
        if (site->caller == QUERN_DIGEST_BLOCK) {
            targets[i].block = quern_part_builder_enter_block(part, node);
            fits &=
                quern_part_builder_sum_cost(part, &(QuernPosition){0, site->line, names[i].file},
                                            site->costs, part->header.width);
            continue;
        }
        gboolean is_in_open = site->caller == QUERN_NONE;
        const gint64 values[] = {node, site->count, site->costs[0], site->costs[1]};
        part->node = is_in_open ? open_node : targets[site->caller].node;
        fits &= quern_part_builder_sum_call(
            part,
            &(QuernPosition){0, site->line,
                             is_in_open ? self->body.at.file : names[site->caller].file},
            values, part->header.width);
        targets[i].site = part->site;
    }
    part->node = open_node;
    return fits;
}

/* Leaves the parser as the lines would have. */
static void end_calls(QuernParser *self, const QuernDigestRecord *records, guint n_records,
                      const QuernDigestSite *sites, const QuernNode *names)
{
    QuernBodyState *body = &self->body;
    guint32 last = records[n_records - 1].site;
    guint32 block = sites[last].caller == QUERN_DIGEST_BLOCK ? last : sites[last].caller;
    body->at.line = sites[last].line;
    while (n_records > 0 && sites[records[n_records - 1].site].caller == QUERN_DIGEST_BLOCK)
        n_records--;
    if (n_records > 0)
        body->callee = (QuernName){names[records[n_records - 1].site].name,
                                   names[records[n_records - 1].site].id};
    if (block == QUERN_NONE)
        return;
    body->function = names[block];
    body->at.file = body->home_file = names[block].file;
    body->has_home_file = TRUE;
    quern_part_builder_enter_block(self->part, quern_parser_ensure_node(self, names[block]));
}

static gboolean take_calls(QuernParser *self, const QuernDigest *digest,
                           const QuernStretch *stretch)
{
    const QuernDigestSite *sites =
        &g_array_index(digest->sites, QuernDigestSite, stretch->first_sum);
    const QuernDigestRecord *records =
        (const QuernDigestRecord *)(gconstpointer)digest->items->data + stretch->first;
    if (!self->clues.has_structure || self->body.callee_object.is_set)
        return FALSE;
    g_autofree QuernNode *names = g_new(QuernNode, stretch->n_sums);
    for (guint i = 0; i < stretch->n_sums; i++)
        if (!name_site(self, &sites[i], &names[i]))
            return FALSE;
    g_autofree QuernLedgerTarget *targets = g_new(QuernLedgerTarget, stretch->n_sums);
    if (!sum_sites(self, sites, names, stretch->n_sums, targets)) {
        self->line++;
        quern_parser_fail_overflow(self);
        return FALSE;
    }
    quern_ledger_add_records(self->part->ledger, records, stretch->n_items, targets);
    self->body.callee_file.is_set = FALSE;
    end_calls(self, records, stretch->n_items, sites, names);
    return TRUE;
}

gboolean quern_parser_take_stretch(QuernParser *self, const QuernDigest *digest,
                                   const QuernStretch *stretch)
{
    if (self->body.await != QUERN_AWAIT_SELF || digest->layout != quern_parser_get_layout(self) ||
        !(self->part->ledger ? take_calls : take_costs)(self, digest, stretch))
        return FALSE;
    self->line += stretch->n_lines;
    return TRUE;
}
