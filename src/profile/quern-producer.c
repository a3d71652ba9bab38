#include "profile/quern-producer.h"

static const QuernOwnEvent *find_own_event(const QuernProducer *self, const char *event)
{
    for (gsize i = 0; i < G_N_ELEMENTS(self->own_events); i++)
        if (g_strcmp0(event, self->own_events[i].name) == 0)
            return &self->own_events[i];
    return NULL;
}

QuernUnit quern_producer_get_unit(const QuernProducer *self, const char *event,
                                  const char *long_name)
{
    const QuernOwnEvent *own = find_own_event(self, event);
    return own ? own->unit : quern_unit_read(event, long_name);
}

const char *quern_producer_get_event_title(const QuernProducer *self, const char *event)
{
    const QuernOwnEvent *own = find_own_event(self, event);
    return own && own->title ? _(own->title) : NULL;
}
