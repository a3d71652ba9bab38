/* Which function of one profile is which of another; docs/compare.md has the rules. */
#pragma once

#include "model/quern-costs.h"

/* The caller owns all three. */
typedef struct {
    guint32
        *partners[QUERN_N_SIDES]; /* by side and function: that on the other side, or QUERN_NONE */
    GHashTable *paths;            /* from the old side's files and objects to the new side's */
} QuernMatching;

QuernMatching quern_match_functions(const QuernCosts *const sides[QUERN_N_SIDES]);
