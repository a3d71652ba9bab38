#include "session/quern-pane-plan.h"

#include <math.h>

enum {
    MIN_SIZE = 90,
    REACH = 4, /* of a divider, to either side */
};

typedef struct {
    QuernPanePlan *plan;
    QuernPaneLayout *layout;
    int bar_height;
    int heading_height;
    const QuernRegion *headed; /* has the heading above it, or else under its tabs */
    gboolean is_heading_above;
} Planner;

static gboolean is_about_selection(const QuernViewInfo *view)
{
    return view->content != QUERN_CONTENT_OVERVIEW && view->content != QUERN_CONTENT_FUNCTIONS;
}

static guint count_about_selection(QuernViewSet views)
{
    guint count = 0;
    for (; views; views &= views - 1)
        count += is_about_selection(quern_view_set_get_first(views)) != 0;
    return count;
}

static guint weigh(QuernViewSet tabs)
{
    return tabs & quern_view_set_of(quern_views_find("source")) ? QUERN_N_VIEWS
                                                                : count_about_selection(tabs);
}

/* The heading follows the source, or else the most tabs that are about the function, until no
 * others are with them. It goes by tabs and not by what is in front, so that no row of tabs ever
 * jumps. */
static void place_heading(Planner *planner, const QuernRegion *region)
{
    for (;;) {
        QuernViewSet tabs = quern_pane_layout_get_tabs(planner->layout, region);
        planner->headed = region;
        planner->is_heading_above = count_about_selection(tabs) == (guint)__builtin_popcount(tabs);
        if (planner->is_heading_above || !region->halves[0])
            return;
        QuernViewSet first = tabs & region->halves[0]->views;
        region = region->halves[!first || weigh(tabs & ~first) > weigh(first)];
    }
}

/* Takes @size off the top or the left of @area. */
static QuernArea cut(QuernArea *area, gboolean from_top, int size)
{
    QuernArea piece = *area;
    int *length = from_top ? &area->height : &area->width;
    size = CLAMP(size, 0, *length);
    *(from_top ? &piece.height : &piece.width) = size;
    *(from_top ? &area->y : &area->x) += size;
    *length -= size;
    return piece;
}

static void plan_pane(const Planner *planner, const QuernRegion *region, QuernArea area)
{
    QuernPlannedPane *pane = &planner->plan->panes[planner->plan->n_panes++];
    pane->tabs = quern_pane_layout_get_tabs(planner->layout, region);
    pane->front = quern_pane_layout_get_front(planner->layout, region);
    pane->whole = area;
    gboolean is_bare = pane->tabs == quern_view_set_of(quern_views_find("functions")) &&
                       !quern_pane_layout_is_enlarged(planner->layout);
    pane->bar = cut(&area, TRUE, is_bare ? 0 : planner->bar_height);
    if (region == planner->headed && !planner->is_heading_above && is_about_selection(pane->front))
        planner->plan->heading = cut(&area, TRUE, planner->heading_height);
    pane->body = area;
}

/* NOLINTNEXTLINE(misc-no-recursion): there are few regions. */
static void plan_region(const Planner *planner, QuernRegion *region, QuernArea area)
{
    if (region == planner->headed && planner->is_heading_above)
        planner->plan->heading = cut(&area, TRUE, planner->heading_height);
    if (!region->halves[0]) {
        plan_pane(planner, region, area);
        return;
    }
    for (guint half = 0; half < 2; half++) {
        if (!quern_pane_layout_get_tabs(planner->layout, region->halves[half])) {
            plan_region(planner, region->halves[!half], area);
            return;
        }
    }
    QuernPlannedDivider *divider = &planner->plan->dividers[planner->plan->n_dividers++];
    int length = region->is_stacked ? area.height : area.width;
    int least = MIN(MIN_SIZE, length / 2);
    int size = (int)lround(region->share * length);
    *divider = (QuernPlannedDivider){.split = region, .whole = area};
    QuernArea first = cut(&area, region->is_stacked, CLAMP(size, least, length - least));
    divider->line = cut(&area, region->is_stacked, 1);
    plan_region(planner, region->halves[0], first);
    plan_region(planner, region->halves[1], area);
}

void quern_pane_plan_init(QuernPanePlan *self, QuernPaneLayout *layout, int width, int height,
                          int bar_height, int heading_height)
{
    g_return_if_fail(bar_height > 0 && heading_height > 0);
    Planner planner = {self, layout, bar_height, heading_height, NULL, FALSE};
    *self = (QuernPanePlan){0};
    place_heading(&planner, quern_pane_layout_get_top(layout));
    plan_region(&planner, quern_pane_layout_get_top(layout), (QuernArea){0, 0, width, height});
}

static gboolean holds(QuernArea area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/* The reach is short towards a pane's end, where its scrollbars are. */
const QuernPlannedDivider *quern_pane_plan_find_divider(const QuernPanePlan *self, int x, int y)
{
    for (guint i = 0; i < self->n_dividers; i++) {
        QuernArea grip = self->dividers[i].line;
        gboolean is_stacked = self->dividers[i].split->is_stacked;
        *(is_stacked ? &grip.y : &grip.x) -= REACH / 2;
        *(is_stacked ? &grip.height : &grip.width) += REACH / 2 + REACH;
        if (holds(grip, x, y))
            return &self->dividers[i];
    }
    return NULL;
}

double quern_planned_divider_measure(const QuernPlannedDivider *self, int x, int y)
{
    return self->split->is_stacked ? (double)(y - self->whole.y) / MAX(self->whole.height, 1)
                                   : (double)(x - self->whole.x) / MAX(self->whole.width, 1);
}

/* The outer quarter on each side is its edge. */
static QuernPaneEdge find_edge(QuernArea area, int x, int y)
{
    double across = (double)(x - area.x) / area.width - 0.5;
    double down = (double)(y - area.y) / area.height - 0.5;
    if (MAX(fabs(across), fabs(down)) < 0.25)
        return QUERN_PANE_EDGE_NONE;
    if (fabs(across) > fabs(down))
        return across < 0 ? QUERN_PANE_EDGE_LEFT : QUERN_PANE_EDGE_RIGHT;
    return down < 0 ? QUERN_PANE_EDGE_TOP : QUERN_PANE_EDGE_BOTTOM;
}

const QuernPlannedPane *quern_pane_plan_find_drop(const QuernPanePlan *self, int x, int y,
                                                  QuernPaneEdge *edge, QuernArea *room)
{
    for (const QuernPlannedPane *pane = self->panes; pane < self->panes + self->n_panes; pane++) {
        if (!holds(pane->whole, x, y))
            continue;
        *edge = holds(pane->bar, x, y) ? QUERN_PANE_EDGE_NONE : find_edge(pane->whole, x, y);
        *room = pane->whole;
        if (*edge == QUERN_PANE_EDGE_NONE)
            return pane;
        gboolean is_stacked = *edge >= QUERN_PANE_EDGE_TOP;
        QuernArea first = cut(room, is_stacked, (is_stacked ? room->height : room->width) / 2);
        *room = *edge == QUERN_PANE_EDGE_LEFT || *edge == QUERN_PANE_EDGE_TOP ? first : *room;
        return pane;
    }
    return NULL;
}
