/* The user's own functions and lines behind a figure that is too high. Finding them reads files. */
#pragma once

#include "code/quern-finder.h"
#include "model/quern-view-context.h"

/* All text is printable. */
typedef struct {
    char *function;
    char *file; /* of a line; NULL if it is the function as a whole */
    guint64 line;
    char *code;  /* may be NULL */
    char *words; /* "+1.20 M (+35.0%)", or "12.0 M (41.2%)" where nothing has grown */
    QuernFigure figure;
} QuernCause;

typedef struct {
    const QuernViewContext *context; /* what was judged, by its first event */
    const GArray *steps;             /* that made its costs, with their names */
    GVariant *formulas;              /* may be NULL */
    QuernFinder *finder;
    guint32 function; /* or QUERN_NONE for the total */
    gboolean of_calls;
} QuernCauseQuery;

/* An array of QuernCause: a few functions, the weightiest first, each followed by its lines. */
GArray *quern_causes_find(const QuernCauseQuery *query);
