/* Which vertices of a directed graph lie on every path to which. */
#pragma once

#include "model/quern-cycles.h"

/* Per vertex, its number in reverse postorder from vertex 0: but for cycles, an arc leads to a
 * higher one. Those that cannot be reached get an arc from vertex 0, which is added to @arcs. */
guint32 *quern_rank_vertices(guint32 n_vertices, GArray *arcs);

/* Vertex 0 is the start, and the numbers are in reverse postorder. @arcs is an array of QuernArc.
 * Returns, per vertex, the nearest other that all paths to it pass; 0 if there is no path. */
guint32 *quern_find_dominators(guint32 n_vertices, const GArray *arcs);
