/* Makes the flow of one event, from the strands and stacks of some costs. */
#pragma once

#include "model/quern-flow.h"

/* @measure is one of the context's, and no ratio. @side must be there. */
QuernFlow *quern_flow_new(const QuernViewContext *context, const QuernMeasure *measure,
                          QuernSide side, QuernFlowKind kind);
