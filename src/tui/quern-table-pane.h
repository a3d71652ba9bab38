/* Any view whose content is a table. */
#pragma once

#include "tui/quern-pane.h"

extern const QuernPaneClass quern_table_pane;

/* @pane must be of that class. */
QuernScroll *quern_table_pane_get_scroll(QuernPane *pane);
