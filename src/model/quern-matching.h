/* Which function of one profile is which of another; docs/compare.md has the rules. */
#pragma once

#include "model/quern-costs.h"

typedef enum {
    QUERN_OLD,
    QUERN_NEW,
    QUERN_N_SIDES,
} QuernSide;

typedef struct {
    guint32 *rows[QUERN_N_SIDES]; /* by side and row: the row on the other side, or QUERN_NONE */
    GHashTable *paths;            /* from the old profile's files and objects to the new one's */
} QuernMatching;

void quern_matching_init(QuernMatching *self, const QuernCosts *const graphs[QUERN_N_SIDES]);
void quern_matching_clear(QuernMatching *self);
