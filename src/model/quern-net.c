#include "model/quern-net.h"

#include "base/quern-index.h"
#include "model/quern-cycles.h"

QuernPiece *quern_net_add_piece(QuernNet *self, guint32 from, guint32 origin, guint32 to)
{
    QuernPiece *piece =
        quern_net_get_piece(self, g_array_set_size(self->pieces, self->pieces->len + 1)->len - 1);
    piece->from = from;
    piece->origin = origin;
    piece->to = to;
    return piece;
}

guint64 quern_net_mark_nonzero(const QuernNet *self, const gint64 *costs)
{
    guint64 marks = 0;
    for (guint column = 0; column < self->width; column++)
        marks |= costs[column] != 0 ? quern_net_get_mark(self, column) : 0;
    return marks;
}

static void add_costs(const QuernNet *self, gint64 *sums, const gint64 *costs)
{
    for (guint column = 0; column < self->width; column++)
        sums[column] = quern_add_saturated(sums[column], costs[column]);
}

void quern_net_add_up(const QuernNet *self, const QuernNetLinks *links, guint32 vertex,
                      gint64 *sums)
{
    memset(sums, 0, self->width * sizeof *sums);
    QUERN_FOR_EACH_LINK (*links, vertex, link)
        add_costs(self, sums, quern_net_get_piece(self, *link)->cost);
}

static void free_links(QuernNet *self)
{
    gpointer arrays[] = {self->arriving.starts, self->arriving.pieces, self->leaving.starts,
                         self->leaving.pieces,  self->order,           self->ranks};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
}

static QuernNetLinks make_links(const QuernNet *self, gboolean are_arriving)
{
    guint32 n_vertices = self->vertices->len;
    QuernNetLinks links = {g_new0(guint32, n_vertices + 1), g_new(guint32, self->pieces->len + 1)};
    for (guint pass = 0; pass < 2; pass++) {
        for (guint32 i = self->pieces->len; i-- > 0;) {
            const QuernPiece *piece = quern_net_get_piece(self, i);
            guint32 vertex = are_arriving ? piece->to : piece->from;
            if (vertex == QUERN_NONE || piece->from == piece->to)
                continue;
            if (pass == 0)
                links.starts[vertex]++;
            else
                links.pieces[--links.starts[vertex]] = i;
        }
        for (guint32 vertex = 0; pass == 0 && vertex < n_vertices; vertex++)
            links.starts[vertex + 1] += links.starts[vertex];
    }
    return links;
}

static void put_in_order(QuernNet *self)
{
    guint32 n_left = self->vertices->len;
    g_autofree guint32 *path = g_new(guint32, n_left);
    g_autofree guint32 *next = quern_new_indices(n_left);
    self->order = g_new0(guint32, n_left);
    self->ranks = g_new(guint32, n_left);
    for (guint32 start = 0, depth = 0; start < self->vertices->len || depth > 0;) {
        guint32 last = depth > 0 ? path[depth - 1] : QUERN_NONE;
        if (depth > 0 && next[last] == self->leaving.starts[last + 1]) {
            self->order[self->ranks[last] = --n_left] = path[--depth];
            continue;
        }
        guint32 vertex =
            depth > 0 ? quern_net_get_piece(self, self->leaving.pieces[next[last]++])->to : start++;
        if (vertex != QUERN_NONE && next[vertex] == QUERN_NONE) {
            next[vertex] = self->leaving.starts[vertex];
            path[depth++] = vertex;
        }
    }
}

void quern_net_link(QuernNet *self)
{
    guint32 n_kept = 0;
    for (guint32 i = 0; i < self->pieces->len; i++)
        if (quern_net_get_piece(self, i)->from != QUERN_NONE && n_kept++ != i)
            memcpy(quern_net_get_piece(self, n_kept - 1), quern_net_get_piece(self, i),
                   g_array_get_element_size(self->pieces));
    g_array_set_size(self->pieces, n_kept);
    free_links(self);
    self->arriving = make_links(self, TRUE);
    self->leaving = make_links(self, FALSE);
    put_in_order(self);
}

typedef struct {
    QuernNet *net;
    const guint32 *functions;
    guint32 *vertex_of_frame;
    QuernIndex pieces;
} Intake;

static guint32 ensure_vertex(Intake *self, const QuernFrame *frame)
{
    guint32 *vertex = &self->vertex_of_frame[frame->identity];
    if (*vertex == QUERN_NONE) {
        *vertex = self->net->vertices->len;
        g_array_append_vals(self->net->vertices,
                            &(QuernNetVertex){.frame = frame->identity,
                                              .function = self->functions[frame->identity]},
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
                    const gint64 *costs)
{
    QuernNet *net = self->net;
    QuernArc ends = {.from = ensure_vertex(self, caller)};
    ends.to = callee ? ensure_vertex(self, callee) : QUERN_NONE;
    guint32 hash = quern_hash_pair(ends.from, ends.to);
    guint32 index = quern_index_find(&self->pieces, hash, has_same_ends, net, &ends);
    if (index == QUERN_NONE) {
        quern_index_add(&self->pieces, hash, index = net->pieces->len);
        quern_net_add_piece(net, ends.from, callee ? callee->identity : QUERN_NONE, ends.to);
    }
    QuernPiece *piece = quern_net_get_piece(net, index);
    piece->is_whole = TRUE;
    piece->count = quern_add_saturated(piece->count, count);
    add_costs(net, piece->cost, costs);
}

/* clone returns twice: to its caller, having called nothing, and as the new thread. */
static void part_thread_start(QuernNet *self, guint32 vertex)
{
    gint64 incoming[QUERN_MAX_EVENTS];
    quern_net_add_up(self, &self->arriving, vertex, incoming);
    guint32 own = QUERN_NONE;
    QUERN_FOR_EACH_LINK (self->leaving, vertex, link) {
        const QuernPiece *piece = quern_net_get_piece(self, *link);
        if (piece->cost[0] / MAX(piece->count, 1) < incoming[0] + (piece->to != QUERN_NONE))
            return;
        own = piece->to == QUERN_NONE ? *link : own;
    }
    if (incoming[0] <= 0 || own == QUERN_NONE ||
        self->leaving.starts[vertex + 1] - self->leaving.starts[vertex] == 1)
        return;
    guint32 twin = self->vertices->len;
    QuernNetVertex copy = *quern_net_get_vertex(self, vertex);
    g_array_append_val(self->vertices, copy);
    QUERN_FOR_EACH_LINK (self->arriving, vertex, link)
        quern_net_get_piece(self, *link)->to = twin;
    QuernPiece *returning = quern_net_add_piece(self, twin, QUERN_NONE, QUERN_NONE);
    QuernPiece *starting = quern_net_get_piece(self, own);
    starting->is_whole = FALSE;
    for (guint column = 0; column < self->width; column++) {
        returning->cost[column] = incoming[column];
        starting->cost[column] = quern_subtract_saturated(starting->cost[column], incoming[column]);
    }
}

/* Valgrind counts a call each time that it is on the stack, so its cycles add up like the rest. */
static guint32 *find_loose_cycles(QuernNet *self, guint32 *n_cycles)
{
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    gboolean adds_up = self->strand->part->header.producer->quirks & QUERN_QUIRK_NAME_SUFFIXES;
    for (guint32 i = 0; !adds_up && i < self->pieces->len; i++) {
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

/* Cost enters where clearly more leaves than arrives. A loose cycle counts as one vertex. */
static void add_entrances(QuernNet *self)
{
    guint32 n_cycles;
    g_autofree guint32 *cycle_of_vertex = find_loose_cycles(self, &n_cycles);
    g_autofree Cycle *cycles = g_new0(Cycle, n_cycles + 1);
    self->sizes = g_new0(gint64, 2 * (gsize)self->vertices->len * self->width + 1);
    for (guint32 vertex = QUERN_TOP + 1; vertex < self->vertices->len; vertex++) {
        gint64 *size = quern_net_get_size(self, vertex);
        gint64 excess[QUERN_MAX_EVENTS];
        quern_net_add_up(self, &self->leaving, vertex, size);
        quern_net_add_up(self, &self->arriving, vertex, excess);
        memcpy(size - self->width, size, self->width * sizeof *size);
        gboolean is_called = self->arriving.starts[vertex] < self->arriving.starts[vertex + 1];
        gboolean disagrees = quern_numbers_disagree(size[0], excess[0]);
        for (guint column = 0; column < self->width; column++)
            excess[column] = quern_subtract_saturated(size[column], excess[column]);
        if (cycle_of_vertex[vertex] != QUERN_NONE) {
            Cycle *cycle = &cycles[cycle_of_vertex[vertex]];
            quern_net_get_vertex(self, vertex)->is_loose = TRUE;
            cycle->door = excess[0] > cycle->door_excess ? vertex : cycle->door;
            cycle->door_excess = MAX(cycle->door_excess, excess[0]);
            cycle->size = MAX(cycle->size, size[0]);
            add_costs(self, cycle->excess, excess);
        } else if (!is_called || (disagrees && excess[0] > 0)) {
            add_entrance(self, vertex, excess, is_called);
        }
    }
    for (const Cycle *cycle = cycles; cycle < cycles + n_cycles; cycle++)
        if (cycle->door != QUERN_TOP && cycle->excess[0] > 0)
            add_entrance(self, cycle->door, cycle->excess, TRUE);
}

void quern_net_init(QuernNet *self, const QuernStrand *strand, const guint32 *functions,
                    guint32 *scratch)
{
    guint width = strand->part->header.width;
    *self = (QuernNet){.strand = strand,
                       .width = width,
                       .vertices = g_array_new(FALSE, FALSE, sizeof(QuernNetVertex)),
                       .pieces = g_array_sized_new(
                           FALSE, TRUE, (guint)(sizeof(QuernPiece) + width * sizeof(gint64)),
                           strand->n_blocks + strand->n_pairs + 1),
                       .has_true_levels = strand->rule == QUERN_RULE_LEVELS,
                       .is_whole = TRUE};
    memcpy(self->totals, strand->part->totals, sizeof self->totals);
    Intake intake = {self, functions, scratch, {0}};
    quern_index_init(&intake.pieces);
    ensure_vertex(&intake, &strand->frames[strand->n_frames - 1]);
    for (guint32 i = 0; i < strand->n_blocks; i++) {
        QuernBlock block = quern_strand_get_block(strand, i);
        take_in(&intake, block.frame, NULL, 0, block.self);
    }
    for (guint32 i = 0; i < strand->n_pairs; i++) {
        QuernPair pair = quern_strand_get_pair(strand, i);
        take_in(&intake, pair.caller, pair.callee, pair.count, pair.cost);
    }
    quern_index_clear(&intake.pieces);
    guint32 n_frames = self->vertices->len;
    for (guint32 vertex = 0; vertex < n_frames; vertex++)
        scratch[quern_net_get_vertex(self, vertex)->frame] = QUERN_NONE;
    quern_net_link(self);
    for (guint32 vertex = 0; vertex < n_frames; vertex++)
        if (strand->part->header.producer->quirks & QUERN_QUIRK_NAME_SUFFIXES)
            part_thread_start(self, vertex);
    if (self->vertices->len > n_frames)
        quern_net_link(self);
    add_entrances(self);
    quern_net_link(self);
}

void quern_net_clear(QuernNet *self)
{
    free_links(self);
    g_clear_pointer(&self->vertices, g_array_unref);
    g_clear_pointer(&self->pieces, g_array_unref);
    g_free(self->sizes);
}

typedef struct {
    gint64 sum;
    gint64 estimated; /* the sum of the magnitudes of those that are marked */
    guint32 estimate; /* one of those */
    guint32 largest;  /* among those that came from a call */
    guint32 outside;  /* the largest of the outside's */
} Ledger;

static void offer_piece(const QuernNet *self, guint column, guint32 index, guint32 *largest)
{
    if (*largest == QUERN_NONE || quern_net_get_piece(self, index)->cost[column] >
                                      quern_net_get_piece(self, *largest)->cost[column])
        *largest = index;
}

static void spread_over_estimates(QuernNet *self, guint column, gint64 missing, gint64 weight)
{
    for (guint32 i = 0; i < self->pieces->len && weight > 0; i++) {
        QuernPiece *piece = quern_net_get_piece(self, i);
        if (piece->to != QUERN_NONE || piece->from == QUERN_NONE ||
            !(piece->marks & quern_net_get_mark(self, column)))
            continue;
        gint64 own_weight = (gint64)MIN(quern_magnitude(piece->cost[column]), (guint64)weight);
        gint64 share = quern_number_scale(missing, own_weight, weight);
        piece->cost[column] = quern_add_saturated(piece->cost[column], share);
        piece->is_whole &= share == 0;
        missing -= share;
        weight -= own_weight;
    }
}

/* A profile's own calls can be a few counts off, and those of a cut one far more. */
static void book_difference(QuernNet *self, guint column, Ledger ledger, gint64 missing)
{
    gboolean fits_outside =
        ledger.outside != QUERN_NONE &&
        quern_add_saturated(quern_net_get_piece(self, ledger.outside)->cost[column], missing) >= 0;
    guint32 index = fits_outside || ledger.largest == QUERN_NONE ? ledger.outside : ledger.largest;
    QuernPiece *piece = index == QUERN_NONE
                            ? quern_net_add_piece(self, QUERN_TOP, QUERN_NONE, QUERN_NONE)
                            : quern_net_get_piece(self, index);
    gint64 booked = quern_add_saturated(piece->cost[column], missing);
    if (quern_numbers_disagree(piece->cost[column], booked))
        piece->marks |= quern_net_get_mark(self, column);
    piece->cost[column] = booked;
    piece->is_whole = FALSE;
}

static void enter_piece(const QuernNet *self, guint32 index, Ledger *ledgers)
{
    const QuernPiece *piece = quern_net_get_piece(self, index);
    for (guint column = 0; column < self->width; column++) {
        Ledger *ledger = &ledgers[column];
        gint64 cost = MAX(piece->cost[column], -G_MAXINT64);
        ledger->sum = quern_add_saturated(ledger->sum, cost);
        if (piece->marks & quern_net_get_mark(self, column)) {
            ledger->estimated = quern_add_saturated(ledger->estimated, ABS(cost));
            ledger->estimate = index;
        }
        if (piece->origin != QUERN_NONE)
            offer_piece(self, column, index,
                        piece->from == QUERN_TOP ? &ledger->outside : &ledger->largest);
    }
}

void quern_net_balance(QuernNet *self, gboolean is_fixed)
{
    Ledger ledgers[QUERN_MAX_EVENTS];
    for (guint column = 0; column < self->width; column++)
        ledgers[column] = (Ledger){0, 0, QUERN_NONE, QUERN_NONE, QUERN_NONE};
    for (guint32 i = 0; i < self->pieces->len; i++)
        if (quern_net_get_piece(self, i)->to == QUERN_NONE &&
            quern_net_get_piece(self, i)->from != QUERN_NONE)
            enter_piece(self, i, ledgers);
    for (guint column = 0; column < self->width; column++) {
        Ledger ledger = ledgers[column];
        gint64 missing = quern_subtract_saturated(self->totals[column], ledger.sum);
        gint64 spread = ledger.estimated > 0 ? MAX(missing, -ledger.estimated) : 0;
        if (spread != 0)
            spread_over_estimates(self, column, spread, ledger.estimated);
        missing -= spread;
        if (missing > 0 && ledger.estimate != QUERN_NONE)
            quern_net_get_piece(self, ledger.estimate)->cost[column] = missing;
        else if (missing != 0 && is_fixed &&
                 !(self->total_marks & quern_net_get_mark(self, column)))
            book_difference(self, column, ledger, missing);
        else
            self->totals[column] = quern_subtract_saturated(self->totals[column], missing);
    }
}
