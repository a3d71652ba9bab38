#include "session/quern-history.h"

enum {
    MAX_STOPS = 500
};

void quern_stop_copy(QuernStop *self, const QuernStop *other)
{
    *self = *other;
    self->function = other->function ? quern_function_ref_copy(other->function) : NULL;
    self->pruning.prunes = other->pruning.prunes ? g_array_ref(other->pruning.prunes) : NULL;
    self->events = g_strdupv(other->events);
    self->sight = other->sight ? g_variant_ref(other->sight) : NULL;
}

void quern_stop_clear(QuernStop *self)
{
    g_clear_pointer(&self->function, quern_function_ref_free);
    g_clear_pointer(&self->pruning.prunes, g_array_unref);
    g_clear_pointer(&self->events, g_strfreev);
    g_clear_pointer(&self->sight, g_variant_unref);
}

void quern_history_init(QuernHistory *self, const QuernHistory *other)
{
    *self = (QuernHistory){g_array_new(FALSE, FALSE, sizeof(QuernStop)), 0};
    g_array_set_clear_func(self->stops, (GDestroyNotify)quern_stop_clear);
    for (guint i = 0; other && i < other->stops->len; i++) {
        QuernStop stop = g_array_index(other->stops, QuernStop, i);
        stop.line = (QuernMarkedLine){0};
        quern_history_add(self, &stop);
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

void quern_history_add(QuernHistory *self, const QuernStop *stop)
{
    QuernStop copy;
    quern_stop_copy(&copy, stop);
    g_array_set_size(self->stops, MIN((guint)self->current + 1, self->stops->len));
    if (self->stops->len == MAX_STOPS)
        g_array_remove_index(self->stops, 0);
    self->current = (int)g_array_append_val(self->stops, copy)->len - 1;
}
