/* Listings as JSON. They come one at a time, since all at once may not fit in memory. */
#pragma once

#include "present/quern-listing.h"

/* A document's lists as text. They are held back, because its warnings come first. */
typedef struct {
    GString *files;
    GString *instructions;
} QuernListingsJson;

void quern_listings_json_init(QuernListingsJson *self);
void quern_listings_json_clear(QuernListingsJson *self);
void quern_listings_json_add(QuernListingsJson *self, const QuernListing *listing);
/* @warnings has QuernWarning. */
void quern_listings_json_write(const QuernListingsJson *self, const QuernViewContext *context,
                               gboolean is_assembly, const GArray *warnings);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernListingsJson, quern_listings_json_clear)
