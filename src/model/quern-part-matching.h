/* Which part of one profile is which of the other; docs/compare.md has the rules. */
#pragma once

#include "model/quern-costs.h"

typedef struct {
    guint parts[QUERN_N_SIDES]; /* QUERN_NONE for a side that lacks it */
} QuernPartPair;

/* An array of QuernPartPair: the parts of the new side under their numbers, and then those that
 * only the old side has, if @costs are a comparison. */
GArray *quern_match_parts(const QuernCosts *costs);
