#include "import/quern-digest-reader.h"

#include "base/quern-large.h"
#include "import/quern-digest-balance.h"
#include "import/quern-digest-stacks.h"
#include "import/quern-importer.h"
#include "import/quern-stack-summer.h"

enum {
    MAX_NAME_SIZE = QUERN_MAX_LINE_MIB << 20,
    /* A piece can be used any number of times, so a short digest could ask for any amount. */
    MAX_GROWTH_OF_NAMES = 1000,
    NODE_FLAGS = QUERN_NODE_HAS_BLOCK | QUERN_NODE_HAS_SUFFIXES | QUERN_NODE_NAME_IS_FUNCTION |
                 QUERN_NODE_IS_TWIN | QUERN_NODE_IS_INLINED | QUERN_NODE_IS_REAL,
};

typedef struct {
    QuernWire wire;
    QuernBuilder *builder;
    const char *file;
    QuernDetails *details;
    QuernTranslation *strings;
    QuernTranslation *nodes;
    QuernTranslation events;
    QuernStacksReading stacks;
    QuernStackSummer summer;
    char *misfit; /* why a sound digest cannot be added to what is there; or NULL */
} Reader;

typedef struct {
    const char *text;
    gsize length;
} Span;

static Span take_span(Reader *self, gsize length)
{
    Span span = {(const char *)self->wire.at, length};
    if (!quern_wire_expect(&self->wire, length <= (gsize)(self->wire.end - self->wire.at) &&
                                            !memchr(span.text, '\0', length)))
        return (Span){"", 0};
    self->wire.at += length;
    return span;
}

static void take_name(Reader *self, GArray *pieces, GString *name)
{
    QuernWire *wire = &self->wire;
    g_string_truncate(name, 0);
    for (gboolean goes_on = TRUE; goes_on && quern_wire_expect(wire, name->len <= MAX_NAME_SIZE);) {
        guint32 code = quern_take_below(wire, 2 * ((guint64)pieces->len + 1));
        Span piece = code < 2 ? take_span(self, quern_take_count(wire, 1))
                              : g_array_index(pieces, Span, code / 2 - 1);
        if (code < 2)
            g_array_append_val(pieces, piece);
        g_string_append_len(name, piece.text, (gssize)piece.length);
        if ((goes_on = code % 2 != 0))
            g_string_append_c(name, '\'');
    }
}

static void take_strings(Reader *self)
{
    QuernWire *wire = &self->wire;
    guint64 room = (guint64)(wire->end - wire->at) * MAX_GROWTH_OF_NAMES;
    guint32 n_strings = quern_take_count(wire, 2);
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(GString) name = g_string_new(NULL);
    self->strings->items = g_new(guint32, n_strings);
    while (self->strings->n_items < n_strings && !wire->has_failed) {
        take_name(self, pieces, name);
        quern_wire_expect(wire, name->len <= room);
        room -= name->len;
        self->strings->items[self->strings->n_items++] =
            quern_take_below(wire, 2)
                ? quern_builder_add_path(self->builder, name->str, name->len)
                : quern_strings_intern(&self->builder->strings, name->str, name->len);
    }
}

static const char *take_text(Reader *self)
{
    guint64 size = quern_take_number(&self->wire);
    Span span = take_span(self, size > 0 ? size - 1 : 0);
    return size > 0 ? quern_builder_keep_text(self->builder, span.text, span.length) : NULL;
}

static const char *take_needed_text(Reader *self)
{
    const char *text = take_text(self);
    return quern_wire_expect(&self->wire, text != NULL) ? text : "";
}

/* @importer may be NULL. */
static const QuernProducer *take_producer(QuernWire *wire, guint *importer)
{
    static const QuernProducer no_producer = {.name = ""};
    guint index = 0;
    for (guint32 wanted = quern_take_below(wire, G_MAXUINT32); index < wanted; index++)
        if (!quern_wire_expect(wire, quern_importers[index + 1] != NULL))
            break;
    const QuernProducer *const *producers = quern_importers[index]->producers;
    guint n_producers = 0;
    while (producers && producers[n_producers])
        n_producers++;
    guint32 producer = quern_take_below(wire, n_producers);
    if (importer)
        *importer = index;
    return producers && !wire->has_failed ? producers[producer] : &no_producer;
}

static void add_event(Reader *self, const QuernEvent *event)
{
    guint32 index = quern_builder_ensure_event(self->builder, event);
    self->misfit =
        index == QUERN_NONE
            ? g_strdup_printf(_("there are more events than the limit of %d"), QUERN_MAX_EVENTS)
            : quern_builder_explain_other_unit(self->builder, event, index);
    self->events.items[self->events.n_items++] = index;
    quern_wire_expect(&self->wire, !self->misfit);
}

static void take_events(Reader *self)
{
    QuernWire *wire = &self->wire;
    for (guint i = quern_take_below(wire, QUERN_MAX_EVENTS + 1); i > 0 && !wire->has_failed; i--) {
        QuernEvent event = {.name = take_needed_text(self)};
        event.long_name = take_text(self);
        event.producer = take_producer(wire, NULL);
        event.is_inferred = (gboolean)quern_take_below(wire, 2);
        add_event(self, &event);
    }
    for (guint i = quern_take_below(wire, G_MAXUINT16); i > 0 && !wire->has_failed; i--) {
        QuernEvent formula = {.name = take_needed_text(self), .file = self->file};
        formula.long_name = take_text(self);
        formula.formula = take_needed_text(self);
        formula.line = quern_take_number(wire);
        quern_builder_add_formula(self->builder, &formula);
    }
}

static void take_warnings(Reader *self)
{
    for (guint32 i = quern_take_count(&self->wire, 3); i > 0; i--) {
        const char *message = take_needed_text(self);
        guint index =
            quern_builder_warn(self->builder, self->file, quern_take_number(&self->wire), message);
        g_array_index(self->builder->warnings, QuernWarning, index).count =
            quern_take_number(&self->wire) & G_MAXINT64;
    }
}

static void take_nodes(Reader *self, guint32 n_parts)
{
    QuernWire *wire = &self->wire;
    guint32 n_nodes = quern_take_count(wire, 8);
    guint64 name = 0;
    QuernNode node = {0};
    self->nodes->items = g_new(guint32, n_nodes);
    while (self->nodes->n_items < n_nodes) {
        node.name = quern_translate(wire, self->strings, name += (guint64)quern_take_signed(wire));
        node.id += (guint32)quern_take_signed(wire);
        node.file = quern_take_index(wire, self->strings);
        node.object = quern_take_index(wire, self->strings);
        node.label = quern_take_index(wire, self->strings) + 1;
        node.id_part = self->builder->parts->len + quern_take_below(wire, n_parts + 1);
        node.flags = (guint)quern_take_number(wire) & NODE_FLAGS;
        node.base_length = (guint32)quern_take_number(wire);
        if (wire->has_failed ||
            !quern_wire_expect(wire,
                               node.base_length <= g_array_index(self->builder->strings.lengths,
                                                                 guint32, node.name)))
            return;
        self->nodes->items[self->nodes->n_items++] =
            quern_builder_ensure_node(self->builder, &node);
    }
}

static void take_columns(Reader *self, QuernPartHeader *header)
{
    QuernWire *wire = &self->wire;
    guint64 taken = 0;
    header->width = quern_take_below(wire, self->events.n_items + 1);
    for (guint i = 0; i < header->width && !wire->has_failed; i++) {
        header->events[i] = (guint8)quern_translate(wire, &self->events, quern_take_number(wire));
        quern_wire_expect(wire, !(taken >> header->events[i] & 1));
        taken |= (guint64)1 << header->events[i];
    }
    header->kept_event = quern_take_index(wire, &self->events);
    quern_wire_expect(wire, header->width > 0 &&
                                (header->kept_event == QUERN_NONE ||
                                 (header->width == QUERN_KEPT_COLUMN + 1 &&
                                  header->events[QUERN_KEPT_COLUMN] == header->kept_event)));
}

static QuernPartHeader take_header(Reader *self)
{
    QuernPartHeader header = {.file = self->file};
    const char **texts[] = {&header.creator, &header.command, &header.trigger, &header.thread_name};
    guint64 *numbers[] = {&header.pid, &header.number, &header.thread};
    gboolean *flags[] = {&header.ends_run, &header.has_addresses, &header.has_lines};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = take_text(self);
    header.producer = take_producer(&self->wire, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = quern_take_number(&self->wire);
    for (gsize i = 0; i < G_N_ELEMENTS(flags); i++)
        *flags[i] = (gboolean)quern_take_below(&self->wire, 2);
    take_columns(self, &header);
    return header;
}

/* Returns @vectors. */
static gint64 *take_vectors(QuernWire *wire, gint64 *vectors, gsize n_vectors, guint width)
{
    for (gsize first = 0; first < n_vectors; first += QUERN_DIGEST_BAND)
        for (guint column = 0; column < width; column++)
            for (gsize i = first; i < MIN(first + QUERN_DIGEST_BAND, n_vectors); i++)
                vectors[i * width + column] = quern_take_signed(wire);
    return vectors;
}

static gint64 *take_new_vectors(QuernWire *wire, gsize n_vectors, guint width)
{
    return take_vectors(wire, quern_new_large(gint64, n_vectors * width + 1), n_vectors, width);
}

static QuernPackedCosts *take_packed(QuernWire *wire, gsize n_vectors, guint width)
{
    g_autofree gint64 *vectors = take_new_vectors(wire, n_vectors, width);
    return quern_packed_costs_new_from(vectors, n_vectors, width);
}

/* Returns the self costs, without their balance. */
static gint64 *take_blocks(Reader *self, QuernPart *part)
{
    QuernWire *wire = &self->wire;
    GArray *block_of_node = self->builder->block_of_node;
    guint width = part->header.width;
    part->n_blocks = quern_take_count(wire, 1 + width);
    part->block_nodes = g_new(guint32, part->n_blocks + 1);
    guint64 node = 0;
    for (guint32 i = 0; i < part->n_blocks; i++) {
        part->block_nodes[i] =
            quern_translate(wire, self->nodes, node += (guint64)quern_take_signed(wire));
        guint32 *known = quern_ensure_index(block_of_node, part->block_nodes[i]);
        quern_wire_expect(wire, *known == QUERN_NONE);
        *known = i;
    }
    for (guint32 i = 0; i < part->n_blocks; i++)
        g_array_index(block_of_node, guint32, part->block_nodes[i]) = QUERN_NONE;
    gint64 *self_costs = take_new_vectors(wire, part->n_blocks, width);
    part->inclusive_costs =
        quern_take_below(wire, 2) ? take_packed(wire, part->n_blocks, width) : NULL;
    part->unfinished_node =
        quern_take_index(wire, &(QuernTranslation){part->block_nodes, part->n_blocks});
    return self_costs;
}

static void take_calls(Reader *self, QuernPart *part)
{
    QuernWire *wire = &self->wire;
    const QuernTranslation blocks = {part->block_nodes, part->n_blocks};
    guint64 block = 0;
    guint64 callee = 0;
    part->n_calls = quern_take_count(wire, 3 + part->header.width);
    part->calls = g_new(QuernPartCall, part->n_calls + 1);
    for (QuernPartCall *call = part->calls; call < part->calls + part->n_calls; call++) {
        call->caller = quern_translate(wire, &blocks, block += (guint64)quern_take_signed(wire));
        call->callee =
            quern_translate(wire, self->nodes, callee += (guint64)quern_take_signed(wire));
        call->count = (gint64)quern_take_number(wire);
        quern_wire_expect(wire, call->count >= 0);
    }
    part->call_costs = take_packed(wire, part->n_calls, part->header.width);
}

/* As in a file, the totals are the sums of the blocks. */
static void check_totals(Reader *self, const QuernPart *part, const gint64 *self_costs)
{
    for (guint column = 0; column < part->header.width; column++) {
        guint64 sum = 0;
        for (gsize block = 0; block < part->n_blocks; block++)
            sum += (guint64)self_costs[block * part->header.width + column];
        quern_wire_expect(&self->wire, sum == (guint64)part->totals[column]);
    }
}

static QuernPart *take_sums(Reader *self, const QuernPartHeader *header)
{
    QuernPart *part = quern_part_new(header);
    part->peak_memory = quern_take_signed(&self->wire);
    take_vectors(&self->wire, part->summary, 1, header->width);
    take_vectors(&self->wire, part->totals, 1, header->width);
    g_autofree gint64 *self_costs = take_blocks(self, part);
    take_calls(self, part);
    quern_digest_add_balance(part, self->builder->block_of_node, 1, self_costs);
    check_totals(self, part, self_costs);
    part->self_costs = quern_packed_costs_new_from(self_costs, part->n_blocks, header->width);
    quern_details_take_part(self->details, &self->wire, part);
    return part;
}

static QuernPart *take_samples(Reader *self, const QuernPartHeader *header)
{
    g_autoptr(QuernStacks) stacks =
        quern_digest_take_stacks(&self->wire, &self->stacks, header->width);
    return stacks ? quern_stack_summer_sum(&self->summer, header, stacks, QUERN_WHOLE_SPAN, FALSE)
                  : NULL;
}

static void take_part(Reader *self)
{
    QuernPartHeader header = take_header(self);
    gboolean is_incomplete = (gboolean)quern_take_below(&self->wire, 2);
    if (self->wire.has_failed)
        return;
    QuernPart *part =
        (header.producer->quirks & QUERN_QUIRK_SAMPLES ? take_samples : take_sums)(self, &header);
    for (guint i = 0; part && !self->wire.has_failed && i < header.width; i++) {
        if (__builtin_add_overflow(self->builder->totals[header.events[i]], part->totals[i],
                                   &(gint64){0}))
            self->misfit = g_strdup(_("the costs add up to more than a 64-bit number holds"));
        quern_wire_expect(&self->wire, !self->misfit);
    }
    if (!part)
        return;
    part->incomplete = is_incomplete;
    if (self->wire.has_failed)
        quern_part_unref(part);
    else
        quern_builder_add_part(self->builder, part);
}

/* A file that is left out must leave no trace, so this comes first. */
static gboolean check_belonging(QuernWire *wire, const QuernDigestOrigin *origin, GError **error)
{
    guint importer;
    take_producer(wire, &importer);
    guint64 pid = quern_take_number(wire);
    if (origin->takes_only_first && importer != 0)
        return quern_load_error_set(error, QUERN_LOAD_ERROR_NOT_A_PROFILE, origin->file, 0,
                                    _("this is not a callgrind profile"));
    return origin->dump <= 1 || pid != origin->dump ||
           quern_load_error_set(error, QUERN_LOAD_ERROR_OTHER_RUN, origin->file, 0,
                                _("this is the profile of another run"));
}

gboolean quern_digest_read(QuernBuilder *builder, GBytes *digest, const QuernDigestOrigin *origin,
                           GError **error)
{
    gsize size;
    const guint8 *bytes = g_bytes_get_data(digest, &size);
    guint32 events[QUERN_MAX_EVENTS];
    bytes = bytes ? bytes : (const guint8 *)"";
    Reader self = {{bytes, bytes + size, FALSE},
                   builder,
                   quern_builder_keep_string(builder, origin->file),
                   quern_details_new(builder, origin->details),
                   .events.items = events};
    if (!check_belonging(&self.wire, origin, error))
        return FALSE;
    self.stacks.strings = self.strings = quern_details_get_strings(self.details);
    self.stacks.nodes = self.nodes = quern_details_get_nodes(self.details);
    guint32 n_parts = quern_take_count(&self.wire, 1);
    take_strings(&self);
    take_events(&self);
    take_warnings(&self);
    take_nodes(&self, n_parts);
    quern_stack_summer_init(&self.summer);
    for (guint32 i = 0; i < n_parts && !self.wire.has_failed; i++)
        take_part(&self);
    quern_stack_summer_clear(&self.summer);
    g_clear_pointer(&self.stacks.places, g_array_unref);
    g_autofree char *misfit = self.misfit;
    return quern_wire_expect(&self.wire, n_parts > 0 && self.wire.at == self.wire.end) ||
           quern_load_error_set(
               error, QUERN_LOAD_ERROR_INVALID, origin->file, 0,
               misfit ? misfit : _("quern-cli on that machine sent something that is no profile"));
}
