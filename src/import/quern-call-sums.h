/* A part's calls, summed per pair of caller and callee. */
#pragma once

#include "base/quern-index.h"
#include "profile/quern-part.h"

typedef struct {
    GArray *calls;           /* QuernPartCall */
    QuernPackedCosts *costs; /* by call; may be stolen */
    QuernIndex index;
    guint32 first_nearby; /* or QUERN_NONE */
} QuernCallSums;

void quern_call_sums_init(QuernCallSums *self);
void quern_call_sums_clear(QuernCallSums *self);
guint32 quern_call_sums_append(QuernCallSums *self, const QuernPartCall *call, guint32 hash);

/* Valgrind writes a caller once, with a few calls. Those of a caller that @is_new lie side by side,
 * and are searched there; the index, which would miss the cache, gets them only if it must. */
static inline void quern_call_sums_begin_caller(QuernCallSums *self, gboolean is_new)
{
    self->first_nearby = is_new ? self->calls->len : QUERN_NONE;
}

/* For a caller that comes a second time. @first is where its calls start. */
void quern_call_sums_index_caller(QuernCallSums *self, guint32 caller, guint32 first);
/* Like quern_call_sums_ensure(), for the caller that was begun. */
guint32 quern_call_sums_ensure_nearby(QuernCallSums *self, guint32 caller, guint32 callee);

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
