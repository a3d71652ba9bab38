/* A digest has a block's self cost as its difference from the calls in less the calls out. That is
 * mostly 0, which saves a fifth of the bytes. */
#pragma once

#include "profile/quern-part.h"

/* Adds that balance, times @sign, to a vector for each block. It wraps around, so that it can be
 * undone. @block_of_node is all QUERN_NONE, and is so again in the end. */
void quern_digest_add_balance(const QuernPart *part, GArray *block_of_node, int sign,
                              gint64 *vectors);
