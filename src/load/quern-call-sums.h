/* A part's calls, summed per pair of caller and callee. */
#pragma once

#include "profile/quern-index.h"
#include "profile/quern-part.h"

typedef struct {
    guint width;
    GArray *calls; /* QuernPartCall */
    GArray *costs; /* a vector per call */
    QuernIndex index;
} QuernCallSums;

void quern_call_sums_init(QuernCallSums *self, guint width);
void quern_call_sums_clear(QuernCallSums *self);
guint32 quern_call_sums_append(QuernCallSums *self, const QuernPartCall *call, guint32 hash);

QUERN_HOT_INLINE gboolean quern_call_sums_matches(gconstpointer items, guint32 item,
                                                  gconstpointer key)
{
    const QuernPartCall *a = (const QuernPartCall *)items + item;
    const QuernPartCall *b = key;
    return a->caller == b->caller && a->callee == b->callee;
}

/* The index of the pair, which is added if it is new. */
QUERN_HOT_INLINE guint32 quern_call_sums_ensure(QuernCallSums *self, guint32 caller, guint32 callee)
{
    QuernPartCall call = {caller, callee, 0};
    guint32 hash = quern_hash_pair(caller, callee);
    guint32 item =
        quern_index_find(&self->index, hash, quern_call_sums_matches, self->calls->data, &call);
    return item != QUERN_NONE ? item : quern_call_sums_append(self, &call, hash);
}
