/* Text to page through. */
#pragma once

#include "tui/quern-pane.h"

extern const QuernPaneClass quern_text_pane;

/* Takes @text. With @has_headings, lines that start with no space are bold. */
void quern_text_pane_take_text(QuernPane *pane, char *text, gboolean has_headings);
