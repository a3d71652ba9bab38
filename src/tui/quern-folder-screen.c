#include "tui/quern-folder-screen.h"

#include "base/quern-text.h"
#include "present/quern-folder-table.h"
#include "tui/quern-status-lines.h"
#include "tui/quern-text-pane.h"

static const QuernViewContext *get_context(const QuernFolderScreen *self)
{
    return quern_session_get_context(quern_opener_get_session(self->loading->opener));
}

static gboolean is_loading(const QuernFolderScreen *self)
{
    return quern_opener_get_progress(self->loading->opener) != NULL;
}

static void stop_awaiting(QuernFolderScreen *self)
{
    self->awaits_profile = FALSE;
    g_clear_object(&self->old_profile);
}

static void set_shown(QuernFolderScreen *self, gboolean is_shown)
{
    self->is_shown = is_shown;
    self->shows_help = FALSE;
    stop_awaiting(self);
    quern_folder_model_set_shown(self->model, is_shown);
}

void quern_folder_screen_show(QuernFolderScreen *self)
{
    if (quern_folder_model_get_locations(self->model))
        set_shown(self, TRUE);
    else
        quern_dialogue_say(self->loading->dialogue,
                           is_loading(self) ? _("Loading…") : _("The profile is in no folder."));
}

/* A profile that was shown on trial may have been the only one. */
static void follow_failure(QuernFolderScreen *self)
{
    stop_awaiting(self);
    if (quern_folder_model_is_listed(self->model) &&
        !quern_session_get_profile(quern_opener_get_session(self->loading->opener)))
        set_shown(self, TRUE);
}

static void follow_cursor(QuernFolderScreen *self)
{
    self->grid.scroll.cursor = quern_table_model_get_cursor(self->grid.model);
}

void quern_folder_screen_init(QuernFolderScreen *self, QuernLoading *loading)
{
    QuernFolderModel *model = quern_folder_model_new(loading->opener);
    *self = (QuernFolderScreen){
        .loading = loading, .model = model, .grid.model = QUERN_TABLE_MODEL(model)};
    self->help = quern_pane_new(&quern_text_pane, NULL, quern_opener_get_session(loading->opener),
                                loading->dialogue);
    quern_text_pane_take_text(self->help, quern_keys_dup_help(TRUE), TRUE);
    quern_table_model_keep_cursor(self->grid.model);
    g_signal_connect_swapped(model, "changed", G_CALLBACK(quern_grid_update), &self->grid);
    g_signal_connect_swapped(model, "cursor-moved", G_CALLBACK(follow_cursor), self);
    g_signal_connect_swapped(model, "revealed", G_CALLBACK(quern_scroll_jump), &self->grid.scroll);
    g_signal_connect_swapped(loading->opener, "listed", G_CALLBACK(quern_folder_screen_show), self);
    g_signal_connect_swapped(loading->opener, "failed", G_CALLBACK(follow_failure), self);
}

void quern_folder_screen_clear(QuernFolderScreen *self)
{
    stop_awaiting(self);
    g_object_unref(self->model);
    quern_grid_clear(&self->grid);
    quern_pane_free(self->help);
}

gboolean quern_folder_screen_give_way(QuernFolderScreen *self)
{
    const QuernViewContext *context = get_context(self);
    if (!self->awaits_profile || !context ||
        quern_profile_is_same(context->costs->profile, self->old_profile))
        return FALSE;
    set_shown(self, FALSE);
    return TRUE;
}

const char *quern_folder_screen_get_id(const QuernFolderScreen *self)
{
    return self->shows_help ? QUERN_FOLDER_HELP_VIEW : QUERN_FOLDER_VIEW;
}

gboolean quern_folder_screen_must_wait(const QuernFolderScreen *self, QuernAction action)
{
    if (self->awaits_profile)
        return action != QUERN_DO_BACK;
    return !self->shows_help && action != QUERN_DO_BACK && action != QUERN_DO_RELOAD &&
           (!self->grid.table || quern_view_model_is_busy(QUERN_VIEW_MODEL(self->model)));
}

/* After an action that may have started a load. */
static void await_profile(QuernFolderScreen *self)
{
    stop_awaiting(self);
    self->awaits_profile = is_loading(self);
    if (self->awaits_profile && get_context(self))
        self->old_profile = g_object_ref(get_context(self)->costs->profile);
}

static void go_back(QuernFolderScreen *self)
{
    if (self->awaits_profile && is_loading(self)) {
        stop_awaiting(self);
        quern_opener_cancel(self->loading->opener);
    } else if (!self->awaits_profile && get_context(self)) {
        set_shown(self, FALSE);
    }
}

static void retry(QuernFolderScreen *self)
{
    if (quern_loading_connect(self->loading, quern_folder_model_get_locations(self->model)))
        quern_folder_model_retry(self->model);
}

static void follow_scroll(QuernFolderScreen *self)
{
    if (quern_grid_get_row(&self->grid))
        quern_table_model_move_cursor(self->grid.model, self->grid.scroll.cursor);
}

static gboolean act_on_row(QuernFolderScreen *self, QuernAction action)
{
    QuernGrid *grid = &self->grid;
    switch (action) {
    case QUERN_DO_ACTIVATE:
        quern_table_model_activate_row(grid->model, grid->scroll.cursor);
        await_profile(self);
        return TRUE;
    case QUERN_DO_ADD_UP:
    case QUERN_DO_COMPARE:
        (action == QUERN_DO_ADD_UP ? quern_folder_model_add_up
                                   : quern_folder_model_compare)(self->model);
        await_profile(self);
        return TRUE;
    case QUERN_DO_TICK:
        quern_table_model_check_row(grid->model, grid->scroll.cursor);
        action = QUERN_DO_DOWN;
        break;
    case QUERN_DO_UNMARK:
        quern_folder_model_clear_marks(self->model);
        return TRUE;
    case QUERN_DO_SORT:
        self->loading->dialogue->popup = quern_grid_offer_sort(grid);
        return TRUE;
    default:
        break;
    }
    if (!quern_scroll_move(&grid->scroll, action))
        return FALSE;
    follow_scroll(self);
    return TRUE;
}

gboolean quern_folder_screen_act(QuernFolderScreen *self, QuernAction action)
{
    if (action == QUERN_DO_HELP ||
        (self->shows_help && (action == QUERN_DO_BACK || action == QUERN_DO_QUIT)))
        self->shows_help = !self->shows_help;
    else if (self->shows_help)
        return self->help->klass->act(self->help, action);
    else if (action == QUERN_DO_BACK)
        go_back(self);
    else if (action == QUERN_DO_RELOAD)
        retry(self);
    else
        return quern_grid_get_row(&self->grid) && act_on_row(self, action);
    return TRUE;
}

void quern_folder_screen_click(QuernFolderScreen *self, int x, int y, int wheel, gboolean is_double)
{
    if (self->shows_help) {
        self->help->klass->click(self->help, x, y, wheel);
        return;
    }
    QuernHit hit = wheel ? QUERN_HIT_NOTHING : quern_grid_click(&self->grid, x, y);
    if (wheel)
        quern_scroll_turn_wheel(&self->grid.scroll, wheel);
    if (wheel || hit != QUERN_HIT_NOTHING)
        follow_scroll(self);
    if (hit == QUERN_HIT_MARK)
        quern_table_model_check_row(self->grid.model, self->grid.scroll.cursor);
    else if (hit == QUERN_HIT_ROW && is_double)
        act_on_row(self, QUERN_DO_ACTIVATE);
}

static void draw_title(const QuernFolderScreen *self, QuernRect line)
{
    const char *const *locations = quern_folder_model_get_locations(self->model);
    g_autofree char *name = quern_text_printable(locations ? locations[0] : "");
    quern_screen_append(&line, " ", A_REVERSE);
    quern_screen_write(line, name, A_REVERSE | A_BOLD, QUERN_FIT_MIDDLE);
}

void quern_folder_screen_draw(QuernFolderScreen *self, QuernRect body, QuernRect status)
{
    draw_title(self, quern_rect_take_lines(&body, 1));
    if (self->shows_help) {
        self->help->klass->draw(self->help, body, TRUE, FALSE);
        return;
    }
    quern_grid_draw(&self->grid, quern_rect_take_lines(&body, body.height - 1), TRUE, FALSE);
    if (quern_grid_get_row(&self->grid)) {
        g_autofree char *row = quern_folder_row_describe(
            quern_folder_table_get_row(self->grid.table, self->grid.scroll.cursor));
        quern_screen_write(body, row, A_NORMAL, QUERN_FIT_MIDDLE);
    }
    g_autofree char *counts = quern_folder_model_dup_status(self->model);
    if (!quern_status_draw_news(status, self->loading, FALSE))
        quern_screen_write(status, counts, A_DIM, QUERN_FIT_LEFT);
}
