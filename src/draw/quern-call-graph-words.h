/* What the boxes and arrows of a call graph say. */
#pragma once

#include "draw/quern-picture.h"

/* The lines of text in a shape. */
GStrv quern_call_graph_list_lines(const QuernViewContext *context,
                                  const QuernNeighbours *neighbours, const QuernShape *shape);
char *quern_call_graph_describe(const QuernViewContext *context, const QuernNeighbours *neighbours,
                                const QuernShape *shape);
void quern_call_graph_fill_legend(const QuernViewContext *context,
                                  const QuernNeighbours *neighbours, QuernLegend *legend);
