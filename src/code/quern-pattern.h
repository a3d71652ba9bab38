/* How a user names some functions: by a name, a glob on names, or file=GLOB or object=GLOB. */
#pragma once

#include "profile/quern-profile.h"

/* Sets @is_chosen for each of @functions that @pattern matches, and returns how many those are. */
guint32 quern_pattern_choose(const char *pattern, const QuernFunction *functions,
                             guint32 n_functions, guint8 *is_chosen);
/* A few patterns that a user who typed @pattern may have meant, the likeliest first. */
GStrv quern_pattern_suggest(const char *pattern, const QuernFunction *functions,
                            guint32 n_functions);

typedef enum {
    QUERN_EXTENT_FUNCTION,
    QUERN_EXTENT_SCOPE, /* its class or namespace */
    QUERN_EXTENT_FILE,
    QUERN_EXTENT_FOLDER,
    QUERN_EXTENT_OBJECT,
    QUERN_N_EXTENTS,
} QuernExtent;

/* The pattern for @function or for what it lies in; NULL if it has no such thing. */
char *quern_pattern_new(const QuernFunction *function, QuernExtent extent);
/* Printable: a name shortened, and a path by its end. */
char *quern_pattern_shorten(const char *pattern);
