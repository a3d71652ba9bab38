#include "session/quern-history.h"

enum {
    MAX_STOPS = 500
};

void quern_stop_init(QuernStop *self, const QuernFunctionRef *function,
                     const QuernTransform *pruning)
{
    *self = (QuernStop){function ? quern_function_ref_copy(function) : NULL, *pruning};
    g_array_ref(pruning->prunes);
}

void quern_stop_clear(QuernStop *self)
{
    g_clear_pointer(&self->function, quern_function_ref_free);
    g_clear_pointer(&self->pruning.prunes, g_array_unref);
}

void quern_history_init(QuernHistory *self, const QuernHistory *other)
{
    *self = (QuernHistory){g_array_new(FALSE, FALSE, sizeof(QuernStop)), 0};
    g_array_set_clear_func(self->stops, (GDestroyNotify)quern_stop_clear);
    for (guint i = 0; other && i < other->stops->len; i++) {
        const QuernStop *stop = &g_array_index(other->stops, QuernStop, i);
        quern_history_add(self, stop->function, &stop->pruning);
    }
    self->current = other ? other->current : 0;
}

void quern_history_clear(QuernHistory *self)
{
    g_clear_pointer(&self->stops, g_array_unref);
}

QuernStop *quern_history_peek(const QuernHistory *self, int steps)
{
    int index = self->current + steps;
    return index >= 0 && index < (int)self->stops->len
               ? &g_array_index(self->stops, QuernStop, index)
               : NULL;
}

void quern_history_add(QuernHistory *self, const QuernFunctionRef *function,
                       const QuernTransform *pruning)
{
    QuernStop stop;
    quern_stop_init(&stop, function, pruning);
    g_array_set_size(self->stops, MIN((guint)self->current + 1, self->stops->len));
    if (self->stops->len == MAX_STOPS)
        g_array_remove_index(self->stops, 0);
    self->current = (int)g_array_append_val(self->stops, stop)->len - 1;
}
