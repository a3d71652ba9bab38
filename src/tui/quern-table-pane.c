#include "tui/quern-table-pane.h"

#include "session/quern-functions-model.h"
#include "session/quern-parts-model.h"
#include "session/quern-tree-model.h"
#include "tui/quern-grid.h"

typedef struct {
    QuernPane pane;
    QuernGrid grid;
} TablePane;

QuernScroll *quern_table_pane_get_scroll(QuernPane *pane)
{
    g_return_val_if_fail(pane->klass == &quern_table_pane, NULL);

    return &((TablePane *)pane)->grid.scroll;
}

static void follow_scroll(QuernPane *pane)
{
    const QuernScroll *scroll = quern_table_pane_get_scroll(pane);
    if (scroll->cursor < scroll->length)
        quern_table_model_move_cursor(pane->model, scroll->cursor);
}

static gboolean is_list(const QuernPane *pane)
{
    return pane->info->content == QUERN_CONTENT_FUNCTIONS;
}

static void take(QuernPane *pane, gboolean is_new)
{
    quern_grid_update(&((TablePane *)pane)->grid);
}

static void follow_cursor(QuernPane *pane)
{
    QuernScroll *scroll = quern_table_pane_get_scroll(pane);
    guint cursor = quern_table_model_get_cursor(pane->model);
    if (is_list(pane) && cursor != scroll->cursor)
        quern_scroll_jump(scroll, cursor);
    scroll->cursor = cursor;
}

static void draw(QuernPane *pane, QuernRect rect, gboolean has_focus, gboolean shows_values)
{
    static const char *const modes[] = {N_("Top-down: under each function are its callees"),
                                        N_("Bottom-up: under each function are its callers"),
                                        N_("All callees, direct or not"),
                                        N_("All callers, direct or not")};
    QuernGrid *grid = &((TablePane *)pane)->grid;
    if (pane->info->content == QUERN_CONTENT_TREE && grid->table)
        quern_screen_write(quern_rect_take_lines(&rect, 1),
                           _(modes[quern_tree_model_get_mode(pane->model)]), A_DIM, QUERN_FIT_LEFT);
    quern_grid_draw(grid, rect, has_focus, shows_values);
}

static void choose_grouping(guint grouping, gpointer model)
{
    quern_functions_model_set_grouping(model, grouping);
}

static void offer_groupings(QuernPane *pane)
{
    pane->dialogue->popup = quern_popup_new(_("Group"), choose_grouping, pane->model);
    for (QuernGrouping i = 0; i < QUERN_N_GROUPINGS; i++)
        quern_popup_add(pane->dialogue->popup, quern_grouping_get_title(i), i,
                        i == quern_functions_model_get_grouping(pane->model));
}

static gboolean act_on_row(QuernPane *pane, QuernAction action, const QuernTableRow *row)
{
    QuernGrid *grid = &((TablePane *)pane)->grid;
    QuernAction toggling = row->flags & QUERN_TABLE_ROW_EXPANDED ? QUERN_DO_LEFT : QUERN_DO_RIGHT;
    if (action == QUERN_DO_ACTIVATE && is_list(pane) && row->function != QUERN_NONE) {
        quern_session_select(pane->session, quern_table_model_get_costs(pane->model),
                             row->function);
    } else if (action == QUERN_DO_ACTIVATE) {
        quern_table_model_activate_row(pane->model, grid->scroll.cursor);
    } else if (action == QUERN_DO_TICK) {
        quern_table_model_check_row(pane->model, grid->scroll.cursor);
    } else if (action == toggling && (row->flags & QUERN_TABLE_ROW_EXPANDABLE || is_list(pane))) {
        quern_table_model_toggle_row(pane->model, grid->scroll.cursor);
    } else if (action == QUERN_DO_LEFT) {
        quern_grid_go_to_parent(grid);
        follow_scroll(pane);
    } else if (quern_scroll_move(&grid->scroll,
                                 action == QUERN_DO_RIGHT ? QUERN_DO_DOWN : action)) {
        follow_scroll(pane);
    } else {
        return FALSE;
    }
    return TRUE;
}

/* The table of keys offers each action only in the views that have it. */
static gboolean act(QuernPane *pane, QuernAction action)
{
    const QuernGrid *grid = &((TablePane *)pane)->grid;
    gpointer model = pane->model;
    if (action == QUERN_DO_SORT && grid->table)
        pane->dialogue->popup = quern_grid_offer_sort(grid);
    else if (action == QUERN_DO_GROUP)
        offer_groupings(pane);
    else if (action == QUERN_DO_HOT_PATH)
        quern_tree_model_open_hot_path(model);
    else if (action == QUERN_DO_INVERT || action == QUERN_DO_FLATTEN)
        quern_tree_model_set_mode(
            model, quern_tree_model_get_mode(model) ^
                       (action == QUERN_DO_INVERT ? QUERN_TREE_MODE_UP : QUERN_TREE_MODE_FLAT));
    else if (action == QUERN_DO_FOLD)
        quern_session_fold(pane->session,
                           quern_session_get_folding(pane->session) != QUERN_FOLD_ALWAYS);
    else if (action == QUERN_DO_WHOLE)
        quern_view_model_set_whole(model, !quern_view_model_is_whole(model));
    else if (action == QUERN_DO_THREAD)
        quern_parts_model_pick(model, QUERN_PICK_THREAD);
    else if (action == QUERN_DO_ALL)
        quern_session_choose_parts(pane->session, NULL, 0);
    else
        return quern_grid_get_row(grid) && act_on_row(pane, action, quern_grid_get_row(grid));
    return TRUE;
}

static gboolean click(QuernPane *pane, int x, int y, int wheel)
{
    QuernGrid *grid = &((TablePane *)pane)->grid;
    QuernHit hit = wheel ? QUERN_HIT_NOTHING : quern_grid_click(grid, x, y);
    if (wheel)
        quern_scroll_turn_wheel(&grid->scroll, wheel);
    if (wheel || hit != QUERN_HIT_NOTHING)
        follow_scroll(pane);
    if (hit == QUERN_HIT_ARROW)
        quern_table_model_toggle_row(pane->model, grid->scroll.cursor);
    if (hit == QUERN_HIT_MARK)
        quern_table_model_check_row(pane->model, grid->scroll.cursor);
    return hit == QUERN_HIT_ROW;
}

static void init(QuernPane *pane)
{
    ((TablePane *)pane)->grid = (QuernGrid){.model = pane->model, .keeps_highlight = is_list(pane)};
    quern_table_model_keep_cursor(pane->model);
    g_signal_connect_swapped(pane->model, "cursor-moved", G_CALLBACK(follow_cursor), pane);
    if (is_list(pane))
        quern_table_model_set_sort(pane->model, (QuernSort){.column = "self"});
    if (pane->info->content == QUERN_CONTENT_PARTS)
        g_signal_connect_swapped(pane->model, "refused", G_CALLBACK(quern_dialogue_say),
                                 pane->dialogue);
}

static void dispose(QuernPane *pane)
{
    quern_grid_clear(&((TablePane *)pane)->grid);
}

const QuernPaneClass quern_table_pane = {sizeof(TablePane), init, dispose, take, draw, act, click};
