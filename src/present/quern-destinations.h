/* The functions and source files that fit what the user has typed, the best first. Immutable, with
 * public fields. */
#pragma once

#include "model/quern-view-context.h"

#define QUERN_TYPE_DESTINATIONS (quern_destinations_get_type())
G_DECLARE_FINAL_TYPE(QuernDestinations, quern_destinations, QUERN, DESTINATIONS, GObject)

/* How well a text fits, from the best. */
typedef enum {
    QUERN_FIT_WORD,
    QUERN_FIT_START, /* of a word */
    QUERN_FIT_OTHER,
    QUERN_N_FITS,
} QuernFit;

typedef struct {
    QuernFit fit;
    gboolean is_file;
    guint32 function; /* of a file, the one with the most self cost */
    char *label;      /* these are printable */
    char *detail;
    char *figure; /* NULL for a file */
} QuernDestination;

struct _QuernDestinations {
    GObject parent_instance;
    QuernViewContext context;
    GArray *items;
};

/* @typed is a search, as for the list of functions. */
QuernDestinations *quern_destinations_new(const QuernViewContext *context, const char *typed);
/* For a @text that matches it. */
QuernFit quern_rate_fit(const char *text, const char *typed);
