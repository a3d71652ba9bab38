/* Stretches of self costs and jumps within one function, packed as quern-sites.h describes. */
#pragma once

#include "import/callgrind/quern-stretch.h"

/* In the lines that start before @stop. */
void quern_find_cost_stretches(QuernParsedChunk *self, const char *text, const char *stop);
