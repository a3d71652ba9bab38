/* The call graph around one function: placed by dot, and painted here. */
#pragma once

#include "draw/quern-picture.h"

#define QUERN_TYPE_CALL_GRAPH (quern_call_graph_get_type())
G_DECLARE_FINAL_TYPE(QuernCallGraph, quern_call_graph, QUERN, CALL_GRAPH, QuernPicture)

/* The same graph as a DOT file. */
GBytes *quern_call_graph_write_dot(const QuernPictureQuery *query, GError **error);
