#include "import/quern-digest-details.h"

enum {
    MAX_PIECE_SIZE = 1024 * 1024 * 1024,
    /* One who reads page after page gets ever more at once, up to this. */
    MAX_BATCH_SIZE = 8 * 1024 * 1024,
};

/* A page of sites, or a chunk of a log. Those of a part lie in a row. */
typedef struct {
    guint64 offset;
    guint32 length;
    guint32 first_block; /* these three are of a page */
    guint32 n_blocks;
    GString *sites; /* once it is here */
} Piece;

typedef struct {
    QuernDetails *details;
    guint width;
    guint log_width; /* a kept event is not logged */
    gboolean has_addresses;
    guint32 n_blocks;
    QuernFarRun *far_runs; /* by block, like the next */
    guint32 *ends;         /* of its sites, in its page */
    GArray *pages;
    guint next_page; /* after the latest batch */
    gsize batch_size;
    GArray *chunks;
    QuernCallLog *log; /* once it is here */
} Part;

struct QuernDetails {
    QuernDetailsSource source;
    QuernTranslation strings;
    QuernTranslation nodes;
    GPtrArray *parts;
    guint64 size;
    gint *is_lost;
    GMutex lock; /* for all that is fetched */
    QuernArena *arena;
};

static Piece *get_piece(const GArray *pieces, guint index)
{
    return &g_array_index(pieces, Piece, index);
}

static void free_part(gpointer data)
{
    Part *part = data;
    for (guint i = 0; i < part->pages->len; i++)
        if (get_piece(part->pages, i)->sites)
            g_string_free(get_piece(part->pages, i)->sites, TRUE);
    g_array_unref(part->pages);
    g_array_unref(part->chunks);
    g_clear_pointer(&part->log, quern_call_log_free);
    g_free(part->far_runs);
    g_free(part->ends);
    g_free(part);
}

static void free_details(gpointer data)
{
    QuernDetails *self = data;
    self->source.free_data(self->source.data);
    g_free(self->strings.items);
    g_free(self->nodes.items);
    g_ptr_array_unref(self->parts);
    g_mutex_clear(&self->lock);
    quern_arena_unref(self->arena);
    g_free(self);
}

QuernDetails *quern_details_new(QuernBuilder *builder, QuernDetailsSource source)
{
    QuernDetails *self = quern_arena_keep(builder->arena, g_new0(QuernDetails, 1), free_details);
    if (!builder->has_lost_details)
        builder->has_lost_details = quern_arena_keep(builder->arena, g_new0(gint, 1), g_free);
    self->source = source;
    self->parts = g_ptr_array_new_with_free_func(free_part);
    self->is_lost = builder->has_lost_details;
    self->arena = quern_arena_new(NULL);
    g_mutex_init(&self->lock);
    return self;
}

QuernTranslation *quern_details_get_strings(QuernDetails *self)
{
    return &self->strings;
}

QuernTranslation *quern_details_get_nodes(QuernDetails *self)
{
    return &self->nodes;
}

typedef void (*PieceFunc)(Part *part, Piece *piece, QuernWire *wire);

/* Fetches the pieces from @first on that make up about @size, and are not here yet. Returns the one
 * after them, or 0 after a failure. */
static guint fetch_batch(Part *part, GArray *pieces, guint first, gsize size, PieceFunc take)
{
    QuernDetails *self = part->details;
    gsize length = 0;
    guint end = first;
    for (; end < pieces->len && !get_piece(pieces, end)->sites && (end == first || length < size);
         end++)
        length += get_piece(pieces, end)->length;
    g_autoptr(GBytes) bytes =
        g_atomic_int_get(self->is_lost)
            ? NULL
            : self->source.fetch(self->source.data, get_piece(pieces, first)->offset, length);
    const guint8 *at = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    gboolean is_sound = at != NULL;
    for (guint i = first; is_sound && i < end; i++) {
        QuernWire wire = {at, at + get_piece(pieces, i)->length, FALSE};
        at = wire.end;
        take(part, get_piece(pieces, i), &wire);
        is_sound = !wire.has_failed;
    }
    if (!is_sound && (bytes || !quern_is_cancelled()))
        g_atomic_int_set(self->is_lost, TRUE);
    return is_sound ? end : 0;
}

/* @value is a string plus @bias, or else below @bias. */
static gint64 translate_string(const Part *part, QuernWire *wire, gint64 value, guint bias)
{
    return (guint64)value < bias
               ? value
               : (gint64)quern_translate(wire, &part->details->strings, (guint64)value - bias) +
                     bias;
}

static void translate_values(const Part *part, QuernWire *wire, QuernSiteKind kind, gint64 *values,
                             guint n_values)
{
    const guint limits[] = {[QUERN_SITE_COST] = part->width,
                            [QUERN_SITE_CALL] = QUERN_CALL_COSTS + part->width,
                            [QUERN_SITE_JUMP] = QUERN_JUMP_N_VALUES,
                            [QUERN_SITE_FILE] = 1};
    quern_wire_expect(wire, n_values <= limits[kind] && (kind != QUERN_SITE_CALL || n_values > 0));
    if (kind == QUERN_SITE_CALL) {
        values[QUERN_CALL_CALLEE] =
            quern_translate(wire, &part->details->nodes, (guint64)values[QUERN_CALL_CALLEE]);
    } else if (kind == QUERN_SITE_JUMP) {
        values[QUERN_JUMP_FILE] = translate_string(part, wire, values[QUERN_JUMP_FILE], 2);
        values[QUERN_JUMP_FUNCTION] = translate_string(part, wire, values[QUERN_JUMP_FUNCTION], 1);
    } else if (kind == QUERN_SITE_FILE) {
        values[0] = translate_string(part, wire, values[0], 1);
    }
}

/* @written is where the sites in @out have got to. */
static void put_site(const Part *part, GString *out, QuernSiteKind kind, QuernPosition at,
                     QuernPosition *written, const gint64 *values, guint n_values)
{
    g_string_append_c(out, (char)quern_make_site_head(kind, at.line - written->line, n_values));
    if (n_values >= QUERN_SITE_LONG_COUNT)
        g_string_append_c(out, (char)n_values);
    if (part->has_addresses)
        quern_put_number(out, quern_zigzag(at.address - written->address));
    if (at.line != written->line)
        quern_put_number(out, quern_zigzag(at.line - written->line));
    for (guint i = 0; i < n_values; i++)
        quern_put_number(out, (guint64)values[i]);
    *written = at;
}

/* A block's runs become one. */
static void take_run(const Part *part, QuernWire *wire, GString *out, QuernPosition *written)
{
    QuernPosition at = {0};
    gint64 values[QUERN_SITE_MAX_VALUES] = {0};
    put_site(part, out, QUERN_SITE_FILE, *written, written, values, 1);
    while (wire->at < wire->end) {
        guint head = *wire->at++;
        guint n_values = head >> QUERN_SITE_COUNT_SHIFT;
        if (n_values == QUERN_SITE_LONG_COUNT)
            n_values = quern_take_below(wire, QUERN_SITE_MAX_VALUES + 1);
        at.address += part->has_addresses ? (guint64)quern_take_signed(wire) : 0;
        at.line += head & QUERN_SITE_LINE_MOVES ? (guint64)quern_take_signed(wire) : 0;
        for (guint i = 0; i < MAX(n_values, QUERN_JUMP_N_VALUES); i++)
            values[i] = i < n_values ? (gint64)quern_take_number(wire) : 0;
        translate_values(part, wire, head & QUERN_SITE_KIND_MASK, values, n_values);
        put_site(part, out, head & QUERN_SITE_KIND_MASK, at, written, values, n_values);
    }
}

static void take_page(Part *part, Piece *page, QuernWire *wire)
{
    g_autoptr(GString) sites = g_string_sized_new(page->length);
    for (guint32 block = page->first_block; block < page->first_block + page->n_blocks; block++) {
        QuernPosition written = {0};
        for (guint32 length; (length = quern_take_count(wire, 1)) > 0;) {
            QuernWire run = {wire->at, wire->at + length, FALSE};
            wire->at = run.end;
            take_run(part, &run, sites, &written);
            quern_wire_expect(wire, !run.has_failed && sites->len <= G_MAXUINT32);
        }
        part->ends[block] = (guint32)sites->len;
    }
    page->sites = wire->has_failed ? NULL : g_steal_pointer(&sites);
}

static int compare_with_page(gconstpointer block_data, gconstpointer page_data)
{
    guint32 block = *(const guint32 *)block_data;
    const Piece *page = page_data;
    return block < page->first_block ? -1 : block >= page->first_block + page->n_blocks;
}

static QuernSiteRun fetch_run(const QuernFarRun *far_run)
{
    Part *part = far_run->holder;
    guint32 block = (guint32)(far_run - part->far_runs);
    const Piece *page =
        bsearch(&block, part->pages->data, part->pages->len, sizeof(Piece), compare_with_page);
    guint index = (guint)(page - get_piece(part->pages, 0));
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&part->details->lock);
    if (!page->sites) {
        part->batch_size =
            index == part->next_page ? MIN(2 * part->batch_size + page->length, MAX_BATCH_SIZE) : 0;
        part->next_page = fetch_batch(part, part->pages, index, part->batch_size, take_page);
    }
    guint32 start = block == page->first_block ? 0 : part->ends[block - 1];
    return page->sites
               ? (QuernSiteRun){page->sites->str + start, part->ends[block] - start, QUERN_NONE}
               : (QuernSiteRun){0};
}

static void take_chunk(Part *part, Piece *chunk, QuernWire *wire)
{
    while (wire->at < wire->end) {
        gint64 costs[QUERN_MAX_EVENTS];
        guint32 block = quern_take_below(wire, part->n_blocks);
        guint64 n_callees = quern_take_number(wire);
        for (guint i = 0; i < part->log_width; i++)
            costs[i] = quern_take_signed(wire);
        quern_call_log_add(part->log, block, n_callees, costs, part->log_width);
    }
}

/* A log is only ever read whole. After cancelling, the next fetch goes on where this one ended. */
static const QuernCallLog *fetch_log(gpointer holder)
{
    Part *part = holder;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&part->details->lock);
    if (!part->log)
        part->log = quern_call_log_new(part->details->arena, part->log_width);
    while (part->chunks->len > 0) {
        guint n_taken = fetch_batch(part, part->chunks, 0, MAX_BATCH_SIZE, take_chunk);
        if (n_taken == 0)
            return NULL;
        g_array_remove_range(part->chunks, 0, n_taken);
    }
    if (part->log->pending)
        quern_call_log_close(part->log);
    return part->log;
}

static void add_piece(QuernDetails *self, QuernWire *wire, GArray *pieces, Piece piece)
{
    piece.offset = self->size;
    piece.length = quern_take_below(wire, MAX_PIECE_SIZE);
    quern_wire_expect(wire, piece.length > 0);
    self->size += piece.length;
    g_array_append_val(pieces, piece);
}

void quern_details_take_part(QuernDetails *self, QuernWire *wire, QuernPart *part)
{
    Part *own = g_new(Part, 1);
    *own = (Part){self,
                  part->header.width,
                  part->header.width - (part->header.kept_event != QUERN_NONE),
                  part->header.has_addresses,
                  part->n_blocks,
                  g_new(QuernFarRun, part->n_blocks),
                  g_new0(guint32, part->n_blocks),
                  g_array_new(FALSE, FALSE, sizeof(Piece)),
                  .chunks = g_array_new(FALSE, FALSE, sizeof(Piece))};
    g_ptr_array_add(self->parts, own);
    for (guint32 block = 0; block < part->n_blocks && !wire->has_failed;) {
        Piece page = {.first_block = block,
                      .n_blocks = quern_take_below(wire, part->n_blocks - block + 1)};
        quern_wire_expect(wire, page.n_blocks > 0);
        add_piece(self, wire, own->pages, page);
        block += page.n_blocks;
    }
    part->n_runs = part->n_blocks;
    part->runs = g_new(QuernSiteRun, part->n_runs + 1);
    for (guint32 block = 0; block < part->n_blocks; block++) {
        own->far_runs[block] = (QuernFarRun){fetch_run, own};
        part->runs[block] = (QuernSiteRun){&own->far_runs[block], 0, part->block_nodes[block]};
    }
    if (!quern_take_below(wire, 2) || !quern_wire_expect(wire, part->inclusive_costs != NULL))
        return;
    for (guint32 i = quern_take_count(wire, 1); i > 0; i--)
        add_piece(self, wire, own->chunks, (Piece){0});
    part->call_log = quern_call_log_new(self->arena, own->log_width);
    quern_call_log_close(part->call_log);
    part->call_log->fetch = fetch_log;
    part->call_log->holder = own;
}

static GBytes *cut_bytes(gpointer all, guint64 offset, gsize length)
{
    return offset + length <= g_bytes_get_size(all) ? g_bytes_new_from_bytes(all, offset, length)
                                                    : NULL;
}

QuernDetailsSource quern_details_source_from_bytes(GBytes *bytes)
{
    return (QuernDetailsSource){cut_bytes, bytes, (GDestroyNotify)g_bytes_unref};
}
