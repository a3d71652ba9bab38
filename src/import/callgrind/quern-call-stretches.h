/* Stretches of a part that has a block per call, spelled as Xdebug does. */
#pragma once

#include "import/callgrind/quern-stretch.h"

/* In the lines that start before @stop. */
void quern_find_call_stretches(QuernParsedChunk *self, const char *text, const char *stop);
