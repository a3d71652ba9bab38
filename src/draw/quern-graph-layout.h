/* Places the boxes of a graph with graphviz, and paints the arrows between them. */
#pragma once

#include "draw/quern-picture.h"

typedef struct {
    guint from; /* nodes */
    guint to;
    double weight;      /* from 0 to 1 */
    gboolean goes_back; /* it closes a cycle */
} QuernGraphEdge;

/* The shapes of @scene have their sizes: first the nodes, then a label for each edge. Returns a
 * route for each edge. */
GPtrArray *quern_graph_lay_out(QuernScene *scene, const QuernGraphEdge *edges, guint n_edges,
                               GCancellable *cancellable, GError **error);
void quern_route_paint(const GArray *route, QuernPainter *painter, double width, gboolean is_dashed,
                       guint32 color);
