/* Panes, Go to Anything, the way back, and running again, in the real window. */
#include "gtk/app/quern-recent.h"
#include "gtk/app/quern-record-window.h"
#include "gtk/panes/quern-pane-area.h"
#include "session/quern-picture-model.h"
#include "window-fixture.h"

#include <glib/gstdio.h>
#include <utime.h>

static graphene_rect_t locate(const char *id)
{
    graphene_rect_t bounds;
    await_layout(GTK_WIDGET(window));
    g_assert_true(gtk_widget_compute_bounds(find_by_id(window, id), GTK_WIDGET(window), &bounds));
    return bounds;
}

static gboolean has_keyboard(const char *id)
{
    return gtk_widget_get_focus_child(find_by_id(window, id)) && is_in_sight(id);
}

static void go_to(const char *typed)
{
    xdotool("key ctrl+k");
    wait_until(is_in_sight("go_to_entry"));
    xdotool("type '%s'", typed);
    xdotool("key Return");
    wait_until(!is_in_sight("go_to_entry"));
}

static void open_compact(const char *path)
{
    first_layout = "";
    open_window();
    open_profile(path);
}

static void test_panes_by_keys(void)
{
    open_compact(sample("shared-helper.out"));
    g_assert_true(is_in_sight("overview") && is_in_sight("source") && is_in_sight("callees"));
    await_exactly(window, "100% inclusive (1,000) · 10.0% in itself (100)");
    xdotool("key alt+Down");
    wait_until(has_keyboard("callees"));
    xdotool("key F6");
    wait_until(has_keyboard("overview"));

    xdotool("key alt+2 ctrl+alt+r");
    wait_until(has_keyboard("flame") && is_in_sight("overview"));
    g_assert_cmpfloat(locate("flame").origin.x, >, locate("overview").origin.x);
    xdotool("key F9");
    wait_until(!is_in_sight("functions") && !is_in_sight("source"));
    g_assert_cmpfloat(locate("flame").size.width, ==, locate("panes").size.width);
    xdotool("key F9 ctrl+alt+m");
    wait_until(has_keyboard("flame") && is_in_sight("functions") && !is_in_sight("source"));
    xdotool("key ctrl+alt+w ctrl+b");
    wait_until(is_in_sight("source") && !is_in_sight("functions") &&
               !find_text(window, "Flame Graph"));
    xdotool("key alt+2");
    wait_until(has_keyboard("flame"));
    close_window();
}

static void test_dragging_saving_and_proportions(void)
{
    open_compact(sample("shared-helper.out"));
    press_at(
        await_exactly(window, "Call Graph"), 5, 5,
        "mousedown 1 mousemove_relative 20 40 sleep 0.1 mousemove 1330 600 sleep 0.1 mouseup 1");
    wait_until(has_keyboard("graph") && is_in_sight("source") && is_in_sight("overview"));
    g_assert_cmpfloat(locate("graph").origin.x, >, locate("source").origin.x);
    press_at(find_by_id(window, "overview"), -1, 50,
             "mousedown 1 mousemove_relative 20 0 sleep 0.1 mousemove 400 200 sleep 0.1 mouseup 1");
    float share = locate("functions").size.width / locate("panes").size.width;
    g_assert_cmpfloat_with_epsilon(locate("overview").origin.x, 400, 12);

    click(find_by_id(window, "layout_button"));
    click(await_exactly(window, "Save This Layout…"));
    wait_until(find_window(ADW_TYPE_MESSAGE_DIALOG));
    focus_window(find_window(ADW_TYPE_MESSAGE_DIALOG));
    xdotool("type 'a_<b>'");
    xdotool("key Return");
    wait_until(!find_window(ADW_TYPE_MESSAGE_DIALOG));
    focus_window(window);
    go_to("one view");
    wait_until(!is_in_sight("graph"));
    go_to("Layout: a_<b>");
    wait_until(is_in_sight("graph"));
    close_window();

    g_settings_set_int(settings, "window-width", 1000);
    reopen_window();
    open_profile(sample("shared-helper.out"));
    g_assert_true(is_in_sight("graph"));
    g_assert_cmpfloat_with_epsilon(locate("functions").size.width / locate("panes").size.width,
                                   share, 0.005);
    close_window();
    g_settings_reset(settings, "window-width");
}

static void test_widths_of_format_1_carry_over(void)
{
    g_settings_set_int(settings, "window-width", 1200);
    g_settings_set_int(settings, "list-width", 360);
    g_settings_set_int(settings, "callers-width", 720);
    open_compact(sample("shared-helper.out"));
    g_assert_cmpfloat_with_epsilon(locate("functions").size.width, 360, 8);
    g_assert_cmpfloat_with_epsilon(locate("callers").size.width, 720, 8);
    close_window();
    g_settings_reset(settings, "window-width");
    g_settings_reset(settings, "list-width");
}

static GtkAdjustment *get_scroll(const char *id)
{
    return gtk_scrollable_get_vadjustment(quern_view_get_scrollable(find_by_id(window, id)));
}

/* Main calls 300 functions, each from a line of its own. */
static const char *write_long_profile(void)
{
    g_autoptr(GString) text = g_string_new("events: Ir Dr\nfl=long.c\nfn=main\n");
    g_autoptr(GString) source = g_string_new(NULL);
    for (guint i = 1; i <= 300; i++) {
        g_string_append_printf(text, "cfi=other.c\ncfn=f%u\ncalls=1 1\n%u %u %u\n", i, i, 1000 - i,
                               i);
        g_string_append_printf(source, "f%u();\n", i);
    }
    for (guint i = 1; i <= 300; i++)
        g_string_append_printf(text, "fl=other.c\nfn=f%u\n1 %u %u\n", i, 1000 - i, i);
    write_file("long/long.c", source->str);
    return write_file("long/profile", text->str);
}

static void scroll(const char *id, double position)
{
    wait_until(gtk_adjustment_get_upper(get_scroll(id)) > position + 1000);
    await_layout(GTK_WIDGET(window));
    await_layout(GTK_WIDGET(window));
    gtk_adjustment_set_value(get_scroll(id), position);
}

static gboolean is_where_it_was_left(void)
{
    return is_selected("main") && is_in_sight("tree") && find_text(window, "45,150 data reads") &&
           gtk_adjustment_get_value(get_scroll("source")) == 2000 &&
           gtk_adjustment_get_value(get_scroll("callees")) == 3000;
}

static void await_the_place(void)
{
    wait_until(is_where_it_was_left());
    for (guint i = 0; i < 5; i++)
        await_layout(GTK_WIDGET(window));
    g_assert_true(is_where_it_was_left());
}

static void test_going_to_anything_and_back(void)
{
    const char *path = write_long_profile();
    open_compact(path);
    go_to("data reads");
    go_to(">tree");
    wait_until(has_keyboard("tree") && row_starts(list, 1, "0.7% 300"));
    scroll("source", 2000);
    scroll("callees", 3000);

    go_to("f20");
    wait_until(is_selected("f20"));
    xdotool("key alt+3 alt+9");
    go_to("event instr");
    wait_until(is_in_sight("treemap") && !is_in_sight("source") &&
               find_text(window, "254,850 instructions"));
    xdotool("key alt+Left");
    await_the_place();
    xdotool("key alt+Right");
    wait_until(is_selected("f20") && is_in_sight("events") &&
               find_text(window, "254,850 instructions"));
    go_to("other.c");
    wait_until(is_selected("f1") && has_keyboard("source"));
    xdotool("key alt+Left alt+Left");
    await_the_place();

    open_profile(sample("shared-helper.out"));
    wait_until(is_in_sight("overview"));
    go_to("save");
    wait_until(is_selected("save"));
    open_profile(path);
    await_the_place();
    close_window();
    reopen_window();
    open_profile(path);
    await_the_place();
    open_profile(sample("shared-helper.out"));
    wait_until(is_selected("save"));
    close_window();
}

static void test_the_overview_starts_at_its_top_and_back_leads_to_it(void)
{
    open_compact(sample("callgrind319-sqlite.out"));
    wait_until(gtk_adjustment_get_upper(get_scroll("overview")) > 600);
    gtk_adjustment_set_value(get_scroll("overview"), 200);
    open_profile(sample("shared-helper.out"));
    await_exactly(window, "1,000 instructions in all");
    g_assert_cmpfloat(gtk_adjustment_get_value(get_scroll("overview")), ==, 0);
    gtk_widget_activate(gtk_widget_get_ancestor(
        await_exactly(find_by_id(window, "overview"), "libc.so.6"), GTK_TYPE_LIST_BOX_ROW));
    wait_until(is_in_sight("treemap"));
    xdotool("key alt+Left");
    wait_until(is_in_sight("overview"));
    close_window();
}

static void test_running_again(void)
{
    const char *script = write_file("again/script", "i=0; while [ $i -lt 5 ]; do i=$((i+1)); done");
    const char *sign = write_file("again/ran", NULL);
    g_autofree char *folder = g_path_get_dirname(script);
    g_autofree char *text = g_strdup_printf("cmd: touch %s\nevents: Ir Bcm\nfn=main\n1 5\n", sign);
    open_compact(write_file("again/foreign", text));
    xdotool("key ctrl+F5");
    wait_until(find_window(QUERN_TYPE_RECORD_WINDOW));
    gpointer form = find_window(QUERN_TYPE_RECORD_WINDOW);
    focus_window(form);
    g_assert_true(
        g_str_has_prefix(gtk_editable_get_text(find_by_id(form, "command_row")), "touch /"));
    g_assert_false(is_in_sight("record_bar"));
    gtk_editable_set_text(find_by_id(form, "command_row"), "sh script");
    gtk_editable_set_text(find_by_id(form, "folder_row"), folder);
    xdotool("key alt+r");
    wait_until(find_text(window, "sh script") && !is_in_sight("loading_bar"));

    QuernSession *session = quern_window_get_session(window);
    for (guint run = 1; run <= 2; run++) {
        g_autoptr(QuernProfile) before = g_object_ref(quern_session_get_profile(session));
        write_file("again/script",
                   run == 1 ? "i=0; while [ $i -lt 500 ]; do i=$((i+1)); done" : ":");
        focus_window(window);
        xdotool("key ctrl+F5");
        wait_until(quern_session_get_baseline(session) == before &&
                   find_text(window, "the previous run → callgrind.out.") &&
                   find_text(find_by_id(window, "compare_bar"), run == 1 ? " (+" : " (-"));
        g_assert_cmpuint(quern_session_get_profile(session)->n_events, ==, 5);
    }
    g_assert_false(g_file_test(sign, G_FILE_TEST_EXISTS));
    close_window();
}

static void write_request(const char *script, guint cost, gint64 day)
{
    g_autofree char *name = g_strdup_printf("requests/cachegrind.out.%s", script);
    g_autofree char *text =
        g_strdup_printf("cmd: /srv/%s.php\nevents: Ir\nfn=main\n1 1\nfn=work\n1 %u\nsummary: %u\n",
                        script, cost - 1, cost);
    g_assert_cmpint(g_utime(write_file(name, text), &(struct utimbuf){0, day * 86400}), ==, 0);
}

static void test_a_folder_of_profiles(void)
{
    write_request("cart", 100, 1);
    write_request("home", 20, 2);
    open_window();
    start_opening(write_file("requests", NULL), QUERN_OPEN_REPLACE);
    QuernTableView *rows = find_table(window, "folder_page");
    wait_until(has_title("requests — Quern") &&
               row_starts(rows, 1, "1970-01-02 | /srv/cart.php | 100 |"));
    write_request("login", 3, 3);
    wait_until(row_starts(rows, 0, "1970-01-04 | /srv/login.php | 3 |"));

    xdotool("key Return");
    wait_until(has_title("cachegrind.out.login — Quern"));
    click(await_exactly(list, "work"));
    xdotool("key ctrl+Page_Down");
    wait_until(has_title("cachegrind.out.home — Quern") && heading_has("95.0% inclusive (19)"));
    xdotool("key ctrl+shift+l");
    wait_until(has_keyboard("folder_page") && quern_table_view_get_selected(rows) == 1);
    xdotool("key space Down space");
    wait_until(find_text(window, "2 marked"));
    click(await_exactly(window, "Compare"));
    await_exactly(window, "cachegrind.out.cart → cachegrind.out.home");
    click(find_by_id(window, "folder_button"));
    click(await_exactly(window, "Add Up the Marked"));
    await_exactly(window, "120 instructions in all");

    xdotool("key ctrl+shift+l");
    wait_until(has_keyboard("folder_page"));
    xdotool("key ctrl+s");
    choose_file(write_file("requests.csv", NULL));
    await_exactly(window, "Saved");
    focus_window(window);
    xdotool("key Escape");
    wait_until(is_in_sight("overview"));
    close_window();
}

static gboolean is_recent(const char *name)
{
    g_autoptr(GArray) recent = quern_recent_list(100);
    gboolean is_there = FALSE;
    for (guint i = 0; i < recent->len; i++)
        is_there |= g_str_equal(g_array_index(recent, QuernRecent, i).name, name);
    return is_there;
}

static void test_recent_has_only_profiles_and_offers_baselines(void)
{
    const char *old = write_file("recent/old", "events: Ir\nfn=main\n1 9\n");
    g_autofree char *picture = g_filename_to_uri(write_file("recent/a.svg", "<svg/>"), NULL, NULL);
    open_compact(old);
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), picture,
                                &(GtkRecentData){.mime_type = (char *)"image/svg+xml",
                                                 .app_name = (char *)"Quern",
                                                 .app_exec = (char *)"quern %u"});
    g_assert_true(is_recent("old") && !is_recent("a.svg"));
    open_profile(write_file("recent/new", "events: Ir\nfn=main\n1 3\n"));
    xdotool("key F10 sleep 0.2 key Return");
    gtk_widget_activate(gtk_widget_get_parent(await_exactly(window, "old — recent")));
    await_exactly(window, "old → new");
    close_window();
}

static gboolean has_cut_label(GtkWidget *widget, gconstpointer unused)
{
    if (!GTK_IS_LABEL(widget) || !gtk_widget_get_mapped(widget) ||
        !(gtk_widget_has_css_class(widget, "heading") ||
          gtk_widget_has_css_class(widget, "figure") ||
          g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), "figures_label") == 0 ||
          gtk_widget_get_ancestor(widget, GTK_TYPE_COLUMN_VIEW)))
        return FALSE;
    /* A column's title shares a box with its sort arrow. */
    gboolean is_title = gtk_widget_get_ancestor(widget, GTK_TYPE_COLUMN_VIEW) != NULL;
    GtkWidget *content = is_title ? gtk_widget_get_parent(widget) : widget;
    int needed;
    gtk_widget_measure(content, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &needed, NULL, NULL);
    int room = is_title ? gtk_widget_get_width(gtk_widget_get_parent(content))
                        : gtk_widget_get_allocated_width(widget);
    if (needed > room)
        g_printerr("“%s” needs %d, and has %d\n", gtk_label_get_text(GTK_LABEL(widget)), needed,
                   room);
    return needed > room;
}

static void test_no_heading_is_cut(void)
{
    static const char *const layouts[] = {"Compact", "Wide", "Graph Beside", "Source and"};
    g_settings_set_int(settings, "window-width", 1366);
    g_settings_set_int(settings, "window-height", 768);
    open_compact(sample("callgrind319-sqlite.out"));
    go_to("sqlite3VdbeExec");
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *command = g_strconcat("Layout: ", layouts[i], NULL);
        go_to(command);
        await_layout(GTK_WIDGET(window));
        await_layout(GTK_WIDGET(window));
        g_assert_null(find_widget(GTK_WIDGET(window), has_cut_label, NULL));
        graphene_rect_t name;
        g_assert_true(gtk_widget_compute_bounds(await_exactly(list, "sqlite3VdbeExec"),
                                                GTK_WIDGET(list), &name));
        g_assert_cmpfloat_with_epsilon(name.origin.x + name.size.width,
                                       (float)gtk_widget_get_width(GTK_WIDGET(list)), 2);
    }
    close_window();
}

static double get_picture_font(void)
{
    return quern_picture_model_get_query(quern_view_get_model(find_by_id(window, "flame")))
        ->font_size;
}

static void test_large_text(void)
{
    int dpi;
    g_object_get(gtk_settings_get_default(), "gtk-xft-dpi", &dpi, NULL);
    open_compact(sample("shared-helper.out"));
    xdotool("key alt+2");
    GtkWidget *cell = await_exactly(list, "40");
    await_layout(cell);
    graphene_size_t before = {(float)gtk_widget_get_width(cell),
                              (float)gtk_widget_get_height(cell)};
    double font = get_picture_font();
    g_object_set(gtk_settings_get_default(), "gtk-xft-dpi", 144 * 1024, NULL);
    wait_until(gtk_widget_get_width(cell) > (int)(before.width * 1.2F) &&
               gtk_widget_get_height(cell) > (int)(before.height * 1.2F) &&
               get_picture_font() > font * 1.2);
    g_object_set(gtk_settings_get_default(), "gtk-xft-dpi", dpi, NULL);
    close_window();
}

int main(int argc, char **argv)
{
    set_up_application(&argc, &argv);
    g_test_add_func("/workplace/panes-by-keys", test_panes_by_keys);
    g_test_add_func("/workplace/dragging-saving-and-proportions",
                    test_dragging_saving_and_proportions);
    g_test_add_func("/workplace/widths-of-format-1-carry-over", test_widths_of_format_1_carry_over);
    g_test_add_func("/workplace/going-to-anything-and-back", test_going_to_anything_and_back);
    g_test_add_func("/workplace/the-overview-starts-at-its-top-and-back-leads-to-it",
                    test_the_overview_starts_at_its_top_and_back_leads_to_it);
    g_test_add_func("/workplace/running-again", test_running_again);
    g_test_add_func("/workplace/recent-has-only-profiles-and-offers-baselines",
                    test_recent_has_only_profiles_and_offers_baselines);
    g_test_add_func("/workplace/no-heading-is-cut", test_no_heading_is_cut);
    g_test_add_func("/workplace/large-text", test_large_text);
    g_test_add_func("/workplace/a-folder-of-profiles", test_a_folder_of_profiles);
    return g_test_run();
}
