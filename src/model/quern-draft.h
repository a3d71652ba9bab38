/* The copy of a profile while debug information adds names, files and functions to it. */
#pragma once

#include "base/quern-strings.h"
#include "profile/quern-profile.h"

/* Until it is finished, these stand in for the profile's own. */
typedef struct {
    QuernProfile *profile;
    QuernStrings strings;
    GArray *paths;
    GArray *functions;
    GHashTable *paths_by_name; /* lists of the strings that the profile had */
    GHashTable *files;         /* from paths to their strings, plus one */
} QuernDraft;

/* @profile is a copy that nothing else has yet. */
void quern_draft_begin(QuernDraft *self, QuernProfile *profile);
void quern_draft_finish(QuernDraft *self);

/* The string for a path from debug information, or QUERN_NONE for NULL. It is remembered by its
 * pointer, until the next call below. */
guint32 quern_draft_ensure_file(QuernDraft *self, const char *path);
void quern_draft_forget_files(QuernDraft *self);
/* The same as a text, or NULL. */
const char *quern_draft_keep_file(QuernDraft *self, const char *path);
const char *quern_draft_keep(QuernDraft *self, const char *text);

/* A new function, whose strings are the draft's, with its variant and as the profile's last node.
 */
void quern_draft_add_node(QuernDraft *self, const QuernFunction *function);

static inline QuernFunction *quern_draft_get_function(const QuernDraft *self, guint32 function)
{
    return &g_array_index(self->functions, QuernFunction, function);
}
