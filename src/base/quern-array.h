/* Appending to a GArray with a call for only one item in 64, for the arrays that a parser fills. */
#pragma once

#include "base/quern-basics.h"

QUERN_HOT_INLINE gpointer quern_array_push_size(GArray *self, gsize item_size)
{
    enum {
        STEP = 64
    };
    guint length = self->len;
    if (G_UNLIKELY(length % STEP == 0))
        g_array_set_size(self, length + STEP);
    self->len = length + 1;
    return self->data + length * item_size;
}

/* Returns the new item, which is zero if the array clears. It must grow in no other way. */
#define quern_array_push(self, Type) ((Type *)quern_array_push_size(self, sizeof(Type)))
