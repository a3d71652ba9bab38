/* Finds what calls itself in a cycle: the strongly connected components of a directed graph. */
#pragma once

#include "base/quern-basics.h"

typedef struct {
    guint32 from;
    guint32 to;
} QuernArc;

/* @arcs is an array of QuernArc. Returns, per vertex, the number of its cycle, or QUERN_NONE if it
 * is in none with another vertex. Uses no recursion. */
guint32 *quern_find_cycles(guint32 n_vertices, const GArray *arcs, guint32 *n_cycles);
