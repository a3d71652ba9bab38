/* The events and the parts: tables whose rows can be ticked or chosen. */
#include "session/quern-requests.h"
#include "tui/quern-view.h"

typedef struct {
    QuernView view;
    QuernGrid grid;
    QuernWorker *worker;
} ChoiceView;

/* 0 for the event that sorts, above 0 for a further one, or below 0 if it is not shown. */
static int find_event(const QuernViewContext *context, const QuernTableRow *row)
{
    for (guint i = 0; i < context->n_shown; i++)
        if (context->shown[i] == quern_measures_get(context->measures, row->item))
            return (int)i;
    return -1;
}

static const char *get_mark(const QuernTableRow *row, gpointer data)
{
    ChoiceView *self = data;
    if (self->view.id == QUERN_VIEW_PARTS)
        return quern_session_is_part_chosen(self->view.session, row->item) ? "[x] " : "[ ] ";
    int place = find_event(quern_table_get_context(self->grid.table), row);
    return place == 0 ? "[●] " : place > 0 ? "[x] " : "[ ] ";
}

static void take_table(gpointer table, gpointer owner)
{
    ChoiceView *self = owner;
    quern_grid_set_table(&self->grid, table, NULL);
    quern_browser_queue_draw(self->view.browser);
}

static void request(QuernView *view)
{
    ChoiceView *self = (ChoiceView *)view;
    quern_request_detail(self->worker, quern_session_get_context(view->session),
                         quern_session_get_selected(view->session),
                         view->id == QUERN_VIEW_PARTS ? QUERN_DETAIL_PARTS : QUERN_DETAIL_EVENTS,
                         self->grid.sort);
}

static void draw(QuernView *view, QuernRect rect, gboolean has_focus)
{
    quern_grid_draw(&((ChoiceView *)view)->grid, rect, has_focus,
                    quern_browser_shows_values(view->browser));
}

static void choose_event(ChoiceView *self, const QuernTableRow *row, gboolean as_column)
{
    const QuernViewContext *context = quern_table_get_context(self->grid.table);
    const char *name = quern_measures_get(context->measures, row->item)->name;
    if (as_column)
        quern_session_show_event_column(self->view.session, name, find_event(context, row) < 0);
    else
        quern_session_choose_event(self->view.session, name);
}

static gboolean act(QuernView *view, QuernAction action)
{
    ChoiceView *self = (ChoiceView *)view;
    const QuernTableRow *row = quern_grid_get_row(&self->grid);
    gboolean picks = row && (action == QUERN_DO_ACTIVATE || action == QUERN_DO_TICK ||
                             action == QUERN_DO_THREAD);
    if (action == QUERN_DO_SORT)
        quern_browser_offer_sort(view, &self->grid);
    else if (action == QUERN_DO_ALL)
        quern_session_choose_parts(view->session, NULL, 0);
    else if (!picks)
        return quern_scroll_move(&self->grid.scroll, action);
    else if (view->id == QUERN_VIEW_EVENTS)
        choose_event(self, row, action == QUERN_DO_TICK);
    else if (!quern_session_pick_part(view->session, row->item,
                                      action == QUERN_DO_TICK     ? QUERN_PICK_TOGGLE
                                      : action == QUERN_DO_THREAD ? QUERN_PICK_THREAD
                                                                  : QUERN_PICK_ALONE))
        quern_browser_say(view->browser, _("At least one part has to count."));
    return TRUE;
}

static gboolean click(QuernView *view, int x, int y, int wheel)
{
    ChoiceView *self = (ChoiceView *)view;
    QuernHit hit = wheel ? QUERN_HIT_NOTHING : quern_grid_click(&self->grid, x, y);
    if (wheel)
        quern_scroll_turn_wheel(&self->grid.scroll, wheel);
    if (hit == QUERN_HIT_MARK)
        act(view, QUERN_DO_TICK);
    view->is_stale |= hit == QUERN_HIT_TITLE;
    return hit == QUERN_HIT_ROW;
}

static void init(QuernView *view)
{
    ChoiceView *self = (ChoiceView *)view;
    self->worker = quern_view_add_worker(view, take_table, self);
    self->grid.get_mark = get_mark;
    self->grid.mark_data = self;
}

static void dispose(QuernView *view)
{
    quern_grid_clear(&((ChoiceView *)view)->grid);
}

const QuernViewClass quern_choice_view = {
    sizeof(ChoiceView), init, dispose, request, NULL, draw, act, click};
