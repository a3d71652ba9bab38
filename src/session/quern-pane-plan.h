/* Where a layout's panes lie in a window of some size. */
#pragma once

#include "session/quern-pane-layout.h"

typedef struct {
    int x;
    int y;
    int width;
    int height;
} QuernArea;

typedef struct {
    QuernViewSet tabs;
    const QuernViewInfo *front;
    QuernArea whole;
    QuernArea bar; /* of its tabs; with no height if the list is alone in it */
    QuernArea body;
} QuernPlannedPane;

typedef struct {
    QuernRegion *split;
    QuernArea whole;
    QuernArea line;
} QuernPlannedDivider;

typedef struct {
    guint n_panes;
    QuernPlannedPane panes[QUERN_N_VIEWS];
    guint n_dividers;
    QuernPlannedDivider dividers[QUERN_N_VIEWS];
    /* That of the selected function. It has no height if nothing in sight is about that. */
    QuernArea heading;
} QuernPanePlan;

/* Both heights are above 0. The plan holds until the layout changes. */
void quern_pane_plan_init(QuernPanePlan *self, QuernPaneLayout *layout, int width, int height,
                          int bar_height, int heading_height);

/* The divider that a pointer there would drag, or NULL. */
const QuernPlannedDivider *quern_pane_plan_find_divider(const QuernPanePlan *self, int x, int y);
/* The share that puts it there. */
double quern_planned_divider_measure(const QuernPlannedDivider *self, int x, int y);
/* The pane in which, or at whose @edge, a view would be dropped there, and the @room that it would
 * get; or NULL. */
const QuernPlannedPane *quern_pane_plan_find_drop(const QuernPanePlan *self, int x, int y,
                                                  QuernPaneEdge *edge, QuernArea *room);
