/* Decides which nodes are the same variant, and which variants are the same function. */
#pragma once

#include "base/quern-strings.h"
#include "profile/quern-profile.h"

/* How a node's name would split, if its apostrophes prove to be Valgrind's. */
typedef struct {
    guint32 base; /* a string */
    guint32 level;
    guint32 context_offset; /* into the name; 0 if there are no callers */
    guint32 nearest_caller; /* a string; QUERN_NONE if there is none, or a level comes first */
    guint32 label;          /* strings: the whole name and the base, demangled */
    guint32 base_label;
} QuernNameSplit;

/* Whether two ids with one spelling are two functions: `go'2` can be a name and also a level. */
gboolean quern_identity_are_twins(const QuernStrings *strings, const QuernNode *a,
                                  const QuernNode *b);

QuernNameSplit quern_identity_split_name(QuernStrings *strings, const QuernNode *node);
/* Gives the nodes of @profile their variants and functions. @splits has one for each. */
void quern_identity_assign(QuernProfile *profile, const QuernStrings *strings,
                           const GArray *splits);
