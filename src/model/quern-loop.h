/* One loop of a function, with its costs. */
#pragma once

#include "model/quern-line-costs.h"

typedef struct {
    guint32 function;
    QuernPosition at;   /* the line of its test, and the address of its head */
    const char *file;   /* of that line; it may be NULL, or a string of the old side */
    guint64 first_line; /* of those around that line, in its file */
    guint64 last_line;
    guint32 depth; /* from 1, in the compiled function */
    gint64 entries;
    gint64 turns;
    double outer_turns; /* of the loop around it, for each entry of that; 0 if there is none */
    gboolean is_count_approximate;
    gboolean is_shell; /* a loop inside it has nearly all of its cost */
    /* In a comparison. A loop that a side lacks has no entries there. */
    gboolean is_compared;
    gint64 old_entries;
    gint64 old_turns;
    gint64 *inclusive; /* a vector: with what it calls */
    gint64 self[];     /* with the loops and inlined functions inside it */
} QuernLoop;

/* For scripts: "new", "vanished" or "matched". */
static inline const char *quern_loop_name_status(const QuernLoop *self)
{
    return self->entries == 0 ? "vanished" : self->old_entries == 0 ? "new" : "matched";
}

static inline QuernLoop *quern_loop_new(const QuernCosts *costs, QuernLoop facts)
{
    QuernLoop *self = g_malloc0(sizeof *self + costs->n_slots * sizeof(gint64[2]));
    *self = facts;
    self->inclusive = self->self + costs->n_slots;
    return self;
}
