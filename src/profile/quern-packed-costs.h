/* A cost vector for each block or call of a part. Most costs are small, and most of the later
 * columns are 0, so a vector ends at its last cost and takes the bytes that its largest needs. */
#pragma once

#include "base/quern-basics.h"

/* A view of one vector, packed or plain. Its columns from @n on are 0. */
typedef struct {
    const guint8 *bytes; /* 8 can be read at each column */
    guint n;
    guint size; /* of a column */
} QuernColumns;

static inline QuernColumns quern_columns_view(const gint64 *costs, guint n_costs)
{
    return (QuernColumns){(const guint8 *)costs, n_costs, sizeof *costs};
}

QUERN_HOT_INLINE gint64 quern_columns_get(QuernColumns self, guint column)
{
    if (column >= self.n)
        return 0;
    guint spare = 64 - 8 * self.size;
    guint64 word;
    memcpy(&word, self.bytes + (gsize)column * self.size, sizeof word);
    return (gint64)(G_BYTE_ORDER == G_LITTLE_ENDIAN ? word << spare : word) >> spare;
}

/* Returns FALSE if a sum has saturated. */
QUERN_HOT_INLINE gboolean quern_columns_add_to(QuernColumns self, gint64 *sums)
{
    gboolean fits = TRUE;
    for (guint column = 0; column < self.n; column++) {
        gint64 cost = quern_columns_get(self, column);
        if (G_UNLIKELY(__builtin_add_overflow(sums[column], cost, &sums[column]))) {
            sums[column] = cost < 0 ? G_MININT64 : G_MAXINT64;
            fits = FALSE;
        }
    }
    return fits;
}

static inline void quern_columns_unpack(QuernColumns self, gint64 *costs, guint width)
{
    for (guint column = 0; column < width; column++)
        costs[column] = quern_columns_get(self, column);
}

typedef struct {
    guint64 start : 48;
    guint64 n : 8;
    guint64 size : 8;
} QuernPackedPlace;

/* A vector that was never set is 0. */
typedef struct {
    GArray *places;
    guint8 *bytes;
    gsize length;
    gsize capacity;
    gboolean may_be_negative; /* some cost is, or has been */
} QuernPackedCosts;

QuernPackedCosts *quern_packed_costs_new(void);
QuernPackedCosts *quern_packed_costs_new_from(const gint64 *vectors, gsize n_vectors, guint width);
QuernPackedCosts *quern_packed_costs_copy(const QuernPackedCosts *self);
void quern_packed_costs_free(QuernPackedCosts *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernPackedCosts, quern_packed_costs_free)

/* The first @n_vectors, as a plain array. */
gint64 *quern_packed_costs_unpack(const QuernPackedCosts *self, gsize n_vectors, guint width);

/* These two end the life of all views. */
void quern_packed_costs_set(QuernPackedCosts *self, guint32 item, const gint64 *costs,
                            guint n_costs);
/* Returns FALSE if a sum has saturated. */
gboolean quern_packed_costs_add(QuernPackedCosts *self, guint32 item, QuernColumns costs);

QUERN_HOT_INLINE QuernColumns quern_packed_costs_get(const QuernPackedCosts *self, guint32 item)
{
    QuernPackedPlace place = item < self->places->len
                                 ? g_array_index(self->places, QuernPackedPlace, item)
                                 : (QuernPackedPlace){0};
    return (QuernColumns){self->bytes + place.start, place.n, place.size};
}

/* Its cost in the first column. */
static inline gint64 quern_packed_costs_get_first(const QuernPackedCosts *self, guint32 item)
{
    return quern_columns_get(quern_packed_costs_get(self, item), 0);
}
