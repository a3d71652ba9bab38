/* Sorts functions into families, by what tells apart those that matter: their object, else their
 * file, else their class or namespace. Views give a family one colour. */
#pragma once

#include "code/quern-pattern.h"

typedef struct {
    QuernExtent extent;
    GPtrArray *names; /* raw, and NULL for those that lack it; the costliest family comes first */
} QuernFamilies;

/* Sets @family of @functions, which are the profile's. If some are the user's own, the others get
 * none. */
QuernFamilies quern_families_assign(const QuernProfile *profile, QuernFunction *functions);
