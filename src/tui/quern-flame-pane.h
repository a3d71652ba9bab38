/* A flame graph in cells, with its root at the top. */
#pragma once

#include "tui/quern-pane.h"

extern const QuernPaneClass quern_flame_pane;
