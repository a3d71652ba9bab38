/* Which line of an old source file is which line of the new one. */
#pragma once

#include "code/quern-local-file.h"

/* By old line, from 1 on: the new line with the same text apart from its indent, or 0. NULL as
 * below. */
guint32 *quern_line_map_new_exact(GPtrArray *old, GPtrArray *new);
/* By old line, the new line with the same text, or the one that was edited in
 * its place, or 0. NULL if the files differ over too long a stretch to be lined up at once. */
guint32 *quern_line_map_new(const QuernSourceText *old, const QuernSourceText *new);
