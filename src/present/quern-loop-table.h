/* Loops in words, and as a table. */
#pragma once

#include "model/quern-loops.h"
#include "present/quern-table.h"

/* "4,950 turns in 100 runs", what that looks like, and in a comparison what it was. Printable. */
char *quern_describe_loop(const QuernLoop *loop);
/* The same for a narrow place: "100 × 49.5 turns". */
char *quern_describe_loop_briefly(const QuernLoop *loop);
/* "main.c:17", or else its address. */
char *quern_describe_loop_place(const QuernLoop *loop);
/* What to record, or else that there are no loops. */
const char *quern_explain_lack_of_loops(const QuernCosts *costs);

/* Takes @loops, and lists them by the column @sort, "self" or "inclusive". */
QuernTable *quern_loop_table_new(const QuernViewContext *context, GPtrArray *loops,
                                 const char *sort);
const QuernLoop *quern_loop_table_get_loop(const QuernTable *self, guint row);
