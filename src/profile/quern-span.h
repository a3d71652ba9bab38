/* A stretch of the time over which samples were taken. */
#pragma once

#include "base/quern-basics.h"

/* In microseconds from the first sample. @to is not in it, and is 0 if it has no end. */
typedef struct {
    gint64 from;
    gint64 to;
} QuernSpan;

#define QUERN_WHOLE_SPAN ((QuernSpan){0, 0})

static inline gboolean quern_span_equal(QuernSpan a, QuernSpan b)
{
    return a.from == b.from && a.to == b.to;
}

static inline gboolean quern_span_is_whole(QuernSpan self)
{
    return quern_span_equal(self, QUERN_WHOLE_SPAN);
}

/* "FROM..TO" in seconds, of which either may be left out. */
gboolean quern_span_parse(QuernSpan *self, const char *text, GError **error);
/* The other way. */
char *quern_span_format(QuernSpan self);
/* Why a profile of that duration has nothing in it, or NULL. */
char *quern_span_explain_misfit(QuernSpan self, gint64 duration);
