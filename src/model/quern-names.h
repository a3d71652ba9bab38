/* The functions of a profile as a person knows them: with labels for bare addresses, the files that
 * define them, and whether they are the user's own. Making one costs nothing. It is worked out
 * once, by the first thread that needs it, and then never changes. */
#pragma once

#include "code/quern-finder.h"
#include "model/quern-families.h"

#define QUERN_TYPE_NAMES (quern_names_get_type())
G_DECLARE_FINAL_TYPE(QuernNames, quern_names, QUERN, NAMES, GObject)

struct _QuernNames {
    GObject parent_instance;
    QuernProfile *profile;

    /* These are there once it is worked out. */
    QuernFunction *functions; /* as the profile numbers them, and then the outside */
    guint32 *stub_targets;    /* by function: what a PLT stub leads to, or QUERN_NONE */
    guint32 n_own;
    char *project;             /* what the user's corrections are stored under; valid UTF-8 */
    guint32 *thread_functions; /* by part: the user's first that its thread ran, or QUERN_NONE */
    QuernFamilies families;

    /* Private. */
    QuernFinder *finder;
    GVariant *corrections;
    QuernNames *leader;
    GStringChunk *strings;
    gsize is_worked_out;
    GHashTable *short_forms;
};

/* All but @profile may be NULL. @corrections is an a(ssb) of project, pattern, and whether that is
 * the user's own; later ones win. The old side of a comparison has the new one as its @leader, and
 * so its project. */
QuernNames *quern_names_new(QuernProfile *profile, QuernFinder *finder, GVariant *corrections,
                            QuernNames *leader);
/* For the profile of @finder, with the corrections of @self, which is worked out. What @own_pattern
 * matches is the user's own, unless it is NULL. */
QuernNames *quern_names_new_like(const QuernNames *self, QuernFinder *finder,
                                 const char *own_pattern, QuernNames *leader);
/* May read binaries. */
void quern_names_work_out(QuernNames *self);

/* The rest needs it worked out. */

/* Whether there is code of the user's, and other code to hide. */
gboolean quern_names_are_mixed(const QuernNames *self);
/* The label of the function that names the thread of @part, or NULL. */
static inline const char *quern_names_get_thread_name(const QuernNames *self, guint part)
{
    const char *stated = self->profile->parts[part]->header.thread_name;
    guint32 function = self->thread_functions[part];
    if (stated)
        return stated;
    return function == QUERN_NONE ? NULL : self->functions[function].label;
}

/* Printable: a label, shortened so that it can be told from the others. */
char *quern_names_shorten(QuernNames *self, const char *label);
/* Does ahead what the first of those calls would. */
void quern_names_prepare_short_forms(QuernNames *self);
