/* Ties the lines of a source listing to those of the old profile; docs/compare.md has the rules. */
#pragma once

#include "present/quern-lister.h"

/* An old line with cost that the new file lacks. */
typedef struct {
    QuernListingRow row; /* of the old side */
    guint64 after;       /* the new line that it would follow */
} QuernLostLine;

/* For a listing of a comparison that has no rows yet; it remarks if it cannot. Returns an array of
 * QuernLostLine, in their order. */
GArray *quern_listing_compare(QuernListing *self, QuernLister *lister);
