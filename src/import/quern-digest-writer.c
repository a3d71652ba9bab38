#include "import/quern-digest-writer.h"

#include "import/quern-digest-balance.h"
#include "import/quern-digest-stacks.h"
#include "import/quern-importer.h"

enum {
    /* Of sites. Less is not worth a round trip. */
    PAGE_SIZE = 128 * 1024
};

typedef struct {
    QuernBuilder *builder;
    GString *out;
    QuernDetailsFunc keep_details;
    gpointer user_data;
    guint32 *block_of_node; /* in the part that is being written */
    const GArray *places;   /* the latest that were written */
    gboolean has_failed;
} Writer;

/* Names with their callers repeat each other's pieces, so each piece is spelled once. */
static void put_strings(const Writer *self)
{
    const QuernStrings *strings = &self->builder->strings;
    QuernArena *arena = quern_arena_new(NULL);
    QuernStrings pieces;
    quern_strings_init(&pieces, arena);
    quern_put_number(self->out, strings->texts->len);
    for (guint32 i = 0; i < strings->texts->len; i++) {
        for (const char *at = quern_strings_get(strings, i), *end; at; at = *end ? end + 1 : NULL) {
            end = strchrnul(at, '\'');
            guint32 n_known = pieces.texts->len;
            guint32 piece = quern_strings_intern(&pieces, at, (gsize)(end - at));
            quern_put_number(self->out,
                             (guint64)(piece == n_known ? 0 : piece + 1) << 1 | (*end != '\0'));
            if (piece == n_known) {
                quern_put_number(self->out, (guint64)(end - at));
                g_string_append_len(self->out, at, end - at);
            }
        }
        quern_put_number(self->out,
                         g_hash_table_contains(self->builder->paths, GUINT_TO_POINTER(i)) != FALSE);
    }
    quern_strings_clear(&pieces);
    quern_arena_unref(arena);
}

static void put_text(const Writer *self, const char *text)
{
    quern_put_number(self->out, text ? strlen(text) + 1 : 0);
    g_string_append(self->out, text ? text : "");
}

static void put_producer(Writer *self, const QuernProducer *producer)
{
    for (guint i = 0; quern_importers[i]; i++) {
        for (guint j = 0; quern_importers[i]->producers && quern_importers[i]->producers[j]; j++) {
            if (quern_importers[i]->producers[j] == producer) {
                quern_put_number(self->out, i);
                quern_put_number(self->out, j);
                return;
            }
        }
    }
    self->has_failed = TRUE;
}

static void put_events(Writer *self)
{
    const GArray *events = self->builder->events;
    const GArray *formulas = self->builder->formulas;
    quern_put_number(self->out, events->len);
    for (guint i = 0; i < events->len; i++) {
        const QuernEvent *event = &g_array_index(events, QuernEvent, i);
        put_text(self, event->name);
        put_text(self, event->long_name);
        put_producer(self, event->producer);
        quern_put_number(self->out, event->is_inferred != FALSE);
    }
    quern_put_number(self->out, formulas->len);
    for (guint i = 0; i < formulas->len; i++) {
        const QuernEvent *formula = &g_array_index(formulas, QuernEvent, i);
        put_text(self, formula->name);
        put_text(self, formula->long_name);
        put_text(self, formula->formula);
        quern_put_number(self->out, formula->line);
    }
}

static void put_warnings(const Writer *self)
{
    quern_put_number(self->out, self->builder->warnings->len);
    for (guint i = 0; i < self->builder->warnings->len; i++) {
        const QuernWarning *warning = &g_array_index(self->builder->warnings, QuernWarning, i);
        put_text(self, warning->message);
        quern_put_number(self->out, warning->line);
        quern_put_number(self->out, warning->count);
    }
}

static void put_nodes(const Writer *self)
{
    QuernNode before = {0};
    quern_put_number(self->out, self->builder->nodes->len);
    for (guint32 i = 0; i < self->builder->nodes->len; i++) {
        const QuernNode *node = quern_builder_get_node(self->builder, i);
        quern_put_signed(self->out, (gint64)node->name - before.name);
        quern_put_signed(self->out, (gint64)node->id - before.id);
        quern_put_index(self->out, node->file);
        quern_put_index(self->out, node->object);
        quern_put_index(self->out, node->label - 1);
        quern_put_number(self->out, node->id_part);
        quern_put_number(self->out, node->flags);
        quern_put_number(self->out, node->base_length);
        before = *node;
    }
}

static void put_header(Writer *self, const QuernPartHeader *header)
{
    const char *texts[] = {header->creator, header->command, header->trigger, header->thread_name};
    const guint64 numbers[] = {header->pid,
                               header->number,
                               header->thread,
                               header->ends_run != FALSE,
                               header->has_addresses != FALSE,
                               header->has_lines != FALSE,
                               header->width};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        put_text(self, texts[i]);
    put_producer(self, header->producer);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        quern_put_number(self->out, numbers[i]);
    for (guint i = 0; i < header->width; i++)
        quern_put_number(self->out, header->events[i]);
    quern_put_index(self->out, header->kept_event);
}

static void put_vectors(const Writer *self, const gint64 *vectors, gsize n_vectors, guint width)
{
    for (gsize first = 0; first < n_vectors; first += QUERN_DIGEST_BAND)
        for (guint column = 0; column < width; column++)
            for (gsize i = first; i < MIN(first + QUERN_DIGEST_BAND, n_vectors); i++)
                quern_put_signed(self->out, vectors[i * width + column]);
}

static void put_packed(const Writer *self, const QuernPackedCosts *costs, gsize n_vectors,
                       guint width)
{
    g_autofree gint64 *vectors = quern_packed_costs_unpack(costs, n_vectors, width);
    put_vectors(self, vectors, n_vectors, width);
}

static void put_blocks(Writer *self, const QuernPart *part)
{
    quern_put_number(self->out, part->n_blocks);
    for (guint32 i = 0; i < part->n_blocks; i++) {
        quern_put_signed(self->out,
                         (gint64)part->block_nodes[i] - (i > 0 ? part->block_nodes[i - 1] : 0));
        self->block_of_node[part->block_nodes[i]] = i;
    }
    g_autofree gint64 *rests =
        quern_packed_costs_unpack(part->self_costs, part->n_blocks, part->header.width);
    quern_digest_add_balance(part, self->builder->block_of_node, -1, rests);
    put_vectors(self, rests, part->n_blocks, part->header.width);
    quern_put_number(self->out, part->inclusive_costs != NULL);
    if (part->inclusive_costs)
        put_packed(self, part->inclusive_costs, part->n_blocks, part->header.width);
    quern_put_index(self->out, part->unfinished_node == QUERN_NONE
                                   ? QUERN_NONE
                                   : self->block_of_node[part->unfinished_node]);
}

static guint32 find_block(Writer *self, guint32 node)
{
    self->has_failed |= self->block_of_node[node] == QUERN_NONE;
    return self->has_failed ? 0 : self->block_of_node[node];
}

static void put_calls(Writer *self, const QuernPart *part)
{
    quern_put_number(self->out, part->n_calls);
    for (guint32 i = 0; i < part->n_calls; i++) {
        const QuernPartCall *call = &part->calls[i];
        quern_put_signed(self->out, (gint64)find_block(self, call->caller) -
                                        (i > 0 ? find_block(self, call[-1].caller) : 0));
        quern_put_signed(self->out, (gint64)call->callee - (i > 0 ? call[-1].callee : 0));
        quern_put_number(self->out, (guint64)call->count);
    }
    put_packed(self, part->call_costs, part->n_calls, part->header.width);
}

static void keep(Writer *self, gconstpointer bytes, gsize length)
{
    self->has_failed = self->has_failed || !self->keep_details(bytes, length, self->user_data);
    quern_put_number(self->out, length);
}

/* Each page has the runs of some blocks in a row, each block's up to one of length 0. */
static void put_pages(Writer *self, const QuernPart *part)
{
    g_autofree guint32 *first = quern_new_indices(part->n_blocks);
    g_autofree guint32 *next = quern_new_indices(part->n_runs);
    for (guint32 run = part->n_runs; run-- > 0;) {
        guint32 block = find_block(self, part->runs[run].node);
        next[run] = first[block];
        first[block] = run;
    }
    g_autoptr(GString) page = g_string_new(NULL);
    for (guint32 block = 0, n_held = 1; block < part->n_blocks; block++, n_held++) {
        for (guint32 run = first[block]; run != QUERN_NONE; run = next[run]) {
            quern_put_number(page, part->runs[run].length);
            g_string_append_len(page, part->runs[run].bytes, part->runs[run].length);
        }
        quern_put_number(page, 0);
        if (page->len < PAGE_SIZE && block + 1 < part->n_blocks)
            continue;
        quern_put_number(self->out, n_held);
        keep(self, page->str, page->len);
        g_string_truncate(page, 0);
        n_held = 0;
    }
}

static void put_log(Writer *self, const QuernCallLog *log)
{
    quern_put_number(self->out, log != NULL);
    if (!log)
        return;
    quern_put_number(self->out, log->chunks->len);
    for (guint i = 0; i < log->chunks->len; i++) {
        const QuernColdBytes *chunk = &g_array_index(log->chunks, QuernColdBytes, i);
        g_autofree guint8 *bytes = g_malloc(chunk->length);
        self->has_failed |= !quern_cold_bytes_read(chunk, bytes);
        keep(self, bytes, chunk->length);
    }
}

static void put_part(Writer *self, const QuernPart *part)
{
    put_header(self, &part->header);
    quern_put_number(self->out, part->incomplete != FALSE);
    if (part->stacks) {
        quern_digest_put_stacks(self->out, part->stacks, part->stacks->places != self->places);
        self->places = part->stacks->places;
        return;
    }
    quern_put_signed(self->out, part->peak_memory);
    put_vectors(self, part->summary, 1, part->header.width);
    put_vectors(self, part->totals, 1, part->header.width);
    put_blocks(self, part);
    put_calls(self, part);
    put_pages(self, part);
    put_log(self, part->call_log);
    for (guint32 i = 0; i < part->n_blocks; i++)
        self->block_of_node[part->block_nodes[i]] = QUERN_NONE;
}

guint64 quern_digest_measure_details(const QuernBuilder *builder)
{
    guint64 size = 0;
    for (guint i = 0; i < builder->parts->len; i++) {
        const QuernPart *part = builder->parts->pdata[i];
        for (guint32 run = 0; !part->stacks && run < part->n_runs; run++)
            size += part->runs[run].length;
        for (guint j = 0; !part->stacks && part->call_log && j < part->call_log->chunks->len; j++)
            size += g_array_index(part->call_log->chunks, QuernColdBytes, j).length;
    }
    return size;
}

GString *quern_digest_write(QuernBuilder *builder, QuernDetailsFunc keep_details,
                            gpointer user_data)
{
    g_return_val_if_fail(builder->parts->len > 0 && !builder->open_part, NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree guint32 *block_of_node = quern_new_indices(builder->nodes->len);
    Writer self = {builder, out, keep_details, user_data, .block_of_node = block_of_node};
    const QuernPartHeader *first = &((const QuernPart *)builder->parts->pdata[0])->header;
    put_producer(&self, first->producer);
    quern_put_number(out, first->pid);
    quern_put_number(out, builder->parts->len);
    put_strings(&self);
    put_events(&self);
    put_warnings(&self);
    put_nodes(&self);
    for (guint i = 0; i < builder->parts->len; i++)
        put_part(&self, builder->parts->pdata[i]);
    return self.has_failed ? NULL : g_steal_pointer(&out);
}
