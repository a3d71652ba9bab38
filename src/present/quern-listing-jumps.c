/* Where each jump leads, and the lanes of the arrows that show it. */
#include "present/quern-listing.h"

static gpointer key_of(const QuernListing *self, const QuernPosition *at)
{
    return (gpointer)(self->is_assembly ? &at->address : &at->line);
}

static int compare_spans(gconstpointer a_data, gconstpointer b_data)
{
    const QuernArrow *a = a_data;
    const QuernArrow *b = b_data;
    return QUERN_COMPARE(MAX(a->from, a->to) - MIN(a->from, a->to),
                         MAX(b->from, b->to) - MIN(b->from, b->to));
}

/* Short arrows go inside long ones. One that finds no lane keeps only its words. */
static void assign_lanes(QuernListing *self, double most_taken)
{
    G_STATIC_ASSERT(QUERN_MAX_LANES <= 8);
    QuernListingRow *rows = (gpointer)self->rows->data;
    guint n_kept = 0;
    g_array_sort(self->arrows, compare_spans);
    for (guint i = 0; i < self->arrows->len; i++) {
        QuernArrow arrow = g_array_index(self->arrows, QuernArrow, i);
        guint32 top = MIN(arrow.from, arrow.to);
        guint32 bottom = MAX(arrow.from, arrow.to);
        guint taken = 0;
        for (guint32 row = top; row <= bottom && taken != (1 << QUERN_MAX_LANES) - 1; row++)
            taken |= rows[row].lanes;
        arrow.lane = (guint)__builtin_ctz(~taken);
        if (arrow.lane == QUERN_MAX_LANES)
            continue;
        guint8 lane = (guint8)(1 << arrow.lane);
        for (guint32 row = top; row <= bottom; row++)
            rows[row].lanes |= lane;
        rows[top].tops |= lane;
        rows[bottom].bottoms |= lane;
        rows[arrow.to].is_target = TRUE;
        arrow.weight /= most_taken;
        self->n_lanes = MAX(self->n_lanes, arrow.lane + 1);
        g_array_index(self->arrows, QuernArrow, n_kept++) = arrow;
    }
    g_array_set_size(self->arrows, n_kept);
}

void quern_listing_link_jumps(QuernListing *self)
{
    QuernListingRow *rows = (gpointer)self->rows->data;
    g_autoptr(GHashTable) code_rows = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < self->rows->len; i++)
        if (rows[i].kind == QUERN_LISTING_CODE)
            g_hash_table_insert(code_rows, key_of(self, &rows[i].at), GUINT_TO_POINTER(i + 1));
    double most_taken = 1;
    for (guint32 i = 0, code_row = 0; i < self->rows->len; i++) {
        const QuernJump *jump = rows[i].jump;
        code_row = rows[i].kind == QUERN_LISTING_CODE ? i : code_row;
        if (!jump || (!self->is_assembly && jump->target.file != self->file))
            continue;
        rows[i].target =
            GPOINTER_TO_UINT(g_hash_table_lookup(code_rows, key_of(self, &jump->target))) - 1;
        if (self->is_assembly && rows[i].target != QUERN_NONE && rows[i].target != code_row) {
            g_array_append_vals(self->arrows,
                                &(QuernArrow){code_row, rows[i].target, 0, (double)jump->taken}, 1);
            most_taken = MAX(most_taken, (double)jump->taken);
        }
    }
    assign_lanes(self, most_taken);
}
