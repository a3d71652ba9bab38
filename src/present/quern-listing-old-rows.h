/* Rows for the code that only the old side of a comparison has. */
#pragma once

#include "present/quern-lister.h"

/* Adds @old, a row of code of the old side, as one of @kind, with the remarks on its calls. */
void quern_listing_add_old_row(QuernListing *self, QuernLister *lister, const QuernListingRow *old,
                               QuernListingKind kind);
/* The listing of a function that has vanished, from the one that the old side has of it. */
QuernListing *quern_listing_of_vanished(QuernLister *lister, guint32 function,
                                        const QuernListing *old);
