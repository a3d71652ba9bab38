/* The call tree, or all that a function reaches as a list. */
#include "present/quern-reach-table.h"
#include "present/quern-tree-table.h"
#include "session/quern-anchor.h"
#include "session/quern-requests.h"
#include "tui/quern-view.h"

typedef struct {
    QuernView view;
    QuernGrid grid;
    QuernWorker *worker;
    QuernAnchor anchor;
    QuernTreeQuery query;
    gboolean is_flat;
} TreeView;

static QuernTree *get_tree(const TreeView *self)
{
    return QUERN_IS_TREE_TABLE(self->grid.table)
               ? quern_tree_table_get_tree(QUERN_TREE_TABLE(self->grid.table))
               : NULL;
}

/* Of the cursor's node, or 0. */
static guint64 get_id(const TreeView *self)
{
    const QuernTableRow *row = quern_grid_get_row(&self->grid);
    return row && get_tree(self) ? quern_tree_get_node(get_tree(self), row->item)->id : 0;
}

static void select_cursor(TreeView *self)
{
    const QuernTableRow *row = quern_grid_get_row(&self->grid);
    const QuernCosts *costs = quern_session_get_context(self->view.session)->costs;
    gboolean was_stale = self->view.is_stale;
    if (!row || row->function == QUERN_NONE ||
        quern_table_get_context(self->grid.table)->costs != costs)
        return;
    quern_anchor_select(&self->anchor, self->view.session, costs, self->query.root, row->function);
    self->view.is_stale =
        was_stale || !quern_view_context_equal(quern_table_get_context(self->grid.table),
                                               quern_session_get_context(self->view.session));
}

static void take_table(gpointer table, gpointer owner)
{
    TreeView *self = owner;
    guint64 id = get_id(self);
    quern_grid_set_table(&self->grid, table,
                         self->query.kind == QUERN_FLOW_CALLERS
                             ? _("Nothing in the profile calls this function.")
                             : _("This function calls no other."));
    QuernTree *tree = get_tree(self);
    QuernFlow *flow = tree ? tree->flow : quern_reach_table_get_flow(table);
    g_set_object(&self->query.flow, flow);
    quern_browser_queue_draw(self->view.browser);
    if (!tree)
        return;
    gboolean is_on_hot_path = self->query.opens_hot_path && tree->hot_end != QUERN_NONE;
    guint position = quern_tree_table_find(
        table, is_on_hot_path ? quern_tree_get_node(tree, tree->hot_end)->id : id);
    quern_tree_query_keep_hot_path(&self->query, tree);
    self->grid.scroll.cursor = position == QUERN_NONE ? 0 : position;
    if (is_on_hot_path)
        select_cursor(self);
}

static void request(QuernView *view)
{
    TreeView *self = (TreeView *)view;
    const QuernViewContext *context = quern_session_get_context(view->session);
    const char *absence = quern_tree_explain_absence(context, self->query.kind);
    self->query.root = quern_anchor_get_root(&self->anchor, view->session);
    if (self->is_flat && self->query.root == QUERN_NONE)
        self->query.root = quern_session_get_selected(view->session);
    quern_worker_cancel(self->worker);
    if (absence)
        quern_grid_set_table(&self->grid, NULL, absence);
    else
        quern_request_paths(self->worker, context, &self->query,
                            self->is_flat ? QUERN_PATHS_FLAT_TABLE : QUERN_PATHS_TREE_TABLE,
                            self->grid.sort);
}

static void change_subject(TreeView *self)
{
    g_array_set_size(self->query.open, 0);
    self->query.opens_hot_path = FALSE;
    self->grid.scroll.cursor = 0;
    self->view.is_stale = TRUE;
}

static void start_over(QuernView *view)
{
    if (quern_anchor_follow(&((TreeView *)view)->anchor))
        change_subject((TreeView *)view);
}

static void draw(QuernView *view, QuernRect rect, gboolean has_focus)
{
    static const char *const modes[2][2] = {
        {N_("Top-down: under each function are its callees"),
         N_("Bottom-up: under each function are its callers")},
        {N_("All callees, direct or not"), N_("All callers, direct or not")}};
    TreeView *self = (TreeView *)view;
    if (self->grid.table)
        quern_screen_write(
            quern_rect_take_lines(&rect, 1),
            _(modes[get_tree(self) == NULL][self->query.flow->kind == QUERN_FLOW_CALLERS]), A_DIM,
            QUERN_FIT_LEFT);
    quern_grid_draw(&self->grid, rect, has_focus, quern_browser_shows_values(view->browser));
}

static void toggle(TreeView *self)
{
    quern_tree_toggle_id(self->query.open, get_id(self));
    self->view.is_stale = TRUE;
}

static gboolean change_mode(TreeView *self, QuernAction action)
{
    if (action == QUERN_DO_INVERT)
        self->query.kind =
            self->query.kind == QUERN_FLOW_CALLEES ? QUERN_FLOW_CALLERS : QUERN_FLOW_CALLEES;
    else if (action == QUERN_DO_ALL)
        self->is_flat = !self->is_flat;
    else if (action == QUERN_DO_WHOLE)
        quern_anchor_toggle_whole(&self->anchor);
    else
        return FALSE;
    change_subject(self);
    return TRUE;
}

static gboolean act(QuernView *view, QuernAction action)
{
    TreeView *self = (TreeView *)view;
    const QuernTableRow *row = quern_grid_get_row(&self->grid);
    if (row && row->flags & QUERN_TABLE_ROW_EXPANDABLE &&
        action == (row->flags & QUERN_TABLE_ROW_EXPANDED ? QUERN_DO_LEFT : QUERN_DO_RIGHT)) {
        toggle(self);
    } else if (action == QUERN_DO_HOT_PATH) {
        self->query.opens_hot_path = view->is_stale = TRUE;
        self->query.hot_path_start = get_id(self);
    } else if (action == QUERN_DO_SORT) {
        quern_browser_offer_sort(view, &self->grid);
    } else if (action == QUERN_DO_ACTIVATE && row && row->function != QUERN_NONE) {
        /* Back leads to the root that the tree had, not to the row that was selected in it. */
        const QuernCosts *costs = quern_table_get_context(self->grid.table)->costs;
        if (self->query.root != QUERN_NONE)
            quern_session_select(view->session, quern_session_get_context(view->session)->costs,
                                 self->query.root);
        quern_browser_follow(view->browser, costs, row->function, view->id);
    } else if (action == QUERN_DO_LEFT ||
               quern_scroll_move(&self->grid.scroll,
                                 action == QUERN_DO_RIGHT ? QUERN_DO_DOWN : action)) {
        if (action == QUERN_DO_LEFT)
            quern_grid_go_to_parent(&self->grid);
        select_cursor(self);
    } else {
        return change_mode(self, action);
    }
    return TRUE;
}

static gboolean click(QuernView *view, int x, int y, int wheel)
{
    TreeView *self = (TreeView *)view;
    QuernHit hit = wheel ? QUERN_HIT_ROW : quern_grid_click(&self->grid, x, y);
    if (wheel)
        quern_scroll_turn_wheel(&self->grid.scroll, wheel);
    if (hit >= QUERN_HIT_ROW)
        select_cursor(self);
    if (hit == QUERN_HIT_ARROW)
        toggle(self);
    view->is_stale |= hit == QUERN_HIT_TITLE;
    return hit == QUERN_HIT_ROW;
}

static void init(QuernView *view)
{
    TreeView *self = (TreeView *)view;
    self->worker = quern_view_add_worker(view, take_table, self);
    self->query = (QuernTreeQuery){.open = g_array_new(FALSE, FALSE, sizeof(guint64)),
                                   .widens_entry_point = TRUE};
    quern_anchor_toggle_whole(&self->anchor);
    self->grid.sort.column = g_intern_static_string("cost");
}

static void dispose(QuernView *view)
{
    TreeView *self = (TreeView *)view;
    quern_grid_clear(&self->grid);
    quern_tree_query_clear(&self->query);
    quern_anchor_clear(&self->anchor);
}

const QuernViewClass quern_tree_view = {sizeof(TreeView), init, dispose, request,
                                        start_over,       draw, act,     click};
