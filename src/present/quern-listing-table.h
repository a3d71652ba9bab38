/* A listing as a table, to be printed or written as CSV. */
#pragma once

#include "present/quern-listing.h"
#include "present/quern-table.h"

/* Borrows @listing. With NULL for that it has only its columns; with @only_code, no rows for calls,
 * jumps, gaps and interleaved source. */
QuernTable *quern_listing_table_new(const QuernViewContext *context, const QuernListing *listing,
                                    gboolean only_code);
