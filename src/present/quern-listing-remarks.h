/* The rows that follow a line or an instruction: its loops, inlined functions, calls and jumps. */
#pragma once

#include "present/quern-lister.h"

void quern_listing_add_remarks(QuernListing *self, QuernLister *lister,
                               const QuernLineCost *line_cost);
