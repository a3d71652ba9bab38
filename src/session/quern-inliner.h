/* Finds the inlined functions of one profile at a time, off the UI thread. The result stays with
 * its profile, so a baseline keeps it after the program is rebuilt. */
#pragma once

#include "model/quern-inline.h"

typedef struct QuernInliner QuernInliner;

/* Runs on the main thread, as the progress goes on and with @is_done at its end. */
typedef void (*QuernInlinerFunc)(gpointer owner, gboolean is_done);

QuernInliner *quern_inliner_new(QuernInlinerFunc on_news, gpointer owner);
void quern_inliner_free(QuernInliner *self);

/* For the finder's profile, unless that is under way. */
void quern_inliner_start(QuernInliner *self, QuernFinder *finder);
void quern_inliner_stop(QuernInliner *self);
/* Printable; NULL unless it is at work. */
const char *quern_inliner_get_progress(QuernInliner *self);

/* NULL until it is found. @profile may be NULL. */
QuernProfile *quern_profile_get_inlined(QuernProfile *profile);
/* Unless it was read well: other search paths may do better. */
void quern_profile_forget_poor_inlining(QuernProfile *profile);
