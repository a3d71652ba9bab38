#include "session/quern-history.h"

enum {
    MAX_ENTRIES = 500
};

struct QuernHistory {
    GPtrArray *refs;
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
    for (guint i = 0; i < self->refs->len; i++)
        g_ptr_array_add(copy->refs, quern_function_ref_copy(self->refs->pdata[i]));
    copy->current = self->current;
    return copy;
}

void quern_history_free(QuernHistory *self)
{
    g_ptr_array_unref(self->refs);
    g_free(self);
}

void quern_history_push(QuernHistory *self, QuernFunctionRef *ref)
{
    g_ptr_array_set_size(self->refs, self->current + 1);
    if (self->refs->len == MAX_ENTRIES)
        g_ptr_array_remove_index(self->refs, 0);
    self->current = (int)self->refs->len;
    g_ptr_array_add(self->refs, ref);
}

void quern_history_replace(QuernHistory *self, QuernFunctionRef *ref)
{
    g_return_if_fail(self->current >= 0);

    quern_function_ref_free(self->refs->pdata[self->current]);
    self->refs->pdata[self->current] = ref;
}

const QuernFunctionRef *quern_history_peek(const QuernHistory *self, int steps)
{
    int index = self->current + steps;
    return index >= 0 && index < (int)self->refs->len ? self->refs->pdata[index] : NULL;
}

void quern_history_move(QuernHistory *self, int steps)
{
    if (quern_history_peek(self, steps))
        self->current += steps;
}
