#include "session/quern-anchor.h"

void quern_anchor_clear(QuernAnchor *self)
{
    g_clear_pointer(&self->root, quern_function_ref_free);
    self->is_held = FALSE;
}

guint32 quern_anchor_get_root(const QuernAnchor *self, QuernSession *session)
{
    if (!self->is_held)
        return quern_session_get_selected(session);
    return self->root
               ? quern_function_ref_find(self->root, quern_session_get_context(session)->costs)
               : QUERN_NONE;
}

void quern_anchor_hold(QuernAnchor *self, const QuernCosts *costs, guint32 root)
{
    quern_anchor_clear(self);
    self->is_held = TRUE;
    self->root = root == QUERN_NONE ? NULL : quern_function_ref_new(costs, root);
}

void quern_anchor_toggle_whole(QuernAnchor *self)
{
    gboolean is_whole = self->is_held && !self->root;
    quern_anchor_clear(self);
    self->is_held = !is_whole;
}

void quern_anchor_select(QuernAnchor *self, QuernSession *session, const QuernCosts *costs,
                         guint32 root, guint32 row)
{
    quern_anchor_hold(self, costs, root);
    self->is_selecting = TRUE;
    quern_session_select(session, costs, row);
    self->is_selecting = FALSE;
}

gboolean quern_anchor_follow(QuernAnchor *self)
{
    if (!self->is_selecting)
        quern_anchor_clear(self);
    return !self->is_selecting;
}
