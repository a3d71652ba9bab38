/* Valgrind tells by levels whether a call ran inside another call of the same function, so that
 * inclusive cost counts once. For inlined functions that has to be worked out from the calls. */
#pragma once

#include "profile/quern-profile.h"

/* What is known of a node, over all parts. With both, its function's inclusive cost is not exact.
 */
typedef enum {
    QUERN_NESTING_OUTER = 1 << 0,
    QUERN_NESTING_INNER = 1 << 1,
    QUERN_NESTING_MOSTLY_OUTER = 1 << 2, /* on its costliest path */
} QuernNesting;

/* A set of those by node, for a profile whose inlined nodes have their parts, and a variant of
 * their function. It is 0 where Valgrind's level holds. */
guint8 *quern_nesting_find(const QuernProfile *profile);
