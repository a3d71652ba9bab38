/* Xdebug 3 has two figures of memory in one column. A block's own line has its growth, and a call's
 * line what that call kept when it returned; either is 0 where it would be negative.
 *
 * Quern makes two events of them. Growth adds up along the call tree, as time does. What is kept is
 * believed as the calls state it, so a function's own share is negative where it frees what its
 * callees made. */
#pragma once

#include "import/quern-site-tally.h"

/* Adds the kept column to @part, and writes the sites of @tally with both columns. @stated has a
 * vector per call, as the file has it. @site_growth is by site, and NULL if the blocks do not nest.
 */
void quern_kept_memory_add(QuernPart *part, const QuernPackedCosts *stated,
                           const QuernSiteTally *tally, const GArray *site_growth,
                           QuernSiteWriter *writer);
