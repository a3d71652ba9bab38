/* Finds the source files and binaries that a profile names, wherever they lie now. It may block on
 * the file system, so the window uses it from workers; it is safe to share among them. */
#pragma once

#include "code/quern-search-paths.h"
#include "profile/quern-profile.h"

#define QUERN_TYPE_FINDER (quern_finder_get_type())
G_DECLARE_FINAL_TYPE(QuernFinder, quern_finder, QUERN, FINDER, GObject)

/* Touches no file. */
QuernFinder *quern_finder_new(QuernProfile *profile, const QuernSearchPaths *search_paths);
/* For another profile, with the same search paths. */
QuernFinder *quern_finder_new_like(QuernFinder *self, QuernProfile *profile);
QuernProfile *quern_finder_get_profile(QuernFinder *self);

typedef struct {
    char *path;         /* absolute; NULL if it was not found */
    char *original;     /* if that is a copy of a remote file */
    guint substitution; /* the one that found it, or QUERN_NONE */
    guint folder;       /* the same */
    GPtrArray *tried;   /* printable words on where it was looked for */
} QuernFinding;

/* Where a user would say that it was found, or NULL. */
static inline const char *quern_finding_get_location(const QuernFinding *self)
{
    return self->path && self->original ? self->original : self->path;
}

/* A placeholder is not looked for. The thread's current GCancellable ends a wait for a remote file.
 */
void quern_finder_find(QuernFinder *self, const char *recorded, QuernFinding *finding);
/* The same, but nothing is fetched. */
void quern_finder_find_here(QuernFinder *self, const char *recorded, QuernFinding *finding);
void quern_finding_clear(QuernFinding *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernFinding, quern_finding_clear)

/* An array of guint: for each substitution and then each folder, how many of the profile's files
 * and binaries it finds. */
GArray *quern_finder_count(QuernFinder *self);
