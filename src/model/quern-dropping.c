/* Once the chosen frames are collapsed, their ancestors lose what they spent in them. A loss is
 * known if no other way leads to any frame between; otherwise it is shared out. */
#include "model/quern-dropping.h"

#include "model/quern-dominators.h"
#include "model/quern-narrowing.h"
#include "model/quern-net-balance.h"

typedef struct {
    guint32 vertex;
    guint32 depth;       /* among the dominators */
    guint32 least_depth; /* of the dominator of any ancestor that it leads to */
    guint64 marks;       /* of the calls that make its loss */
    gboolean is_measured;
} Ancestor;

typedef struct {
    QuernNet *net;
    guint32 *numbers;  /* by vertex: among the ancestors, or QUERN_NONE */
    GArray *ancestors; /* the top, and then in the net's order */
    gint64 *losses; /* a vector each: its calls into chosen frames, and those of all it dominates */
    double *shares; /* a vector each: how much of it ends in them */
} Dropping;

static Ancestor *get_ancestor(const Dropping *self, guint32 number)
{
    return &g_array_index(self->ancestors, Ancestor, number);
}

static guint32 get_number(const Dropping *self, guint32 vertex)
{
    return vertex == QUERN_NONE ? QUERN_NONE : self->numbers[vertex];
}

static gboolean has_known_loss(const Dropping *self, guint32 number)
{
    return get_ancestor(self, number)->least_depth >= get_ancestor(self, number)->depth;
}

static void list_ancestors(Dropping *self)
{
    const QuernNet *net = self->net;
    g_autofree guint8 *is_ancestor = quern_net_find_ancestors(net);
    for (guint32 i = 0; i <= net->vertices->len; i++) {
        guint32 vertex = i == 0 ? QUERN_TOP : net->order[i - 1];
        if (i > 0 && (vertex == QUERN_TOP || !is_ancestor[vertex]))
            continue;
        self->numbers[vertex] = self->ancestors->len;
        g_array_append_vals(self->ancestors,
                            &(Ancestor){.vertex = vertex, .least_depth = QUERN_NONE}, 1);
    }
}

static void add_loss(const Dropping *self, guint32 number, const gint64 *costs, guint64 marks)
{
    gint64 *loss = self->losses + (gsize)number * self->net->width;
    get_ancestor(self, number)->marks |= marks & ~QUERN_MARK_CALLS;
    for (guint column = 0; column < self->net->width; column++)
        loss[column] = quern_add_saturated(loss[column], costs[column]);
}

static void add_up_losses(Dropping *self)
{
    const QuernNet *net = self->net;
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    for (guint32 number = 0; number < self->ancestors->len; number++) {
        QUERN_FOR_EACH_LINK (net->leaving, get_ancestor(self, number)->vertex, link) {
            const QuernPiece *piece = quern_net_get_piece(net, link->piece);
            if (quern_net_is_chosen(net, link->other))
                add_loss(self, number, piece->cost, piece->marks);
            else if (get_number(self, link->other) != QUERN_NONE)
                g_array_append_vals(arcs, &(QuernArc){number, self->numbers[link->other]}, 1);
        }
    }
    g_autofree guint32 *dominators = quern_find_dominators(self->ancestors->len, arcs);
    for (guint32 number = 1; number < self->ancestors->len; number++)
        get_ancestor(self, number)->depth = get_ancestor(self, dominators[number])->depth + 1;
    for (guint32 number = self->ancestors->len; number-- > 1;)
        add_loss(self, dominators[number], self->losses + (gsize)number * net->width,
                 get_ancestor(self, number)->marks);
    for (gboolean has_changed = TRUE; has_changed && !quern_is_cancelled();) {
        has_changed = FALSE;
        for (guint i = arcs->len; i-- > 0;) {
            Ancestor *from = get_ancestor(self, g_array_index(arcs, QuernArc, i).from);
            const Ancestor *to = get_ancestor(self, g_array_index(arcs, QuernArc, i).to);
            guint32 depth = MIN(to->depth - 1, to->least_depth);
            has_changed |= depth < from->least_depth;
            from->least_depth = MIN(from->least_depth, depth);
        }
    }
}

/* Returns how much its share has changed. */
static double measure_share(const Dropping *self, guint32 number)
{
    const QuernNet *net = self->net;
    Ancestor *ancestor = get_ancestor(self, number);
    double lost[QUERN_MAX_EVENTS] = {0};
    double all[QUERN_MAX_EVENTS] = {0};
    for (guint column = 0; column < net->width; column++)
        lost[column] = all[column] = 0;
    QUERN_FOR_EACH_LINK (net->leaving, ancestor->vertex, link) {
        const QuernPiece *piece = quern_net_get_piece(net, link->piece);
        guint32 next = get_number(self, link->other);
        double share = quern_net_is_chosen(net, link->other);
        if (next != QUERN_NONE && !get_ancestor(self, next)->is_measured)
            continue;
        for (guint column = 0; column < net->width; column++) {
            share = next == QUERN_NONE ? share : self->shares[(gsize)next * net->width + column];
            lost[column] += (double)piece->cost[column] * share;
            all[column] += (double)piece->cost[column];
        }
    }
    double *shares = self->shares + (gsize)number * net->width;
    double before = shares[0];
    for (guint column = 0; column < net->width; column++)
        shares[column] = all[column] > 0 ? CLAMP(lost[column] / all[column], 0, 1) : 0;
    ancestor->is_measured = TRUE;
    return ABS(shares[0] - before) * all[0] / (double)MAX(net->totals[0], 1);
}

/* For all of an ancestor's cost if @is_all, else for some of its calls. Returns its @marks as they
 * then are. */
static guint64 reduce(const Dropping *self, guint32 number, gint64 *costs, guint64 marks,
                      gboolean is_all)
{
    const QuernNet *net = self->net;
    const Ancestor *ancestor = get_ancestor(self, number);
    gboolean is_known = is_all && has_known_loss(self, number) &&
                        !quern_net_get_vertex(net, ancestor->vertex)->is_loose;
    marks |= is_known ? ancestor->marks : quern_net_mark_nonzero(net, costs);
    for (guint column = 0; column < net->width; column++) {
        gsize index = (gsize)number * net->width + column;
        gint64 loss = is_known ? self->losses[index]
                               : quern_net_take_share(costs[column], self->shares[index]);
        gint64 rest = quern_subtract_saturated(costs[column], loss);
        costs[column] =
            marks & quern_net_get_mark(net, column) ? MAX(rest, MIN(costs[column], 0)) : rest;
    }
    return marks;
}

static void take_out(const Dropping *self)
{
    QuernNet *net = self->net;
    for (guint32 i = 0; i < net->pieces->len; i++) {
        QuernPiece *piece = quern_net_get_piece(net, i);
        if (quern_net_is_chosen(net, piece->from) || quern_net_is_chosen(net, piece->to)) {
            piece->from = QUERN_NONE;
        } else if (get_number(self, piece->to) != QUERN_NONE) {
            const guint32 *starts = &net->arriving.starts[piece->to];
            piece->marks = reduce(self, self->numbers[piece->to], piece->cost, piece->marks,
                                  starts[1] - starts[0] == 1 && piece->from != piece->to);
            piece->is_whole = FALSE;
        }
    }
    for (guint32 vertex = QUERN_TOP + 1; vertex < net->vertices->len; vertex++) {
        QuernNetVertex *item = quern_net_get_vertex(net, vertex);
        item->is_gone |= quern_net_is_chosen(net, vertex);
        if (self->numbers[vertex] != QUERN_NONE)
            item->marks = reduce(self, self->numbers[vertex], quern_net_get_size(net, vertex),
                                 item->marks, TRUE);
    }
    for (guint column = 0; column < net->width; column++)
        net->totals[column] = quern_subtract_saturated(net->totals[column], self->losses[column]);
    net->total_marks |= get_ancestor(self, 0)->marks;
}

void quern_net_drop(QuernNet *net, const QuernSelection *selection)
{
    quern_net_collapse(net, selection);
    quern_net_begin_step(net, selection);
    g_autofree guint32 *numbers = quern_new_indices(net->vertices->len);
    g_autoptr(GArray) ancestors = g_array_new(FALSE, FALSE, sizeof(Ancestor));
    Dropping self = {net, numbers, ancestors, NULL, NULL};
    list_ancestors(&self);
    G_GNUC_UNUSED g_autofree gint64 *losses = self.losses =
        g_new0(gint64, (gsize)ancestors->len * net->width + 1);
    G_GNUC_UNUSED g_autofree double *shares = self.shares =
        g_new0(double, (gsize)ancestors->len * net->width + 1);
    add_up_losses(&self);
    double change = 1;
    for (guint sweep = 0;
         sweep < QUERN_MAX_SWEEPS && change > QUERN_SETTLED_CHANGE && !quern_is_cancelled();
         sweep++) {
        change = 0;
        for (guint32 number = ancestors->len; number-- > 1;) {
            double moved = measure_share(&self, number);
            change = MAX(change, moved);
        }
    }
    take_out(&self);
    quern_net_balance(net, FALSE);
}
