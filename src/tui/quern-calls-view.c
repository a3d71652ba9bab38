/* The callers of the selected function above its callees, or beside them if there is room. */
#include "present/quern-call-table.h"
#include "session/quern-requests.h"
#include "tui/quern-view.h"

enum {
    MIN_WIDTH_SIDE_BY_SIDE = 130,
    MIN_LINES = 3,
};

typedef struct {
    QuernView *view;
    QuernGrid grid;
    QuernWorker *worker;
} Side;

typedef struct {
    QuernView view;
    Side sides[2];      /* by QuernDirection */
    QuernDirection way; /* that the user is going; its side has the cursor unless it is empty */
} CallsView;

static void take_table(gpointer table, gpointer owner)
{
    Side *side = owner;
    quern_grid_set_table(&side->grid, table, quern_call_table_explain_emptiness(table));
    quern_browser_queue_draw(side->view->browser);
}

static QuernDirection get_focus(const CallsView *self)
{
    return self->sides[self->way].grid.scroll.length > 0 ? self->way : !self->way;
}

static void request(QuernView *view)
{
    CallsView *self = (CallsView *)view;
    QuernViewContext context;
    guint32 function = quern_session_get_subject(view->session, &context);
    for (QuernDirection way = QUERN_CALLERS; way <= QUERN_CALLEES; way++) {
        Side *side = &self->sides[way];
        quern_worker_cancel(side->worker);
        if (function == QUERN_NONE)
            quern_grid_set_table(&side->grid, NULL, _("No function is selected."));
        else
            quern_request_detail(side->worker, &context, function,
                                 way == QUERN_CALLERS ? QUERN_DETAIL_CALLERS : QUERN_DETAIL_CALLEES,
                                 side->grid.sort);
    }
}

static void start_over(QuernView *view)
{
    CallsView *self = (CallsView *)view;
    for (guint i = 0; i < G_N_ELEMENTS(self->sides); i++) {
        self->sides[i].grid.scroll.cursor = 0;
        self->sides[i].grid.scroll.top = 0;
    }
}

static void draw(QuernView *view, QuernRect rect, gboolean has_focus)
{
    CallsView *self = (CallsView *)view;
    int wishes[2];
    for (guint i = 0; i < G_N_ELEMENTS(wishes); i++)
        wishes[i] = MAX((int)MIN(self->sides[i].grid.scroll.length, 1000) + 2, MIN_LINES + 1);
    QuernRect rects[2];
    if (rect.width >= MIN_WIDTH_SIDE_BY_SIDE) {
        rects[QUERN_CALLERS] = quern_rect_take_columns(&rect, rect.width / 2 - 1);
        quern_rect_take_columns(&rect, 2);
    } else {
        rects[QUERN_CALLERS] = quern_rect_take_lines(
            &rect, MIN(wishes[QUERN_CALLERS],
                       MAX(rect.height * 2 / 5, rect.height - wishes[QUERN_CALLEES])));
        rects[QUERN_CALLERS].height -= rects[QUERN_CALLERS].height > MIN_LINES;
    }
    rects[QUERN_CALLEES] = rect;
    for (QuernDirection way = QUERN_CALLERS; way <= QUERN_CALLEES; way++)
        quern_grid_draw(&self->sides[way].grid, rects[way], has_focus && way == get_focus(self),
                        quern_browser_shows_values(view->browser));
}

static gboolean act(QuernView *view, QuernAction action)
{
    CallsView *self = (CallsView *)view;
    QuernDirection focus = get_focus(self);
    QuernGrid *grid = &self->sides[focus].grid;
    const QuernTableRow *row = quern_grid_get_row(grid);
    gboolean is_at_seam =
        focus == QUERN_CALLERS
            ? action == QUERN_DO_DOWN && grid->scroll.cursor + 1 == grid->scroll.length
            : action == QUERN_DO_UP && grid->scroll.cursor == 0;
    if (action == QUERN_DO_LEFT || action == QUERN_DO_RIGHT) {
        self->way = action == QUERN_DO_LEFT ? QUERN_CALLERS : QUERN_CALLEES;
    } else if (is_at_seam) {
        self->way = !focus;
        quern_scroll_move(&self->sides[self->way].grid.scroll,
                          focus == QUERN_CALLERS ? QUERN_DO_FIRST : QUERN_DO_LAST);
    } else if (action == QUERN_DO_SORT) {
        quern_browser_offer_sort(view, grid);
    } else if (action == QUERN_DO_ACTIVATE && row) {
        quern_browser_follow(view->browser, quern_table_get_graph(grid->table, row), row->function,
                             view->id);
    } else {
        return quern_scroll_move(&grid->scroll, action);
    }
    return TRUE;
}

static gboolean click(QuernView *view, int x, int y, int wheel)
{
    CallsView *self = (CallsView *)view;
    for (QuernDirection way = QUERN_CALLERS; way <= QUERN_CALLEES; way++) {
        QuernGrid *grid = &self->sides[way].grid;
        QuernHit hit = wheel ? QUERN_HIT_NOTHING : quern_grid_click(grid, x, y);
        if (wheel && quern_rect_contains(grid->scroll.room, x, y))
            quern_scroll_turn_wheel(&grid->scroll, wheel);
        view->is_stale |= hit == QUERN_HIT_TITLE;
        if (hit == QUERN_HIT_ROW) {
            self->way = way;
            return TRUE;
        }
    }
    return FALSE;
}

static void init(QuernView *view)
{
    CallsView *self = (CallsView *)view;
    self->way = QUERN_CALLEES;
    for (guint i = 0; i < G_N_ELEMENTS(self->sides); i++) {
        self->sides[i].view = view;
        self->sides[i].worker = quern_view_add_worker(view, take_table, &self->sides[i]);
        self->sides[i].grid.sort.column = g_intern_static_string("cost");
    }
}

static void dispose(QuernView *view)
{
    CallsView *self = (CallsView *)view;
    for (guint i = 0; i < G_N_ELEMENTS(self->sides); i++) {
        quern_grid_clear(&self->sides[i].grid);
    }
}

const QuernViewClass quern_calls_view = {sizeof(CallsView), init, dispose, request,
                                         start_over,        draw, act,     click};
