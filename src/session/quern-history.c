#include "session/quern-history.h"

enum {
    MAX_ENTRIES = 500
};

struct QuernHistory {
    GPtrArray *keys;
    int current;
};

QuernHistory *quern_history_new(void)
{
    QuernHistory *self = g_new(QuernHistory, 1);
    *self =
        (QuernHistory){g_ptr_array_new_with_free_func((GDestroyNotify)quern_function_ref_free), -1};
    return self;
}

QuernHistory *quern_history_copy(const QuernHistory *self)
{
    QuernHistory *copy = quern_history_new();
    for (guint i = 0; i < self->keys->len; i++)
        g_ptr_array_add(copy->keys, quern_function_ref_copy(self->keys->pdata[i]));
    copy->current = self->current;
    return copy;
}

void quern_history_free(QuernHistory *self)
{
    g_ptr_array_unref(self->keys);
    g_free(self);
}

void quern_history_push(QuernHistory *self, QuernFunctionRef *key)
{
    g_ptr_array_set_size(self->keys, self->current + 1);
    if (self->keys->len == MAX_ENTRIES)
        g_ptr_array_remove_index(self->keys, 0);
    self->current = (int)self->keys->len;
    g_ptr_array_add(self->keys, key);
}

void quern_history_replace(QuernHistory *self, QuernFunctionRef *key)
{
    quern_function_ref_free(self->keys->pdata[self->current]);
    self->keys->pdata[self->current] = key;
}

const QuernFunctionRef *quern_history_peek(const QuernHistory *self, int steps)
{
    int index = self->current + steps;
    return index >= 0 && index < (int)self->keys->len ? self->keys->pdata[index] : NULL;
}

void quern_history_move(QuernHistory *self, int steps)
{
    if (quern_history_peek(self, steps))
        self->current += steps;
}
