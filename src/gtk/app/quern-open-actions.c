#include "gtk/app/quern-open-actions.h"

#include "base/quern-text.h"
#include "code/quern-path.h"
#include "config.h"
#include "gtk/app/quern-recent.h"
#include "gtk/app/quern-remote-window.h"
#include "gtk/widgets/quern-actions.h"
#include "gtk/widgets/quern-dialogs.h"

enum {
    N_RECENT = 10
};

typedef struct Way Way;

struct Way {
    const char *action;
    void (*ask)(GtkWidget *window, const Way *way, GVariant *parameter);
    QuernOpenFlags flags;
    const char *title;
};

static QuernOpener *get_opener(gpointer window)
{
    return g_object_get_data(window, g_type_name(QUERN_TYPE_OPENER));
}

void quern_open_or_reload(QuernOpener *opener, const char *location, QuernOpenFlags flags)
{
    const char *const *open = quern_opener_get_locations(opener);
    if (open && !open[1] && g_str_equal(open[0], location) && quern_opener_can_reload(opener) &&
        !(flags & QUERN_OPEN_BASELINE))
        quern_opener_reload(opener);
    else
        quern_opener_open(opener, (const char *const[]){location, NULL}, flags);
}

static void open_files(GtkWidget *window, GListModel *files, QuernOpenFlags flags)
{
    guint n_files = g_list_model_get_n_items(files);
    g_auto(GStrv) locations = g_new0(char *, n_files + 1);
    for (guint i = 0; i < n_files; i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        locations[i] = quern_file_dup_location(file);
    }
    quern_opener_open(get_opener(window), (const char *const *)locations, flags);
}

static const Way *get_way(gpointer object)
{
    return g_object_get_data(object, "way");
}

static void take_files(GListModel *files, GtkWidget *window, gpointer action)
{
    open_files(window, files, get_way(action)->flags);
}

static void ask_chooser(GtkWidget *window, const Way *way, GVariant *unused)
{
    quern_choose_files(window,
                       g_str_has_suffix(way->action, "-folder")
                           ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                           : GTK_FILE_CHOOSER_ACTION_OPEN,
                       _(way->title), NULL, take_files,
                       G_OBJECT(g_action_map_lookup_action(G_ACTION_MAP(window), way->action)));
}

static void take_remote(QuernOpener *opener, const char *location, GtkWindow *dialog)
{
    quern_open_or_reload(opener, location, get_way(dialog)->flags);
}

static void ask_for_remote(GtkWidget *window, const Way *way, GVariant *unused)
{
    GtkWindow *dialog = quern_remote_window_new(
        GTK_WINDOW(window),
        quern_session_get_settings(quern_opener_get_session(get_opener(window))));
    gtk_window_set_title(dialog, _(way->title));
    g_object_set_data(G_OBJECT(dialog), "way", (gpointer)way);
    quern_follow(get_opener(window), dialog, "chosen", take_remote);
    gtk_window_present(dialog);
}

static void take_location(GtkWidget *window, const Way *way, GVariant *location)
{
    quern_opener_open(get_opener(window),
                      (const char *const[]){g_variant_get_bytestring(location), NULL}, way->flags);
}

static void take_example(GtkWidget *window, const Way *way, GVariant *unused)
{
    g_autofree char *folder =
        quern_find_companion("data/example", "share/quern/example", QUERN_DATADIR "/quern/example");
    g_autofree char *path = g_build_filename(folder, "callgrind.out.wordcount", NULL);
    quern_open_or_reload(get_opener(window), path, way->flags);
}

static const Way ways[] = {
    {"open", ask_chooser, QUERN_OPEN_REPLACE, N_("Open Profile")},
    {"open-folder", ask_chooser, QUERN_OPEN_REPLACE, N_("Open a Folder of Profiles")},
    {"open-remote", ask_for_remote, QUERN_OPEN_REPLACE, N_("Open Remote")},
    {"open-location", take_location, QUERN_OPEN_REPLACE, NULL},
    {"open-example", take_example, QUERN_OPEN_REPLACE, NULL},
    {"add", ask_chooser, QUERN_OPEN_ADD, N_("Add to Profile")},
    {"compare", ask_chooser, QUERN_OPEN_BASELINE, N_("Compare With an Older Profile")},
    {"compare-folder", ask_chooser, QUERN_OPEN_BASELINE,
     N_("Compare With All Profiles in a Folder")},
    {"compare-remote", ask_for_remote, QUERN_OPEN_BASELINE, N_("Compare With a Remote Profile")},
    {"compare-location", take_location, QUERN_OPEN_BASELINE, NULL},
};

static void activate(GtkWidget *window, GVariant *parameter, GAction *action)
{
    get_way(action)->ask(window, get_way(action), parameter);
}

static void enable(GtkWidget *window)
{
    gboolean is_open = quern_session_get_context(quern_opener_get_session(get_opener(window))) &&
                       !quern_opener_get_progress(get_opener(window));
    for (const Way *way = ways; way < ways + G_N_ELEMENTS(ways); way++)
        quern_enable_action(window, way->action, is_open || way->flags == QUERN_OPEN_REPLACE);
}

static gboolean take_drop(GtkWidget *window, const GValue *value)
{
    g_autoptr(GListStore) files = g_list_store_new(G_TYPE_FILE);
    g_autoptr(GSList) dropped = gdk_file_list_get_files(g_value_get_boxed(value));
    for (GSList *file = dropped; file; file = file->next)
        g_list_store_append(files, file->data);
    if (dropped)
        open_files(window, G_LIST_MODEL(files), QUERN_OPEN_REPLACE);
    return dropped != NULL;
}

static void fill_recent(GMenu *menu)
{
    g_autoptr(GArray) profiles = quern_recent_list(N_RECENT);
    g_menu_remove_all(menu);
    for (guint i = 0; i < profiles->len; i++) {
        const QuernRecent *recent = &g_array_index(profiles, QuernRecent, i);
        g_autofree char *label =
            g_strdup_printf("%s — %s", recent->name, quern_path_get_name(recent->folder));
        quern_menu_append_text(menu, label, g_object_get_data(G_OBJECT(menu), "action"),
                               g_variant_new_bytestring(recent->location));
    }
}

static void keep_recent(GMenu *menu, const char *action)
{
    g_object_set_data(G_OBJECT(menu), "action", (gpointer)action);
    quern_follow(menu, gtk_recent_manager_get_default(), "changed", fill_recent);
    fill_recent(menu);
}

static void add_folder_to_recent(GtkWidget *window, const char *const *locations)
{
    quern_recent_add(locations[0]);
}

static void add_to_recent(GtkWidget *window, const QuernProfile *profile)
{
    const char *const *locations = quern_opener_get_locations(get_opener(window));
    if (!locations[1] && !profile->has_pipe)
        quern_recent_add(locations[0]);
}

void quern_open_actions_install(GtkApplicationWindow *window, QuernOpener *opener, GMenu *recent,
                                GMenu *recent_baselines)
{
    g_return_if_fail(GTK_IS_APPLICATION_WINDOW(window));
    gpointer drops = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    quern_keep(window, opener);
    for (const Way *way = ways; way < ways + G_N_ELEMENTS(ways); way++) {
        gpointer action =
            quern_add_action(window, way->action, way->ask == take_location ? "ay" : NULL);
        g_object_set_data(action, "way", (gpointer)way);
        quern_follow(window, action, "activate", activate);
    }
    quern_follow(window, drops, "drop", take_drop);
    gtk_widget_add_controller(GTK_WIDGET(window), drops);
    quern_follow(window, opener, "opened", add_to_recent);
    quern_follow(window, opener, "listed", add_folder_to_recent);
    quern_follow(window, opener, "changed", enable);
    quern_follow(window, quern_opener_get_session(opener), "changed", enable);
    enable(GTK_WIDGET(window));
    keep_recent(recent, "win.open-location");
    keep_recent(recent_baselines, "win.compare-location");
}
