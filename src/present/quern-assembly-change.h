/* Aligns the instructions of two builds; docs/compare.md has the rules. */
#pragma once

#include "present/quern-lister.h"

/* Neither listing has remarks yet. @self gets the old sides of its costs, rows for the code that
 * was removed, and its remarks. It says so if the two cannot be aligned. */
void quern_listing_align(QuernListing *self, QuernLister *lister, const QuernListing *old);
