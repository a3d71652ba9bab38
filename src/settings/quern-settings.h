/* What both programs set up first: the locale, and the user's preferences. */
#pragma once

#include "code/quern-listing.h"

/* The allocator, the locale and the translations. */
void quern_init_process(void);

/* The preferences, or NULL if their schema is not installed. They are kept in a key file, so that
 * the window and a terminal without a session bus read and write the same ones. */
GSettings *quern_settings_new(void);

/* The same for a reader: NULL if nothing is stored, so that no folder is made in the user's home.
 */
GSettings *quern_settings_new_if_stored(void);

/* The user's derived events, as a(ss); or NULL if @settings is. */
GVariant *quern_settings_dup_formulas(GSettings *settings);

/* A finder that tries @first, and then the places in @settings. Either may be NULL. */
QuernFinder *quern_settings_make_finder(GSettings *settings, const QuernPlaces *first,
                                        QuernProfile *profile);

/* Stores, ahead of the others, the substitution that finds @recorded at @local. Returns FALSE if it
 * could not be written. */
gboolean quern_settings_learn_place(GSettings *settings, const char *recorded, const char *local);

/* For a view that scrolls. @settings may be NULL. */
QuernListingOptions quern_settings_get_listing_options(GSettings *settings);
