/* The callers or callees of one function, merged over sites, frames and parts. */
#pragma once

#include "model/quern-costs.h"

typedef struct {
    guint32 function;    /* at the other end */
    gboolean recursive;  /* its cost is already counted further out */
    gboolean overlaps;   /* some of it is also in another call of the same list */
    gboolean is_inlined; /* at one line: it is the code of the other, and no real call */
    gint64 vector[];
} QuernCall;

/* Wholly or in part. */
static inline gboolean quern_call_is_counted_further_out(const QuernCall *self,
                                                         QuernDirection direction)
{
    return self->recursive || (self->overlaps && direction == QUERN_CALLERS);
}

/* An array of QuernCall, in no order. */
GPtrArray *quern_calls_list(QuernCosts *costs, guint32 function, QuernDirection direction);

/* To sum any pairs between two functions of a side: make a call, add to it, then settle it. It has
 * room for both sides of @costs, but is the call of that side until it is joined. */
QuernCall *quern_call_new(const QuernCosts *costs, guint32 other);
void quern_call_add(QuernCall *self, const QuernCosts *side, const QuernStrand *strand,
                    const QuernPair *pair);
void quern_call_settle(QuernCall *self, const QuernCosts *side, guint32 function);
/* Makes the @calls of a comparison's new side its own, by adding those of its old side,
 * which may be NULL. */
void quern_calls_join(GPtrArray *calls, const GPtrArray *old_calls, const QuernCosts *costs);
