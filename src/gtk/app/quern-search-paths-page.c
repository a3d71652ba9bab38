#include "gtk/app/quern-search-paths-page.h"

#include "base/quern-worker.h"
#include "gtk/app/quern-search-path-row.h"
#include "gtk/app/quern-settings-bar.h"
#include "gtk/widgets/quern-widget.h"
#include "settings/quern-settings.h"

struct _QuernSearchPathsPage {
    AdwPreferencesPage parent_instance;
    QuernSettingsBar *settings_bar;
    GtkListBox *substitution_list;
    GtkListBox *folder_list;
    GtkWidget *sysroot_row;
    GtkWidget *editor_row;
    QuernSession *session;
    GSettings *settings;
    QuernWorker *worker;
};

G_DEFINE_FINAL_TYPE(QuernSearchPathsPage, quern_search_paths_page, ADW_TYPE_PREFERENCES_PAGE)

static QuernSearchPathRow *get_row(GtkListBox *list, guint index)
{
    return (QuernSearchPathRow *)gtk_list_box_get_row_at_index(list, (int)index);
}

static const char *get_key(QuernSearchPathsPage *self, GtkListBox *list)
{
    return list == self->substitution_list ? "source-map" : "source-folders";
}

/* Floating. */
static GVariant *collect_rows(QuernSearchPathsPage *self, GtkListBox *list)
{
    g_auto(GVariantBuilder) values =
        G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(list == self->substitution_list ? "a(ss)" : "as"));
    for (guint i = 0; get_row(list, i); i++)
        g_variant_builder_add_value(&values, quern_search_path_row_make_value(get_row(list, i)));
    return g_variant_builder_end(&values);
}

static void store_list(GtkListBox *list)
{
    QuernSearchPathsPage *self = QUERN_SEARCH_PATHS_PAGE(
        gtk_widget_get_ancestor(GTK_WIDGET(list), QUERN_TYPE_SEARCH_PATHS_PAGE));
    g_settings_set_value(self->settings, get_key(self, list), collect_rows(self, list));
}

/* @steps is 0 to remove the row. */
static void move_row(GtkListBox *list, int steps, GtkListBoxRow *row)
{
    g_autoptr(GtkWidget) kept = g_object_ref(GTK_WIDGET(row));
    g_autoptr(GtkWidget) focus = NULL;
    g_set_object(&focus, gtk_root_get_focus(gtk_widget_get_root(kept)));
    int index = MAX(gtk_list_box_row_get_index(row) + steps, 0);
    gtk_list_box_remove(list, kept);
    if (steps != 0) {
        gtk_list_box_insert(list, kept, index);
        gtk_widget_grab_focus(focus ? focus : kept);
    }
    store_list(list);
}

static GtkWidget *add_row(GtkListBox *list, GVariant *value)
{
    GtkWidget *row = quern_search_path_row_new(value);
    g_signal_connect_swapped(row, "edited", G_CALLBACK(store_list), list);
    g_signal_connect_swapped(row, "moved", G_CALLBACK(move_row), list);
    gtk_list_box_append(list, row);
    return row;
}

static void add_substitution(QuernSearchPathsPage *self)
{
    g_autoptr(GVariant) empty = g_variant_ref_sink(g_variant_new("(ss)", "", ""));
    gtk_widget_child_focus(add_row(self->substitution_list, empty), GTK_DIR_TAB_FORWARD);
}

static void add_folder(QuernSearchPathsPage *self)
{
    g_autoptr(GVariant) empty = g_variant_ref_sink(g_variant_new_string(""));
    gtk_widget_child_focus(add_row(self->folder_list, empty), GTK_DIR_TAB_FORWARD);
}

/* The rows follow the file, or the next edit would write an outdated list over it. */
static void fill_list(QuernSearchPathsPage *self, const char *key)
{
    GtkListBox *list = g_str_equal(key, "source-map") ? self->substitution_list : self->folder_list;
    g_autoptr(GVariant) values = g_settings_get_value(self->settings, key);
    g_autoptr(GVariant) shown = g_variant_ref_sink(collect_rows(self, list));
    if (g_variant_equal(values, shown))
        return;
    while (get_row(list, 0))
        gtk_list_box_remove(list, GTK_WIDGET(get_row(list, 0)));
    for (gsize i = 0; i < g_variant_n_children(values); i++) {
        g_autoptr(GVariant) value = g_variant_get_child_value(values, i);
        add_row(list, value);
    }
}

static gpointer count_files(gpointer finder)
{
    GObject *result = g_object_new(G_TYPE_OBJECT, NULL);
    g_object_set_data_full(result, "counts", quern_finder_count(finder),
                           (GDestroyNotify)g_array_unref);
    return result;
}

/* Rows that are not stored yet come last in their list, and have no count. */
static void take_counts(gpointer result, gpointer owner)
{
    QuernSearchPathsPage *self = owner;
    const GArray *counts = g_object_get_data(result, "counts");
    g_autoptr(GVariant) substitutions = g_settings_get_value(self->settings, "source-map");
    guint n_substitutions = (guint)g_variant_n_children(substitutions);
    for (guint i = 0; i < counts->len; i++) {
        QuernSearchPathRow *row = i < n_substitutions
                                      ? get_row(self->substitution_list, i)
                                      : get_row(self->folder_list, i - n_substitutions);
        if (row)
            quern_search_path_row_set_count(row, g_array_index(counts, guint, i));
    }
}

/* By the stored search paths alone, without those of the command line. */
static void request_counts(QuernSearchPathsPage *self)
{
    QuernProfile *profile = quern_session_get_profile(self->session);
    if (profile)
        quern_worker_run(self->worker, count_files,
                         quern_settings_make_finder(self->settings, NULL, profile), g_object_unref);
}

static void quern_search_paths_page_dispose(GObject *object)
{
    QuernSearchPathsPage *self = QUERN_SEARCH_PATHS_PAGE(object);
    g_clear_pointer(&self->worker, quern_worker_free);
    G_OBJECT_CLASS(quern_search_paths_page_parent_class)->dispose(object);
}

static void quern_search_paths_page_class_init(QuernSearchPathsPageClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_search_paths_page_dispose;
    g_type_ensure(QUERN_TYPE_SETTINGS_BAR);
    QUERN_SET_TEMPLATE("search-paths-page");
    QUERN_BIND_CHILDREN(QuernSearchPathsPage, settings_bar, substitution_list, folder_list);
    QUERN_BIND_CHILDREN(QuernSearchPathsPage, sysroot_row, editor_row);
    QUERN_BIND_CALLBACKS(add_substitution, add_folder);
}

static void quern_search_paths_page_init(QuernSearchPathsPage *self)
{
    self->worker = quern_worker_new(take_counts, self);
    gtk_widget_init_template(GTK_WIDGET(self));
}

AdwPreferencesPage *quern_search_paths_page_new(QuernSession *session)
{
    g_return_val_if_fail(quern_session_get_settings(session), NULL);

    QuernSearchPathsPage *self = g_object_new(QUERN_TYPE_SEARCH_PATHS_PAGE, NULL);
    self->session = quern_keep(self, session);
    self->settings = quern_keep(self, quern_session_get_settings(session));
    quern_follow(self, self->settings, "changed::source-map", fill_list);
    quern_follow(self, self->settings, "changed::source-folders", fill_list);
    fill_list(self, "source-map");
    fill_list(self, "source-folders");
    g_settings_bind(self->settings, "sysroot", self->sysroot_row, "text", G_SETTINGS_BIND_DEFAULT);
    g_settings_bind(self->settings, "editor", self->editor_row, "text", G_SETTINGS_BIND_DEFAULT);
    quern_follow(self, session, "changed", request_counts);
    quern_follow(self, session, "search-paths-changed", request_counts);
    request_counts(self);
    quern_settings_bar_set_settings(self->settings_bar, self->settings);
    return ADW_PREFERENCES_PAGE(self);
}
