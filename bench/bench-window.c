/* Times the real application from the inside, and prints a label and a figure on each line.
 *
 *   bench-window load|use|inline PROFILE
 *   bench-window reopen PROFILE OTHER */
#include "gtk/app/quern-application.h"
#include "gtk/views/quern-view.h"
#include "settings/quern-settings.h"
#include "window-driver.h"

#include <malloc.h>

enum {
    SETTLE_US = 400 * 1000,
    N_WARM_UPS = 4,
    N_REOPENINGS = 20,
};

static const char *const views[] = {"flame",  "treemap",  "graph",  "tree",
                                    "source", "assembly", "events", "overview"};

static gint64 work_start;
static gint64 longest_stall;
static gint64 window_time;
static gint64 rows_time;

/* The main loop is stalled from one wait for events to the next. */
static int poll_and_time(GPollFD *fds, guint n_fds, int timeout)
{
    if (work_start > 0)
        longest_stall = MAX(longest_stall, g_get_monotonic_time() - work_start);
    int n_ready = g_poll(fds, n_fds, timeout);
    work_start = window_time > 0 ? g_get_monotonic_time() : 0;
    return n_ready;
}

static gboolean tick(gpointer unused)
{
    return G_SOURCE_CONTINUE;
}

static void settle(void)
{
    for (gint64 end = g_get_monotonic_time() + SETTLE_US; g_get_monotonic_time() < end;)
        g_main_context_iteration(NULL, TRUE);
}

static void report_stall(const char *label)
{
    settle();
    g_print("%s\t%.1f\n", label, (double)longest_stall / 1000);
    longest_stall = 0;
}

static void note_frame(GtkWindow *window)
{
    window_time = window_time > 0 ? window_time : g_get_monotonic_time();
    if (rows_time == 0 && count_rows(find_table(window, "functions")) > 0)
        rows_time = g_get_monotonic_time();
}

static void await_load(GtkWindow *window)
{
    while (!g_str_has_suffix(gtk_window_get_title(window), "— Quern"))
        g_main_context_iteration(NULL, TRUE);
    settle();
}

static void act(gpointer widget, const char *label, const char *action, const char *parameter)
{
    gtk_widget_activate_action(widget, action, parameter ? "s" : NULL, parameter);
    report_stall(label);
}

static void use(GtkWindow *window)
{
    static const char *const searches[] = {"t", "tr", "tree", "tree_no", "zzz", ""};
    static const char *const columns[] = {"name", "location", "calls", "inclusive", "self"};
    static const char *const groupings[] = {"object", "file", "class", "cycle", "none"};
    QuernTableView *list = find_table(window, "functions");
    longest_stall = 0;
    for (guint round = 0; round < 2; round++) {
        for (gsize i = 0; i < G_N_ELEMENTS(searches); i++) {
            gtk_editable_set_text(find_by_id(window, "search_entry"), searches[i]);
            report_stall("Search");
        }
        for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
            act(list, "Sort", "table.sort", columns[i]);
        for (gsize i = 0; i < G_N_ELEMENTS(groupings); i++)
            act(list, "Group", "functions.group", groupings[i]);
        for (guint i = 0; i < G_N_ELEMENTS(views); i++) {
            act(window, "Change the view", "win.show-view", views[i]);
            quern_table_model_move_cursor(quern_view_get_model(find_by_id(window, "functions")), i);
            report_stall("Select a function");
        }
        act(window, "Enlarge, or show all panes", "panes.enlarge", NULL);
        act(window, "Enlarge, or show all panes", "panes.enlarge", NULL);
        act(window, "Back", "win.back", NULL);
        act(window, "Go to anything", "win.go-to", NULL);
        gtk_editable_set_text(find_by_id(window, "go_to_entry"), "tree");
        report_stall("Go to anything");
        g_signal_emit_by_name(find_by_id(window, "go_to_entry"), "activate");
        report_stall("Go to anything");
        act(window, "Split or merge", "win.split", NULL);
    }
}

/* The list is sorted again and again meanwhile, as a user might. */
static void await_inlining(GtkWindow *window)
{
    QuernSession *session = quern_window_get_session(QUERN_WINDOW(window));
    longest_stall = 0;
    while (!quern_session_get_context(session)->costs->profile->inlining) {
        gtk_widget_activate_action(GTK_WIDGET(find_table(window, "functions")), "table.sort", "s",
                                   "self");
        settle();
    }
    g_print("Inlined functions after the window\t%.1f\n",
            (double)(g_get_monotonic_time() - window_time) / 1000);
    report_stall("Longest stall meanwhile");
}

static guint count_entries(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    guint count = 0;
    while (g_dir_read_name(entries))
        count++;
    return count;
}

typedef struct {
    double kib;
    double n_files;
} Holdings;

static Holdings count_holdings(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (Holdings){(double)(heap.uordblks + heap.hblkhd) / 1024, count_entries("/proc/self/fd")};
}

static void open_and_look(GtkWindow *window, const char *path)
{
    quern_opener_open(quern_window_get_opener(QUERN_WINDOW(window)),
                      (const char *const[]){path, NULL}, QUERN_OPEN_REPLACE);
    await_load(window);
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
        gtk_widget_activate_action(GTK_WIDGET(window), "win.show-view", "s", views[i]);
        settle();
    }
    /* Work that is under way holds memory of its own. */
    QuernSession *session = quern_window_get_session(QUERN_WINDOW(window));
    while (quern_session_get_inline_progress(session) || quern_session_is_busy(session))
        settle();
    settle();
}

/* Opening a profile closes the one before. The first rounds fill the toolkit's caches. The count is
 * taken with the other profile open, since hidden views may or may not still hold the first one's
 * figures from before inlining. */
static void reopen(GtkWindow *window, char **paths)
{
    Holdings before = {0};
    for (guint round = 0; round < N_WARM_UPS + N_REOPENINGS; round++) {
        before = round == N_WARM_UPS ? count_holdings() : before;
        open_and_look(window, paths[round % 2]);
    }
    Holdings after = count_holdings();
    g_print("Heap in use, KiB\t%.0f\nOpen files\t%.0f\n", after.kib - before.kib,
            after.n_files - before.n_files);
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc != 3 + g_str_equal(argv[1], "reopen"))
        return EXIT_FAILURE;
    quern_init_process();
    gtk_init();
    int status;
    g_autoptr(QuernApplication) application = quern_application_new();
    if (!quern_application_parse(application, (char *[]){argv[0], argv[2], NULL}, &status) ||
        !g_application_register(G_APPLICATION(application), NULL, NULL))
        return EXIT_FAILURE;
    g_application_activate(G_APPLICATION(application));
    GtkWindow *window = gtk_application_get_windows(GTK_APPLICATION(application))->data;
    g_signal_connect_object(gtk_widget_get_frame_clock(GTK_WIDGET(window)), "after-paint",
                            G_CALLBACK(note_frame), window, G_CONNECT_SWAPPED);
    g_main_context_set_poll_func(NULL, poll_and_time);
    g_timeout_add(20, tick, NULL);
    await_load(window);
    if (g_str_equal(argv[1], "use")) {
        use(window);
    } else if (g_str_equal(argv[1], "inline")) {
        await_inlining(window);
    } else if (g_str_equal(argv[1], "reopen")) {
        reopen(window, &argv[2]);
    } else {
        g_print("First rows\t%.1f\n", (double)(rows_time - window_time) / 1000);
        report_stall("Loading");
    }
    return EXIT_SUCCESS;
}
