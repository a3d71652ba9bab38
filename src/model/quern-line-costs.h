/* One function's costs, calls and jumps, summed by source line or by instruction. */
#pragma once

#include "model/quern-calls.h"
#include "model/quern-hidden-costs.h"

typedef struct {
    QuernPosition target;
    gboolean conditional;

    gint64 taken;
    gint64 executed;
} QuernJump;

typedef struct {
    QuernPosition at;  /* by line, its address is 0; by instruction, its line is the first seen */
    GPtrArray *calls;  /* QuernCall */
    GPtrArray *hidden; /* QuernHiddenCost, which are part of its self cost */
    GArray *jumps;     /* QuernJump */
    gint64 *whole; /* a vector: its self cost, and that of the functions that are inlined there */
    /* By instruction: the outermost function that is inlined there and shown, or QUERN_NONE; and
     * the innermost node, if it lies in inlined code. */
    guint32 inlined_function;
    guint32 innermost;
    GHashTable *inlined_frames; /* by line: a set of the QuernFrames that its inlined calls enter;
                                   or NULL */
    gint64 vector[];            /* of self cost */
} QuernLineCost;

QuernLineCost *quern_line_cost_new(const QuernCosts *costs, QuernPosition at);
/* An empty array that owns its line costs. */
GPtrArray *quern_line_costs_new(void);
void quern_line_costs_sort(GPtrArray *lines);

/* An array of QuernLineCost, in order of file and line, or of address. @moves may be NULL; it takes
 * a guint64 address to the one that it counts for. In a comparison the old side is 0, since only
 * the text can tell which line is which. */
GPtrArray *quern_line_costs_gather(QuernCosts *costs, guint32 function, gboolean by_instruction,
                                   GHashTable *moves);
/* By line, of only those copies of @function that were inlined at @line. */
GPtrArray *quern_line_costs_gather_inlined(QuernCosts *costs, guint32 function,
                                           const QuernLineCost *line);

typedef struct {
    const QuernFunction *function;
    guint32 file; /* where it was called */
    guint32 line;
} QuernInlinedCall;

/* An array of QuernInlinedCall, the innermost first: all that holds an instruction, shown or not.
 */
GArray *quern_line_cost_list_inlined(const QuernLineCost *self, const QuernCosts *costs);
/* Gives a line of a comparison its old side, from a line of the old costs. */
void quern_line_cost_join(QuernLineCost *self, const QuernLineCost *old, const QuernCosts *costs);
