/* The state that the session's files share: quern-session.c keeps the profiles and their figures,
 * -selection.c the selected function, and -choices.c the events, parts and search. */
#pragma once

#include "base/quern-worker.h"
#include "session/quern-history.h"
#include "session/quern-session.h"

/* What belongs to one profile. */
typedef struct {
    QuernProfile *profile;
    GArray *chosen_parts; /* gboolean; parts past its end are chosen */
    QuernHistory *history;
    gboolean user_has_selected;
    QuernMarkedLine marked_line;
    QuernProfile *baseline;
    gboolean is_swapped;
} QuernVisit;

struct _QuernSession {
    GObject parent_instance;
    GSettings *settings;
    QuernWorker *worker;
    QuernVisit visit;
    QuernVisit set_aside; /* during a trial */
    QuernViewContext context;
    QuernComparison *comparison;
    guint32 selected;
    guint32 vanished; /* the selected row of the old side, if the new one lacks it */
    const QuernSearchPaths *first_places;
    QuernFinder *finder; /* made when it is first needed */
    QuernNameMatcher *filter;
    GStrv events;
    gboolean split;
    gboolean relative;
};

/* Brings the scope up to date with the choices, and emits "changed". */
void quern_session_announce(QuernSession *self);
void quern_session_request_costs(QuernSession *self);
/* Finds the selected function in a new graph. */
void quern_session_restore_selection(QuernSession *self);
