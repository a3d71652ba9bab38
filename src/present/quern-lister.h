/* Makes listings of one scope. What they have in common is looked for, read and worked out once,
 * so listing all functions takes no longer than their sum. For one thread. */
#pragma once

#include "code/quern-binary.h"
#include "code/quern-language.h"
#include "present/quern-listing.h"

typedef struct {
    const QuernViewContext *context;
    QuernFinder *finder;
    QuernListingOptions options;
    QuernRunIndex *runs;
    QuernLanguage language;
    QuernQuirks quirks;
    gboolean may_be_valgrinds;
    gboolean has_addresses;
    gboolean has_line_costs;
    gboolean counts_calls;
    GHashTable *sources; /* by the profile's strings */
    GHashTable *binaries;
} QuernLister;

/* Borrows @scope and @finder. */
QuernLister *quern_lister_new(const QuernViewContext *context, QuernFinder *finder,
                              const QuernListingOptions *options);
void quern_lister_free(QuernLister *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernLister, quern_lister_free)

/* Borrows @listing. */
typedef void (*QuernListingFunc)(const QuernListing *listing, gpointer data);

/* One listing for each of the function's files, and at least one. */
void quern_lister_list_sources(QuernLister *self, guint32 function, QuernListingFunc func,
                               gpointer data);
QuernListing *quern_lister_list_assembly(QuernLister *lister, guint32 function);

/* The rest is for the two makers. The listing takes @spots. */
QuernListing *quern_lister_begin(const QuernLister *self, guint32 function, gboolean is_assembly,
                                 GPtrArray *spots);
/* NULL if @recorded cannot be shown. @listing, unless it is NULL, learns where it is or why not. */
const QuernSourceText *quern_lister_get_source(QuernLister *self, const char *recorded,
                                               QuernListing *listing);
/* The same; valid until the next call. */
QuernBinary *quern_lister_get_binary(QuernLister *self, const char *recorded,
                                     QuernListing *listing);
