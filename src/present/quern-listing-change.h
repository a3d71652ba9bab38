/* Ties the lines of a source listing to those of the old profile; docs/compare.md has the rules. */
#pragma once

#include "present/quern-listing.h"

/* For a listing of a comparison that has no rows yet; it remarks if it cannot. @source may be NULL.
 */
void quern_listing_compare(QuernListing *self, const QuernSourceText *source);
