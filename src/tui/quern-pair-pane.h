/* Two tables, one above the other, or side by side if there is room. */
#pragma once

#include "tui/quern-pane.h"

/* Borrows both, which must be table panes. The cursor starts in the second. */
QuernPane *quern_pair_pane_new(QuernPane *first, QuernPane *second);
/* The side that has the cursor, if @pane is a pair; else @pane. */
QuernPane *quern_pair_pane_get_focus(QuernPane *pane);
