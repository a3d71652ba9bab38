/* Which function of one profile is which of another; docs/compare.md has the rules. */
#pragma once

#include "analysis/quern-graph.h"

typedef enum {
    QUERN_OLD,
    QUERN_NEW,
    QUERN_N_SIDES,
} QuernSide;

/* Sets @partners[side][row] to the row on the other side, or QUERN_NONE. The caller frees both. */
void quern_match_rows(const QuernGraph *const graphs[QUERN_N_SIDES],
                      guint32 *partners[QUERN_N_SIDES]);
