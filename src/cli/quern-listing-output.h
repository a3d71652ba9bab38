/* Listings on standard output. Each function takes an array of QuernListing. */
#pragma once

#include "code/quern-listing.h"

/* An array of QuernWarning, each once, valid as long as the listings. */
GArray *quern_listings_collect_warnings(const GPtrArray *listings);

void quern_listings_write_text(const QuernScope *scope, const GPtrArray *listings);
void quern_listings_write_json(const QuernScope *scope, const GPtrArray *listings,
                               gboolean is_assembly, const GArray *warnings);
void quern_listings_write_csv(const QuernScope *scope, const GPtrArray *listings);
