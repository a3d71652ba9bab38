/* The real window on an X server, driven by real keys and clicks, with warnings fatal. */
#include "gtk/app/quern-warnings-window.h"
#include "window-fixture.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define CACHE                                                                                      \
    "events: Ir Dr Dw I1mr D1mr D1mw\nfn=busy\n1 1000 90 10 0 1 0\nfn=missing\n1 10 5 5 1 4 1\n"

static void test_browsing(void)
{
    open_window();
    g_assert_nonnull(find_text(window, "valgrind --tool=callgrind"));
    open_profile(sample("callgrind319-sqlite.out"));
    g_assert_cmpuint(count_rows(list), ==, 1207);
    wait_until(find_text(
        window, "1,207 functions · percentages are of the total, 20,131,001 instructions"));

    xdotool("type 3_step");
    wait_until(count_rows(list) == 1 &&
               row_starts(list, 0,
                          "85.7% 17.2 M | <0.1% 1,475 | 15 | sqlite3_step | libsqlite3.so.0.8.6"));
    xdotool("key Return");
    wait_until(is_selected("sqlite3_step") && heading_has("85.7% inclusive (17,246,719)"));

    QuernTableView *callees = find_table(window, "callees");
    wait_until(row_starts(callees, 0, "85.7% 17.2 M | 15 | 1.15 M | sqlite3VdbeExec"));
    click_at(await_exactly(callees, "sqlite3VdbeExec"), 60, 2);
    wait_until(is_selected("sqlite3VdbeExec") &&
               find_text(find_table(window, "callers"), "sqlite3_step"));
    xdotool("key alt+Left");
    wait_until(is_selected("sqlite3_step"));
    xdotool("key alt+Right");
    wait_until(is_selected("sqlite3VdbeExec"));
    xdotool("click 8");
    wait_until(is_selected("sqlite3_step"));
    xdotool("click 9");
    wait_until(is_selected("sqlite3VdbeExec"));
    /* Presses with no frame between them all count, and leave the next click alone. */
    xdotool("click --repeat 5 --delay 0 9 click --repeat 2 --delay 0 8");
    wait_until(!is_selected("sqlite3VdbeExec") && !is_selected("sqlite3_step"));
    xdotool("click --repeat 5 --delay 0 9 mousemove_relative 1 1");
    wait_until(is_selected("sqlite3VdbeExec"));

    xdotool("key ctrl+f Escape");
    wait_until(count_rows(list) == 1207);
    click(await_exactly(list, "Self"));
    wait_until(row_starts(list, 0, "85.7% 17.2 M | 30.3% 6.10 M | 15 | sqlite3VdbeExec"));
    g_assert_cmpuint(quern_table_view_get_selected(list), ==, 0);
    click(await_exactly(list, "Self"));
    wait_until(quern_table_view_get_selected(list) == 1206);

    xdotool("key ctrl+r");
    wait_until(find_text(window, "percentages are of sqlite3VdbeExec"));
    close_window();
}

static void test_levels_groups_and_search(void)
{
    open_window();
    open_profile(sample("callgrind327-callers2-recs3.out"));
    wait_until(is_selected("main"));
    click(find_by_id(window, "regex_button"));
    xdotool("type ^fi(");
    wait_until(gtk_widget_get_mapped(find_by_id(window, "search_error")));
    xdotool("type b)$");
    wait_until(count_rows(list) == 1 && !gtk_widget_get_mapped(find_by_id(window, "search_error")));
    xdotool("key Down");
    wait_until(is_selected("fib"));
    xdotool("key Right");
    wait_until(count_rows(list) == 4 && find_text(list, "depth 3 and deeper, from phase ← main"));
    click_at(await_exactly(list, "fib"), 8, 1);
    wait_until(count_rows(list) == 1);

    xdotool("key ctrl+f Escape ctrl+l");
    wait_until(is_selected("fib'phase'main") && heading_has("This is fib: from phase ← main"));
    xdotool("key ctrl+l");
    wait_until(is_selected("fib"));

    gtk_widget_activate_action(find_by_id(window, "functions"), "functions.group", "s", "cycle");
    wait_until(count_rows(list) == 2);
    click_at(await_exactly(list, "even ↔ odd"), 60, 2);
    wait_until(count_rows(list) == 4 && row_starts(list, 2, "4.4% 538"));
    close_window();
}

static void test_names_are_text_and_can_be_copied(void)
{
    const char *name = "std::map<std::string, <b>bold</b> &amp; long>::at(int)";
    g_autofree char *text = g_strdup_printf(
        "cmd: <i>\xff\nevents: <u>\nfl=<s>\nfn=%s\n1 5\nfn=\033\xfe\n1 1\n<x>\n", name);
    open_window();
    open_profile(write_file("<a>_&.out", text));
    click(await_exactly(list, "std::map<…>::at(int)"));
    xdotool("key ctrl+c");
    wait_until(clipboard_has(name));
    xdotool("key ctrl+shift+c");
    wait_until(clipboard_has("\\x1b\\xfe,<s>,,1,1,0,false\n"));

    const char *saved = write_file("saved.csv", NULL);
    xdotool("key ctrl+s");
    choose_file(saved);
    g_autofree char *csv = NULL;
    wait_until(find_text(window, "Saved"));
    g_assert_true(g_file_get_contents(saved, &csv, NULL, NULL));
    g_assert_true(g_str_has_prefix(csv, "name,file,object,inclusive <u>,"));

    focus_window(window);
    click(await_exactly(window, "2 warnings"));
    wait_until(find_window(QUERN_TYPE_WARNINGS_WINDOW));
    GtkWindow *warnings = find_window(QUERN_TYPE_WARNINGS_WINDOW);
    g_assert_nonnull(find_text(warnings, "not of the callgrind format: “<x>”"));
    g_assert_nonnull(find_text(warnings, "<a>_&.out, line 8"));
    gtk_window_destroy(warnings);
    close_window();
}

static void test_events_and_formulas(void)
{
    open_window();
    open_profile(write_file("cache.out", CACHE));
    xdotool("key alt+9");
    wait_until(find_text(find_table(window, "events"), "D1 miss rate"));
    xdotool("key ctrl+e");
    click(await_exactly(find_by_id(window, "event_chooser"), "L1 misses"));
    wait_until(row_starts(list, 0, "85.7% 6 | 85.7% 6 | missing"));
    quern_session_show_event_column(quern_window_get_session(window), "D1rate", TRUE);
    wait_until(row_starts(list, 0, "85.7% 6 | 85.7% 6 | missing | 50.0% | 50.0%"));

    focus_window(window);
    xdotool("key ctrl+comma");
    wait_until(find_window(ADW_TYPE_PREFERENCES_WINDOW));
    GtkWindow *preferences = find_window(ADW_TYPE_PREFERENCES_WINDOW);
    focus_window(preferences);
    click(await_exactly(preferences, "Events"));
    click(find_by_id(preferences, "name_row"));
    xdotool("type Data");
    click(find_by_id(preferences, "formula_row"));
    xdotool("type 'Dr +'");
    wait_until(find_text(preferences, "An event name is needed at the end"));
    g_assert_false(gtk_widget_get_sensitive(find_by_id(preferences, "save_button")));
    xdotool("type ' 2 Dw'");
    xdotool("key Return");
    wait_until(find_text(preferences, "Dr + 2 Dw"));
    gtk_window_destroy(preferences);

    click_at(await_exactly(find_table(window, "events"), "Data"), 20, 2);
    wait_until(row_starts(list, 0, "88.0% 110 | 88.0% 110 | busy"));
    g_settings_reset(settings, "formulas");
    wait_until(!find_text(window, "88.0%"));
    close_window();
}

static void test_parts(void)
{
    write_file("run.7", "");
    write_file("run.7-01", "part: 2\nthread: 1\nevents: Ir\nfn=main\n1 70\n");
    const char *dump = write_file(
        "run.7.1-02",
        "part: 1\nthread: 2\ndesc: Trigger: by hand\nevents: Ir\nfn=main\n1 10\nfn=work\n1 20\n");
    open_window();
    open_profile(dump);
    wait_until(gtk_info_bar_get_revealed(find_by_id(window, "run_bar")));
    click(await_exactly(window, "Open the Whole Run"));
    wait_until(has_title("run.7 — Quern") && find_text(window, "Also opened 2 other files"));

    g_assert_cmpint(unlink(dump), ==, 0);
    click(await_exactly(window, "2 Parts"));
    QuernTableView *parts = find_table(window, "parts");
    wait_until(row_starts(parts, 0, "1 | 2 | 30.0% 30 | 33.3% 10 | work | by hand"));
    click(await_exactly(parts, "by hand"));
    xdotool("key space");
    wait_until(find_text(window, "1 of 2 Parts") && count_rows(list) == 1 &&
               row_starts(list, 0, "100% 70"));
    click(await_exactly(window, "Only Its Thread"));
    wait_until(row_starts(list, 0, "66.7% 20"));
    click(await_exactly(window, "All Parts"));
    wait_until(row_starts(list, 0, "80.0% 80"));

    start_opening(write_file("more", "events: Dr Ir\nfn=work\n1 5 100\n"), QUERN_OPEN_ADD);
    wait_until(has_title("run.7 and 1 more — Quern") && row_starts(list, 0, "60.0% 120"));
    g_assert_true(is_selected("main"));
    close_window();
}

/* Returns the writing end of a pipe that the window has begun to load. */
static int open_pipe(const char *name)
{
    const char *path = write_file(name, NULL);
    g_assert_cmpint(mkfifo(path, 0600), ==, 0);
    start_opening(path, QUERN_OPEN_REPLACE);
    int pipe = open(path, O_WRONLY | O_CLOEXEC);
    g_assert_cmpint(dprintf(pipe, "events: Ir\nsummary: 180300\n"), >, 0);
    return pipe;
}

static void feed_functions(int pipe, int first, int last)
{
    for (int i = first; i <= last; i++)
        g_assert_cmpint(dprintf(pipe, "fn=f%d\n1 %d\n", i, i), >, 0);
}

static void test_browsing_while_loading(void)
{
    open_window();
    int pipe = open_pipe("slow");
    feed_functions(pipe, 1, 500);
    wait_until(count_rows(list) == 500 && find_text(window, "these figures are partial"));
    g_assert_true(has_title("Loading slow…"));
    wait_until(find_text(window, "Partial: 500 functions so far · percentages are of the total "
                                 "that the file’s header states, 180,300"));
    click(await_exactly(list, "f497"));
    wait_until(is_selected("f497"));
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(find_by_id(list, "column_view"));
    xdotool("click --repeat 4 5 sleep 0.5");
    double offset = gtk_adjustment_get_value(scroll);
    g_assert_cmpfloat(offset, >, 0);

    feed_functions(pipe, 501, 600);
    wait_until(count_rows(list) == 600);
    close(pipe);
    wait_until(has_title("slow — Quern"));
    xdotool("sleep 0.2");
    g_assert_true(is_selected("f497"));
    g_assert_cmpuint(quern_table_view_get_selected(list), ==, 103);
    g_assert_cmpfloat_with_epsilon(gtk_adjustment_get_value(scroll), offset, 10);
    g_assert_null(find_text(window, "artial"));
    close_window();
}

static void test_failed_loads_leave_the_open_profile(void)
{
    open_window();
    open_profile(sample("relative-positions.out"));
    click(await_exactly(list, "f"));

    int pipe = open_pipe("cancelled");
    feed_functions(pipe, 1, 50);
    wait_until(count_rows(list) == 50);
    click(await_exactly(window, "Cancel"));
    wait_until(has_title("relative-positions.out — Quern") && count_rows(list) == 2 &&
               is_selected("f"));
    close(pipe);

    pipe = open_pipe("broken");
    feed_functions(pipe, 1, 50);
    wait_until(count_rows(list) == 50);
    g_assert_cmpint(dprintf(pipe, "1 99999999999999999999999\n"), >, 0);
    wait_until(find_window(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_nonnull(find_text(find_window(ADW_TYPE_MESSAGE_DIALOG), "broken:103: overflow"));
    gtk_window_destroy(find_window(ADW_TYPE_MESSAGE_DIALOG));
    wait_until(has_title("relative-positions.out — Quern") && count_rows(list) == 2 &&
               is_selected("f"));
    close(pipe);
    close_window();
}

static void drag_onto_window(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GdkContentProvider) content = gdk_content_provider_new_typed(G_TYPE_FILE, file);
    GtkWidget *source = g_object_new(GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 80,
                                     "default-height", 80, NULL);
    gtk_widget_add_controller(source, g_object_new(GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
    gtk_window_present(GTK_WINDOW(source));
    focus_window(source);
    xdotool("mousemove 20 20 mousedown 1 sleep 0.3 mousemove 60 60 sleep 0.3 mousemove 400 300 "
            "sleep 0.3 mousemove 420 320 sleep 0.5 mouseup 1");
    await_profile(path);
    gtk_window_destroy(GTK_WINDOW(source));
}

static void test_ways_to_open(void)
{
    const char *chosen = write_file("chosen.123", CACHE);
    open_window();
    xdotool("key ctrl+o");
    choose_file(chosen);
    await_profile(chosen);
    drag_onto_window(write_file("dropped", CACHE));
    close_window();

    open_window();
    click(await_exactly(window, "chosen.123"));
    await_profile(chosen);
    close_window();
}

static gboolean is_whole_in(GtkWidget *widget, gpointer container)
{
    graphene_rect_t bounds;
    return gtk_widget_compute_bounds(widget, container, &bounds) &&
           bounds.origin.x + bounds.size.width <= (float)gtk_widget_get_width(container) &&
           bounds.origin.y >= 0 &&
           bounds.origin.y + bounds.size.height <= (float)gtk_widget_get_height(container);
}

static void test_small_window(void)
{
    g_settings_set_int(settings, "window-width", 1000);
    open_window();
    open_profile(write_file("small", "part: 1\nevents: Ir\nfn=main\n1 5\npart: 2\nfn=other\n1 3\n"
                                     "cfn=main\ncalls=1 0\n1 2\n"));
    wait_until(is_whole_in(await_exactly(list, "main"), list));
    wait_until(!gtk_widget_get_visible(find_by_id(window, "right_column")));

    /* The tabs have become a menu. */
    gpointer tabs = gtk_widget_get_ancestor(await_exactly(window, "Overview"), ADW_TYPE_SQUEEZER);
    wait_until(!find_text(tabs, "Parts"));
    click(await_exactly(tabs, "Overview"));
    click(await_exactly(tabs, "Parts"));
    wait_until(gtk_widget_get_focus_child(find_by_id(window, "parts")));
    xdotool("key Down space");
    await_exactly(window, "1 of 2 Parts");
    close_window();
    g_settings_reset(settings, "window-width");
}

static void test_rows_above_a_revealed_one_are_shown(void)
{
    for (guint rank = 8; rank < 400; rank *= 6) {
        g_autoptr(GString) text = g_string_new("events: Ir\n");
        for (guint i = 0; i < 400; i++)
            g_string_append_printf(text, "fn=f%u\n1 %u\n", i, 1000 - i);
        g_autofree char *name = g_strdup_printf("f%u", rank);
        open_window();
        start_opening(write_file("ranks", text->str), QUERN_OPEN_REPLACE);
        /* One step at a time, so as to select before the list has been drawn. */
        while (count_rows(list) == 0)
            g_main_context_iteration(NULL, TRUE);
        QuernSession *session = quern_window_get_session(window);
        const QuernCosts *costs = quern_session_get_context(session)->costs;
        g_autoptr(GArray) rows = quern_lookup_name(costs, name);
        quern_session_select(session, costs, g_array_index(rows, guint32, 0));
        gpointer model = gtk_column_view_get_model(find_by_id(list, "column_view"));
        wait_until(g_list_model_get_n_items(model) == 400 &&
                   gtk_widget_get_height(GTK_WIDGET(list)) > 0);
        for (guint i = rank - 7; i <= rank; i++) {
            g_autofree char *above = g_strdup_printf("f%u", i);
            wait_until(is_whole_in(await_exactly(list, above), list));
        }
        close_window();
    }
}

static void test_my_code_and_chips(void)
{
    mine = QUERN_MINE_IF_MIXED;
    open_window();
    mine = QUERN_MINE_OFF;
    open_profile(sample("shared-helper.out"));
    wait_until(find_text(window, "Libraries are hidden") && count_rows(list) == 4);
    click(await_exactly(list, "load"));
    xdotool("key f");
    await_exactly(window, "70.0% of the run is shown");
    xdotool("key m");
    wait_until(count_rows(list) == 3);
    press_at(await_exactly(list, "copy"), 5, 5, "click 3");
    click(await_exactly(window, "Collapse"));
    await_exactly(window, "Collapse: copy");
    gtk_widget_activate_action(find_by_id(window, "share_label"), "prunes.copy", NULL);
    wait_until(clipboard_has("--no-mine --focus='load' --collapse='copy'"));
    click(await_exactly(window, "Focus: load"));
    await_exactly(window, "100% of the run is shown");
    xdotool("key alt+Left");
    await_exactly(window, "70.0% of the run is shown");
    close_window();
}

int main(int argc, char **argv)
{
    set_up_application(&argc, &argv);
    g_test_add_func("/window/browsing", test_browsing);
    g_test_add_func("/window/levels-groups-and-search", test_levels_groups_and_search);
    g_test_add_func("/window/events-and-formulas", test_events_and_formulas);
    g_test_add_func("/window/parts", test_parts);
    g_test_add_func("/window/browsing-while-loading", test_browsing_while_loading);
    g_test_add_func("/window/failed-loads-leave-the-open-profile",
                    test_failed_loads_leave_the_open_profile);
    g_test_add_func("/window/small-window", test_small_window);
    g_test_add_func("/window/rows-above-a-revealed-one-are-shown",
                    test_rows_above_a_revealed_one_are_shown);
    g_test_add_func("/window/my-code-and-chips", test_my_code_and_chips);
    g_test_add_func("/window/names-are-text-and-can-be-copied",
                    test_names_are_text_and_can_be_copied);
    g_test_add_func("/window/ways-to-open", test_ways_to_open);
    return g_test_run();
}
