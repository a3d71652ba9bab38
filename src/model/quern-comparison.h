/* Two profiles as one Costs, whose vectors have both sides. */
#pragma once

#include "model/quern-costs.h"

/* Both are added up, and neither is a comparison. */
QuernCosts *quern_costs_compare(QuernCosts *old, QuernCosts *new);
