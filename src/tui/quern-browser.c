#include "tui/quern-browser.h"

#include "base/quern-text.h"
#include "code/quern-remote-copy.h"
#include "session/quern-table-model.h"
#include "settings/quern-settings.h"
#include "tui/quern-folder-screen.h"
#include "tui/quern-footer.h"
#include "tui/quern-pair-pane.h"
#include "tui/quern-prune-row.h"
#include "tui/quern-status-lines.h"
#include "tui/quern-table-pane.h"
#include "tui/quern-tabs.h"
#include "tui/quern-time-strip.h"

enum {
    MIN_WIDTH = 30,
    MIN_HEIGHT = 8,
    MAX_HOLD_US = 1000 * 1000,
};

/* Where the user was before a step. */
typedef struct {
    guint tab;
    QuernStop stop;
} Step;

typedef struct {
    GMainLoop *loop;
    QuernSession *session;
    QuernOpener *opener;
    QuernLoading loading;
    QuernFolderScreen folder;
    char *failure;
    int ending_signal;

    QuernTabs tabs;
    GArray *steps;
    Step latest; /* before the latest input; its stop is empty once it is used */
    QuernPruneRow prune_row;
    QuernTimeStrip time_strip;
    char *search;

    GArray *held_keys; /* typed ahead of the rows that they are meant for */
    gint64 hold_time;
    gboolean has_had_input;
    gboolean has_navigated; /* during the current action */
    QuernDialogue dialogue;

    guint draw_source;
    GArray *buttons;
} Browser;

static const char *get_current_id(const Browser *self)
{
    return self->folder.is_shown ? quern_folder_screen_get_id(&self->folder)
                                 : quern_tabs_get_current(&self->tabs)->id;
}

static void set_search(Browser *self, const char *text)
{
    if (g_strcmp0(self->search ? self->search : "", text) == 0)
        return;
    g_free(self->search);
    self->search = *text ? g_strdup(text) : NULL;
    quern_session_take_matcher(self->session,
                               *text ? quern_name_matcher_new_search(text, FALSE, NULL) : NULL);
}

static void type_search(const char *text, QuernPromptEvent event, gpointer browser)
{
    set_search(browser, event == QUERN_PROMPT_CANCELLED ? "" : text);
}

static gboolean shows_search(const Browser *self)
{
    return self->tabs.current == QUERN_TAB_FUNCTIONS || g_str_equal(get_current_id(self), "flame");
}

static void go_back(Browser *self)
{
    if (self->tabs.current == self->tabs.help) {
        self->tabs.current = self->tabs.before_help;
    } else if (self->search && shows_search(self)) {
        set_search(self, "");
    } else if (self->steps->len > 0) {
        const Step *step = &g_array_index(self->steps, Step, self->steps->len - 1);
        quern_stop_clear(&self->latest.stop);
        quern_session_return_to(self->session, &step->stop);
        quern_tabs_show(&self->tabs, step->tab);
        g_array_set_size(self->steps, self->steps->len - 1);
    } else if (self->tabs.current == QUERN_TAB_FUNCTIONS &&
               quern_folder_model_is_listed(self->folder.model)) {
        quern_folder_screen_show(&self->folder);
    } else {
        quern_tabs_show(&self->tabs, QUERN_TAB_FUNCTIONS);
    }
}

static void choose_event(guint index, gpointer session)
{
    quern_session_choose_event(
        session, quern_measures_get(quern_session_get_context(session)->measures, index)->name);
}

static void offer_events(Browser *self, const QuernViewContext *context)
{
    self->dialogue.popup = quern_popup_new(_("View By"), choose_event, self->session);
    for (guint i = 0; i < quern_measures_get_count(context->measures); i++) {
        const QuernMeasure *measure = quern_measures_get(context->measures, i);
        g_autofree char *name = quern_text_printable(measure->name);
        g_autofree char *label = g_str_equal(name, measure->title)
                                     ? g_strdup(name)
                                     : g_strdup_printf("%s (%s)", measure->title, name);
        quern_popup_add(self->dialogue.popup, label, i, measure == context->shown[0]);
    }
}

static void toggle_property(QuernSession *session, const char *name)
{
    gboolean is_on;
    g_object_get(session, name, &is_on, NULL);
    g_object_set(session, name, !is_on, NULL);
}

static void toggle_inlining(Browser *self)
{
    toggle_property(self->session, "inline");
    g_autofree char *lack = quern_session_explain_inlining(self->session);
    quern_dialogue_say(&self->dialogue, lack);
}

static void ask_for_tab(Browser *self, guint tab)
{
    if (quern_tabs_has_label(&self->tabs, tab))
        quern_tabs_show(&self->tabs, tab);
    else if (tab < self->tabs.help)
        quern_dialogue_say(&self->dialogue, quern_tabs_explain_absence(&self->tabs, tab));
}

/* In a table, that need not be the selected function. */
static void prune_at_cursor(Browser *self, QuernAction action, const QuernViewContext *context)
{
    QuernPane *pane = quern_pair_pane_get_focus(quern_tabs_get_current(&self->tabs)->pane);
    const QuernTableRow *row =
        pane->klass == &quern_table_pane
            ? quern_table_model_get_row(pane->model, quern_table_pane_get_scroll(pane)->cursor)
            : NULL;
    if (row && row->function != QUERN_NONE)
        quern_prune_row_act(&self->prune_row, action, quern_table_model_get_costs(pane->model),
                            row->function);
    else
        quern_prune_row_act(&self->prune_row, action, context->costs,
                            quern_session_get_selected(self->session));
}

static void act(Browser *self, QuernAction action, QuernKeyCode key,
                const QuernViewContext *context)
{
    switch (action) {
    case QUERN_DO_BACK:
        go_back(self);
        break;
    case QUERN_DO_NEXT_VIEW:
    case QUERN_DO_PREVIOUS_VIEW:
        quern_tabs_cycle(&self->tabs, action == QUERN_DO_NEXT_VIEW ? 1 : self->tabs.help);
        break;
    case QUERN_DO_SHOW_VIEW:
    case QUERN_DO_CHOOSE_PARTS:
        ask_for_tab(self, action == QUERN_DO_SHOW_VIEW
                              ? key - '1'
                              : quern_views_find("parts")->terminal_tab - 1);
        break;
    case QUERN_DO_HELP:
        quern_tabs_show(&self->tabs, self->tabs.current == self->tabs.help ? self->tabs.before_help
                                                                           : self->tabs.help);
        break;
    case QUERN_DO_SEARCH:
        if (!shows_search(self))
            quern_tabs_show(&self->tabs, QUERN_TAB_FUNCTIONS);
        self->dialogue.prompt = quern_prompt_new("/", FALSE, type_search, self);
        break;
    case QUERN_DO_CHOOSE_EVENT:
        offer_events(self, context);
        break;
    case QUERN_DO_RELOAD:
        quern_loading_reload(&self->loading);
        break;
    case QUERN_DO_COMPARE:
        quern_loading_offer_comparing(&self->loading);
        break;
    case QUERN_DO_LIST:
        quern_folder_screen_show(&self->folder);
        break;
    case QUERN_DO_NEXT_PROFILE:
    case QUERN_DO_PREVIOUS_PROFILE:
        quern_folder_model_step(self->folder.model, action == QUERN_DO_NEXT_PROFILE ? 1 : -1);
        break;
    case QUERN_DO_PERCENT:
        self->tabs.shows_values = !self->tabs.shows_values;
        break;
    case QUERN_DO_SPLIT:
    case QUERN_DO_RELATIVE:
        toggle_property(self->session, action == QUERN_DO_SPLIT ? "split" : "relative");
        break;
    case QUERN_DO_MINE:
        toggle_property(self->session, "mine");
        break;
    case QUERN_DO_INLINE:
        toggle_inlining(self);
        break;
    case QUERN_DO_BESIDE:
        self->tabs.shows_both_listings = !self->tabs.shows_both_listings;
        break;
    default:
        if (action >= QUERN_DO_SPAN && action <= QUERN_DO_WIDER)
            quern_time_strip_act(&self->time_strip, action);
        else
            prune_at_cursor(self, action, context);
    }
}

/* What is selected at the start is not the user's choice, so paths begin at the whole profile. */
static void note_input(Browser *self)
{
    if (!quern_session_get_context(self->session))
        return;
    quern_stop_clear(&self->latest.stop);
    quern_session_note_stop(self->session, quern_session_get_selected(self->session),
                            &self->latest.stop);
    self->latest.tab = self->tabs.current;
    if (self->has_had_input)
        return;
    self->has_had_input = TRUE;
    for (const QuernTab *tab = self->tabs.items; tab->info; tab++)
        if (tab->info->content == QUERN_CONTENT_TREE || tab->info->content == QUERN_CONTENT_PICTURE)
            quern_view_model_set_whole(tab->pane->model, TRUE);
}

/* Activating what leads to a function is a step that Back undoes. It then leads to the root that
 * the view had, not to the row that was selected in it. */
static gboolean act_in_pane(Browser *self, QuernAction action)
{
    QuernPane *pane = quern_tabs_get_current(&self->tabs)->pane;
    if (action != QUERN_DO_ACTIVATE)
        return pane->klass->act(pane, action);
    guint32 root = pane->model ? quern_view_model_get_root(pane->model) : QUERN_NONE;
    root = root == QUERN_NONE ? quern_session_get_selected(self->session) : root;
    self->has_navigated = FALSE;
    gboolean is_taken = pane->klass->act(pane, action);
    if (!self->has_navigated)
        return is_taken;
    Step step = {.tab = self->tabs.current};
    quern_session_note_stop(self->session, root, &step.stop);
    g_array_append_val(self->steps, step);
    if (self->tabs.current == QUERN_TAB_FUNCTIONS)
        quern_tabs_show(&self->tabs, QUERN_TAB_CALLS);
    return TRUE;
}

static void handle_key(Browser *self, QuernKeyCode key)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    QuernAction action =
        quern_keys_look_up(key, self->dialogue.popup ? "functions" : get_current_id(self));
    g_clear_pointer(&self->dialogue.message, g_free);
    note_input(self);
    if (self->dialogue.prompt && key != QUERN_KEY(KEY_UP) && key != QUERN_KEY(KEY_DOWN)) {
        if (!quern_prompt_type(self->dialogue.prompt, key))
            g_clear_pointer(&self->dialogue.prompt, quern_prompt_free);
    } else if (self->dialogue.popup) {
        if (!quern_popup_act(self->dialogue.popup, action))
            g_clear_pointer(&self->dialogue.popup, quern_popup_free);
    } else if (self->folder.is_shown && quern_folder_screen_act(&self->folder, action)) {
        return;
    } else if (action == QUERN_DO_QUIT && self->tabs.current == self->tabs.help &&
               !self->folder.is_shown) {
        go_back(self);
    } else if (action == QUERN_DO_QUIT) {
        g_main_loop_quit(self->loop);
    } else if (action == QUERN_DO_REDRAW) {
        clearok(curscr, TRUE);
    } else if (context && !self->folder.is_shown && !act_in_pane(self, action)) {
        act(self, action, key, context);
    }
}

static gboolean must_wait(Browser *self, QuernKeyCode key)
{
    QuernAction action = quern_keys_look_up(key, get_current_id(self));
    if (self->folder.is_shown)
        return !self->dialogue.popup && quern_folder_screen_must_wait(&self->folder, action);
    if (!quern_session_get_context(self->session))
        return TRUE;
    if (self->dialogue.prompt || self->dialogue.popup)
        return FALSE;
    if (action == QUERN_DO_NEXT_PROFILE || action == QUERN_DO_PREVIOUS_PROFILE)
        return FALSE;
    if (quern_folder_model_is_stepping(self->folder.model))
        return TRUE;
    /* The list reads no file, and what it selects counts for the next view. */
    if (action >= QUERN_DO_BACK && action <= QUERN_DO_SHOW_VIEW)
        return self->tabs.current == QUERN_TAB_FUNCTIONS &&
               !quern_opener_get_progress(self->opener) &&
               quern_tabs_set_shown(&self->tabs, QUERN_TAB_FUNCTIONS, TRUE);
    return quern_tabs_set_shown(&self->tabs, self->tabs.current, TRUE) ||
           quern_view_model_is_busy(self->time_strip.model) ||
           (quern_session_is_busy(self->session) && !quern_opener_get_progress(self->opener));
}

static void take_held_keys(Browser *self)
{
    while (self->held_keys->len > 0 &&
           !must_wait(self, g_array_index(self->held_keys, QuernKeyCode, 0))) {
        QuernKeyCode key = g_array_index(self->held_keys, QuernKeyCode, 0);
        g_array_remove_index(self->held_keys, 0);
        handle_key(self, key);
    }
}

/* A view that waits for a slow file must not hold up the keys that lead away from it. */
static void take_key(QuernKeyCode key, gpointer browser)
{
    Browser *self = browser;
    gboolean is_stuck =
        self->held_keys->len > 0 && g_get_monotonic_time() - self->hold_time > MAX_HOLD_US;
    if (is_stuck)
        g_array_set_size(self->held_keys, 0);
    QuernAction action = quern_keys_look_up(key, get_current_id(self));
    if (self->folder.is_shown || quern_session_get_context(self->session)
            ? self->held_keys->len == 0 && action >= QUERN_DO_HELP
            : action == QUERN_DO_QUIT) {
        handle_key(self, key);
        return;
    }
    if (self->held_keys->len == 0)
        self->hold_time = g_get_monotonic_time();
    g_array_append_val(self->held_keys, key);
    take_held_keys(self);
}

static void take_mouse(int x, int y, int wheel, gboolean is_double, gpointer browser)
{
    Browser *self = browser;
    note_input(self);
    if (self->dialogue.popup) {
        if (!quern_popup_click(self->dialogue.popup, x, y, wheel))
            g_clear_pointer(&self->dialogue.popup, quern_popup_free);
        return;
    }
    if (wheel == 0)
        g_clear_pointer(&self->dialogue.prompt, quern_prompt_free);
    for (guint i = 0; wheel == 0 && i < self->buttons->len; i++) {
        QuernButton button = g_array_index(self->buttons, QuernButton, i);
        if (quern_rect_contains(button.rect, x, y)) {
            take_key(button.key, self);
            return;
        }
    }
    if (self->folder.is_shown)
        quern_folder_screen_click(&self->folder, x, y, wheel, is_double);
    for (guint id = 0; id <= self->tabs.help; id++) {
        QuernPane *pane = self->tabs.items[id].pane;
        if (!quern_rect_contains(self->tabs.items[id].rect, x, y))
            continue;
        if (wheel == 0 && id != self->tabs.current)
            quern_tabs_show(&self->tabs, id);
        if (pane->klass->click(pane, x, y, wheel) && is_double)
            act_in_pane(self, QUERN_DO_ACTIVATE);
    }
}

/* Takes what lies above the views off @body. */
static void draw_profile(Browser *self, QuernRect *body, QuernRect status)
{
    quern_status_draw_title(quern_rect_take_lines(body, 1), self->opener);
    const char *problem = quern_settings_get_problem(quern_session_get_settings(self->session));
    if (problem)
        quern_screen_write_wrapped(body, problem, A_BOLD | quern_screen_ink(QUERN_INK_WARNING),
                                   LINES / MIN_HEIGHT);
    QuernButton mine = {.key = 'm'};
    QuernButton chips = {.key = 'u'};
    quern_prune_row_draw(&self->prune_row, body, &mine.rect, &chips.rect);
    g_array_append_val(g_array_append_val(self->buttons, mine), chips);
    g_array_append_vals(self->buttons,
                        &(QuernButton){quern_time_strip_draw(&self->time_strip, body), 'T'}, 1);
    quern_tabs_draw(&self->tabs, body, self->buttons);
    quern_status_draw(status, &self->loading, self->tabs.items[QUERN_TAB_FUNCTIONS].pane->model,
                      self->search);
}

static void draw(gpointer browser)
{
    Browser *self = browser;
    take_held_keys(self);
    QuernRect screen = {0, 0, COLS, LINES};
    werase(stdscr);
    g_array_set_size(self->buttons, 0);
    quern_tabs_put_away(&self->tabs);
    if (screen.width < MIN_WIDTH || screen.height < MIN_HEIGHT) {
        quern_screen_write_wrapped(&screen, _("Too small"), A_NORMAL, LINES);
        wrefresh(stdscr);
        return;
    }
    QuernRect body = quern_rect_take_lines(&screen, screen.height - 2);
    QuernRect status = quern_rect_take_lines(&screen, 1);
    if (self->folder.is_shown)
        quern_folder_screen_draw(&self->folder, body, status);
    else
        draw_profile(self, &body, status);
    quern_footer_draw(&(QuernFooter){get_current_id(self), self->tabs.shows_values,
                                     quern_folder_model_is_listed(self->folder.model),
                                     self->buttons},
                      screen);
    if (self->dialogue.popup)
        quern_popup_draw(self->dialogue.popup, body);
    if (self->dialogue.prompt)
        quern_prompt_draw(self->dialogue.prompt, status);
    wrefresh(stdscr);
    curs_set(self->dialogue.prompt ? 1 : 0);
}

static gboolean draw_now(gpointer browser)
{
    ((Browser *)browser)->draw_source = 0;
    draw(browser);
    return G_SOURCE_REMOVE;
}

static void queue_draw(Browser *self)
{
    if (self->draw_source == 0)
        self->draw_source = g_idle_add(draw_now, self);
}

static void report(Browser *self, const char *message)
{
    quern_dialogue_say(&self->dialogue, message);
    queue_draw(self);
}

static void follow_session(Browser *self)
{
    quern_tabs_renew_warnings(&self->tabs);
    if (quern_folder_screen_give_way(&self->folder)) {
        g_array_set_size(self->steps, 0);
        quern_tabs_show(&self->tabs, QUERN_TAB_FUNCTIONS);
    }
    queue_draw(self);
}

static void note_navigation(Browser *self)
{
    self->has_navigated = TRUE;
}

static void note_pruning(Browser *self)
{
    if (!self->latest.stop.pruning.prunes)
        return;
    g_array_append_val(self->steps, self->latest);
    self->latest = (Step){0};
}

static void pass_on_advice(Browser *self, const QuernProfile *profile)
{
    if (profile->advice)
        report(self, profile->advice);
}

static void fail(Browser *self, const char *message)
{
    const QuernProfile *open = quern_session_get_profile(self->session);
    if (open || self->folder.is_shown) {
        report(self, message);
        return;
    }
    self->failure = g_strdup(message);
    g_main_loop_quit(self->loop);
}

static void offer_previous(Browser *self)
{
    report(self, _("Reloaded. Press c to compare with the previous run."));
}

static void end(int signal_number, gpointer browser)
{
    Browser *self = browser;
    self->ending_signal = signal_number;
    g_main_loop_quit(self->loop);
}

static void clear_step(gpointer step)
{
    quern_stop_clear(&((Step *)step)->stop);
}

static void set_up(Browser *self)
{
    g_autoptr(GSettings) settings = quern_settings_are_stored() ? quern_settings_new() : NULL;
    self->loop = g_main_loop_new(NULL, FALSE);
    self->session = quern_session_new(settings);
    self->opener = quern_opener_new(self->session);
    self->loading = (QuernLoading){self->opener, &self->dialogue};
    quern_folder_screen_init(&self->folder, &self->loading);
    g_signal_connect_swapped(self->folder.model, "changed", G_CALLBACK(queue_draw), self);
    g_signal_connect_swapped(self->folder.model, "refused", G_CALLBACK(report), self);
    self->prune_row = (QuernPruneRow){self->session, .dialogue = &self->dialogue};
    quern_time_strip_init(&self->time_strip, self->session, &self->dialogue);
    g_signal_connect_swapped(self->time_strip.model, "changed", G_CALLBACK(queue_draw), self);
    self->buttons = g_array_new(FALSE, FALSE, sizeof(QuernButton));
    self->held_keys = g_array_new(FALSE, FALSE, sizeof(QuernKeyCode));
    self->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(self->steps, clear_step);
    quern_tabs_init(&self->tabs, self->session, &self->dialogue);
    for (guint i = 0; i < self->tabs.panes->len; i++) {
        const QuernPane *pane = self->tabs.panes->pdata[i];
        if (pane->model)
            g_signal_connect_swapped(pane->model, "changed", G_CALLBACK(queue_draw), self);
    }
    g_signal_connect_swapped(self->session, "changed", G_CALLBACK(follow_session), self);
    g_signal_connect_swapped(self->session, "notify::inline", G_CALLBACK(queue_draw), self);
    g_signal_connect_swapped(self->session, "pruned", G_CALLBACK(note_pruning), self);
    g_signal_connect_swapped(self->session, "navigated", G_CALLBACK(note_navigation), self);
    g_signal_connect_swapped(self->session, "settings-problem-changed", G_CALLBACK(queue_draw),
                             self);
    g_signal_connect_swapped(self->opener, "changed", G_CALLBACK(queue_draw), self);
    g_signal_connect_swapped(self->opener, "remarked", G_CALLBACK(report), self);
    g_signal_connect_swapped(self->opener, "opened", G_CALLBACK(pass_on_advice), self);
    g_signal_connect_swapped(self->opener, "reran", G_CALLBACK(offer_previous), self);
    g_signal_connect_swapped(self->session, "refused", G_CALLBACK(report), self);
    g_signal_connect_swapped(self->opener, "failed", G_CALLBACK(fail), self);
}

static void tear_down(Browser *self)
{
    g_clear_pointer(&self->dialogue.prompt, quern_prompt_free);
    g_clear_pointer(&self->dialogue.popup, quern_popup_free);
    quern_tabs_clear(&self->tabs);
    quern_folder_screen_clear(&self->folder);
    quern_time_strip_clear(&self->time_strip);
    g_object_unref(self->opener);
    g_object_unref(self->session);
    g_clear_handle_id(&self->draw_source, g_source_remove);
    g_array_unref(self->steps);
    quern_stop_clear(&self->latest.stop);
    quern_prune_row_clear(&self->prune_row);
    g_array_unref(self->held_keys);
    g_array_unref(self->buttons);
    g_free(self->search);
    g_free(self->dialogue.message);
    g_main_loop_unref(self->loop);
}

gboolean quern_browse(const char *const *locations, const QuernChoices *choices, char **failure)
{
    Browser self = {0};
    g_autoptr(GError) error = NULL;
    /* First, while ssh can ask its questions on the terminal. */
    if (!quern_load_connect(locations, NULL, &error) ||
        (choices->baseline &&
         !quern_load_connect((const char *const *)choices->baseline, NULL, &error))) {
        *failure = g_strdup(error->message);
        return TRUE;
    }
    if (!quern_terminal_open(&(QuernTerminalClient){take_key, take_mouse, draw, end, &self}))
        return FALSE;
    quern_screen_init();
    set_up(&self);
    quern_opener_start(self.opener, locations, choices);
    g_main_loop_run(self.loop);
    quern_terminal_close();
    if (self.ending_signal) {
        quern_remote_copies_remove();
        (void)raise(self.ending_signal);
    }
    tear_down(&self);
    *failure = self.failure;
    return TRUE;
}
