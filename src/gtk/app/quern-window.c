#include "gtk/app/quern-window.h"

#include "base/quern-text.h"
#include "code/quern-path.h"
#include "config.h"
#include "gtk/app/quern-event-chooser.h"
#include "gtk/app/quern-formulas-page.h"
#include "gtk/app/quern-profile-page.h"
#include "gtk/app/quern-recent.h"
#include "gtk/app/quern-record-bar.h"
#include "gtk/app/quern-record-window.h"
#include "gtk/app/quern-remote-window.h"
#include "gtk/app/quern-search-paths-page.h"
#include "gtk/app/quern-settings-bar.h"
#include "gtk/app/quern-shortcuts.h"
#include "gtk/app/quern-warnings-window.h"
#include "gtk/app/quern-welcome-page.h"
#include "gtk/app/quern-window-state.h"
#include "gtk/panes/quern-layout-menu.h"
#include "gtk/panes/quern-pane-actions.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-describe.h"
#include "session/quern-table-model.h"
#include "session/quern-watcher.h"
#include "settings/quern-settings.h"

enum {
    N_RECENT = 10,
    BUTTON_BACK = 8,
    BUTTON_FORWARD = 9,
};

struct _QuernWindow {
    AdwApplicationWindow parent_instance;
    GMenu *recent_menu;
    AdwWindowTitle *window_title;
    GtkWidget *history_box;
    GtkButton *parts_button;
    GtkMenuButton *layout_button;
    QuernEventChooser *event_chooser;
    GtkWidget *loading_bar;
    GtkLabel *loading_label;
    GtkLabel *progress_label;
    GtkProgressBar *progress_bar;
    QuernSettingsBar *settings_bar;
    GtkInfoBar *run_bar;
    GtkInfoBar *change_bar;
    GtkLabel *change_label;
    GtkButton *change_button;
    QuernRecordBar *record_bar;
    GtkWidget *compare_bar;
    GtkLabel *sides_label;
    GtkLabel *verdict_label;
    GtkStack *pages;
    QuernProfilePage *profile_page;

    GSettings *settings;
    QuernSession *session;
    QuernOpener *opener;
    GSettings *state;
    QuernWatcher *watcher;
    char *dumped_location; /* to open once the dump is there */
    gboolean has_stale_grab;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernWindow, quern_window, ADW_TYPE_APPLICATION_WINDOW)

/* Reloads it, if it is what is open. */
static void open_or_reload(QuernWindow *self, const char *location)
{
    const char *const *open = quern_opener_get_locations(self->opener);
    if (open && !open[1] && g_str_equal(open[0], location) && quern_opener_can_reload(self->opener))
        quern_opener_reload(self->opener);
    else
        quern_opener_open(self->opener, (const char *const[]){location, NULL}, QUERN_OPEN_REPLACE);
}

static void show_change(QuernWindow *self, const char *words, const char *button,
                        GtkMessageType type)
{
    gtk_label_set_text(self->change_label, words);
    gtk_button_set_label(self->change_button, button);
    gtk_info_bar_set_message_type(self->change_bar, type);
    gtk_info_bar_set_revealed(self->change_bar, TRUE);
}

static void offer_reload(gpointer window)
{
    if (!gtk_info_bar_get_revealed(QUERN_WINDOW(window)->change_bar))
        show_change(window, _("The profile has changed, or has a new dump."), _("_Reload"),
                    GTK_MESSAGE_INFO);
}

static void watch(QuernWindow *self, QuernProfile *profile)
{
    g_clear_pointer(&self->watcher, quern_watcher_free);
    gtk_info_bar_set_revealed(self->change_bar, FALSE);
    g_autofree char *loss = quern_describe_interruption(profile);
    if (loss)
        show_change(self, loss, _("_Retry"), GTK_MESSAGE_WARNING);
    gtk_widget_set_visible(GTK_WIDGET(self->change_button), quern_opener_can_reload(self->opener));
    if (!loss && quern_opener_can_reload(self->opener))
        self->watcher = quern_watcher_new(quern_opener_get_locations(self->opener),
                                          quern_opener_is_alone(self->opener), profile->stamp,
                                          offer_reload, self);
}

static void answer_change(QuernWindow *self, int response)
{
    if (response == GTK_RESPONSE_ACCEPT)
        quern_opener_reload(self->opener);
    else
        gtk_info_bar_set_revealed(self->change_bar, FALSE);
}

static void offer_previous(QuernWindow *self)
{
    quern_offer_action(GTK_WIDGET(self), _("Reloaded"), _("Compare With the Pre_vious Run"),
                       "win.compare-previous");
}

static void take_dump(GObject *window, GAsyncResult *result, gpointer unused)
{
    QuernWindow *self = QUERN_WINDOW(window);
    g_autoptr(GError) error = NULL;
    gboolean is_dumped = quern_record_dump_finish(result, &error);
    if (!self->opener)
        return;
    if (!is_dumped)
        quern_show_error(GTK_WIDGET(self), _("Cannot Dump"), error->message);
    else if (self->dumped_location)
        open_or_reload(self, self->dumped_location);
    else
        quern_opener_reload(self->opener);
}

/* @location is opened afterwards; without it, the open profile is reloaded. */
static void dump_process(QuernWindow *self, guint64 pid, const char *location)
{
    g_free(self->dumped_location);
    self->dumped_location = g_strdup(location);
    if (location && g_strcmp0(location, quern_record_bar_get_profile(self->record_bar)) == 0)
        quern_record_bar_dump_async(self->record_bar, G_OBJECT(self), take_dump);
    else
        quern_record_dump_async(pid, G_OBJECT(self), take_dump);
}

/* Only Callgrind says which process wrote a profile. */
static guint64 get_open_pid(QuernWindow *self)
{
    const QuernProfile *profile = quern_session_get_profile(self->session);
    if (!profile || profile->is_remote || !quern_opener_can_reload(self->opener) ||
        !(quern_profile_get_quirks(profile) & QUERN_QUIRK_NAME_SUFFIXES))
        return 0;
    return profile->parts[profile->n_parts - 1]->header.pid;
}

static void answer_failure(QuernWindow *self, const char *response, GObject *dialog)
{
    const char *location = g_object_get_data(dialog, "location");
    if (g_str_equal(response, "dump"))
        dump_process(self, quern_record_guess_writer(location), location);
}

/* The file of a run is empty until its first dump. */
static void report_failure(QuernWindow *self, const char *message, const char *location)
{
    AdwMessageDialog *dialog =
        quern_show_error(GTK_WIDGET(self), _("Cannot Open the Profile"), message);
    if (quern_record_guess_writer(location) == 0)
        return;
    adw_message_dialog_add_response(dialog, "dump", _("_Dump Now"));
    adw_message_dialog_set_response_appearance(dialog, "dump", ADW_RESPONSE_SUGGESTED);
    g_object_set_data_full(G_OBJECT(dialog), "location", g_strdup(location), g_free);
    quern_follow(self, dialog, "response", answer_failure);
}

static void open_all(QuernWindow *self, GListModel *files, QuernOpenFlags flags)
{
    guint n_files = g_list_model_get_n_items(files);
    g_auto(GStrv) locations = g_new0(char *, n_files + 1);
    for (guint i = 0; i < n_files; i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        locations[i] = quern_file_dup_location(file);
    }
    quern_opener_open(self->opener, (const char *const *)locations, flags);
}

static void stop_comparing(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_session_set_baseline(QUERN_WINDOW(window)->session, NULL);
}

static void open_chosen(GListModel *files, GtkWidget *window, gpointer action)
{
    const char *name = g_action_get_name(action);
    open_all(QUERN_WINDOW(window), files,
             g_str_equal(name, "add")       ? QUERN_OPEN_ADD
             : g_str_equal(name, "compare") ? QUERN_OPEN_BASELINE
                                            : QUERN_OPEN_REPLACE);
}

static void choose_profiles(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    const char *name = g_action_get_name(G_ACTION(action));
    gboolean is_folder = g_str_equal(name, "open-folder");
    quern_choose_files(
        window, is_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN,
        is_folder                      ? _("Open All Profiles in a Folder")
        : g_str_equal(name, "add")     ? _("Add to Profile")
        : g_str_equal(name, "compare") ? _("Compare With an Older Profile")
                                       : _("Open Profile"),
        NULL, open_chosen, G_OBJECT(action));
}

static void open_location(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_opener_open(QUERN_WINDOW(window)->opener,
                      (const char *const[]){g_variant_get_bytestring(parameter), NULL},
                      QUERN_OPEN_REPLACE);
}

static void open_remote(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    GtkWindow *dialog = quern_remote_window_new(window, QUERN_WINDOW(window)->settings);
    quern_follow(window, dialog, "chosen", open_or_reload);
    gtk_window_present(dialog);
}

static void open_example(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    g_autofree char *folder =
        quern_find_companion("data/example", "share/quern/example", QUERN_DATADIR "/quern/example");
    g_autofree char *path = g_build_filename(folder, "callgrind.out.wordcount", NULL);
    open_or_reload(window, path);
}

static void record_stacks(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    QuernWindow *self = window;
    const QuernProfile *profile = quern_session_get_shown_profile(self->session);
    GtkWindow *form = quern_record_window_new(self->record_bar, self->settings);
    quern_record_window_propose_stacks(QUERN_RECORD_WINDOW(form),
                                       profile ? quern_profile_get_command(profile) : NULL);
    gtk_window_present(form);
}

static void record(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_window_present(
        quern_record_window_new(QUERN_WINDOW(window)->record_bar, QUERN_WINDOW(window)->settings));
}

static void dump(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    QuernWindow *self = window;
    dump_process(self, get_open_pid(self), quern_record_bar_get_profile(self->record_bar));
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

/* An action that is one call on @target. */
static void add_call(QuernWindow *self, const char *name, GCallback callback, gpointer target)
{
    g_autoptr(GSimpleAction) action = g_simple_action_new(name, NULL);
    quern_follow(target, action, "activate", callback);
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
}

static void add_actions(QuernWindow *self)
{
    static const GActionEntry entries[] = {
        {.name = "open", .activate = choose_profiles},
        {.name = "open-folder", .activate = choose_profiles},
        {.name = "open-location", .activate = open_location, .parameter_type = "ay"},
        {.name = "open-remote", .activate = open_remote},
        {.name = "open-example", .activate = open_example},
        {.name = "record", .activate = record},
        {.name = "record-stacks", .activate = record_stacks},
        {.name = "dump", .activate = dump},
        {.name = "shortcuts", .activate = show_shortcuts},
        {.name = "about", .activate = show_about},
        {.name = "add", .activate = choose_profiles},
        {.name = "compare", .activate = choose_profiles},
        {.name = "stop-comparing", .activate = stop_comparing},
        {.name = "back", .activate = go_back},
        {.name = "forward", .activate = go_forward},
        {.name = "show-view", .activate = show_view, .parameter_type = "s"},
        {.name = "in-code", .activate = act_on_code, .parameter_type = "s"},
        {.name = "warnings", .activate = show_warnings},
        {.name = "preferences", .activate = show_preferences},
    };
    static const char *const properties[] = {"split", "relative", "mine", "inline"};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    add_call(self, "reload", G_CALLBACK(quern_opener_reload), self->opener);
    add_call(self, "cancel", G_CALLBACK(quern_opener_cancel), self->opener);
    add_call(self, "compare-previous", G_CALLBACK(quern_opener_compare_with_previous),
             self->opener);
    add_call(self, "swap-sides", G_CALLBACK(quern_session_swap_sides), self->session);
    add_call(self, "search", G_CALLBACK(quern_profile_page_search), self->profile_page);
    add_call(self, "choose-event", G_CALLBACK(quern_event_chooser_pop_up), self->event_chooser);
    for (gsize i = 0; i < G_N_ELEMENTS(properties); i++) {
        g_autoptr(GPropertyAction) action =
            g_property_action_new(properties[i], self->session, properties[i]);
        g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
    }
}

static void update_actions(QuernWindow *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    gboolean is_loading = quern_opener_get_progress(self->opener) != NULL;
    gboolean compares = quern_session_get_comparison(self->session) != NULL;
    const struct {
        const char *name;
        gboolean is_enabled;
    } states[] = {
        {"add", context && !is_loading},
        {"compare", context && !is_loading},
        {"compare-previous", quern_opener_has_previous(self->opener)},
        {"swap-sides", compares},
        {"stop-comparing", compares},
        {"cancel", is_loading},
        {"record", !quern_record_bar_get_profile(self->record_bar)},
        {"record-stacks", !quern_record_bar_get_profile(self->record_bar)},
        {"dump", quern_record_bar_get_profile(self->record_bar) || get_open_pid(self) != 0},
        {"reload", quern_opener_can_reload(self->opener)},
        {"back", quern_session_can_go(self->session, -1)},
        {"forward", quern_session_can_go(self->session, 1)},
        {"search", context != NULL},
        {"choose-event", context != NULL},
        {"show-view", context != NULL},
        {"warnings", context && context->costs->profile->n_warnings > 0},
        {"preferences", self->settings != NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(states); i++)
        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), states[i].name)),
            states[i].is_enabled);
}

/* Scripts wait for "NAME — Quern", so it comes only once the full figures are on screen. */
static void update_title(QuernWindow *self, const QuernProfile *shown, gboolean is_loading)
{
    g_autofree char *name = quern_opener_dup_name(self->opener);
    g_autofree char *title =
        !name ? g_strdup(_("Quern"))
              : g_strdup_printf(is_loading ? _("Loading %s…") : _("%s — Quern"), name);
    const char *command =
        shown && quern_profile_is_same(shown, quern_session_get_shown_profile(self->session)) &&
                (!quern_opener_get_progress(self->opener) || quern_opener_is_showing(self->opener))
            ? quern_profile_get_command(shown)
            : NULL;
    g_autofree char *subtitle = quern_text_printable(command ? command : "");
    if (g_strcmp0(title, gtk_window_get_title(GTK_WINDOW(self))) != 0)
        gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_title(self->window_title, name && !is_loading ? name : title);
    adw_window_title_set_subtitle(self->window_title, subtitle);
}

static void update_loading_bar(QuernWindow *self)
{
    const QuernProgress *progress = quern_opener_get_progress(self->opener);
    gtk_widget_set_visible(self->loading_bar, progress != NULL);
    if (!progress)
        return;
    g_autofree char *words = quern_progress_describe(progress);
    gtk_label_set_text(self->loading_label, quern_opener_is_showing(self->opener)
                                                ? _("Still loading: these figures are partial")
                                                : _("Loading…"));
    gtk_label_set_text(self->progress_label, words);
    if (progress->size > 0)
        gtk_progress_bar_set_fraction(self->progress_bar,
                                      (double)progress->n_read / (double)progress->size);
    else
        gtk_progress_bar_pulse(self->progress_bar);
}

static void update_parts_button(QuernWindow *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    guint n_parts = context ? context->costs->profile->n_parts : 0;
    gtk_widget_set_visible(GTK_WIDGET(self->parts_button), n_parts > 1);
    if (n_parts <= 1)
        return;
    g_autofree char *label = quern_describe_part_choice(context->costs);
    gtk_button_set_label(self->parts_button, label);
}

static void update_compare_bar(QuernWindow *self)
{
    const QuernCosts *comparison = quern_session_get_comparison(self->session);
    gtk_widget_set_visible(self->compare_bar, comparison != NULL);
    if (!comparison)
        return;
    g_autofree char *sides = quern_opener_describe_sides(self->opener);
    g_autofree char *total = quern_describe_total_change(quern_session_get_context(self->session));
    gtk_label_set_text(self->sides_label, sides);
    gtk_label_set_text(self->verdict_label, total);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->sides_label), sides);
    const char *cut = quern_describe_cut_sides(comparison);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->verdict_label), cut);
    quern_widget_set_style(self->verdict_label, "warning", cut != NULL);
}

static void update(QuernWindow *self)
{
    QuernTableModel *list = quern_profile_page_get_functions(self->profile_page);
    const QuernProfile *shown =
        quern_table_model_get_table(list) ? quern_table_model_get_costs(list)->profile : NULL;
    gboolean is_loading =
        quern_opener_get_progress(self->opener) ||
        !quern_profile_is_same(shown, quern_session_get_shown_profile(self->session));
    const char *page = shown ? "profile" : is_loading ? "loading" : "welcome";
    if (g_strcmp0(page, gtk_stack_get_visible_child_name(self->pages)) != 0) {
        gtk_stack_set_visible_child_name(self->pages, page);
        if (shown)
            quern_profile_page_take_keyboard(self->profile_page);
    }
    gtk_widget_set_visible(self->history_box, shown != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->layout_button), shown != NULL);
    update_title(self, shown, is_loading);
    update_loading_bar(self);
    update_parts_button(self);
    update_compare_bar(self);
    update_actions(self);
}

static void fill_recent_menu(QuernWindow *self)
{
    g_autoptr(GArray) profiles = quern_recent_list(N_RECENT);
    g_menu_remove_all(self->recent_menu);
    for (guint i = 0; i < profiles->len; i++) {
        const QuernRecent *recent = &g_array_index(profiles, QuernRecent, i);
        g_autofree char *label =
            g_strdup_printf("%s — %s", recent->name, quern_path_get_name(recent->folder));
        quern_menu_append_text(self->recent_menu, label, "win.open-location",
                               g_variant_new_bytestring(recent->location));
    }
}

static void welcome_profile(QuernWindow *self, QuernProfile *profile)
{
    const char *const *locations = quern_opener_get_locations(self->opener);
    if (!locations[1] && !profile->has_pipe)
        quern_recent_add(locations[0]);
    watch(self, profile);
    gtk_info_bar_set_revealed(self->run_bar, profile->run_of_dump != NULL);
}

static void report_refusal(QuernWindow *self, const char *message)
{
    quern_show_error(GTK_WIDGET(self), _("Cannot Compare the Profiles"), message);
}

static void answer_run_bar(QuernWindow *self, int response)
{
    const QuernProfile *profile = quern_session_get_profile(self->session);
    gtk_info_bar_set_revealed(self->run_bar, FALSE);
    if (response == GTK_RESPONSE_ACCEPT && profile && profile->run_of_dump)
        quern_opener_open(self->opener, (const char *const[]){profile->run_of_dump, NULL},
                          QUERN_OPEN_REPLACE);
}

static gboolean take_drop(QuernWindow *self, const GValue *value)
{
    g_autoptr(GListStore) files = g_list_store_new(G_TYPE_FILE);
    g_autoptr(GSList) dropped = gdk_file_list_get_files(g_value_get_boxed(value));
    for (GSList *file = dropped; file; file = file->next)
        g_list_store_append(files, file->data);
    if (dropped)
        open_all(self, G_LIST_MODEL(files), QUERN_OPEN_REPLACE);
    return dropped != NULL;
}

/* GTK does not end the pointer grab of a side button, so the next click would go to the widget
 * that was under it. An insensitive window loses the grab, but also ignores buttons until the
 * pointer moves; so this waits until it is moving. */
static void end_pointer_grab(QuernWindow *self)
{
    GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(self));
    self->has_stale_grab = FALSE;
    gtk_widget_set_sensitive(GTK_WIDGET(self), FALSE);
    gtk_widget_set_sensitive(GTK_WIDGET(self), TRUE);
    gtk_root_set_focus(GTK_ROOT(self), focus);
}

static gboolean watch_side_buttons(QuernWindow *self, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    /* A motion with no time is one that GTK made up after a layout. */
    if (self->has_stale_grab && type == GDK_MOTION_NOTIFY &&
        gdk_event_get_time(event) != GDK_CURRENT_TIME) {
        end_pointer_grab(self);
        return GDK_EVENT_STOP;
    }
    if (type != GDK_BUTTON_PRESS && type != GDK_BUTTON_RELEASE)
        return GDK_EVENT_PROPAGATE;
    guint button = gdk_button_event_get_button(event);
    gboolean is_side_button = button == BUTTON_BACK || button == BUTTON_FORWARD;
    self->has_stale_grab = is_side_button;
    if (is_side_button && type == GDK_BUTTON_PRESS)
        quern_session_go(self->session, button == BUTTON_BACK ? -1 : 1);
    return is_side_button;
}

/* Dispose may come much later, while a dialog or a worker still holds the window. */
static void quern_window_unrealize(GtkWidget *widget)
{
    if (QUERN_WINDOW(widget)->state)
        g_settings_apply(QUERN_WINDOW(widget)->state);
    if (quern_settings_get_problem(QUERN_WINDOW(widget)->settings))
        quern_settings_print_problem(QUERN_WINDOW(widget)->settings);
    GTK_WIDGET_CLASS(quern_window_parent_class)->unrealize(widget);
}

static void quern_window_dispose(GObject *object)
{
    QuernWindow *self = QUERN_WINDOW(object);
    /* Actions and dialogs can keep the session alive for longer than its window. */
    if (self->session)
        quern_session_close(self->session);
    g_clear_object(&self->state);
    g_clear_pointer(&self->watcher, quern_watcher_free);
    g_clear_pointer(&self->dumped_location, g_free);
    g_clear_object(&self->opener);
    g_clear_object(&self->session);
    g_clear_object(&self->settings);
    G_OBJECT_CLASS(quern_window_parent_class)->dispose(object);
}

static void quern_window_class_init(QuernWindowClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_window_dispose;
    GTK_WIDGET_CLASS(klass)->unrealize = quern_window_unrealize;
    g_type_ensure(QUERN_TYPE_EVENT_CHOOSER);
    g_type_ensure(QUERN_TYPE_PROFILE_PAGE);
    g_type_ensure(QUERN_TYPE_SETTINGS_BAR);
    g_type_ensure(QUERN_TYPE_WELCOME_PAGE);
    g_type_ensure(QUERN_TYPE_RECORD_BAR);
    g_type_ensure(GDK_TYPE_FILE_LIST);
    QUERN_SET_TEMPLATE("window");
    QUERN_BIND_CHILDREN(QuernWindow, recent_menu, window_title, history_box, parts_button);
    QUERN_BIND_CHILDREN(QuernWindow, event_chooser, loading_bar, loading_label, progress_label);
    QUERN_BIND_CHILDREN(QuernWindow, progress_bar, settings_bar, run_bar, change_bar, change_label);
    QUERN_BIND_CHILDREN(QuernWindow, change_button, record_bar, compare_bar, pages, profile_page);
    QUERN_BIND_CHILDREN(QuernWindow, sides_label, verdict_label, layout_button);
    QUERN_BIND_CALLBACKS(answer_change, open_or_reload, update_actions, answer_run_bar, take_drop);
    QUERN_BIND_CALLBACKS(watch_side_buttons);
}

QuernWindow *quern_window_new(GtkApplication *application, QuernOpener *opener)
{
    QuernWindow *self = g_object_new(QUERN_TYPE_WINDOW, "application", application, NULL);
    self->opener = g_object_ref(opener);
    self->session = g_object_ref(quern_opener_get_session(opener));
    GSettings *settings = quern_session_get_settings(self->session);
    g_set_object(&self->settings, settings);
    quern_profile_page_set_session(self->profile_page, self->session);
    quern_event_chooser_set_session(self->event_chooser, self->session);
    add_actions(self);
    QuernPaneArea *panes = quern_profile_page_get_panes(self->profile_page);
    GActionGroup *pane_actions = quern_pane_actions_new(panes);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "panes", pane_actions);
    quern_layout_menu_attach(self->layout_button, quern_pane_area_get_layout(panes), pane_actions,
                             settings);
    g_object_unref(pane_actions);
    self->state =
        quern_window_state_bind(GTK_WINDOW(self), quern_pane_area_get_layout(panes), settings);
    if (settings)
        quern_settings_bar_set_settings(self->settings_bar, settings);

    quern_follow(self, self->session, "changed", update);
    quern_follow(self, quern_profile_page_get_functions(self->profile_page), "changed", update);
    quern_follow(self, self->opener, "changed", update);
    quern_follow(self, self->opener, "opened", welcome_profile);
    quern_follow(self, self->opener, "remarked", quern_show_toast);
    quern_follow(self, self->opener, "reran", offer_previous);
    quern_follow(self, self->session, "refused", report_refusal);
    quern_follow(self, self->opener, "failed", report_failure);
    quern_follow(self, gtk_recent_manager_get_default(), "changed", fill_recent_menu);
    fill_recent_menu(self);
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
