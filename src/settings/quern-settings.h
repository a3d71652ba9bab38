/* What both programs set up first: the locale, and the user's preferences. */
#pragma once

#include "model/quern-names.h"
#include "present/quern-listing.h"

/* The allocator, the signals, the locale and the translations. */
void quern_init_process(void);

/* The preferences, or NULL if their schema is not installed. They are kept in a key file, so that
 * the window and a terminal without a session bus read and write the same ones. */
GSettings *quern_settings_new(void);

gboolean quern_settings_are_stored(void);

/* The preferences for a command: NULL if nothing is stored, so that no folder is made in the user's
 * home. Warns of a problem on standard error, once. */
GSettings *quern_settings_new_if_stored(void);

/* While this is on, the file is read and written on a thread, so a failure shows only later, as a
 * problem. Turning it off waits until all changes are written. */
void quern_settings_use_thread(GSettings *settings, gboolean uses_thread);

/* Why changes are not saved, in printable sentences: the file is damaged or cannot be written. They
 * then hold until Quern ends or the file changes. NULL if all is well, or if @settings is NULL. */
const char *quern_settings_get_problem(GSettings *settings);
/* On standard error. There must be one. */
void quern_settings_print_problem(GSettings *settings);
/* Calls @on_change with the GObject @object, for as long as that lives. */
void quern_settings_watch_problem(GSettings *settings, GCallback on_change, gpointer object);

/* The user's derived events, as a(ss); or NULL if @settings is. */
GVariant *quern_settings_dup_formulas(GSettings *settings);

/* A finder that tries @first, and then the search paths in @settings. Either may be NULL. */
QuernFinder *quern_settings_make_finder(GSettings *settings, const QuernSearchPaths *first,
                                        QuernProfile *profile);

/* Stores, ahead of the others, the substitution that finds @recorded at @local. Returns FALSE if it
 * could not be saved. */
gboolean quern_settings_learn_substitution(GSettings *settings, const char *recorded,
                                           const char *local);

/* With the stored corrections. @settings may be NULL; the rest is as for quern_names_new(). */
QuernNames *quern_settings_make_names(GSettings *settings, QuernFinder *finder, QuernNames *leader);
/* Stores whether the code of @pattern is the user's own in @project. Without a @pattern, forgets
 * all that was stored for it. Returns FALSE if that could not be saved. */
gboolean quern_settings_correct_own_code(GSettings *settings, const char *project,
                                         const char *pattern, gboolean is_own);

/* For a view that scrolls. @settings may be NULL. */
QuernListingOptions quern_settings_get_listing_options(GSettings *settings);
