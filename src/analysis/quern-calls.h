/* The callers or callees of one row, merged over sites, variants and parts. */
#pragma once

#include "analysis/quern-graph.h"

typedef enum {
    QUERN_CALLERS,
    QUERN_CALLEES,
} QuernDirection;

typedef struct {
    guint32 row;        /* at the other end */
    gboolean recursive; /* its cost is already counted further out */
    gint64 count;
    guint64 approximate; /* a set of events */
    gint64 costs[];
} QuernCall;

/* An array of QuernCall, in no order. */
GPtrArray *quern_calls_list(const QuernGraph *graph, guint32 row, QuernDirection direction);
