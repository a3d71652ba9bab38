#include "gtk/app/quern-window.h"

#include "base/quern-text.h"
#include "config.h"
#include "gtk/app/quern-compare-bar.h"
#include "gtk/app/quern-event-chooser.h"
#include "gtk/app/quern-file-bars.h"
#include "gtk/app/quern-folder-page.h"
#include "gtk/app/quern-formulas-page.h"
#include "gtk/app/quern-go-to-button.h"
#include "gtk/app/quern-loading-bar.h"
#include "gtk/app/quern-open-actions.h"
#include "gtk/app/quern-profile-page.h"
#include "gtk/app/quern-profiling-loop.h"
#include "gtk/app/quern-search-paths-page.h"
#include "gtk/app/quern-settings-bar.h"
#include "gtk/app/quern-shortcuts.h"
#include "gtk/app/quern-side-buttons.h"
#include "gtk/app/quern-warnings-window.h"
#include "gtk/app/quern-welcome-page.h"
#include "gtk/app/quern-window-state.h"
#include "gtk/panes/quern-layout-menu.h"
#include "gtk/panes/quern-pane-actions.h"
#include "gtk/widgets/quern-actions.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-saving.h"
#include "gtk/widgets/quern-widget.h"
#include "io/quern-location.h"
#include "present/quern-describe.h"
#include "session/quern-places.h"
#include "settings/quern-settings.h"

struct _QuernWindow {
    AdwApplicationWindow parent_instance;
    GMenu *recent_menu;
    GMenu *recent_baselines_menu;
    AdwWindowTitle *window_title;
    GtkWidget *folder_button;
    GtkWidget *history_box;
    QuernGoToButton *go_to_button;
    GtkButton *parts_button;
    GtkMenuButton *layout_button;
    QuernEventChooser *event_chooser;
    QuernLoadingBar *loading_bar;
    QuernSettingsBar *settings_bar;
    QuernRecordBar *record_bar;
    GtkWidget *profile_bars;
    QuernFileBars *file_bars;
    QuernCompareBar *compare_bar;
    GtkStack *pages;
    QuernProfilePage *profile_page;
    QuernFolderPage *folder_page;

    QuernSession *session;
    QuernOpener *opener;
    QuernProfilingLoop *loop;
    QuernFolderModel *folder;
    gboolean shows_folder;
    GSettings *settings; /* these three are NULL if the schema is not installed */
    GSettings *state;
    QuernPlaces *places;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernWindow, quern_window, ADW_TYPE_APPLICATION_WINDOW)

static void stop_comparing(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_session_set_baseline(QUERN_WINDOW(window)->session, NULL);
}

static void show_shortcuts(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_window_present(quern_shortcuts_window_new(window));
}

static void show_about(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    adw_show_about_window(window, "application-name", _("Quern"), "application-icon", QUERN_APP_ID,
                          "version", QUERN_VERSION, "developer-name", _("The Quern developers"),
                          "license-type", GTK_LICENSE_MIT_X11,
                          /* Translators: who or what made the translation */
                          "translator-credits", _("translator-credits"), NULL);
}

static void go_back(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_session_go(QUERN_WINDOW(window)->session, -1);
}

static void go_forward(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_session_go(QUERN_WINDOW(window)->session, 1);
}

static void act_on_code(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_profile_page_act_on_code(QUERN_WINDOW(window)->profile_page,
                                   g_variant_get_string(parameter, NULL));
}

static void show_view(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_profile_page_show_view(QUERN_WINDOW(window)->profile_page,
                                 g_variant_get_string(parameter, NULL));
}

static void show_warnings(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_window_present(quern_warnings_window_new(
        window, quern_session_get_context(QUERN_WINDOW(window)->session)));
}

static void show_preferences(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    QuernWindow *self = window;
    AdwPreferencesWindow *preferences =
        g_object_new(ADW_TYPE_PREFERENCES_WINDOW, "transient-for", self, "destroy-with-parent",
                     TRUE, "search-enabled", FALSE, "default-width", 760, NULL);
    adw_preferences_window_add(preferences, quern_search_paths_page_new(self->session));
    adw_preferences_window_add(preferences, quern_formulas_page_new(self->settings, self->session));
    gtk_window_present(GTK_WINDOW(preferences));
}

static void choose_event(GSimpleAction *action, GVariant *name, gpointer window)
{
    quern_session_choose_event(QUERN_WINDOW(window)->session, g_variant_get_bytestring(name));
}

static void update(QuernWindow *self);

static void toggle_folder(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    QUERN_WINDOW(window)->shows_folder ^= TRUE;
    update(window);
}

static void step(GSimpleAction *action, GVariant *direction, gpointer window)
{
    quern_folder_model_step(QUERN_WINDOW(window)->folder, g_variant_get_int32(direction));
}

/* Opening a folder again also logs in again. */
static void reload(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    QuernWindow *self = window;
    if (!self->shows_folder)
        quern_opener_reload(self->opener);
    else if (quern_folder_model_is_listed(self->folder))
        quern_opener_open(self->opener, quern_folder_model_get_locations(self->folder),
                          QUERN_OPEN_REPLACE);
    else
        quern_folder_model_retry(self->folder);
}

static void share(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    QuernSession *session = QUERN_WINDOW(window)->session;
    quern_save_web_page(window, quern_session_get_context(session),
                        quern_session_get_finder(session));
}

static void add_actions(QuernWindow *self)
{
    static const GActionEntry entries[] = {
        {.name = "shortcuts", .activate = show_shortcuts},
        {.name = "about", .activate = show_about},
        {.name = "stop-comparing", .activate = stop_comparing},
        {.name = "reload", .activate = reload},
        {.name = "share", .activate = share},
        {.name = "folder", .activate = toggle_folder, .state = "false"},
        {.name = "step", .activate = step, .parameter_type = "i"},
        {.name = "back", .activate = go_back},
        {.name = "forward", .activate = go_forward},
        {.name = "event", .activate = choose_event, .parameter_type = "ay"},
        {.name = "show-view", .activate = show_view, .parameter_type = "s"},
        {.name = "in-code", .activate = act_on_code, .parameter_type = "s"},
        {.name = "warnings", .activate = show_warnings},
        {.name = "preferences", .activate = show_preferences},
    };
    static const char *const properties[] = {"split", "relative", "mine", "inline"};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    quern_add_call(self, "cancel", quern_opener_cancel, self->opener);
    quern_add_call(self, "compare-previous", quern_opener_compare_with_previous, self->opener);
    quern_add_call(self, "swap-sides", quern_session_swap_sides, self->session);
    quern_add_call(self, "search", quern_profile_page_search, self->profile_page);
    quern_add_call(self, "choose-event", quern_event_chooser_pop_up, self->event_chooser);
    quern_add_call(self, "go-to", quern_go_to_button_pop_up, self->go_to_button);
    for (gsize i = 0; i < G_N_ELEMENTS(properties); i++) {
        g_autoptr(GPropertyAction) action =
            g_property_action_new(properties[i], self->session, properties[i]);
        g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
    }
}

static void update_actions(QuernWindow *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    gboolean is_browsing = context && !self->shows_folder;
    gboolean compares = is_browsing && quern_session_get_comparison(self->session);
    gboolean has_folder = context && quern_folder_model_get_locations(self->folder);
    g_simple_action_set_state(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), "folder")),
        g_variant_new_boolean(self->shows_folder));
    gtk_widget_set_visible(self->folder_button, has_folder);
    quern_enable_action(self, "folder", has_folder);
    quern_enable_action(self, "step", has_folder);
    quern_enable_action(self, "compare-previous", quern_opener_has_previous(self->opener));
    quern_enable_action(self, "swap-sides", compares);
    quern_enable_action(self, "stop-comparing", compares);
    quern_enable_action(self, "cancel", quern_opener_get_progress(self->opener) != NULL);
    quern_enable_action(self, "reload",
                        self->shows_folder || quern_opener_can_reload(self->opener));
    quern_enable_action(self, "back", is_browsing && quern_session_can_go(self->session, -1));
    quern_enable_action(self, "forward", is_browsing && quern_session_can_go(self->session, 1));
    quern_enable_action(self, "share", is_browsing && !context->costs->profile->partial);
    quern_enable_action(self, "search", is_browsing);
    quern_enable_action(self, "choose-event", is_browsing);
    quern_enable_action(self, "show-view", is_browsing);
    quern_enable_action(self, "in-code", is_browsing);
    quern_enable_action(self, "warnings", context && context->costs->profile->n_warnings > 0);
    quern_enable_action(self, "preferences", self->settings != NULL);
}

/* Scripts wait for "NAME — Quern", so it comes only once the full figures are on screen. */
static void set_title(QuernWindow *self, const char *name, const char *raw_subtitle,
                      gboolean is_loading)
{
    g_autofree char *title =
        !name ? g_strdup(_("Quern"))
              : g_strdup_printf(is_loading ? _("Loading %s…") : _("%s — Quern"), name);
    g_autofree char *subtitle = quern_text_printable(raw_subtitle ? raw_subtitle : "");
    if (g_strcmp0(title, gtk_window_get_title(GTK_WINDOW(self))) != 0)
        gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_title(self->window_title, name && !is_loading ? name : title);
    adw_window_title_set_subtitle(self->window_title, subtitle);
}

static void update_title(QuernWindow *self, const QuernProfile *shown, gboolean is_loading)
{
    if (self->shows_folder && !is_loading) {
        const char *label =
            quern_location_get_label(quern_folder_model_get_locations(self->folder)[0]);
        g_autofree char *last = g_path_get_basename(label);
        g_autofree char *name = quern_text_printable(last);
        set_title(self, name, label, FALSE);
        return;
    }
    g_autofree char *name = quern_opener_dup_name(self->opener);
    gboolean is_current =
        shown && quern_profile_is_same(shown, quern_session_get_shown_profile(self->session)) &&
        (!quern_opener_get_progress(self->opener) || quern_opener_is_showing(self->opener));
    set_title(self, name, is_current ? quern_profile_get_command(shown) : NULL, is_loading);
}

static void update_parts_button(QuernWindow *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    guint n_parts = context && !self->shows_folder ? context->costs->profile->n_parts : 0;
    gtk_widget_set_visible(GTK_WIDGET(self->parts_button), n_parts > 1);
    if (n_parts <= 1)
        return;
    g_autofree char *label = quern_describe_part_choice(context->costs);
    gtk_button_set_label(self->parts_button, label);
}

static void show_page(QuernWindow *self, const char *page)
{
    gboolean is_profile = g_str_equal(page, "profile");
    gtk_widget_set_visible(self->history_box, is_profile);
    gtk_widget_set_visible(GTK_WIDGET(self->layout_button), is_profile);
    gtk_widget_set_visible(GTK_WIDGET(self->event_chooser), is_profile);
    gtk_widget_set_visible(self->profile_bars, is_profile);
    if (g_strcmp0(page, gtk_stack_get_visible_child_name(self->pages)) == 0)
        return;
    gtk_stack_set_visible_child_name(self->pages, page);
    if (is_profile)
        quern_profile_page_take_keyboard(self->profile_page);
    else if (self->shows_folder)
        gtk_widget_grab_focus(GTK_WIDGET(self->folder_page));
}

static void update(QuernWindow *self)
{
    QuernTableModel *list = quern_profile_page_get_functions(self->profile_page);
    const QuernProfile *shown =
        quern_table_model_get_table(list) ? quern_table_model_get_costs(list)->profile : NULL;
    gboolean is_loading =
        quern_opener_get_progress(self->opener) ||
        !quern_profile_is_same(shown, quern_session_get_shown_profile(self->session));
    /* A list comes back if the first profile that is opened from it fails. */
    if (quern_opener_is_showing(self->opener))
        self->shows_folder = FALSE;
    else if (!quern_session_get_profile(self->session))
        self->shows_folder = quern_folder_model_is_listed(self->folder);
    show_page(self, self->shows_folder ? "folder"
                    : shown            ? "profile"
                    : is_loading       ? "loading"
                                       : "welcome");
    update_title(self, shown, is_loading);
    update_parts_button(self);
    update_actions(self);
}

static void show_folder(QuernWindow *self)
{
    self->shows_folder = TRUE;
    update(self);
}

static void show_profile(QuernWindow *self)
{
    self->shows_folder = FALSE;
    update(self);
}

/* Dispose may come much later, while a dialog or a worker still holds the window. */
static void quern_window_unrealize(GtkWidget *widget)
{
    QuernWindow *self = QUERN_WINDOW(widget);
    if (self->settings) {
        quern_settings_use_thread(self->settings, FALSE);
        quern_places_store(self->places);
        g_settings_apply(self->state);
    }
    if (quern_settings_get_problem(self->settings))
        quern_settings_print_problem(self->settings);
    GTK_WIDGET_CLASS(quern_window_parent_class)->unrealize(widget);
}

static void quern_window_dispose(GObject *object)
{
    QuernWindow *self = QUERN_WINDOW(object);
    /* Actions and dialogs can keep the session alive for longer than its window. */
    if (self->session) {
        quern_opener_cancel(self->opener);
        quern_session_close(self->session);
        g_object_run_dispose(G_OBJECT(self->loop));
    }
    g_clear_object(&self->loop);
    g_clear_object(&self->folder);
    g_clear_object(&self->places);
    g_clear_object(&self->state);
    g_clear_object(&self->opener);
    g_clear_object(&self->session);
    g_clear_object(&self->settings);
    G_OBJECT_CLASS(quern_window_parent_class)->dispose(object);
}

static void quern_window_class_init(QuernWindowClass *klass)
{
    const GType parts[] = {QUERN_TYPE_EVENT_CHOOSER, QUERN_TYPE_GO_TO_BUTTON,
                           QUERN_TYPE_LOADING_BAR,   QUERN_TYPE_SETTINGS_BAR,
                           QUERN_TYPE_RECORD_BAR,    QUERN_TYPE_FILE_BARS,
                           QUERN_TYPE_COMPARE_BAR,   QUERN_TYPE_WELCOME_PAGE,
                           QUERN_TYPE_PROFILE_PAGE,  QUERN_TYPE_FOLDER_PAGE};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        g_type_ensure(parts[i]);
    G_OBJECT_CLASS(klass)->dispose = quern_window_dispose;
    GTK_WIDGET_CLASS(klass)->unrealize = quern_window_unrealize;
    QUERN_SET_TEMPLATE("window");
    QUERN_BIND_CHILDREN(QuernWindow, recent_menu, recent_baselines_menu, window_title, history_box);
    QUERN_BIND_CHILDREN(QuernWindow, go_to_button, parts_button, layout_button, event_chooser);
    QUERN_BIND_CHILDREN(QuernWindow, loading_bar, settings_bar, record_bar, file_bars, compare_bar);
    QUERN_BIND_CHILDREN(QuernWindow, folder_button, profile_bars, pages, profile_page, folder_page);
}

static void set_up_panes(QuernWindow *self)
{
    quern_profile_page_set_session(self->profile_page, self->session);
    QuernPaneArea *panes = quern_profile_page_get_panes(self->profile_page);
    QuernPaneLayout *layout = quern_pane_area_get_layout(panes);
    GActionGroup *actions = quern_pane_actions_new(panes);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "panes", actions);
    quern_layout_menu_attach(self->layout_button, layout, actions, self->settings);
    g_object_unref(actions);
    self->state = quern_window_state_bind(GTK_WINDOW(self), layout, self->settings);
    quern_go_to_button_set_up(self->go_to_button, self->session, GTK_WIDGET(panes));
}

QuernWindow *quern_window_new(GtkApplication *application, QuernOpener *opener)
{
    QuernWindow *self = g_object_new(QUERN_TYPE_WINDOW, "application", application, NULL);
    self->opener = g_object_ref(opener);
    self->session = g_object_ref(quern_opener_get_session(opener));
    if (g_set_object(&self->settings, quern_session_get_settings(self->session))) {
        quern_settings_use_thread(self->settings, TRUE);
        quern_settings_bar_set_settings(self->settings_bar, self->settings);
        self->places = quern_places_new(opener);
    }
    self->folder = quern_folder_model_new(opener);
    quern_folder_page_set_model(self->folder_page, self->folder);
    add_actions(self);
    set_up_panes(self);
    quern_event_chooser_set_session(self->event_chooser, self->session);
    quern_loading_bar_set_opener(self->loading_bar, opener);
    quern_file_bars_set_opener(self->file_bars, opener);
    quern_compare_bar_set_opener(self->compare_bar, opener);
    quern_open_actions_install(GTK_APPLICATION_WINDOW(self), opener, self->recent_menu,
                               self->recent_baselines_menu);
    self->loop = quern_profiling_loop_new(GTK_APPLICATION_WINDOW(self), self->record_bar, opener);
    quern_side_buttons_attach(GTK_WIDGET(self));

    quern_follow(self, self->session, "changed", update);
    quern_follow(self, quern_profile_page_get_functions(self->profile_page), "changed", update);
    quern_follow(self, opener, "changed", update);
    quern_follow(self, opener, "listed", show_folder);
    quern_follow(self, opener, "opened", show_profile);
    quern_follow(self, opener, "remarked", quern_show_toast);
    update(self);
    return self;
}

QuernSession *quern_window_get_session(QuernWindow *self)
{
    g_return_val_if_fail(QUERN_IS_WINDOW(self), NULL);
    return self->session;
}

QuernOpener *quern_window_get_opener(QuernWindow *self)
{
    g_return_val_if_fail(QUERN_IS_WINDOW(self), NULL);
    return self->opener;
}
