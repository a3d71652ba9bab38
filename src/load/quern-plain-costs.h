/* The short cut for what most of a large Callgrind file is: line after line of small self costs.
 * It reads, sums and packs each number in one step, and leaves any other line to the parser. */
#pragma once

#include "load/quern-part-builder.h"

/* Adds the plain cost lines from @text on to the current block, which must not be tallied, and
 * moves @at along. Returns the start of the first line that it left. */
const char *quern_plain_costs_read(QuernPartBuilder *part, QuernPosition *at, const char *text,
                                   const char *end, guint64 *n_lines);
