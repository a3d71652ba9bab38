/* Loops, with their costs. Each belongs to one function: the innermost that is shown and holds it.
 */
#pragma once

#include "model/quern-line-costs.h"
#include "model/quern-measure.h"

typedef struct {
    guint32 function;
    QuernPosition at;   /* the line of its test, and the address of its head */
    guint64 first_line; /* of those around that line, in its file */
    guint64 last_line;
    guint32 depth; /* from 1, in the compiled function */
    gint64 entries;
    gint64 turns;
    double outer_turns; /* of the loop around it, for each entry of that; 0 if there is none */
    gboolean is_count_approximate;
    gboolean is_shell; /* a loop inside it has nearly all of its cost */
    gint64 *inclusive; /* a vector: with what it calls */
    gint64 self[];     /* with the loops and inlined functions inside it */
} QuernLoop;

/* An array of QuernLoop, in order of address. In a comparison, of the new side. */
GPtrArray *quern_loops_list(QuernCosts *costs, guint32 function);
/* Those of all functions: at least the @limit costliest, which come first. The search ends after
 * @max_functions. */
GPtrArray *quern_loops_rank(QuernCosts *costs, const QuernMeasure *measure, gboolean by_inclusive,
                            guint limit, guint max_functions);
/* Whether it turns about as often as it is entered from the loop around it, or at all. */
gboolean quern_loop_looks_quadratic(const QuernLoop *self);
