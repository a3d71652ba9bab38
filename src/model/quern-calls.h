/* The callers or callees of one row, merged over sites, variants and parts. */
#pragma once

#include "model/quern-costs.h"

typedef enum {
    QUERN_CALLERS,
    QUERN_CALLEES,
} QuernDirection;

typedef struct {
    guint32 row;        /* at the other end */
    gboolean recursive; /* its cost is already counted further out */
    gboolean overlaps;  /* some of it is also in another call of the same list */
    gint64 count;
    guint64 approximate; /* a set of events */
    gint64 vector[];
} QuernCall;

/* Wholly or in part. */
static inline gboolean quern_call_is_counted_further_out(const QuernCall *self,
                                                         QuernDirection direction)
{
    return self->recursive || (self->overlaps && direction == QUERN_CALLERS);
}

/* An array of QuernCall, in no order. */
GPtrArray *quern_calls_list(const QuernCosts *costs, guint32 row, QuernDirection direction);

/* Puts the calls of two profiles that have the same other end at the same index, and NULL where
 * one has none. @partners is by old row. */
void quern_calls_line_up(GPtrArray *old, GPtrArray *new, const guint32 *partners);
/* The figures of an old and a new call, or NULL. Returns whether either is recursive. */
gboolean quern_calls_get_sides(const QuernCall *const calls[2], QuernFigures sides[2]);

/* To sum any set of calls between two rows: make one, add to it, then settle it. */
QuernCall *quern_call_new(const QuernCosts *costs, guint32 other_row);
void quern_call_add(QuernCall *sum, const QuernCosts *costs, const QuernChosenPart *chosen,
                    const QuernPartCall *call, const gint64 *vector);
void quern_call_settle(QuernCall *call, const QuernCosts *costs, guint32 row);
