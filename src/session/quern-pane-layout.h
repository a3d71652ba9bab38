/* Which views share a pane, and how the panes share a window. Every view has its place in one pane,
 * which it keeps while it is closed or not offered. A pane with no tabs takes no room.
 *
 * The property "text" holds all but what is enlarged and active, in prefix notation:
 *
 *     beside:40 functions above:62.5 overview,flame* source*,-assembly
 *
 * A split has the percentage of its first half. "*" follows a view in front, and "-" leads one that
 * is closed. Unknown views are passed over, missing ones join the fullest pane, and a malformed
 * text changes nothing.
 *
 * Signal: "changed". */
#pragma once

#include "session/quern-views.h"

#define QUERN_TYPE_PANE_LAYOUT (quern_pane_layout_get_type())
G_DECLARE_FINAL_TYPE(QuernPaneLayout, quern_pane_layout, QUERN, PANE_LAYOUT, GObject)

/* A pane, or a split with two halves. It lasts until a view is moved or the text is set. */
typedef struct QuernRegion {
    struct QuernRegion *parent;
    struct QuernRegion *halves[2];
    gboolean is_stacked;
    double share;       /* of the first half */
    QuernViewSet views; /* of a split, those of both halves */
    const QuernViewInfo *front;
} QuernRegion;

typedef enum {
    QUERN_PANE_EDGE_NONE, /* among its tabs */
    QUERN_PANE_EDGE_LEFT,
    QUERN_PANE_EDGE_RIGHT,
    QUERN_PANE_EDGE_TOP,
    QUERN_PANE_EDGE_BOTTOM,
} QuernPaneEdge;

/* With all views in one pane. */
QuernPaneLayout *quern_pane_layout_new(void);

gboolean quern_pane_layout_set_text(QuernPaneLayout *self, const char *text);
char *quern_pane_layout_dup_text(QuernPaneLayout *self);
/* Whether @text has the same panes and tabs, whatever their sizes and whichever are in front. */
gboolean quern_pane_layout_matches(QuernPaneLayout *self, const char *text);
void quern_pane_layout_set_offered(QuernPaneLayout *self, QuernViewSet offered);

/* What fills the window: the active view's pane, if that is enlarged. */
QuernRegion *quern_pane_layout_get_top(QuernPaneLayout *self);
QuernRegion *quern_pane_layout_find_pane(QuernPaneLayout *self, const QuernViewInfo *view);
QuernViewSet quern_pane_layout_get_offered(QuernPaneLayout *self);
/* Its views that are open and offered. */
QuernViewSet quern_pane_layout_get_tabs(QuernPaneLayout *self, const QuernRegion *region);
/* NULL if @pane has no tabs. */
const QuernViewInfo *quern_pane_layout_get_front(QuernPaneLayout *self, const QuernRegion *pane);
QuernViewSet quern_pane_layout_list_in_sight(QuernPaneLayout *self);
/* The view that keys act on. It is in sight. */
const QuernViewInfo *quern_pane_layout_get_active(QuernPaneLayout *self);
/* The view in front of the pane after the active one, or with -1 before it. */
const QuernViewInfo *quern_pane_layout_get_next(QuernPaneLayout *self, int direction);
gboolean quern_pane_layout_is_enlarged(QuernPaneLayout *self);

/* Opens @view, puts it in front and makes it active. Returns FALSE if it is not offered. */
gboolean quern_pane_layout_show(QuernPaneLayout *self, const QuernViewInfo *view);
/* Only puts it in front. */
void quern_pane_layout_raise(QuernPaneLayout *self, const QuernViewInfo *view);
/* Shows @view in the pane of @target, or in a new one at its edge. Returns FALSE, and changes
 * nothing, if it would be beside itself alone. */
gboolean quern_pane_layout_move(QuernPaneLayout *self, const QuernViewInfo *view,
                                const QuernViewInfo *target, QuernPaneEdge edge);
/* Returns FALSE, and changes nothing, if no view would be left that is always offered. */
gboolean quern_pane_layout_close(QuernPaneLayout *self, QuernViewSet views);
void quern_pane_layout_set_share(QuernPaneLayout *self, QuernRegion *split, double share);
/* Gives the active pane more of the split that it is in, or less. */
void quern_pane_layout_grow(QuernPaneLayout *self, double share);
void quern_pane_layout_set_enlarged(QuernPaneLayout *self, gboolean is_enlarged);
/* Puts the source beside the assembly or the control flow, or back among their tabs. */
gboolean quern_pane_layout_toggle_source(QuernPaneLayout *self);
