/* Shared by the sources that build a flow. */
#pragma once

#include "analysis/quern-flow.h"

guint32 quern_flow_add_vertex(QuernFlow *self, guint32 row, guint32 outer);
void quern_flow_add_call(QuernFlow *self, guint32 caller, guint32 callee, double cost,
                         double calls);
/* A vector of @part, in the flow's event. */
double quern_flow_weigh(const QuernFlow *self, const QuernPart *part, const gint64 *costs);

/* These add the parts without a call log, and those with one. The first vertices must be the
 * profile's variants. */
void quern_flow_add_pairs(QuernFlow *self);
void quern_flow_add_true_tree(QuernFlow *self, guint max_paths);
void quern_flow_add_places(QuernFlow *self);
