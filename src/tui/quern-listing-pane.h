/* The source or the assembly, with search, the editor, and locating a file. */
#pragma once

#include "tui/quern-pane.h"

extern const QuernPaneClass quern_listing_pane;
