/* Protocol buffers, read in place. */
#pragma once

#include "base/quern-basics.h"

typedef struct {
    const guint8 *at;
    const guint8 *end;
} QuernWire;

typedef struct {
    guint64 number;
    guint64 value; /* of a varint; else 0 */
    QuernWire
        content; /* the bytes of either kind, so that a packed list and one number read alike */
    gboolean has_length;
} QuernWireField;

QUERN_HOT_INLINE gboolean quern_wire_take_varint(QuernWire *self, guint64 *value)
{
    *value = 0;
    for (guint shift = 0; self->at < self->end && shift < 64; shift += 7) {
        *value |= (guint64)(*self->at & 0x7f) << shift;
        if (*self->at++ < 0x80)
            return TRUE;
    }
    return FALSE;
}

/* Returns FALSE at the end, and at bytes that are no whole field, which it leaves in @self. */
static inline gboolean quern_wire_take_field(QuernWire *self, QuernWireField *field)
{
    QuernWire rest = *self;
    guint64 key;
    if (!quern_wire_take_varint(&rest, &key))
        return FALSE;
    guint type = key & 7;
    guint64 length = type == 1 ? 8 : type == 5 ? 4 : 0;
    *field = (QuernWireField){key >> 3, 0, rest, type == 2};
    if ((type == 0 && !quern_wire_take_varint(&rest, &field->value)) ||
        (type == 2 && !quern_wire_take_varint(&rest, &length)) || (type > 2 && type != 5) ||
        length > (gsize)(rest.end - rest.at))
        return FALSE;
    field->content = (QuernWire){type == 0 ? field->content.at : rest.at, rest.at + length};
    self->at = field->content.end;
    return TRUE;
}

/* Sets @values[n] for each field n below @n_values that is a number. */
static inline void quern_wire_read_numbers(QuernWire message, guint64 *values, guint n_values)
{
    memset(values, 0, n_values * sizeof *values);
    for (QuernWireField field; quern_wire_take_field(&message, &field);)
        if (field.number < n_values)
            values[field.number] = field.value;
}
