/* Numbers in base 128, low digits first. */
#pragma once

#include "base/quern-basics.h"

enum {
    QUERN_MAX_VARINT_BYTES = 10
};

QUERN_HOT_INLINE guint8 *quern_write_varint(guint8 *out, guint64 value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (guint8)(value | 0x80);
    *out++ = (guint8)value;
    return out;
}

QUERN_HOT_INLINE guint64 quern_read_varint(const guint8 **cursor)
{
    guint64 value = 0;
    for (guint shift = 0;; shift += 7) {
        guint8 byte = *(*cursor)++;
        value |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

/* Makes small negative numbers small. */
QUERN_HOT_INLINE guint64 quern_zigzag(guint64 difference)
{
    return (difference << 1) ^ (0 - (difference >> 63));
}

QUERN_HOT_INLINE guint64 quern_unzigzag(guint64 value)
{
    return (value >> 1) ^ (0 - (value & 1));
}
