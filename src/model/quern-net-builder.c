#include "model/quern-net-builder.h"

#include "base/quern-array.h"
#include "base/quern-index.h"
#include "base/quern-large.h"
#include "model/quern-cycles.h"

typedef struct {
    QuernNet *net;
    QuernNetFrame *frames;
    QuernIndex pieces;
} Intake;

static guint32 ensure_vertex(Intake *self, const QuernFrame *frame)
{
    guint32 *vertex = &self->frames[frame->identity].vertex;
    if (*vertex == QUERN_NONE) {
        *vertex = self->net->vertices->len;
        g_array_append_vals(self->net->vertices,
                            &(QuernNetVertex){.frame = frame->identity,
                                              .function = self->frames[frame->identity].function},
                            1);
    }
    return *vertex;
}

static gboolean has_same_ends(gconstpointer net, guint32 item, gconstpointer ends)
{
    const QuernPiece *piece = quern_net_get_piece(net, item);
    return piece->from == ((const QuernArc *)ends)->from &&
           piece->to == ((const QuernArc *)ends)->to;
}

/* Several nodes of a part can be one frame. */
static void take_in(Intake *self, const QuernFrame *caller, const QuernFrame *callee, gint64 count,
                    QuernColumns costs)
{
    QuernNet *net = self->net;
    QuernArc ends = {.from = ensure_vertex(self, caller)};
    ends.to = callee ? ensure_vertex(self, callee) : QUERN_NONE;
    guint32 hash = quern_hash_pair(ends.from, ends.to);
    gboolean may_repeat = self->frames[caller->identity].is_shared ||
                          (callee && self->frames[callee->identity].is_shared);
    guint32 index =
        may_repeat ? quern_index_find(&self->pieces, hash, has_same_ends, net, &ends) : QUERN_NONE;
    if (may_repeat && index == QUERN_NONE)
        quern_index_add(&self->pieces, hash, net->pieces->len);
    QuernPiece *piece =
        index == QUERN_NONE
            ? quern_net_add_piece(net, ends.from, callee ? callee->identity : QUERN_NONE, ends.to)
            : quern_net_get_piece(net, index);
    piece->is_whole = TRUE;
    piece->count = quern_add_saturated(piece->count, count);
    quern_columns_add_to(costs, piece->cost);
}

/* Valgrind counts a call each time that it is on the stack, so its cycles add up like the rest. */
static gboolean has_sound_cycles(const QuernStrand *strand)
{
    return (strand->part->header.producer->quirks & QUERN_QUIRK_NAME_SUFFIXES) != 0;
}

/* To find loose cycles, or to replay a log, takes all of the strand. */
static void take_in_strand(Intake *self)
{
    QuernNet *net = self->net;
    const QuernStrand *strand = net->strand;
    gboolean can_spare = has_sound_cycles(strand) && strand->rule != QUERN_RULE_CALL_TREE;
    for (guint32 i = 0; i < strand->n_blocks; i++) {
        QuernBlock block = quern_strand_get_block(strand, i);
        if (can_spare && self->frames[block.frame->identity].is_spared) {
            *quern_array_push(net->spared.blocks, guint32) = i;
            quern_columns_add_to(block.self, net->spared_costs);
        } else {
            take_in(self, block.frame, NULL, 0, block.self);
        }
    }
    for (guint32 i = 0; i < strand->n_pairs; i++) {
        QuernPair pair = quern_strand_get_pair(strand, i);
        if (can_spare && self->frames[pair.caller->identity].is_spared &&
            self->frames[pair.callee->identity].is_spared)
            *quern_array_push(net->spared.calls, guint32) = i;
        else
            take_in(self, pair.caller, pair.callee, pair.count, pair.cost);
    }
}

/* clone returns twice: to its caller, having called nothing, and as the new thread. */
static void part_thread_start(QuernNet *self, guint32 vertex)
{
    gint64 incoming[QUERN_MAX_EVENTS];
    if (self->arriving.sums[vertex] <= 0 ||
        self->arriving.sums[vertex] > self->leaving.sums[vertex] / 2)
        return;
    quern_net_add_up(self, &self->arriving, vertex, incoming);
    guint32 own = QUERN_NONE;
    QUERN_FOR_EACH_LINK (self->leaving, vertex, link) {
        const QuernPiece *piece = quern_net_get_piece(self, link->piece);
        if (piece->cost[0] / MAX(piece->count, 1) < incoming[0] + (piece->to != QUERN_NONE))
            return;
        own = piece->to == QUERN_NONE ? link->piece : own;
    }
    if (own == QUERN_NONE || self->leaving.starts[vertex + 1] - self->leaving.starts[vertex] == 1)
        return;
    guint32 twin = self->vertices->len;
    QuernNetVertex copy = *quern_net_get_vertex(self, vertex);
    g_array_append_val(self->vertices, copy);
    QUERN_FOR_EACH_LINK (self->arriving, vertex, link)
        quern_net_get_piece(self, link->piece)->to = twin;
    QuernPiece *returning = quern_net_add_piece(self, twin, QUERN_NONE, QUERN_NONE);
    QuernPiece *starting = quern_net_get_piece(self, own);
    starting->is_whole = FALSE;
    for (guint column = 0; column < self->width; column++) {
        returning->cost[column] = incoming[column];
        starting->cost[column] = quern_subtract_saturated(starting->cost[column], incoming[column]);
    }
}

static guint32 *find_loose_cycles(QuernNet *self, guint32 *n_cycles)
{
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    for (guint32 i = 0; !has_sound_cycles(self->strand) && i < self->pieces->len; i++) {
        const QuernPiece *piece = quern_net_get_piece(self, i);
        if (piece->to != QUERN_NONE)
            g_array_append_vals(arcs, &(QuernArc){piece->from, piece->to}, 1);
    }
    return quern_find_cycles(self->vertices->len, arcs, n_cycles);
}

static void add_entrance(QuernNet *self, guint32 vertex, const gint64 *costs, gboolean is_called)
{
    QuernPiece *piece =
        quern_net_add_piece(self, QUERN_TOP, quern_net_get_vertex(self, vertex)->frame, vertex);
    for (guint column = 0; column < self->width; column++)
        piece->cost[column] = is_called ? MAX(costs[column], 0) : costs[column];
}

typedef struct {
    guint32 door; /* the member that most cost starts from */
    gint64 door_excess;
    gint64 size;
    gint64 excess[QUERN_MAX_EVENTS];
} Cycle;

static void measure_sizes(QuernNet *self)
{
    self->sizes = quern_new_large(gint64, 2 * (gsize)self->vertices->len * self->width + 1);
    for (guint32 i = 0; i < self->pieces->len; i++) {
        const QuernPiece *piece = quern_net_get_piece(self, i);
        if (piece->from != piece->to)
            quern_net_add_costs(self, quern_net_get_size(self, piece->from), piece->cost);
    }
    for (guint32 vertex = 0; vertex < self->vertices->len; vertex++)
        memcpy(quern_net_get_size(self, vertex) - self->width, quern_net_get_size(self, vertex),
               self->width * sizeof(gint64));
}

/* Cost enters where clearly more leaves than arrives. A loose cycle counts as one vertex. */
static void add_entrances(QuernNet *self)
{
    guint32 n_cycles;
    g_autofree guint32 *cycle_of_vertex = find_loose_cycles(self, &n_cycles);
    g_autofree Cycle *cycles = g_new0(Cycle, n_cycles + 1);
    for (guint32 vertex = QUERN_TOP + 1; vertex < self->vertices->len; vertex++) {
        const gint64 *size = quern_net_get_size(self, vertex);
        gboolean is_called = self->arriving.starts[vertex] < self->arriving.starts[vertex + 1];
        gint64 incoming = self->arriving.sums[vertex];
        gboolean has_excess =
            !is_called || (size[0] > incoming && quern_numbers_disagree(size[0], incoming));
        if (!has_excess && cycle_of_vertex[vertex] == QUERN_NONE)
            continue;
        gint64 excess[QUERN_MAX_EVENTS];
        quern_net_add_up(self, &self->arriving, vertex, excess);
        for (guint column = 0; column < self->width; column++)
            excess[column] = quern_subtract_saturated(size[column], excess[column]);
        if (cycle_of_vertex[vertex] != QUERN_NONE) {
            Cycle *cycle = &cycles[cycle_of_vertex[vertex]];
            quern_net_get_vertex(self, vertex)->is_loose = TRUE;
            cycle->door = excess[0] > cycle->door_excess ? vertex : cycle->door;
            cycle->door_excess = MAX(cycle->door_excess, excess[0]);
            cycle->size = MAX(cycle->size, size[0]);
            quern_net_add_costs(self, cycle->excess, excess);
        } else {
            add_entrance(self, vertex, excess, is_called);
        }
    }
    for (const Cycle *cycle = cycles; cycle < cycles + n_cycles; cycle++)
        if (cycle->door != QUERN_TOP && cycle->excess[0] > 0)
            add_entrance(self, cycle->door, cycle->excess, TRUE);
}

void quern_net_init(QuernNet *self, const QuernStrand *strand, QuernNetFrame *frames)
{
    guint width = strand->part->header.width;
    *self = (QuernNet){.strand = strand,
                       .width = width,
                       .vertices = g_array_new(FALSE, FALSE, sizeof(QuernNetVertex)),
                       .pieces = g_array_sized_new(
                           FALSE, TRUE, (guint)(sizeof(QuernPiece) + width * sizeof(gint64)),
                           strand->n_blocks + strand->n_pairs + strand->n_pairs / 16 + 16),
                       .spared = {g_array_new(FALSE, FALSE, sizeof(guint32)),
                                  g_array_new(FALSE, FALSE, sizeof(guint32))},
                       .has_true_levels = strand->rule == QUERN_RULE_LEVELS,
                       .is_whole = TRUE};
    quern_prefer_large_pages(self->pieces->data, (gsize)(strand->n_blocks + strand->n_pairs) *
                                                     g_array_get_element_size(self->pieces));
    memcpy(self->totals, strand->part->totals, sizeof self->totals);
    Intake intake = {self, frames, {0}};
    quern_index_init(&intake.pieces);
    ensure_vertex(&intake, &strand->frames[strand->n_frames - 1]);
    take_in_strand(&intake);
    quern_index_clear(&intake.pieces);
    guint32 n_frames = self->vertices->len;
    for (guint32 vertex = 0; vertex < n_frames; vertex++)
        frames[quern_net_get_vertex(self, vertex)->frame].vertex = QUERN_NONE;
    quern_net_begin_step(self, NULL);
    for (guint32 vertex = 0; vertex < n_frames; vertex++)
        if (strand->part->header.producer->quirks & QUERN_QUIRK_NAME_SUFFIXES)
            part_thread_start(self, vertex);
    if (self->vertices->len > n_frames)
        quern_net_begin_step(self, NULL);
    measure_sizes(self);
    add_entrances(self);
}
