#include "model/quern-net.h"

#include "base/quern-large.h"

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

void quern_net_add_up(const QuernNet *self, const QuernNetLinks *links, guint32 vertex,
                      gint64 *sums)
{
    memset(sums, 0, self->width * sizeof *sums);
    QUERN_FOR_EACH_LINK (*links, vertex, link)
        quern_net_add_costs(self, sums, quern_net_get_piece(self, link->piece)->cost);
}

static void free_links(QuernNet *self)
{
    gpointer arrays[] = {self->arriving.starts, self->arriving.items, self->arriving.sums,
                         self->leaving.starts,  self->leaving.items,  self->leaving.sums,
                         self->is_chosen,       self->order,          self->ranks};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
}

/* All that links need of a piece. */
typedef struct {
    guint32 ends[2];
    gint64 cost;
} Span;

static QuernNetLinks make_links(const QuernNet *self, const Span *spans, gboolean are_arriving)
{
    guint32 n_vertices = self->vertices->len;
    QuernNetLinks links = {g_new0(guint32, n_vertices + 1),
                           quern_new_large(struct QuernNetLink, self->pieces->len + 1),
                           g_new0(gint64, n_vertices)};
    for (guint pass = 0; pass < 2; pass++) {
        for (guint32 i = self->pieces->len; i-- > 0;) {
            guint32 vertex = spans[i].ends[are_arriving];
            guint32 other = spans[i].ends[!are_arriving];
            if (vertex == QUERN_NONE || vertex == other)
                continue;
            if (pass == 0) {
                links.starts[vertex]++;
                links.sums[vertex] = quern_add_saturated(links.sums[vertex], spans[i].cost);
            } else {
                links.items[--links.starts[vertex]] = (struct QuernNetLink){i, other};
            }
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
        guint32 vertex = depth > 0 ? self->leaving.items[next[last]++].other : start++;
        if (vertex != QUERN_NONE && next[vertex] == QUERN_NONE) {
            next[vertex] = self->leaving.starts[vertex];
            path[depth++] = vertex;
        }
    }
}

/* Fills @spans, unless that is NULL. */
static void tidy(QuernNet *self, Span *spans)
{
    guint32 n_kept = 0;
    gsize size = g_array_get_element_size(self->pieces);
    for (guint32 i = 0; i < self->pieces->len; i++) {
        const QuernPiece *piece = quern_net_get_piece(self, i);
        if (piece->from == QUERN_NONE)
            continue;
        if (spans)
            spans[n_kept] = (Span){{piece->from, piece->to}, piece->cost[0]};
        if (n_kept++ != i)
            memcpy(quern_net_get_piece(self, n_kept - 1), piece, size);
    }
    g_array_set_size(self->pieces, n_kept);
}

void quern_net_tidy(QuernNet *self)
{
    tidy(self, NULL);
}

void quern_net_begin_step(QuernNet *self, const QuernSelection *selection)
{
    g_autofree Span *spans = quern_new_large(Span, self->pieces->len + 1);
    tidy(self, spans);
    free_links(self);
    self->arriving = make_links(self, spans, TRUE);
    self->leaving = make_links(self, spans, FALSE);
    if (!selection)
        return;
    self->is_chosen = g_new0(guint8, self->vertices->len);
    for (guint32 vertex = 0; vertex < self->vertices->len; vertex++)
        self->is_chosen[vertex] =
            selection->is_chosen[quern_net_get_vertex(self, vertex)->function];
    put_in_order(self);
}

void quern_net_clear(QuernNet *self)
{
    free_links(self);
    g_clear_pointer(&self->vertices, g_array_unref);
    g_clear_pointer(&self->pieces, g_array_unref);
    g_clear_pointer(&self->spared.blocks, g_array_unref);
    g_clear_pointer(&self->spared.calls, g_array_unref);
    g_free(self->sizes);
}
