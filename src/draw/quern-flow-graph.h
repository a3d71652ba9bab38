/* The control flow of one function: its basic blocks, and the branches between them. */
#pragma once

#include "draw/quern-picture.h"

#define QUERN_TYPE_FLOW_GRAPH (quern_flow_graph_get_type())
G_DECLARE_FINAL_TYPE(QuernFlowGraph, quern_flow_graph, QUERN, FLOW_GRAPH, QuernPicture)

GBytes *quern_flow_graph_write_dot(const QuernPictureQuery *query, GError **error);
