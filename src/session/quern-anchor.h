/* The function that a view of paths starts from. It is the selected one, except that selecting a
 * function inside the view leaves the view where it is. */
#pragma once

#include "model/quern-lookup.h"
#include "session/quern-session.h"

typedef struct {
    gboolean is_held;
    QuernFunctionRef *root; /* while it is held; NULL for the whole profile */
    gboolean is_selecting;
} QuernAnchor;

void quern_anchor_clear(QuernAnchor *self);
/* A row of the session's graph, or QUERN_NONE for the whole profile. */
guint32 quern_anchor_get_root(const QuernAnchor *self, QuernSession *session);
void quern_anchor_hold(QuernAnchor *self, const QuernCosts *costs, guint32 root);
/* To the whole profile, or from there to the selected function. */
void quern_anchor_toggle_whole(QuernAnchor *self);
/* Selects @row, and stays at @root. Both are rows of @graph. */
void quern_anchor_select(QuernAnchor *self, QuernSession *session, const QuernCosts *costs,
                         guint32 root, guint32 row);
/* For the session's "navigated" and "replaced". Returns whether the view must start afresh. */
gboolean quern_anchor_follow(QuernAnchor *self);
