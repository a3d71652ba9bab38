/* Makes listings of one context. What they have in common is looked for, read and worked out once,
 * so listing all functions takes no longer than their sum. For one thread. */
#pragma once

#include "code/quern-binary.h"
#include "code/quern-language.h"
#include "present/quern-listing.h"

typedef struct QuernLister QuernLister;
struct QuernLister {
    const QuernViewContext *context;
    QuernFinder *finder;
    QuernListingOptions options;
    QuernLanguage language;
    QuernQuirks quirks;
    gboolean may_be_valgrinds;
    gboolean has_line_costs;
    GHashTable *sources; /* by the profile's strings */
    GHashTable *binaries;
    const char *object;         /* of the function that is being listed */
    GPtrArray *loops;           /* the same */
    struct QuernOldLister *old; /* made on first need */
};

/* Borrows @context and @finder. */
QuernLister *quern_lister_new(const QuernViewContext *context, QuernFinder *finder,
                              const QuernListingOptions *options);
void quern_lister_free(QuernLister *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernLister, quern_lister_free)

/* The rest is for the two makers. */
/* For a comparison: one for its old side alone, which makes no remarks. */
QuernLister *quern_lister_get_old(QuernLister *self);
/* NULL unless the file of that side is known to be as it was profiled. */
const QuernSourceText *quern_lister_get_unchanged_source(QuernLister *self, const char *recorded);
void quern_lister_begin_function(QuernLister *self, guint32 function);
/* NULL if @recorded cannot be shown. @listing, unless it is NULL, learns where it is or why not. */
const QuernSourceText *quern_lister_get_source(QuernLister *self, const char *recorded,
                                               QuernListing *listing);
/* The same; valid until the next call. If it is a text file, returns NULL and sets @text. */
QuernBinary *quern_lister_get_binary(QuernLister *self, const char *recorded, QuernListing *listing,
                                     const QuernSourceText **text);
