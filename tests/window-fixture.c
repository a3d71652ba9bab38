#include "window-fixture.h"

#include "gtk/app/quern-application.h"
#include "settings/quern-settings.h"

#define ONE_VIEW                                                                                   \
    "above:76 beside:39 functions "                                                                \
    "overview,flame,treemap,graph,tree,source,assembly,control-flow,events,parts "                 \
    "beside:50 callers callees"

static gint is_checking_leaks;
static GtkApplication *application;
GSettings *settings;
QuernMine mine = QUERN_MINE_OFF;
const char *first_layout = ONE_VIEW;
QuernWindow *window;
QuernTableView *list;

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

void __sanitizer_malloc_hook(const volatile void *memory, size_t size);

/* GLib drops its first table of quarks on purpose, and GTK's file chooser leaks. They
 * have no frame pointers, so a suppression could not tell that from a leak of ours. */
void __sanitizer_malloc_hook(const volatile void *memory, size_t size)
{
    if (!g_atomic_int_get(&is_checking_leaks))
        __lsan_ignore_object((const void *)memory);
}
#endif

GtkFileChooserNative *__real_gtk_file_chooser_native_new(const char *title, GtkWindow *parent,
                                                         GtkFileChooserAction action,
                                                         const char *accept, const char *cancel);
GtkFileChooserNative *__wrap_gtk_file_chooser_native_new(const char *title, GtkWindow *parent,
                                                         GtkFileChooserAction action,
                                                         const char *accept, const char *cancel);

/* A chooser's threads outlive it, so checking ends for good. Such tests come last in a suite. */
GtkFileChooserNative *__wrap_gtk_file_chooser_native_new(const char *title, GtkWindow *parent,
                                                         GtkFileChooserAction action,
                                                         const char *accept, const char *cancel)
{
    g_atomic_int_set(&is_checking_leaks, FALSE);
    return __real_gtk_file_chooser_native_new(title, parent, action, accept, cancel);
}

const char *sample(const char *name)
{
    return g_test_get_filename(G_TEST_DIST, "profiles", name, NULL);
}

const char *write_file(const char *name, const char *text)
{
    char *path = g_build_filename(g_get_home_dir(), name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_test_queue_free(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(!text || g_file_set_contents(path, text, -1, NULL));
    return path;
}

gboolean has_title(const char *title)
{
    return g_str_equal(gtk_window_get_title(GTK_WINDOW(window)), title);
}

gboolean is_selected(const char *name)
{
    return g_str_equal(gtk_label_get_text(find_by_id(window, "name_label")), name);
}

gboolean heading_has(const char *text)
{
    return strstr(gtk_label_get_text(find_by_id(window, "figures_label")), text) ||
           strstr(gtk_label_get_text(find_by_id(window, "remark_label")), text);
}

gboolean is_in_sight(const char *view)
{
    return gtk_widget_get_mapped(find_by_id(window, view));
}

void start_opening(const char *path, QuernOpenFlags flags)
{
    quern_opener_open(quern_window_get_opener(window), (const char *const[]){path, NULL}, flags);
}

void await_profile(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *title = g_strconcat(name, " — Quern", NULL);
    wait_until(has_title(title));
}

void open_profile(const char *path)
{
    start_opening(path, QUERN_OPEN_REPLACE);
    await_profile(path);
}

void open_window(void)
{
    static const char *const choices[] = {"grouping", "flame-inverted", "treemap-kind", "tree-kind",
                                          "places"};
    for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
        g_settings_reset(settings, choices[i]);
    g_settings_set_string(settings, "layout", first_layout);
    first_layout = ONE_VIEW;
    reopen_window();
}

void reopen_window(void)
{
    g_autoptr(QuernSession) session = quern_session_new(settings);
    g_autoptr(QuernOpener) opener = quern_opener_new(session);
    quern_session_start_pruned(session, NULL, mine);
    window = quern_window_new(application, opener);
    list = find_table(window, "functions");
    gtk_window_present(GTK_WINDOW(window));
    focus_window(window);
}

void close_window(void)
{
    gpointer profile = quern_session_get_profile(quern_window_get_session(window));
    if (profile)
        g_object_add_weak_pointer(profile, &profile);
    g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
    gtk_window_destroy(GTK_WINDOW(window));
    wait_until(profile == NULL && window == NULL);
}

void set_up_application(int *argc, char ***argv)
{
    g_atomic_int_set(&is_checking_leaks, TRUE);
    g_test_init(argc, argv, NULL);
    application = GTK_APPLICATION(quern_application_new());
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    /* GTK leaks a date whenever it looks for recent files that are too old. */
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE,
                 "gtk-recent-files-max-age", -1, NULL);
    settings = quern_settings_new();
}
