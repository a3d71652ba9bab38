/* The apostrophes in Valgrind's names: `f'2'g'h` is f at depth 2, called from g, called from h. */
#pragma once

#include "base/quern-basics.h"

/* The length of the first name in @text: up to the first apostrophe that is outside all brackets
 * and has more text after it. */
gsize quern_suffix_measure_name(const char *text);

/* If @text starts with a recursion level, returns it and sets @rest to the callers that follow, or
 * to NULL. Otherwise returns 1 and sets @rest to @text. */
guint32 quern_suffix_read_level(const char *text, const char **rest);
