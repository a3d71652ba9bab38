/* Which loop of a function is which of the old side; docs/compare.md has the rules. */
#pragma once

#include "model/quern-loop.h"

/* Gives the @loops of a comparison their old sides, and adds those that only @old_loops has. */
void quern_loops_join(GPtrArray *loops, GPtrArray *old_loops, const QuernCosts *costs,
                      guint32 function);
