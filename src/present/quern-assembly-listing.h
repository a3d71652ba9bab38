/* The listing of a function's instructions. */
#pragma once

#include "present/quern-lister.h"

QuernListing *quern_listing_of_assembly(const QuernViewContext *context, guint32 function,
                                        QuernFinder *finder, const QuernListingOptions *options);
QuernListing *quern_lister_list_assembly(QuernLister *lister, guint32 function);
