#include "code/quern-path.h"
#include "config.h"
#include "gtk/app/quern-formulas-page.h"
#include "gtk/app/quern-places-page.h"
#include "gtk/app/quern-record-window.h"
#include "gtk/app/quern-remote-window.h"
#include "gtk/app/quern-shortcuts.h"
#include "gtk/app/quern-warnings-window.h"
#include "gtk/app/quern-window-private.h"
#include "gtk/widgets/quern-dialogs.h"

void quern_window_open_files(QuernWindow *self, GListModel *files, QuernOpenFlags flags)
{
    guint n_files = g_list_model_get_n_items(files);
    g_auto(GStrv) locations = g_new0(char *, n_files + 1);
    for (guint i = 0; i < n_files; i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        locations[i] = quern_file_dup_location(file);
    }
    quern_opener_open(self->opener, (const char *const *)locations, flags);
}

static void open_chosen(GListModel *files, GtkWidget *window, gpointer unused)
{
    quern_window_open_files(QUERN_WINDOW(window), files, QUERN_OPEN_REPLACE);
}

static void add_chosen(GListModel *files, GtkWidget *window, gpointer unused)
{
    quern_window_open_files(QUERN_WINDOW(window), files, QUERN_OPEN_ADD);
}

static void compare_chosen(GListModel *files, GtkWidget *window, gpointer unused)
{
    quern_window_open_files(QUERN_WINDOW(window), files, QUERN_OPEN_BASELINE);
}

static void compare(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_choose_files(window, GTK_FILE_CHOOSER_ACTION_OPEN, _("Compare With an Older Profile"),
                       NULL, compare_chosen, NULL);
}

static void compare_previous(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_opener_compare_with_previous(QUERN_WINDOW(window)->opener);
}

static void swap_sides(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_session_swap_sides(QUERN_WINDOW(window)->session);
}

static void stop_comparing(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_session_set_baseline(QUERN_WINDOW(window)->session, NULL);
}

static void open_files(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_choose_files(window, GTK_FILE_CHOOSER_ACTION_OPEN, _("Open Profile"), NULL, open_chosen,
                       NULL);
}

static void open_folder(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_choose_files(window, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                       _("Open All Profiles in a Folder"), NULL, open_chosen, NULL);
}

static void add_files(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_choose_files(window, GTK_FILE_CHOOSER_ACTION_OPEN, _("Add to Profile"), NULL, add_chosen,
                       NULL);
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
    g_signal_connect_object(dialog, "chosen", G_CALLBACK(quern_window_open_location), window,
                            G_CONNECT_SWAPPED);
    gtk_window_present(dialog);
}

static void open_example(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    g_autofree char *folder =
        quern_find_companion("data/example", "share/quern/example", QUERN_DATADIR "/quern/example");
    g_autofree char *path = g_build_filename(folder, "callgrind.out.wordcount", NULL);
    quern_window_open_location(window, path);
}

static void record(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gtk_window_present(
        quern_record_window_new(QUERN_WINDOW(window)->record_bar, QUERN_WINDOW(window)->settings));
}

static void dump(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_window_dump(window);
}

static void reload(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_opener_reload(QUERN_WINDOW(window)->opener);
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

static void cancel_load(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_opener_cancel(QUERN_WINDOW(window)->opener);
}

static void go_back(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_session_go(QUERN_WINDOW(window)->session, -1);
}

static void go_forward(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_session_go(QUERN_WINDOW(window)->session, 1);
}

static void search(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_profile_page_search(QUERN_WINDOW(window)->profile_page);
}

static void act_on_code(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_profile_page_act_on_code(QUERN_WINDOW(window)->profile_page,
                                   g_variant_get_string(parameter, NULL));
}

static void choose_event(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_event_chooser_pop_up(QUERN_WINDOW(window)->event_chooser);
}

static void show_view(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    quern_profile_page_show_view(QUERN_WINDOW(window)->profile_page,
                                 g_variant_get_string(parameter, NULL));
}

static void enlarge(GSimpleAction *action, GVariant *state, gpointer window)
{
    g_simple_action_set_state(action, state);
    quern_profile_page_set_enlarged(QUERN_WINDOW(window)->profile_page,
                                    g_variant_get_boolean(state));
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
    adw_preferences_window_add(preferences, quern_places_page_new(self->session));
    adw_preferences_window_add(preferences, quern_formulas_page_new(self->settings, self->session));
    gtk_window_present(GTK_WINDOW(preferences));
}

void quern_window_add_actions(QuernWindow *self)
{
    static const GActionEntry entries[] = {
        {.name = "open", .activate = open_files},
        {.name = "open-folder", .activate = open_folder},
        {.name = "open-location", .activate = open_location, .parameter_type = "ay"},
        {.name = "open-remote", .activate = open_remote},
        {.name = "open-example", .activate = open_example},
        {.name = "record", .activate = record},
        {.name = "dump", .activate = dump},
        {.name = "reload", .activate = reload},
        {.name = "shortcuts", .activate = show_shortcuts},
        {.name = "about", .activate = show_about},
        {.name = "add", .activate = add_files},
        {.name = "compare", .activate = compare},
        {.name = "compare-previous", .activate = compare_previous},
        {.name = "swap-sides", .activate = swap_sides},
        {.name = "stop-comparing", .activate = stop_comparing},
        {.name = "cancel", .activate = cancel_load},
        {.name = "back", .activate = go_back},
        {.name = "forward", .activate = go_forward},
        {.name = "search", .activate = search},
        {.name = "choose-event", .activate = choose_event},
        {.name = "show-view", .activate = show_view, .parameter_type = "s"},
        {.name = "enlarge", .state = "false", .change_state = enlarge},
        {.name = "in-code", .activate = act_on_code, .parameter_type = "s"},
        {.name = "warnings", .activate = show_warnings},
        {.name = "preferences", .activate = show_preferences},
    };
    static const char *const properties[] = {"split", "relative"};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    for (gsize i = 0; i < G_N_ELEMENTS(properties); i++) {
        g_autoptr(GPropertyAction) action =
            g_property_action_new(properties[i], self->session, properties[i]);
        g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
    }
}

void quern_window_update_actions(QuernWindow *self)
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
        {"dump", quern_window_can_dump(self)},
        {"reload", quern_opener_can_reload(self->opener)},
        {"back", quern_session_can_go(self->session, -1)},
        {"forward", quern_session_can_go(self->session, 1)},
        {"search", context != NULL},
        {"choose-event", context != NULL},
        {"show-view", context != NULL},
        {"enlarge", context != NULL},
        {"warnings", context && context->costs->profile->n_warnings > 0},
        {"preferences", self->settings != NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(states); i++)
        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), states[i].name)),
            states[i].is_enabled);
}
