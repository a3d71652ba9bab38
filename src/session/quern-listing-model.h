/* The source or, if its variant is TRUE, the assembly of the selected function. The content is a
 * QuernListing. It follows the line that is marked in another view. */
#pragma once

#include "present/quern-listing.h"
#include "session/quern-view-model.h"

#define QUERN_TYPE_LISTING_MODEL (quern_listing_model_get_type())
G_DECLARE_FINAL_TYPE(QuernListingModel, quern_listing_model, QUERN, LISTING_MODEL, QuernViewModel)

/* May be NULL. All the calls below need it, and a @row or @index that it has. */
QuernListing *quern_listing_model_get_listing(QuernListingModel *self);
/* Where the cursor starts: at the marked line, or else at the hottest. */
guint quern_listing_model_find_start(QuernListingModel *self);
/* The user has put the cursor on @row, so its line becomes the marked one. */
void quern_listing_model_mark_row(QuernListingModel *self, guint row);
/* Follows the call or jump at @row, or the first that its code makes; an inlined function
 * opens or closes instead. Returns the row that a jump
 * leads to, else QUERN_NONE. */
guint quern_listing_model_follow(QuernListingModel *self, guint row);
/* Lists one of the function's other files. */
void quern_listing_model_choose_file(QuernListingModel *self, guint index);
/* Learns from @path where the file of @listing is. The session must have settings, and the profile
 * name that file. Returns whether that was saved. */
gboolean quern_listing_model_locate(QuernListingModel *self, const QuernListing *listing,
                                    const char *path);
/* For an editor, so never 0. @row may be past the end. */
guint quern_listing_model_get_line(QuernListingModel *self, guint row);
