/* What estimates and a profile's own slips leave over, after a step of pruning. */
#pragma once

#include "model/quern-net.h"

/* Makes the self costs add up to the totals, at the expense of those that are estimates. Without
 * any, the total stays only with @is_fixed. */
void quern_net_balance(QuernNet *self, gboolean is_fixed);
