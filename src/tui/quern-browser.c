#include "tui/quern-browser.h"

#include "base/quern-text.h"
#include "code/quern-remote-copy.h"
#include "settings/quern-settings.h"
#include "tui/quern-browser-private.h"

static const QuernViewClass *const view_classes[QUERN_N_VIEWS] = {
    &quern_functions_view, &quern_calls_view, &quern_tree_view,   &quern_flame_view,
    &quern_code_view,      &quern_code_view,  &quern_choice_view, &quern_choice_view,
    &quern_text_view,      &quern_text_view,
};

QuernWorker *quern_view_add_worker(QuernView *self, QuernResultFunc on_result, gpointer owner)
{
    QuernWorker *worker = quern_worker_new(on_result, owner);
    g_ptr_array_add(self->workers, worker);
    return worker;
}

void quern_view_freshen(QuernView *self)
{
    if (self->is_stale) {
        self->is_stale = FALSE;
        self->klass->request(self);
    }
}

static gboolean draw_now(gpointer browser)
{
    ((QuernBrowser *)browser)->draw_source = 0;
    quern_browser_draw(browser);
    return G_SOURCE_REMOVE;
}

void quern_browser_queue_draw(QuernBrowser *self)
{
    if (self->draw_source == 0)
        self->draw_source = g_idle_add(draw_now, self);
}

gboolean quern_browser_shows_values(const QuernBrowser *self)
{
    return self->shows_values;
}

void quern_browser_say(QuernBrowser *self, const char *message)
{
    g_free(self->message);
    self->message = message ? quern_text_printable(message) : NULL;
    quern_browser_queue_draw(self);
}

void quern_browser_ask(QuernBrowser *self, QuernPrompt *prompt)
{
    self->prompt = prompt;
}

void quern_browser_offer(QuernBrowser *self, QuernPopup *popup)
{
    self->popup = popup;
}

gboolean quern_browser_has_view(const QuernBrowser *self, QuernViewId view)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    if (view == QUERN_VIEW_PARTS)
        return context && context->costs->profile->n_parts > 1;
    if (view == QUERN_VIEW_WARNINGS)
        return context && context->costs->profile->n_warnings > 0;
    return view != QUERN_VIEW_HELP;
}

static void make_views_stale(QuernBrowser *self)
{
    for (guint i = 0; i < QUERN_N_VIEWS; i++)
        self->views[i]->is_stale = TRUE;
    quern_browser_queue_draw(self);
}

/* What is selected at the start is not the user's choice, so the paths stay at the whole profile.
 */
static void start_views_over(QuernBrowser *self)
{
    for (guint i = 0; self->has_had_input && i < QUERN_N_VIEWS; i++)
        if (self->views[i]->klass->start_over)
            self->views[i]->klass->start_over(self->views[i]);
}

static void fail(QuernBrowser *self, const char *message)
{
    const QuernProfile *open = quern_session_get_profile(self->session);
    if (open) {
        quern_browser_say(self, message);
        return;
    }
    self->failure = g_strdup(message);
    g_main_loop_quit(self->loop);
}

static void offer_previous(QuernBrowser *self)
{
    quern_browser_say(self, _("Reloaded. Press c to compare with the previous run."));
}

static void end(int signal_number, gpointer browser)
{
    QuernBrowser *self = browser;
    self->ending_signal = signal_number;
    g_main_loop_quit(self->loop);
}

static void clear_step(gpointer step)
{
    g_clear_pointer(&((QuernStep *)step)->function, quern_function_ref_free);
}

static void set_up(QuernBrowser *self)
{
    g_autoptr(GSettings) settings = quern_settings_are_stored() ? quern_settings_new() : NULL;
    self->loop = g_main_loop_new(NULL, FALSE);
    self->session = quern_session_new(settings);
    self->opener = quern_opener_new(self->session);
    self->beside = QUERN_VIEW_CALLS;
    self->buttons = g_array_new(FALSE, FALSE, sizeof(QuernButton));
    self->held_keys = g_array_new(FALSE, FALSE, sizeof(QuernKeyCode));
    self->steps = g_array_new(FALSE, FALSE, sizeof(QuernStep));
    g_array_set_clear_func(self->steps, clear_step);
    for (QuernViewId id = 0; id < QUERN_N_VIEWS; id++) {
        QuernView *view = self->views[id] = g_malloc0(view_classes[id]->size);
        *view = (QuernView){view_classes[id],
                            id,
                            self,
                            self->session,
                            g_ptr_array_new_with_free_func((GDestroyNotify)quern_worker_free),
                            TRUE};
        view->klass->init(view);
    }
    g_signal_connect_swapped(self->session, "changed", G_CALLBACK(make_views_stale), self);
    g_signal_connect_swapped(self->session, "navigated", G_CALLBACK(start_views_over), self);
    g_signal_connect_swapped(self->session, "settings-problem-changed",
                             G_CALLBACK(quern_browser_queue_draw), self);
    g_signal_connect_swapped(self->opener, "changed", G_CALLBACK(quern_browser_queue_draw), self);
    g_signal_connect_swapped(self->opener, "remarked", G_CALLBACK(quern_browser_say), self);
    g_signal_connect_swapped(self->opener, "reran", G_CALLBACK(offer_previous), self);
    g_signal_connect_swapped(self->session, "refused", G_CALLBACK(quern_browser_say), self);
    g_signal_connect_swapped(self->opener, "failed", G_CALLBACK(fail), self);
}

static void tear_down(QuernBrowser *self)
{
    g_clear_pointer(&self->prompt, quern_prompt_free);
    g_clear_pointer(&self->popup, quern_popup_free);
    for (guint i = 0; i < QUERN_N_VIEWS; i++) {
        g_ptr_array_unref(self->views[i]->workers);
        self->views[i]->klass->dispose(self->views[i]);
        g_free(self->views[i]);
    }
    g_object_unref(self->opener);
    g_object_unref(self->session);
    g_clear_handle_id(&self->draw_source, g_source_remove);
    g_array_unref(self->steps);
    g_array_unref(self->held_keys);
    g_array_unref(self->buttons);
    g_free(self->search);
    g_free(self->message);
    g_main_loop_unref(self->loop);
}

gboolean quern_browse(const char *const *locations, const QuernChoices *choices, char **failure)
{
    QuernBrowser self = {0};
    g_autoptr(GError) error = NULL;
    /* First, while ssh can ask its questions on the terminal. */
    if (!quern_load_connect(locations, NULL, &error) ||
        (choices->baseline &&
         !quern_load_connect((const char *const *)choices->baseline, NULL, &error))) {
        *failure = g_strdup(error->message);
        return TRUE;
    }
    if (!quern_terminal_open(&(QuernTerminalClient){
            quern_browser_take_key, quern_browser_take_mouse, quern_browser_draw, end, &self}))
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
