#include "profile/quern-packed-costs.h"

#include "base/quern-array.h"

enum {
    WORD = sizeof(guint64)
};

QuernPackedCosts *quern_packed_costs_new(void)
{
    QuernPackedCosts *self = g_new(QuernPackedCosts, 1);
    *self = (QuernPackedCosts){g_array_new(FALSE, TRUE, sizeof(QuernPackedPlace)), g_malloc0(WORD),
                               .capacity = WORD};
    return self;
}

QuernPackedCosts *quern_packed_costs_new_from(const gint64 *vectors, gsize n_vectors, guint width)
{
    QuernPackedCosts *self = quern_packed_costs_new();
    for (gsize i = 0; i < n_vectors; i++)
        quern_packed_costs_set(self, (guint32)i, vectors + i * width, width);
    return self;
}

static QuernPackedPlace *ensure_place(QuernPackedCosts *self, guint32 item)
{
    while (item >= self->places->len)
        *quern_array_push(self->places, QuernPackedPlace) = (QuernPackedPlace){0};
    return &g_array_index(self->places, QuernPackedPlace, item);
}

QuernPackedCosts *quern_packed_costs_copy(const QuernPackedCosts *self)
{
    QuernPackedCosts *copy = g_memdup2(self, sizeof *self);
    copy->places = g_array_new(FALSE, TRUE, sizeof(QuernPackedPlace));
    for (guint32 item = 0; item < self->places->len; item++)
        *ensure_place(copy, item) = g_array_index(self->places, QuernPackedPlace, item);
    copy->capacity = self->length + WORD;
    copy->bytes = g_memdup2(self->bytes, copy->capacity);
    return copy;
}

void quern_packed_costs_free(QuernPackedCosts *self)
{
    g_array_unref(self->places);
    g_free(self->bytes);
    g_free(self);
}

gint64 *quern_packed_costs_unpack(const QuernPackedCosts *self, gsize n_vectors, guint width)
{
    gint64 *vectors = g_new(gint64, n_vectors * width + 1);
    for (gsize i = 0; i < n_vectors; i++)
        quern_columns_unpack(quern_packed_costs_get(self, (guint32)i), vectors + i * width, width);
    return vectors;
}

/* A place never shrinks, so a vector moves only a few times. */
static void make_room(QuernPackedCosts *self, QuernPackedPlace *place, guint n, guint size)
{
    if (n <= place->n && size <= place->size)
        return;
    *place = (QuernPackedPlace){self->length & G_MAXUINT64 >> 16, (guint8)MAX(n, place->n),
                                (guint8)MAX(size, place->size)};
    self->length += (gsize)place->n * place->size;
    if (self->length + WORD > self->capacity)
        self->bytes = g_realloc(self->bytes, self->capacity = 2 * self->length + WORD);
}

/* How many bytes the largest of them needs, with its sign. */
static guint measure(QuernPackedCosts *self, const gint64 *costs, guint n_costs)
{
    gint64 bits = 0;
    for (guint i = 0; i < n_costs; i++)
        bits |= costs[i];
    if (G_UNLIKELY(bits < 0)) {
        self->may_be_negative = TRUE;
        bits = 0;
        for (guint i = 0; i < n_costs; i++)
            bits |= costs[i] < 0 ? ~costs[i] : costs[i];
    }
    return (guint)(71 - __builtin_clzll((guint64)bits << 1 | 1)) / 8;
}

void quern_packed_costs_set(QuernPackedCosts *self, guint32 item, const gint64 *costs,
                            guint n_costs)
{
    while (n_costs > 0 && costs[n_costs - 1] == 0)
        n_costs--;
    QuernPackedPlace *place = ensure_place(self, item);
    make_room(self, place, n_costs, measure(self, costs, n_costs));

    /* Whole words are written, so what follows the vector is put back. A fresh page must not be
     * read first, or it faults twice. */
    gsize size = place->size;
    guint8 *start = self->bytes + place->start;
    guint8 *end = start + place->n * size;
    guint8 following[WORD] = {0};
    if (end < self->bytes + self->length)
        memcpy(following, end, WORD);
    for (guint i = 0; i < n_costs; i++, start += size) {
        guint64 word = (guint64)costs[i] << (G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0 : 64 - 8 * size);
        memcpy(start, &word, WORD);
    }
    if (start < end)
        memset(start, 0, (gsize)(end - start));
    memcpy(end, following, WORD);
}

gboolean quern_packed_costs_add(QuernPackedCosts *self, guint32 item, QuernColumns costs)
{
    QuernColumns known = quern_packed_costs_get(self, item);
    guint width = MAX(known.n, costs.n);
    gint64 sums[QUERN_MAX_EVENTS];
    quern_columns_unpack(costs, sums, width);
    gboolean fits = quern_columns_add_to(known, sums);
    quern_packed_costs_set(self, item, sums, width);
    return fits;
}
