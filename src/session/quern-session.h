/* What a window or terminal is looking at: a profile, the choices made about it, and the selected
 * function. Every view follows it, and changes it only through these calls.
 *
 * Signals: "changed" when the context or the selection has; "navigated" after that, if the user
 * went to another function; "replaced" when another profile or comparison is about to be shown;
 * "refused", with a message, when a baseline turns out to be of no use; "pruned" and "parts-chosen"
 * when the user has asked for other Costs; "folded", "marked" and "searched" for the calls at the
 * end; "settings-problem-changed", for quern_settings_get_problem(). Properties: "split",
 * "relative", "mine" and "inline", which is notified as its progress goes on too.
 *
 * A front end may answer "looked" with a GVariant of what it has on screen. "returned" hands that
 * back when the user comes to the same stop again. */
#pragma once

#include "code/quern-finder.h"
#include "model/quern-lookup.h"
#include "model/quern-name-matcher.h"
#include "model/quern-tree.h"
#include "present/quern-listing.h"
#include "present/quern-table.h"
#include "session/quern-history.h"
#include "session/quern-subclass.h"

#define QUERN_TYPE_SESSION (quern_session_get_type())
G_DECLARE_FINAL_TYPE(QuernSession, quern_session, QUERN, SESSION, GObject)

/* @settings may be NULL. */
QuernSession *quern_session_new(GSettings *settings);

/* Lets go of the profile, with no signal. */
void quern_session_close(QuernSession *self);

/* NULL until the Costs of a profile are ready. */
const QuernViewContext *quern_session_get_context(QuernSession *self);
/* Whether other Costs are being made. */
gboolean quern_session_is_busy(QuernSession *self);
/* The latest profile, whose figures may not be ready yet; or NULL. */
QuernProfile *quern_session_get_profile(QuernSession *self);

/* The one that the context is, or will be, of: the baseline while the sides are swapped. */
QuernProfile *quern_session_get_shown_profile(QuernSession *self);

/* Compares the profile with @baseline, as the old side. NULL ends that; else a profile must be
 * open. */
void quern_session_set_baseline(QuernSession *self, QuernProfile *baseline);
QuernProfile *quern_session_get_baseline(QuernSession *self);
void quern_session_swap_sides(QuernSession *self);
/* NULL until it is ready. The context is of its new side alone while its first event cannot be
 * compared. */
const QuernCosts *quern_session_get_comparison(QuernSession *self);

/* Unless a trial is on, puts the open profile aside and shows @profile on trial. With @is_extension
 * the selection, the choice of parts, the prunes and the baseline carry over. */
void quern_session_begin_trial(QuernSession *self, QuernProfile *profile, gboolean is_extension);
/* A later snapshot of the profile on trial. */
void quern_session_update_profile(QuernSession *self, QuernProfile *profile);
/* Unless @keep, goes back to what was open before, as it was but for "split". */
void quern_session_end_trial(QuernSession *self, gboolean keep);

/* A function of the context's Costs, or QUERN_NONE. */
guint32 quern_session_get_selected(QuernSession *self);
/* Its row in a table, or QUERN_NONE. @row is preferred. */
guint quern_session_find_in_table(QuernSession *self, const QuernTable *table, guint row);
/* Its number in @costs, which may be out of date; or QUERN_NONE. */
guint32 quern_session_find_selected(QuernSession *self, const QuernCosts *costs);
/* @function must be one of @costs. */
void quern_session_select(QuernSession *self, const QuernCosts *costs, guint32 function);
/* Returns FALSE, and changes nothing, if there is no such function. */
gboolean quern_session_select_ref(QuernSession *self, const QuernFunctionRef *ref);
/* @direction is -1 for Back and 1 for Forward. */
gboolean quern_session_can_go(QuernSession *self, int direction);
void quern_session_go(QuernSession *self, int direction);
/* Before a link changes the view or the event, and not the function, so that Back undoes it. */
void quern_session_add_stop(QuernSession *self);
/* Goes on from where an earlier visit to the open profile ended; the pruning is passed over. */
void quern_session_resume(QuernSession *self, const QuernStop *stop);
/* For a front end with a Back of its own. There must be a context; @function may be QUERN_NONE. */
void quern_session_note_stop(QuernSession *self, guint32 function, QuernStop *stop);
void quern_session_return_to(QuernSession *self, const QuernStop *stop);
/* Whether the selection is the user's, and not just where the profile starts. */
gboolean quern_session_has_navigated(QuernSession *self);

/* An array of QuernPrune, which is replaced and never changed. Back undoes a change. */
GArray *quern_session_get_prunes(QuernSession *self);
void quern_session_set_prunes(QuernSession *self, GArray *prunes);
/* Of the samples that count. Back undoes a change of this too. */
QuernSpan quern_session_get_span(QuernSession *self);
void quern_session_set_span(QuernSession *self, QuernSpan span);
/* Before a profile is opened. @prunes is for the first one and may be NULL; @mine is for all. */
void quern_session_start_pruned(QuernSession *self, GArray *prunes, QuernMine mine);

/* The first one sorts. Those that a profile lacks are passed over. */
void quern_session_set_events(QuernSession *self, const char *const *names);
/* As they were set, which may be none. */
const char *const *quern_session_get_events(QuernSession *self);
/* Makes @name the first event, in place of the one that was. */
void quern_session_choose_event(QuernSession *self, const char *name);
void quern_session_show_event_column(QuernSession *self, const char *name, gboolean shown);

gboolean quern_session_is_part_chosen(QuernSession *self, guint part);
/* @chosen has a gboolean for each of the first @n_parts parts; the rest are chosen. */
void quern_session_choose_parts(QuernSession *self, const gboolean *chosen, guint n_parts);

typedef enum {
    QUERN_PICK_TOGGLE,
    QUERN_PICK_ALONE,
    QUERN_PICK_THREAD, /* all parts of its thread, and no others */
} QuernPartPick;
/* There must be a context. Returns FALSE, and changes nothing, if no part would be left. */
gboolean quern_session_pick_part(QuernSession *self, guint part, QuernPartPick pick);

/* May be NULL. */
GSettings *quern_session_get_settings(QuernSession *self);
/* For a session that began without, because nothing was stored. May still be NULL. */
GSettings *quern_session_ensure_settings(QuernSession *self);

/* Tried before the stored ones. @paths must outlive the session's use. */
void quern_session_set_first_search_paths(QuernSession *self, const QuernSearchPaths *paths);
/* For the context's profile, which must be there. "search-paths-changed" makes it out of date. */
QuernFinder *quern_session_get_finder(QuernSession *self);

QuernFolding quern_session_get_folding(QuernSession *self);
/* From then on, recursion is folded or not as the user has said. */
void quern_session_fold(QuernSession *self, gboolean is_folded);

/* Printable words on the reading of debug information, or NULL if none is being read. */
const char *quern_session_get_inline_progress(QuernSession *self);
/* Why inlined functions cannot be shown, or not all of the user's; or NULL. */
char *quern_session_explain_inlining(QuernSession *self);

/* The line that was last picked in the selected function. */
QuernMarkedLine quern_session_get_marked_line(QuernSession *self);
void quern_session_mark_line(QuernSession *self, QuernMarkedLine line);

/* What the user searches for, or NULL. "searched" follows a change. */
QuernNameMatcher *quern_session_get_matcher(QuernSession *self);
void quern_session_take_matcher(QuernSession *self, QuernNameMatcher *matcher);
