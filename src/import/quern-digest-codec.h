/* A digest is what one file adds to a builder, as another machine has summed it up. It is a series
 * of varints, in the order of quern-digest-writer.c. Its details, which are the sites and the logs
 * of calls, lie apart, so that they can stay on that machine. */
#pragma once

#include "base/quern-varint.h"

/* Both ends must be of one release, since they must also read a file alike. */
#define QUERN_DIGEST_FORMAT "1"

/* Vectors go column by column, which compresses better, but only so many at once as fit a cache. */
#define QUERN_DIGEST_BAND 16384

static inline void quern_put_number(GString *out, guint64 number)
{
    if (G_UNLIKELY(out->len + QUERN_MAX_VARINT_BYTES >= out->allocated_len))
        g_string_set_size(out, out->len + QUERN_MAX_VARINT_BYTES)->len -= QUERN_MAX_VARINT_BYTES;
    out->len =
        (gsize)((char *)quern_write_varint((guint8 *)out->str + out->len, number) - out->str);
}

static inline void quern_put_signed(GString *out, gint64 number)
{
    quern_put_number(out, quern_zigzag((guint64)number));
}

/* QUERN_NONE takes one byte. */
static inline void quern_put_index(GString *out, guint32 index)
{
    quern_put_number(out, (guint32)(index + 1));
}

/* Bytes that cannot be trusted. After a failure every number is 0, and so is every count. */
typedef struct {
    const guint8 *at;
    const guint8 *end;
    gboolean has_failed;
} QuernWire;

static inline gboolean quern_wire_expect(QuernWire *self, gboolean holds)
{
    if (G_UNLIKELY(!holds)) {
        self->has_failed = TRUE;
        self->at = self->end;
    }
    return !self->has_failed;
}

static inline guint64 quern_take_number(QuernWire *self)
{
    guint64 number = 0;
    for (guint shift = 0; shift < 64 && self->at < self->end; shift += 7) {
        guint8 byte = *self->at++;
        number |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    quern_wire_expect(self, FALSE);
    return 0;
}

static inline gint64 quern_take_signed(QuernWire *self)
{
    return (gint64)quern_unzigzag(quern_take_number(self));
}

/* 0 after a failure, also where @limit is 0. */
static inline guint32 quern_take_below(QuernWire *self, guint64 limit)
{
    guint64 number = quern_take_number(self);
    return quern_wire_expect(self, number < MIN(limit, G_MAXUINT32)) ? (guint32)number : 0;
}

/* Of items that each take at least @item_size of the bytes that follow. */
static inline guint32 quern_take_count(QuernWire *self, gsize item_size)
{
    guint64 count = quern_take_number(self);
    return quern_wire_expect(self,
                             count <= MIN((gsize)(self->end - self->at) / item_size, G_MAXINT32))
               ? (guint32)count
               : 0;
}

/* What an index of the other machine is here. */
typedef struct {
    guint32 *items;
    guint32 n_items;
} QuernTranslation;

static inline guint32 quern_translate(QuernWire *self, const QuernTranslation *table, guint64 index)
{
    return quern_wire_expect(self, index < table->n_items) ? table->items[index] : 0;
}

/* As quern_put_index() wrote it. */
static inline guint32 quern_take_index(QuernWire *self, const QuernTranslation *table)
{
    guint64 number = quern_take_number(self);
    guint32 index = number == 0 ? QUERN_NONE : quern_translate(self, table, number - 1);
    return self->has_failed ? QUERN_NONE : index;
}
