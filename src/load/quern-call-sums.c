#include "load/quern-call-sums.h"

void quern_call_sums_init(QuernCallSums *self, guint width)
{
    self->width = width;
    self->calls = g_array_new(FALSE, FALSE, sizeof(QuernPartCall));
    self->costs = g_array_new(FALSE, TRUE, width * sizeof(gint64));
    quern_index_init(&self->index);
}

void quern_call_sums_clear(QuernCallSums *self)
{
    g_array_unref(self->calls);
    g_array_unref(self->costs);
    quern_index_clear(&self->index);
}

guint32 quern_call_sums_append(QuernCallSums *self, const QuernPartCall *call, guint32 hash)
{
    guint32 item = self->calls->len;
    g_array_append_vals(self->calls, call, 1);
    g_array_set_size(self->costs, item + 1);
    quern_index_add(&self->index, hash, item);
    return item;
}
