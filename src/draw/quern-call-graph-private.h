/* Shared by the call graph's layout (quern-call-graph.c), painting and words. */
#pragma once

#include "draw/quern-call-graph.h"

enum {
    QUERN_NODE_RADIUS = 8,
    QUERN_NODE_PADDING = 10,
    QUERN_DOT_WIDTH = 14, /* of the function's colour, before its name */
};

typedef struct {
    double x;
    double y;
} QuernPoint;

/* Shape N is member N. The labels of the links follow in their order, then the counts of what is
 * pruned. */
struct _QuernCallGraph {
    QuernPicture parent_instance;
    QuernNeighbours *neighbours;
    GPtrArray *routes; /* per link, QuernPoint from the caller on: a start, then cubic curves */
};

/* The lines of text in a shape. */
GStrv quern_call_graph_list_lines(const QuernViewContext *context,
                                  const QuernNeighbours *neighbours, const QuernShape *shape);
char *quern_call_graph_describe(QuernPicture *picture, const QuernShape *shape);
void quern_call_graph_fill_legend(QuernPicture *picture, QuernLegend *legend);

void quern_call_graph_paint(QuernPicture *picture, QuernPainter *painter);
void quern_call_graph_paint_over(QuernPicture *picture, QuernPainter *painter,
                                 const QuernShape *shape);
guint32 quern_call_graph_pick_fill(const QuernPalette *palette, const QuernViewContext *context,
                                   const QuernNeighbour *member);
guint32 quern_call_graph_pick_stroke(const QuernPalette *palette, const QuernLink *link);
double quern_call_graph_get_width(const QuernLink *link);
