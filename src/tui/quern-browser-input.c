/* Keys and clicks, and the actions that are the same in every view. */
#include "base/quern-text.h"
#include "tui/quern-browser-private.h"

enum {
    MAX_HOLD_US = 1000 * 1000
};

static void show_view(QuernBrowser *self, QuernViewId view)
{
    if (view == QUERN_VIEW_HELP)
        self->before_help = self->current;
    else if (view != QUERN_VIEW_FUNCTIONS)
        self->beside = view;
    self->current = view;
}

void quern_browser_follow(QuernBrowser *self, const QuernCosts *costs, guint32 row,
                          QuernViewId view)
{
    QuernViewContext context;
    guint32 selected = quern_session_get_subject(self->session, &context);
    QuernStep step = {self->current, selected == QUERN_NONE
                                         ? NULL
                                         : quern_function_ref_new(context.costs, selected)};
    g_array_append_val(self->steps, step);
    quern_session_select(self->session, costs, row);
    show_view(self, view);
}

static void set_search(QuernBrowser *self, const char *text)
{
    if (g_strcmp0(self->search ? self->search : "", text) == 0)
        return;
    g_free(self->search);
    self->search = *text ? g_strdup(text) : NULL;
    quern_session_take_matcher(self->session,
                               *text ? quern_name_matcher_new(text, FALSE, NULL) : NULL);
    self->views[QUERN_VIEW_FUNCTIONS]->is_stale = TRUE;
}

static void type_search(const char *text, QuernPromptEvent event, gpointer browser)
{
    set_search(browser, event == QUERN_PROMPT_CANCELLED ? "" : text);
}

static void go_back(QuernBrowser *self)
{
    gboolean shows_search =
        self->current == QUERN_VIEW_FUNCTIONS || self->current == QUERN_VIEW_FLAME;
    if (self->current == QUERN_VIEW_HELP) {
        self->current = self->before_help;
    } else if (self->search && shows_search) {
        set_search(self, "");
    } else if (self->steps->len > 0) {
        const QuernStep *step = &g_array_index(self->steps, QuernStep, self->steps->len - 1);
        if (step->function)
            quern_session_select_ref(self->session, step->function);
        show_view(self, step->view);
        g_array_set_size(self->steps, self->steps->len - 1);
    } else {
        show_view(self, QUERN_VIEW_FUNCTIONS);
    }
}

static void cycle_views(QuernBrowser *self, guint step)
{
    QuernViewId view = self->current;
    do
        view = (view + step) % QUERN_N_VIEWS;
    while (!quern_browser_has_view(self, view));
    show_view(self, view);
}

static void choose_event(guint index, gpointer session)
{
    quern_session_choose_event(
        session, quern_measures_get(quern_session_get_context(session)->measures, index)->name);
}

static void offer_events(QuernBrowser *self, const QuernViewContext *context)
{
    self->popup = quern_popup_new(_("View By"), choose_event, self->session);
    for (guint i = 0; i < quern_measures_get_count(context->measures); i++) {
        const QuernMeasure *measure = quern_measures_get(context->measures, i);
        g_autofree char *name = quern_text_printable(measure->name);
        g_autofree char *label = g_str_equal(name, measure->title)
                                     ? g_strdup(name)
                                     : g_strdup_printf("%s (%s)", measure->title, name);
        quern_popup_add(self->popup, label, i, measure == context->shown[0]);
    }
}

static void choose_sort(guint column, gpointer browser)
{
    QuernBrowser *self = browser;
    QuernGrid *grid = self->sorted_grid;
    if (!grid->table || column >= quern_table_get_n_columns(grid->table))
        return;
    grid->sort = quern_sort_choose(grid->sort, quern_table_get_column(grid->table, column));
    self->sorted_view->is_stale = TRUE;
}

void quern_browser_offer_sort(QuernView *view, QuernGrid *grid)
{
    QuernBrowser *self = view->browser;
    if (!grid->table)
        return;
    self->sorted_view = view;
    self->sorted_grid = grid;
    self->popup = quern_popup_new(_("Sort By"), choose_sort, self);
    for (guint i = 0; i < quern_table_get_n_columns(grid->table); i++) {
        const QuernColumn *column = quern_table_get_column(grid->table, i);
        if (column->title)
            quern_popup_add(self->popup, column->title, i,
                            g_strcmp0(column->id, grid->sort.column) == 0);
    }
}

static void toggle_property(QuernSession *session, const char *name)
{
    gboolean is_on;
    g_object_get(session, name, &is_on, NULL);
    g_object_set(session, name, !is_on, NULL);
}

static void ask_for_view(QuernBrowser *self, QuernViewId view)
{
    if (quern_browser_has_view(self, view))
        show_view(self, view);
    else
        quern_browser_say(self, view == QUERN_VIEW_PARTS ? _("This profile has only one part.")
                                                         : _("There are no warnings."));
}

gboolean quern_browser_connect(QuernBrowser *self, const char *const *locations)
{
    g_autoptr(GError) error = NULL;
    quern_terminal_lend();
    quern_load_connect(locations, NULL, &error);
    quern_terminal_reclaim();
    if (error)
        quern_browser_say(self, error->message);
    return !error;
}

static void reload(QuernBrowser *self)
{
    const QuernProfile *profile = quern_session_get_profile(self->session);
    if (!quern_opener_can_reload(self->opener))
        quern_browser_say(self, profile->has_pipe ? _("A pipe cannot be read again.") : NULL);
    else if (!profile->is_remote ||
             quern_browser_connect(self, quern_opener_get_locations(self->opener)))
        quern_opener_reload(self->opener);
}

static void act(QuernBrowser *self, QuernAction action, QuernKeyCode key,
                const QuernViewContext *context)
{
    switch (action) {
    case QUERN_DO_BACK:
        go_back(self);
        break;
    case QUERN_DO_NEXT_VIEW:
    case QUERN_DO_PREVIOUS_VIEW:
        cycle_views(self, action == QUERN_DO_NEXT_VIEW ? 1 : QUERN_N_VIEWS - 1);
        break;
    case QUERN_DO_SHOW_VIEW:
    case QUERN_DO_CHOOSE_PARTS:
        ask_for_view(self, action == QUERN_DO_SHOW_VIEW ? key - '1' : QUERN_VIEW_PARTS);
        break;
    case QUERN_DO_HELP:
        show_view(self, self->current == QUERN_VIEW_HELP ? self->before_help : QUERN_VIEW_HELP);
        break;
    case QUERN_DO_SEARCH:
        if (self->current != QUERN_VIEW_FLAME)
            show_view(self, QUERN_VIEW_FUNCTIONS);
        self->prompt = quern_prompt_new("/", FALSE, type_search, self);
        break;
    case QUERN_DO_CHOOSE_EVENT:
        offer_events(self, context);
        break;
    case QUERN_DO_RELOAD:
        reload(self);
        break;
    case QUERN_DO_COMPARE:
        quern_browser_offer_comparing(self);
        break;
    case QUERN_DO_PERCENT:
        self->shows_values = !self->shows_values;
        break;
    case QUERN_DO_SPLIT:
    case QUERN_DO_RELATIVE:
        toggle_property(self->session, action == QUERN_DO_SPLIT ? "split" : "relative");
        break;
    default:
        break;
    }
}

static void handle_key(QuernBrowser *self, QuernKeyCode key)
{
    QuernView *view = self->views[self->current];
    const QuernViewContext *context = quern_session_get_context(self->session);
    QuernAction action =
        quern_keys_look_up(key, self->popup ? QUERN_VIEW_FUNCTIONS : self->current);
    g_clear_pointer(&self->message, g_free);
    self->has_had_input = TRUE;
    if (self->prompt && key != QUERN_KEY(KEY_UP) && key != QUERN_KEY(KEY_DOWN)) {
        if (!quern_prompt_type(self->prompt, key))
            g_clear_pointer(&self->prompt, quern_prompt_free);
    } else if (self->popup) {
        if (!quern_popup_act(self->popup, action))
            g_clear_pointer(&self->popup, quern_popup_free);
    } else if (action == QUERN_DO_QUIT && self->current == QUERN_VIEW_HELP) {
        go_back(self);
    } else if (action == QUERN_DO_QUIT) {
        g_main_loop_quit(self->loop);
    } else if (action == QUERN_DO_REDRAW) {
        clearok(curscr, TRUE);
    } else if (context && !view->klass->act(view, action)) {
        act(self, action, key, context);
    }
}

static gboolean must_wait(QuernBrowser *self, QuernKeyCode key)
{
    QuernView *view = self->views[self->current];
    QuernAction action = quern_keys_look_up(key, self->current);
    if (!quern_session_get_context(self->session))
        return TRUE;
    if (self->prompt || self->popup || (action >= QUERN_DO_BACK && action <= QUERN_DO_SHOW_VIEW))
        return FALSE;
    quern_view_freshen(view);
    for (guint i = 0; i < view->workers->len; i++)
        if (quern_worker_is_busy(view->workers->pdata[i]))
            return TRUE;
    return FALSE;
}

void quern_browser_take_held_keys(QuernBrowser *self)
{
    while (self->held_keys->len > 0 &&
           !must_wait(self, g_array_index(self->held_keys, QuernKeyCode, 0))) {
        QuernKeyCode key = g_array_index(self->held_keys, QuernKeyCode, 0);
        g_array_remove_index(self->held_keys, 0);
        handle_key(self, key);
    }
}

/* A view that waits for a slow file must not hold up the keys that lead away from it. */
void quern_browser_take_key(QuernKeyCode key, gpointer browser)
{
    QuernBrowser *self = browser;
    gboolean is_stuck =
        self->held_keys->len > 0 && g_get_monotonic_time() - self->hold_time > MAX_HOLD_US;
    if (is_stuck)
        g_array_set_size(self->held_keys, 0);
    QuernAction action = quern_keys_look_up(key, self->current);
    if (quern_session_get_context(self->session)
            ? self->held_keys->len == 0 && action >= QUERN_DO_HELP
            : action == QUERN_DO_QUIT) {
        handle_key(self, key);
        return;
    }
    if (self->held_keys->len == 0)
        self->hold_time = g_get_monotonic_time();
    g_array_append_val(self->held_keys, key);
    quern_browser_take_held_keys(self);
}

void quern_browser_take_mouse(int x, int y, int wheel, gboolean is_double, gpointer browser)
{
    QuernBrowser *self = browser;
    self->has_had_input = TRUE;
    if (self->popup) {
        if (!quern_popup_click(self->popup, x, y, wheel))
            g_clear_pointer(&self->popup, quern_popup_free);
        return;
    }
    if (wheel == 0)
        g_clear_pointer(&self->prompt, quern_prompt_free);
    for (guint i = 0; wheel == 0 && i < self->buttons->len; i++) {
        QuernButton button = g_array_index(self->buttons, QuernButton, i);
        if (quern_rect_contains(button.rect, x, y)) {
            quern_browser_take_key(button.key, self);
            return;
        }
    }
    for (QuernViewId id = 0; id < QUERN_N_VIEWS; id++) {
        QuernView *view = self->views[id];
        if (!quern_rect_contains(self->rects[id], x, y))
            continue;
        if (wheel == 0 && id != self->current)
            show_view(self, id);
        if (view->klass->click(view, x, y, wheel) && is_double)
            view->klass->act(view, QUERN_DO_ACTIVATE);
    }
}
