/* As much of Python's marshal format as its profilers write. */
#pragma once

#include "base/quern-basics.h"

typedef enum {
    QUERN_MARSHAL_NUMBER,
    QUERN_MARSHAL_TEXT,
    QUERN_MARSHAL_TUPLE,
    QUERN_MARSHAL_DICTIONARY,
} QuernMarshalKind;

typedef struct QuernMarshalValue {
    QuernMarshalKind kind;
    double number;
    const char *text; /* in the file's bytes */
    gsize length;
    GPtrArray *items; /* of a dictionary: key, value, key, value; NULL for a number or a text */
} QuernMarshalValue;

/* All values, which it owns; the outermost is the first. Returns what could be read, and sets
 * @n_read below @length if the rest is damaged, or above it if the bytes end too soon. */
GPtrArray *quern_marshal_read(const guint8 *bytes, gsize length, gsize *n_read);
/* An item of a tuple or a dictionary; NULL unless that is there and of @kind. @self may be NULL. */
const QuernMarshalValue *quern_marshal_get(const QuernMarshalValue *self, guint index,
                                           QuernMarshalKind kind);
