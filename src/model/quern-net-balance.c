#include "model/quern-net-balance.h"

static gboolean is_self_cost(const QuernPiece *piece)
{
    return piece->to == QUERN_NONE && piece->from != QUERN_NONE;
}

/* A piece's weight is its magnitude. Leaves in @missing what they cannot give. */
static void spread_over_estimates(QuernNet *self, const GArray *estimates, gint64 *missing,
                                  gint64 *weights)
{
    gint64 left[QUERN_MAX_EVENTS];
    for (guint column = 0; column < self->width; column++) {
        left[column] = MAX(missing[column], -weights[column]);
        missing[column] -= left[column];
    }
    for (guint i = 0; i < estimates->len; i++) {
        QuernPiece *piece = quern_net_get_piece(self, g_array_index(estimates, guint32, i));
        for (guint column = 0; column < self->width; column++) {
            if (left[column] == 0 || !(piece->marks & quern_net_get_mark(self, column)))
                continue;
            gint64 weight =
                (gint64)MIN(quern_magnitude(piece->cost[column]), (guint64)weights[column]);
            gint64 share = weight == weights[column]
                               ? left[column]
                               : quern_number_scale(left[column], weight, weights[column]);
            piece->cost[column] = quern_add_saturated(piece->cost[column], share);
            piece->is_whole &= share == 0;
            left[column] -= share;
            weights[column] -= weight;
        }
    }
    for (guint column = 0; column < self->width; column++)
        missing[column] += left[column];
}

/* The piece of the outside that can take it, else the largest that came from a call, or NULL. */
static QuernPiece *find_taker(const QuernNet *self, const GArray *absorbed, guint column,
                              gint64 missing)
{
    QuernPiece *largest = NULL;
    for (guint i = 0; i < absorbed->len; i++) {
        QuernPiece *piece = quern_net_get_piece(self, g_array_index(absorbed, guint32, i));
        if (piece->from == QUERN_TOP && quern_add_saturated(piece->cost[column], missing) >= 0)
            return piece;
        largest = !largest || piece->cost[column] > largest->cost[column] ? piece : largest;
    }
    return largest;
}

/* A profile's own calls can be a few counts off, and those of a cut one far more. */
static void book_difference(QuernNet *self, const GArray *absorbed, guint column, gint64 missing)
{
    QuernPiece *piece = find_taker(self, absorbed, column, missing);
    piece = piece ? piece : quern_net_add_piece(self, QUERN_TOP, QUERN_NONE, QUERN_NONE);
    gint64 booked = quern_add_saturated(piece->cost[column], missing);
    if (quern_numbers_disagree(piece->cost[column], booked))
        piece->marks |= quern_net_get_mark(self, column);
    piece->cost[column] = booked;
    piece->is_whole = FALSE;
}

void quern_net_balance(QuernNet *self, gboolean is_fixed)
{
    gint64 missing[QUERN_MAX_EVENTS];
    memcpy(missing, self->spared_costs, sizeof missing);
    gint64 weights[QUERN_MAX_EVENTS] = {0};
    g_autoptr(GArray) estimates = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) absorbed = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < self->pieces->len; i++) {
        const QuernPiece *piece = quern_net_get_piece(self, i);
        if (!is_self_cost(piece))
            continue;
        quern_net_add_costs(self, missing, piece->cost);
        for (guint column = 0; piece->marks != 0 && column < self->width; column++)
            if (piece->marks & quern_net_get_mark(self, column))
                weights[column] = quern_add_saturated(weights[column],
                                                      ABS(MAX(piece->cost[column], -G_MAXINT64)));
        if (piece->marks != 0)
            g_array_append_val(estimates, i);
        if (piece->origin != QUERN_NONE)
            g_array_append_val(absorbed, i);
    }
    for (guint column = 0; column < self->width; column++)
        missing[column] = quern_subtract_saturated(self->totals[column], missing[column]);
    spread_over_estimates(self, estimates, missing, weights);
    for (guint column = 0; column < self->width; column++) {
        if (missing[column] != 0 && is_fixed &&
            !(self->total_marks & quern_net_get_mark(self, column)))
            book_difference(self, absorbed, column, missing[column]);
        else
            self->totals[column] = quern_subtract_saturated(self->totals[column], missing[column]);
    }
}
