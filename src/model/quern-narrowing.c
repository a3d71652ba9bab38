#include "model/quern-narrowing.h"

#include "base/quern-large.h"
#include "model/quern-net-balance.h"

/* Where the calls of a vertex or a piece can lie. */
typedef enum {
    CLEAR = 1 << 0, /* under no chosen frame */
    UNDER = 1 << 1,
    MIXED = CLEAR | UNDER,
} Place;

typedef struct {
    QuernNet *net;
    const QuernSelection *selection;
    guint8 *places;      /* by vertex */
    guint32 *mixtures;   /* by vertex: its number among the mixed ones */
    double *shares;      /* two vectors each: how much lies under, of it and of its mixed pieces */
    guint8 *is_measured; /* by vertex: it has those shares */
    guint64 *marks;      /* by vertex: of how much of it lies under */
    guint8 *has_one_way; /* by vertex: only one of its pieces is mixed, and gets all of that */
} Division;

static gboolean is_chosen(const Division *self, guint32 vertex)
{
    return quern_net_is_chosen(self->net, vertex);
}

/* The level of a chosen frame tells whether its function is on the stack. */
static Place place_between(const Division *self, guint32 from, guint32 to)
{
    Place place = is_chosen(self, from) ? UNDER : self->places[from];
    if (place != MIXED || !self->net->has_true_levels || !is_chosen(self, to) ||
        quern_net_get_frame(self->net, to)->may_be_nested)
        return place;
    return quern_net_get_frame(self->net, to)->level > 1 ? UNDER
           : self->selection->is_single                  ? CLEAR
                                                         : MIXED;
}

static Place place_piece(const Division *self, const QuernPiece *piece)
{
    return place_between(self, piece->from, piece->to);
}

static void find_places(Division *self)
{
    const QuernNet *net = self->net;
    /* What nothing calls, and what only a cycle calls, comes before all that calls it. */
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++) {
        gboolean is_first = TRUE;
        QUERN_FOR_EACH_LINK (net->arriving, vertex, link)
            is_first &= net->ranks[link->other] > net->ranks[vertex];
        self->places[vertex] = is_first ? CLEAR : 0;
    }
    for (gboolean has_changed = TRUE; has_changed && !quern_is_cancelled();) {
        has_changed = FALSE;
        for (guint32 i = 0; i < net->vertices->len; i++) {
            guint8 *place = &self->places[net->order[i]];
            guint8 before = *place;
            QUERN_FOR_EACH_LINK (net->arriving, net->order[i], link)
                *place |= (guint8)place_between(self, link->other, net->order[i]);
            has_changed |= *place != before;
        }
    }
}

static double *get_shares(const Division *self, guint32 vertex, gboolean of_pieces)
{
    return self->shares + (2 * (gsize)self->mixtures[vertex] + (gsize)of_pieces) * self->net->width;
}

static double divide_safely(double part, double whole, double otherwise)
{
    return whole > 0 ? CLAMP(part / whole, 0, 1) : otherwise;
}

/* Returns how much its share has changed. */
static double measure_mixture(Division *self, guint32 vertex)
{
    const QuernNet *net = self->net;
    double under[QUERN_MAX_EVENTS] = {0};
    double all[QUERN_MAX_EVENTS] = {0};
    for (guint column = 0; column < net->width; column++)
        under[column] = all[column] = 0;
    QUERN_FOR_EACH_LINK (net->arriving, vertex, link) {
        const QuernPiece *piece = quern_net_get_piece(net, link->piece);
        Place place = place_between(self, link->other, vertex);
        if (place == MIXED && !self->is_measured[link->other])
            continue;
        const double *shares = place == MIXED ? get_shares(self, link->other, TRUE) : NULL;
        for (guint column = 0; column < net->width; column++) {
            under[column] +=
                (double)piece->cost[column] * (shares ? shares[column] : place == UNDER);
            all[column] += (double)piece->cost[column];
        }
    }
    double *shares = get_shares(self, vertex, FALSE);
    double before = shares[0];
    for (guint column = 0; column < net->width; column++) {
        shares[column] = divide_safely(under[column], all[column], column > 0 ? shares[0] : 0.5);
        all[column] = (double)quern_net_get_size(net, vertex)[column];
        under[column] = all[column] * shares[column];
    }
    QUERN_FOR_EACH_LINK (net->leaving, vertex, link) {
        const QuernPiece *piece = quern_net_get_piece(net, link->piece);
        Place place = place_between(self, vertex, link->other);
        for (guint column = 0; place != MIXED && column < net->width; column++) {
            under[column] -= place == UNDER ? (double)piece->cost[column] : 0;
            all[column] -= (double)piece->cost[column];
        }
    }
    for (guint column = 0; column < net->width; column++)
        get_shares(self, vertex, TRUE)[column] =
            divide_safely(under[column], all[column], shares[column]);
    self->is_measured[vertex] = TRUE;
    return ABS(shares[0] - before);
}

static guint64 mark_estimate(const QuernNet *net, const gint64 *costs)
{
    return quern_net_mark_nonzero(net, costs) | QUERN_MARK_CALLS;
}

static void mark_mixture(Division *self, guint32 vertex)
{
    const QuernNet *net = self->net;
    const QuernNetVertex *item = quern_net_get_vertex(net, vertex);
    guint n_ways = 0;
    self->marks[vertex] = item->marks;
    if (item->is_loose)
        self->marks[vertex] |= mark_estimate(net, quern_net_get_size(net, vertex));
    QUERN_FOR_EACH_LINK (net->arriving, vertex, link) {
        const QuernPiece *piece = quern_net_get_piece(net, link->piece);
        self->marks[vertex] |=
            piece->marks |
            (place_piece(self, piece) == MIXED ? mark_estimate(net, piece->cost) : 0);
    }
    QUERN_FOR_EACH_LINK (net->leaving, vertex, link) {
        const QuernPiece *piece = quern_net_get_piece(net, link->piece);
        n_ways += piece->marks != 0 ? 2 : 1;
    }
    self->has_one_way[vertex] = n_ways == 1;
}

static void init_division(Division *self, QuernNet *net, const QuernSelection *selection)
{
    quern_net_begin_step(net, selection);
    guint32 n_vertices = net->vertices->len;
    *self = (Division){net,
                       selection,
                       g_new0(guint8, n_vertices),
                       quern_new_indices(n_vertices),
                       NULL,
                       g_new0(guint8, n_vertices),
                       g_new0(guint64, n_vertices),
                       g_new0(guint8, n_vertices)};
    find_places(self);
    g_autoptr(GArray) mixed = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < n_vertices; i++)
        if (self->places[net->order[i]] == MIXED)
            self->mixtures[net->order[i]] = g_array_append_val(mixed, net->order[i])->len - 1;
    self->shares = quern_new_large(double, 2 * (gsize)mixed->len * net->width + 1);
    double change = 1;
    for (guint sweep = 0; sweep < QUERN_MAX_SWEEPS && change > QUERN_SETTLED_CHANGE; sweep++) {
        change = 0;
        for (guint i = 0; i < mixed->len && (i % 4096 != 0 || !quern_is_cancelled()); i++) {
            guint32 vertex = g_array_index(mixed, guint32, i);
            double moved = measure_mixture(self, vertex) * (double)*quern_net_get_size(net, vertex);
            change = MAX(change, moved / (double)MAX(net->totals[0], 1));
        }
    }
    for (guint i = 0; i < mixed->len; i++)
        mark_mixture(self, g_array_index(mixed, guint32, i));
    net->is_whole = FALSE;
}

static void clear_division(Division *self)
{
    gpointer arrays[] = {self->places,      self->mixtures, self->shares,
                         self->is_measured, self->marks,    self->has_one_way};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Division, clear_division)

/* The two sides of a cost add up to it. */
static gint64 take_side(gint64 cost, double share_under, Place side)
{
    gint64 under = quern_net_take_share(cost, share_under);
    return side == UNDER ? under : cost - under;
}

/* For a piece whose vertex is mixed. */
static void narrow_piece(const Division *self, QuernPiece *piece, Place side)
{
    const QuernNet *net = self->net;
    const double *shares = get_shares(self, piece->from, !is_chosen(self, piece->from));
    gboolean is_only = self->has_one_way[piece->from] && piece->to != piece->from;
    piece->marks |=
        (is_only ? self->marks[piece->from] | QUERN_MARK_CALLS : mark_estimate(net, piece->cost));
    piece->is_whole = FALSE;
    piece->count = take_side(piece->count, shares[0], side);
    for (guint column = 0; column < net->width; column++)
        piece->cost[column] = take_side(piece->cost[column], shares[column], side);
    if (piece->to == piece->from)
        quern_net_get_vertex(net, piece->to)->marks |= QUERN_MARK_CALLS;
}

static void narrow_vertex(const Division *self, guint32 vertex, Place side)
{
    QuernNetVertex *item = quern_net_get_vertex(self->net, vertex);
    gint64 *size = quern_net_get_size(self->net, vertex);
    item->is_gone |= !(self->places[vertex] & side) && vertex != QUERN_TOP;
    item->marks |= self->marks[vertex];
    for (guint column = 0; self->places[vertex] == MIXED && column < self->net->width; column++)
        size[column] = take_side(size[column], get_shares(self, vertex, FALSE)[column], side);
}

guint8 *quern_net_find_ancestors(const QuernNet *net)
{
    guint8 *is_ancestor = g_new0(guint8, net->vertices->len);
    g_autofree guint32 *waiting = g_new(guint32, net->vertices->len);
    guint32 n_waiting = 0;
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++)
        if (quern_net_is_chosen(net, vertex))
            waiting[n_waiting++] = vertex;
    while (n_waiting > 0) {
        guint32 vertex = waiting[--n_waiting];
        QUERN_FOR_EACH_LINK (net->arriving, vertex, link) {
            guint32 from = link->other;
            if (is_ancestor[from] || quern_net_is_chosen(net, from))
                continue;
            is_ancestor[from] = TRUE;
            waiting[n_waiting++] = from;
        }
    }
    return is_ancestor;
}

/* Where a function runs both above and under the focus, a deeper level may become its outermost. */
static void find_orphans(const Division *self)
{
    const QuernNet *net = self->net;
    g_autofree guint8 *is_ancestor = quern_net_find_ancestors(net);
    g_autoptr(GHashTable) functions_above = g_hash_table_new(NULL, NULL);
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++)
        if (is_ancestor[vertex] && self->places[vertex] != UNDER)
            g_hash_table_add(functions_above,
                             GUINT_TO_POINTER(quern_net_get_vertex(net, vertex)->function));
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++) {
        QuernNetVertex *item = quern_net_get_vertex(net, vertex);
        item->is_orphan |= quern_net_get_frame(net, vertex)->level > 1 &&
                           g_hash_table_contains(functions_above, GUINT_TO_POINTER(item->function));
    }
}

/* What of a call into a chosen frame is clear becomes a call from the top. */
static void add_entrance(const Division *self, guint32 index, Place place)
{
    QuernNet *net = self->net;
    QuernPiece *entrance = quern_net_add_piece(net, QUERN_NONE, QUERN_NONE, QUERN_NONE);
    memcpy(entrance, quern_net_get_piece(net, index), g_array_get_element_size(net->pieces));
    if (place == MIXED)
        narrow_piece(self, entrance, CLEAR);
    entrance->from = QUERN_TOP;
    entrance->origin = quern_net_get_vertex(net, entrance->to)->frame;
    net->total_marks |= entrance->marks & ~QUERN_MARK_CALLS;
    for (guint column = 0; column < net->width; column++)
        net->totals[column] = quern_add_saturated(net->totals[column], entrance->cost[column]);
}

void quern_net_focus(QuernNet *net, const QuernSelection *selection)
{
    g_auto(Division) self = {0};
    init_division(&self, net, selection);
    find_orphans(&self);
    memset(net->totals, 0, sizeof net->totals);
    for (guint32 i = 0, n_pieces = net->pieces->len; i < n_pieces; i++) {
        Place place = place_piece(&self, quern_net_get_piece(net, i));
        if (place != UNDER && is_chosen(&self, quern_net_get_piece(net, i)->to))
            add_entrance(&self, i, place);
        QuernPiece *piece = quern_net_get_piece(net, i);
        if (place == MIXED)
            narrow_piece(&self, piece, UNDER);
        else if (place != UNDER)
            piece->from = QUERN_NONE;
    }
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++)
        if (!is_chosen(&self, vertex))
            narrow_vertex(&self, vertex, UNDER);
    net->has_true_levels = FALSE;
    quern_net_balance(net, FALSE);
}

void quern_net_collapse(QuernNet *net, const QuernSelection *selection)
{
    g_auto(Division) self = {0};
    init_division(&self, net, selection);
    for (guint32 i = 0; i < net->pieces->len; i++) {
        QuernPiece *piece = quern_net_get_piece(net, i);
        gboolean is_absorbed = is_chosen(&self, piece->from);
        Place place = is_absorbed ? self.places[piece->from] : place_piece(&self, piece);
        if (place == MIXED)
            narrow_piece(&self, piece, CLEAR);
        /* What a call to itself spent is on the lines of all its calls. */
        if (is_absorbed && piece->to == piece->from) {
            QUERN_FOR_EACH_LINK (net->leaving, piece->from, link)
                quern_net_get_piece(net, link->piece)->is_misplaced = TRUE;
            quern_net_get_vertex(net, piece->from)->marks |= piece->marks & QUERN_MARK_CALLS;
            piece->is_misplaced = TRUE;
            memset(piece->cost, 0, net->width * sizeof *piece->cost);
        }
        if (place == UNDER)
            piece->from = QUERN_NONE;
        piece->to = is_absorbed ? QUERN_NONE : piece->to;
    }
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++)
        narrow_vertex(&self, vertex, CLEAR);
    quern_net_balance(net, TRUE);
}
