/* An entry is a call into hidden code, and an exit a call from there to code that stays. Each exit
 * is shared out among the entries that lead to it, and the rest of an entry becomes self cost. */
#include "model/quern-hiding.h"

#include "base/quern-large.h"
#include "model/quern-net-balance.h"

enum {
    /* Of more entries that lead to one vertex, the smallest get none of its exits. */
    MAX_CLAIMS = 48,
    N_CYCLE_SWEEPS = 3,
};

/* A smaller part of the total is not worth a call of its own. */
#define MIN_SHARE 1e-5

/* How many different entries lead to a vertex. */
typedef enum {
    CROWD_NONE,
    CROWD_ONE_ENTRY,
    CROWD_ONE_FRAME,
    CROWD_ONE_FUNCTION,
    CROWD_MANY,
} Crowd;

typedef struct {
    guint32 entry;
    double cost; /* how much of it arrives, in the first column */
} Claim;

/* What is known of a hidden vertex. */
typedef struct {
    bool calls_back; /* it leads to an exit */
    bool is_misplaced;
    Crowd crowd;
    guint32 entry; /* one of the crowd */
    guint64 marks; /* that its exits put on its entries */
    guint n_claims;
    Claim *claims; /* the largest first */
} Passage;

typedef struct {
    QuernNet *net;
    gboolean is_last;
    guint64 all_marks;
    Passage *passages; /* by vertex */
    gint64 *rooms;     /* a vector by entry that calls back: what its exits have left of it */
    guint32 *room_of_piece;
} Hiding;

static gboolean is_hidden(const Hiding *self, guint32 vertex)
{
    return quern_net_is_chosen(self->net, vertex);
}

/* What the calls into a vertex claim beyond what it has, as in a cut profile. It leaves like an
 * exit, so that no caller gets it as self cost. */
static gboolean measure_surplus(const QuernNet *net, guint32 vertex, gint64 *surplus)
{
    gint64 incoming = net->arriving.sums[vertex];
    gint64 size[QUERN_MAX_EVENTS];
    if (incoming <= net->leaving.sums[vertex] ||
        !quern_numbers_disagree(incoming, net->leaving.sums[vertex]) ||
        quern_net_get_vertex(net, vertex)->is_loose)
        return FALSE;
    quern_net_add_up(net, &net->arriving, vertex, surplus);
    quern_net_add_up(net, &net->leaving, vertex, size);
    for (guint column = 0; column < net->width; column++)
        surplus[column] = MAX(quern_subtract_saturated(surplus[column], size[column]), 0);
    return TRUE;
}

static gboolean join_crowd(const Hiding *self, Passage *passage, guint32 entry, Crowd crowd)
{
    const QuernNet *net = self->net;
    if (passage->crowd == CROWD_MANY)
        return FALSE;
    if (crowd != CROWD_NONE && passage->crowd != CROWD_NONE && entry != passage->entry) {
        guint32 a = quern_net_get_piece(net, entry)->from;
        guint32 b = quern_net_get_piece(net, passage->entry)->from;
        crowd = MAX(crowd,
                    a == b ? CROWD_ONE_FRAME
                    : quern_net_get_frame(net, a)->function == quern_net_get_frame(net, b)->function
                        ? CROWD_ONE_FUNCTION
                        : CROWD_MANY);
    }
    if (crowd <= passage->crowd)
        return FALSE;
    passage->entry = passage->crowd == CROWD_NONE ? entry : passage->entry;
    passage->crowd = crowd;
    return TRUE;
}

static gboolean count_entries(const Hiding *self, guint32 vertex)
{
    const QuernNet *net = self->net;
    gboolean has_changed = FALSE;
    QUERN_FOR_EACH_LINK (net->arriving, vertex, link) {
        guint32 from = link->other;
        Passage before = is_hidden(self, from)
                             ? self->passages[from]
                             : (Passage){.crowd = CROWD_ONE_ENTRY, .entry = link->piece};
        has_changed |= join_crowd(self, &self->passages[vertex], before.entry, before.crowd);
    }
    return has_changed;
}

static gboolean is_estimating(const Hiding *self, guint32 vertex)
{
    return self->passages[vertex].crowd >= (self->is_last ? CROWD_MANY : CROWD_ONE_FUNCTION) ||
           quern_net_get_vertex(self->net, vertex)->is_loose;
}

static void note_exit(const Hiding *self, guint32 vertex, const gint64 *costs, guint64 marks)
{
    Passage *passage = &self->passages[vertex];
    passage->calls_back = TRUE;
    passage->is_misplaced |= passage->crowd > CROWD_ONE_ENTRY;
    passage->marks |= marks & ~QUERN_MARK_CALLS;
    if (is_estimating(self, vertex) && passage->marks != self->all_marks)
        passage->marks |= quern_net_mark_nonzero(self->net, costs);
}

static gboolean gather_exits(const Hiding *self, guint32 vertex)
{
    const QuernNet *net = self->net;
    Passage *passage = &self->passages[vertex];
    Passage before = *passage;
    gint64 surplus[QUERN_MAX_EVENTS];
    if (measure_surplus(net, vertex, surplus))
        note_exit(self, vertex, surplus, quern_net_get_vertex(net, vertex)->marks);
    QUERN_FOR_EACH_LINK (net->leaving, vertex, link) {
        const QuernPiece *piece = quern_net_get_piece(net, link->piece);
        if (link->other == QUERN_NONE)
            continue;
        if (!is_hidden(self, link->other)) {
            note_exit(self, vertex, piece->cost, piece->marks);
        } else if (self->passages[link->other].calls_back) {
            note_exit(self, vertex, piece->cost, self->passages[link->other].marks);
            passage->is_misplaced |= self->passages[link->other].is_misplaced;
        }
    }
    return passage->calls_back != before.calls_back || passage->marks != before.marks ||
           passage->is_misplaced != before.is_misplaced;
}

/* Until nothing changes. */
static void sweep(const Hiding *self, gboolean (*visit)(const Hiding *self, guint32 vertex),
                  gboolean is_backward)
{
    guint32 n_vertices = self->net->vertices->len;
    for (gboolean has_changed = TRUE; has_changed && !quern_is_cancelled();) {
        has_changed = FALSE;
        for (guint32 i = 0; i < n_vertices; i++) {
            guint32 vertex = self->net->order[is_backward ? n_vertices - 1 - i : i];
            has_changed |= is_hidden(self, vertex) && visit(self, vertex);
        }
    }
}

/* A call that cost nothing still leads somewhere. */
static double weigh(const QuernPiece *piece)
{
    return MAX((double)piece->cost[0], 1e-3);
}

static int compare_claims(gconstpointer a_data, gconstpointer b_data)
{
    const Claim *a = a_data;
    const Claim *b = b_data;
    return a->cost != b->cost ? QUERN_COMPARE(b->cost, a->cost) : QUERN_COMPARE(a->entry, b->entry);
}

static void add_claim(GArray *claims, guint32 *claim_of_entry, Claim claim)
{
    if (claim_of_entry[claim.entry] == QUERN_NONE)
        claim_of_entry[claim.entry] = g_array_append_val(claims, claim)->len - 1;
    else
        g_array_index(claims, Claim, claim_of_entry[claim.entry]).cost += claim.cost;
}

/* Returns whether some of it comes round a cycle. */
static gboolean gather_claims(const Hiding *self, guint32 vertex, GArray *claims,
                              guint32 *claim_of_entry)
{
    const QuernNet *net = self->net;
    gboolean is_in_cycle = FALSE;
    g_array_set_size(claims, 0);
    QUERN_FOR_EACH_LINK (net->arriving, vertex, link) {
        const QuernPiece *piece = quern_net_get_piece(net, link->piece);
        const Passage *before = &self->passages[piece->from];
        double sum = 0;
        if (!is_hidden(self, piece->from))
            add_claim(claims, claim_of_entry, (Claim){link->piece, weigh(piece)});
        else
            is_in_cycle |= net->ranks[piece->from] > net->ranks[vertex];
        for (guint i = 0; i < before->n_claims; i++)
            sum += before->claims[i].cost;
        for (guint i = 0; sum > 0 && i < before->n_claims; i++)
            add_claim(
                claims, claim_of_entry,
                (Claim){before->claims[i].entry, before->claims[i].cost / sum * weigh(piece)});
    }
    for (guint i = 0; i < claims->len; i++)
        claim_of_entry[g_array_index(claims, Claim, i).entry] = QUERN_NONE;
    g_array_sort(claims, compare_claims);
    Passage *passage = &self->passages[vertex];
    g_free(passage->claims);
    passage->n_claims = MIN(claims->len, MAX_CLAIMS);
    passage->claims = g_memdup2(claims->data, passage->n_claims * sizeof(Claim));
    return is_in_cycle;
}

static void trace_entries(const Hiding *self)
{
    const QuernNet *net = self->net;
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    g_autofree guint32 *claim_of_entry = quern_new_indices(net->pieces->len);
    gboolean has_cycles = TRUE;
    for (guint round = 0; round < N_CYCLE_SWEEPS && has_cycles && !quern_is_cancelled(); round++) {
        has_cycles = FALSE;
        for (guint32 i = 0; i < net->vertices->len; i++)
            if (self->passages[net->order[i]].calls_back)
                has_cycles |= gather_claims(self, net->order[i], claims, claim_of_entry);
    }
}

static gint64 *get_room(const Hiding *self, guint32 entry)
{
    return self->rooms + (gsize)self->room_of_piece[entry] * self->net->width;
}

/* No call lies under one that cost less, nor a function's outermost call under that function. */
static gboolean can_hold(const Hiding *self, const QuernPiece *entry, const QuernPiece *exit)
{
    const QuernNet *net = self->net;
    const QuernFrame *callee = exit->to == QUERN_NONE ? NULL : quern_net_get_frame(net, exit->to);
    return !callee ||
           ((callee->is_inlined || entry->cost[0] >= exit->cost[0] / MAX(exit->count, 1)) &&
            !(net->has_true_levels && callee->level == 1 && !callee->may_be_nested &&
              quern_net_get_vertex(net, exit->to)->function ==
                  quern_net_get_vertex(net, entry->from)->function));
}

/* The claims that get a part of @exit in proportion come first. Returns how many those are. */
static guint choose_claims(const Hiding *self, const QuernPiece *exit, Claim *claims)
{
    const Passage *passage = &self->passages[exit->from];
    double sum = 0;
    for (guint i = 0; i < passage->n_claims; i++)
        sum += passage->claims[i].cost;
    double least = (double)self->net->totals[0] * MIN_SHARE * sum / weigh(exit);
    guint n_chosen = 0;
    for (guint i = 0; i < passage->n_claims; i++) {
        claims[i] = passage->claims[i];
        if ((n_chosen == 0 || claims[i].cost >= least) &&
            can_hold(self, quern_net_get_piece(self->net, claims[i].entry), exit)) {
            claims[i] = claims[n_chosen];
            claims[n_chosen++] = passage->claims[i];
        }
    }
    return MAX(n_chosen, 1);
}

/* So that the parts add up exactly. */
static void divide(gint64 amount, const double *weights, guint n_weights, gint64 *parts)
{
    double sum = 0;
    for (guint i = 0; i < n_weights; i++)
        sum += weights[i];
    for (guint i = 0; i < n_weights; i++) {
        parts[i] =
            quern_net_take_share(amount, i + 1 < n_weights && sum > 0 ? weights[i] / sum : 1);
        amount -= parts[i];
        sum -= weights[i];
    }
}

/* What an entry has no room for goes to the others, and at last to the first. */
static void divide_column(const Hiding *self, const QuernPiece *exit, guint column,
                          const Claim *claims, guint n_chosen, gint64 *parts)
{
    guint n_claims = self->passages[exit->from].n_claims;
    double weights[MAX_CLAIMS];
    for (guint i = 0; i < n_chosen; i++) {
        const QuernPiece *entry = quern_net_get_piece(self->net, claims[i].entry);
        weights[i] = claims[i].cost / weigh(entry) * (double)MAX(entry->cost[column], 0);
    }
    divide(exit->cost[column], weights, n_chosen, parts);
    gint64 left = 0;
    for (guint i = 0; i < n_chosen; i++) {
        gint64 fitting = MIN(parts[i], MAX(get_room(self, claims[i].entry)[column], 0));
        left += parts[i] - fitting;
        parts[i] = fitting;
    }
    for (guint i = 0; i < n_claims && left > 0; i++) {
        gint64 room = MAX(get_room(self, claims[i].entry)[column], 0);
        gint64 more = CLAMP(quern_subtract_saturated(room, parts[i]), 0, left);
        parts[i] += more;
        left -= more;
    }
    parts[0] += left;
}

static guint64 mark_exit(const Hiding *self, const QuernPiece *exit)
{
    const QuernNet *net = self->net;
    gboolean is_estimate = is_estimating(self, exit->from) ||
                           (self->passages[exit->from].crowd == CROWD_ONE_FUNCTION &&
                            quern_net_get_frame(net, exit->to)->level > 1);
    return exit->marks |
           (is_estimate ? quern_net_mark_nonzero(net, exit->cost) | QUERN_MARK_CALLS : 0);
}

/* @exit is a copy, since the pieces move. One that leads nowhere only takes up room. */
static void share_out(Hiding *self, const QuernPiece *exit)
{
    QuernNet *net = self->net;
    const Passage *passage = &self->passages[exit->from];
    Claim claims[MAX_CLAIMS];
    double weights[MAX_CLAIMS] = {0};
    gint64 parts[QUERN_MAX_EVENTS + 1][MAX_CLAIMS];
    guint n_chosen = passage->n_claims > 0 ? choose_claims(self, exit, claims) : 0;
    memset(parts, 0, (net->width + 1) * sizeof *parts);
    for (guint i = 0; i < n_chosen; i++)
        weights[i] = claims[i].cost;
    divide(exit->count, weights, n_chosen, parts[net->width]);
    for (guint column = 0; n_chosen > 0 && column < net->width; column++)
        divide_column(self, exit, column, claims, n_chosen, parts[column]);
    for (guint i = 0; i < passage->n_claims; i++) {
        gint64 *room = get_room(self, claims[i].entry);
        /* A later step must know of every call that may have been made. */
        gboolean has_any = i == 0 || !self->is_last || parts[net->width][i] != 0;
        for (guint column = 0; column < net->width; column++) {
            room[column] = quern_subtract_saturated(room[column], parts[column][i]);
            has_any |= parts[column][i] != 0;
        }
        if (!has_any || exit->to == QUERN_NONE)
            continue;
        const QuernPiece *entry = quern_net_get_piece(net, claims[i].entry);
        QuernPiece *piece = quern_net_add_piece(net, entry->from, entry->origin, exit->to);
        piece->is_misplaced = passage->crowd > CROWD_ONE_ENTRY;
        piece->marks = mark_exit(self, exit);
        piece->count = parts[net->width][i];
        for (guint column = 0; column < net->width; column++)
            piece->cost[column] = parts[column][i];
    }
}

static int compare_exits(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const QuernPiece *)b)->cost[0], ((const QuernPiece *)a)->cost[0]);
}

/* Copies, the costliest first, since those fit into the fewest entries. */
static GArray *list_exits(const Hiding *self)
{
    const QuernNet *net = self->net;
    GArray *exits = g_array_new(FALSE, TRUE, g_array_get_element_size(net->pieces));
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++) {
        gint64 surplus[QUERN_MAX_EVENTS];
        if (!self->passages[vertex].calls_back)
            continue;
        if (measure_surplus(net, vertex, surplus)) {
            QuernPiece *exit =
                quern_pieces_get(exits, g_array_set_size(exits, exits->len + 1)->len - 1);
            exit->from = vertex;
            exit->to = QUERN_NONE;
            memcpy(exit->cost, surplus, net->width * sizeof *surplus);
        }
        QUERN_FOR_EACH_LINK (net->leaving, vertex, link) {
            const QuernPiece *piece = quern_net_get_piece(net, link->piece);
            if (link->other != QUERN_NONE && !is_hidden(self, link->other))
                g_array_append_vals(exits, piece, 1);
        }
    }
    g_array_sort(exits, compare_exits);
    return exits;
}

static gint64 *make_rooms(const Hiding *self)
{
    const QuernNet *net = self->net;
    GArray *rooms = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint32 i = 0, n_rooms = 0; i < net->pieces->len; i++) {
        const QuernPiece *piece = quern_net_get_piece(net, i);
        if (!is_hidden(self, piece->from) && is_hidden(self, piece->to) &&
            self->passages[piece->to].calls_back) {
            self->room_of_piece[i] = n_rooms++;
            g_array_append_vals(rooms, piece->cost, net->width);
        }
    }
    return (gint64 *)(gpointer)g_array_free(rooms, FALSE);
}

static void absorb(const Hiding *self, guint32 index)
{
    QuernPiece *entry = quern_net_get_piece(self->net, index);
    const Passage *passage = &self->passages[entry->to];
    entry->to = QUERN_NONE;
    if (!passage->calls_back)
        return;
    entry->is_whole = FALSE;
    entry->is_misplaced |= passage->is_misplaced;
    entry->marks |= passage->marks;
    for (guint column = 0; column < self->net->width; column++) {
        gint64 room = get_room(self, index)[column];
        gboolean is_estimate = (entry->marks & quern_net_get_mark(self->net, column)) != 0;
        entry->cost[column] = is_estimate ? MAX(room, MIN(entry->cost[column], 0)) : room;
    }
}

void quern_net_hide(QuernNet *net, const QuernSelection *selection, gboolean is_last)
{
    quern_net_begin_step(net, selection);
    guint32 n_pieces = net->pieces->len;
    g_autofree Passage *passages = quern_new_large(Passage, net->vertices->len);
    g_autofree guint32 *room_of_piece = quern_new_indices(n_pieces);
    Hiding self = {net, is_last, 0, passages, NULL, room_of_piece};
    for (guint column = 0; column < net->width; column++)
        self.all_marks |= quern_net_get_mark(net, column);
    sweep(&self, count_entries, FALSE);
    sweep(&self, gather_exits, TRUE);
    if (quern_is_cancelled())
        return;
    trace_entries(&self);
    G_GNUC_UNUSED g_autofree gint64 *rooms = self.rooms = make_rooms(&self);
    g_autoptr(GArray) exits = list_exits(&self);
    for (guint32 i = 0; i < exits->len && (i % 1024 != 0 || !quern_is_cancelled()); i++)
        share_out(&self, quern_pieces_get(exits, i));
    for (guint32 i = 0; i < n_pieces; i++) {
        QuernPiece *piece = quern_net_get_piece(net, i);
        if (is_hidden(&self, piece->from))
            piece->from = QUERN_NONE;
        else if (is_hidden(&self, piece->to))
            absorb(&self, i);
    }
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++) {
        quern_net_get_vertex(net, vertex)->is_gone |= is_hidden(&self, vertex);
        g_free(passages[vertex].claims);
    }
    quern_net_balance(net, TRUE);
}
