/* The listing of one of a function's source files. */
#pragma once

#include "present/quern-lister.h"

QuernListing *quern_listing_of_source(const QuernViewContext *context, guint32 function,
                                      QuernFinder *finder, const QuernListingOptions *options);
QuernListing *quern_lister_list_source(QuernLister *self, guint32 function);
/* Borrows @listing. */
typedef void (*QuernListingFunc)(const QuernListing *listing, gpointer data);
/* One listing for each of the function's files, and at least one. */
void quern_lister_list_sources(QuernLister *self, guint32 function, QuernListingFunc func,
                               gpointer data);
