/* The list of functions. Its cursor is the selection. */
#include "session/quern-outline.h"
#include "tui/quern-view.h"

typedef struct {
    QuernView view;
    QuernGrid grid;
    QuernWorker *worker;
    QuernOutline outline;
    /* What the last request was for. The pointers are only compared. */
    QuernViewContext requested;
    QuernSort requested_sort;
    QuernNameMatcher *requested_filter;
    gboolean must_rebuild;
    gboolean stays_on_top; /* the next table, and each snapshot, puts the cursor on its first row */
    gboolean is_selecting;
} FunctionsView;

static QuernFunctionTable *get_table(FunctionsView *self)
{
    return (QuernFunctionTable *)self->grid.table;
}

QuernTable *quern_functions_view_get_table(QuernView *view)
{
    return ((FunctionsView *)view)->grid.table;
}

static void select_cursor(FunctionsView *self)
{
    const QuernTableRow *row = quern_grid_get_row(&self->grid);
    self->is_selecting = TRUE;
    if (row && row->function != QUERN_NONE)
        quern_session_select(self->view.session, quern_table_get_graph(self->grid.table, row),
                             row->function);
    self->is_selecting = FALSE;
}

static void reveal_selection(FunctionsView *self)
{
    if (!self->grid.table)
        return;
    guint position =
        quern_session_find_in_table(self->view.session, self->grid.table, self->grid.scroll.cursor);
    if (position != QUERN_NONE && position != self->grid.scroll.cursor)
        quern_scroll_jump(&self->grid.scroll, position);
}

static void take_table(gpointer table, gpointer owner)
{
    FunctionsView *self = owner;
    const QuernTableRow *old_row = quern_grid_get_row(&self->grid);
    gboolean was_on_function = old_row && old_row->function != QUERN_NONE;
    quern_grid_set_table(&self->grid, table, quern_function_table_explain_emptiness(table));
    if (self->stays_on_top) {
        self->grid.scroll.cursor = 0;
        /* Selecting again what is selected would start the other views over. */
        if (quern_session_find_in_table(self->view.session, table, 0) != 0)
            select_cursor(self);
        self->stays_on_top = quern_table_get_context(table)->costs->profile->partial;
    } else if (was_on_function) {
        reveal_selection(self);
    }
    quern_browser_queue_draw(self->view.browser);
}

static void request(QuernView *view)
{
    FunctionsView *self = (FunctionsView *)view;
    const QuernViewContext *context = quern_session_get_context(view->session);
    QuernNameMatcher *filter = quern_session_get_matcher(view->session);
    gboolean starts_comparing = context->comparison && !self->requested.comparison;
    if (!context->comparison != !self->requested.comparison)
        self->grid.sort = (QuernSort){.column = g_intern_static_string("self")};
    QuernSort sort = self->grid.sort;
    gboolean is_reordered = starts_comparing || sort.column != self->requested_sort.column ||
                            sort.ascending != self->requested_sort.ascending;
    gboolean is_refiltered = filter != self->requested_filter;
    if (!self->must_rebuild && !is_reordered && !is_refiltered &&
        quern_view_context_equal(context, &self->requested))
        return;
    if (is_refiltered)
        g_hash_table_remove_all(self->outline.toggled_groups);
    if (is_reordered || is_refiltered)
        self->stays_on_top = is_reordered || filter;
    quern_view_context_clear(&self->requested);
    quern_view_context_copy(&self->requested, context);
    g_clear_pointer(&self->requested_filter, quern_name_matcher_unref);
    self->requested_filter = filter ? quern_name_matcher_ref(filter) : NULL;
    self->requested_sort = sort;
    self->must_rebuild = FALSE;
    quern_outline_request(&self->outline, self->worker, view->session, sort, get_table(self));
}

static void start_over(QuernView *view)
{
    FunctionsView *self = (FunctionsView *)view;
    if (self->is_selecting)
        return;
    self->stays_on_top = FALSE;
    reveal_selection(self);
}

static void toggle(FunctionsView *self)
{
    self->stays_on_top = FALSE;
    self->must_rebuild = self->view.is_stale =
        quern_outline_toggle_row(&self->outline, get_table(self), self->grid.scroll.cursor);
}

static void choose_grouping(guint grouping, gpointer data)
{
    FunctionsView *self = data;
    self->outline.grouping = grouping;
    g_hash_table_remove_all(self->outline.toggled_groups);
    self->stays_on_top = self->must_rebuild = self->view.is_stale = TRUE;
}

static void offer_groupings(FunctionsView *self)
{
    static const char *const labels[] = {N_("No Groups"), N_("By Object"), N_("By File"),
                                         N_("By Class"), N_("By Cycle")};
    QuernPopup *popup = quern_popup_new(_("Group"), choose_grouping, self);
    for (guint i = 0; i < QUERN_N_GROUPINGS; i++)
        quern_popup_add(popup, _(labels[i]), i, i == self->outline.grouping);
    quern_browser_offer(self->view.browser, popup);
}

static gboolean act(QuernView *view, QuernAction action)
{
    FunctionsView *self = (FunctionsView *)view;
    const QuernTableRow *row = quern_grid_get_row(&self->grid);
    gboolean is_open = row && row->flags & QUERN_TABLE_ROW_EXPANDED;
    if (action == QUERN_DO_SORT) {
        quern_browser_offer_sort(view, &self->grid);
    } else if (action == QUERN_DO_GROUP) {
        offer_groupings(self);
    } else if (row && action == QUERN_DO_ACTIVATE && row->function != QUERN_NONE) {
        quern_browser_follow(view->browser, quern_table_get_graph(self->grid.table, row),
                             row->function, QUERN_VIEW_CALLS);
    } else if (row && (action == QUERN_DO_ACTIVATE ||
                       action == (is_open ? QUERN_DO_LEFT : QUERN_DO_RIGHT))) {
        toggle(self);
    } else if (action == QUERN_DO_LEFT || quern_scroll_move(&self->grid.scroll, action)) {
        if (action == QUERN_DO_LEFT)
            quern_grid_go_to_parent(&self->grid);
        self->stays_on_top = FALSE;
        select_cursor(self);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean click(QuernView *view, int x, int y, int wheel)
{
    FunctionsView *self = (FunctionsView *)view;
    QuernHit hit = wheel ? QUERN_HIT_ROW : quern_grid_click(&self->grid, x, y);
    if (wheel)
        quern_scroll_turn_wheel(&self->grid.scroll, wheel);
    if (hit >= QUERN_HIT_ROW) {
        self->stays_on_top = FALSE;
        select_cursor(self);
    }
    if (hit == QUERN_HIT_ARROW)
        toggle(self);
    view->is_stale = TRUE;
    return hit == QUERN_HIT_ROW;
}

static void draw(QuernView *view, QuernRect rect, gboolean has_focus)
{
    quern_grid_draw(&((FunctionsView *)view)->grid, rect, has_focus,
                    quern_browser_shows_values(view->browser));
}

static void init(QuernView *view)
{
    FunctionsView *self = (FunctionsView *)view;
    self->worker = quern_view_add_worker(view, take_table, self);
    self->grid.sort.column = g_intern_static_string("self");
    self->grid.keeps_highlight = TRUE;
    quern_outline_init(&self->outline);
}

static void dispose(QuernView *view)
{
    FunctionsView *self = (FunctionsView *)view;
    quern_grid_clear(&self->grid);
    quern_outline_clear(&self->outline);
    quern_view_context_clear(&self->requested);
    g_clear_pointer(&self->requested_filter, quern_name_matcher_unref);
}

const QuernViewClass quern_functions_view = {
    sizeof(FunctionsView), init, dispose, request, start_over, draw, act, click};
