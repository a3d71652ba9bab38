#include "import/quern-call-sums.h"

#include "base/quern-array.h"

enum {
    MAX_NEARBY = 48
};

void quern_call_sums_init(QuernCallSums *self)
{
    self->first_nearby = QUERN_NONE;
    self->calls = g_array_new(FALSE, FALSE, sizeof(QuernPartCall));
    self->costs = quern_packed_costs_new();
    quern_index_init(&self->index);
}

void quern_call_sums_clear(QuernCallSums *self)
{
    g_array_unref(self->calls);
    g_clear_pointer(&self->costs, quern_packed_costs_free);
    quern_index_clear(&self->index);
}

static guint32 append(QuernCallSums *self, const QuernPartCall *call)
{
    *quern_array_push(self->calls, QuernPartCall) = *call;
    return self->calls->len - 1;
}

guint32 quern_call_sums_append(QuernCallSums *self, const QuernPartCall *call, guint32 hash)
{
    quern_index_add(&self->index, hash, self->calls->len);
    return append(self, call);
}

void quern_call_sums_index_caller(QuernCallSums *self, guint32 caller, guint32 first)
{
    const QuernPartCall *calls = (gconstpointer)self->calls->data;
    guint32 end = MIN(self->calls->len, first + MAX_NEARBY);
    for (guint32 item = first; item < end && calls[item].caller == caller; item++)
        quern_index_add(&self->index, quern_hash_pair(caller, calls[item].callee), item);
}

guint32 quern_call_sums_ensure_nearby(QuernCallSums *self, guint32 caller, guint32 callee)
{
    if (self->first_nearby == QUERN_NONE)
        return quern_call_sums_ensure(self, caller, callee);
    for (guint32 item = self->first_nearby; item < self->calls->len; item++)
        if (g_array_index(self->calls, QuernPartCall, item).callee == callee)
            return item;
    guint32 item = append(self, &(QuernPartCall){caller, callee, 0});
    if (self->calls->len - self->first_nearby == MAX_NEARBY) {
        quern_call_sums_index_caller(self, caller, self->first_nearby);
        self->first_nearby = QUERN_NONE;
    }
    return item;
}
