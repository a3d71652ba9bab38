/* The overview, the three pictures and the call tree, in a real window. */
#include "gtk/app/quern-record-window.h"
#include "gtk/widgets/quern-canvas.h"
#include "gtk/widgets/quern-legend-view.h"
#include "window-fixture.h"

static QuernCanvas *canvas;

static const QuernScene *get_scene(void)
{
    QuernPicture *picture = quern_canvas_get_picture(canvas);
    return picture ? quern_picture_get_scene(picture) : NULL;
}

static void use_picture(const char *view)
{
    canvas = find_by_id(find_by_id(window, view), "canvas");
    wait_until(gtk_widget_get_mapped(GTK_WIDGET(canvas)) && get_scene());
}

/* The first node whose tooltip starts with @text, or NULL. */
static const QuernShape *find_shape(const char *text)
{
    QuernPicture *picture = quern_canvas_get_picture(canvas);
    const QuernShape *shape;
    for (guint i = 0; picture && (shape = quern_picture_get_shape(picture, i)); i++) {
        g_autofree char *words = quern_picture_describe(picture, i);
        if (shape->role == QUERN_SHAPE_NODE && g_str_has_prefix(words, text))
            return shape;
    }
    return NULL;
}

static gboolean starts_at(const char *text)
{
    return get_scene() && find_shape(text) &&
           find_shape(text) ==
               quern_picture_get_shape(quern_canvas_get_picture(canvas), get_scene()->start);
}

static void press_shape(const char *name, const char *words)
{
    wait_until(find_shape(name));
    QuernBox box = quern_canvas_locate(canvas, find_shape(name)->box);
    press_at(GTK_WIDGET(canvas), (int)box.x + 14, (int)box.y + 9, words);
}

static gboolean legend_has(const char *view, const char *piece)
{
    g_autofree char *text =
        quern_legend_view_dup_text(find_by_id(find_by_id(window, view), "legend"));
    return strstr(text, piece) != NULL;
}

static void open_shop(const char *keys)
{
    open_window();
    open_profile(sample("shared-helper.out"));
    xdotool("key %s", keys);
}

static void test_overview(void)
{
    open_shop("alt+1");
    gpointer overview = find_by_id(window, "overview");
    await_exactly(overview, "1,000 instructions in all");
    g_assert_true(is_selected("main"));
    click(await_exactly(overview, "shop.c:30"));
    wait_until(is_selected("copy") && gtk_widget_get_mapped(find_by_id(window, "source")));
    g_assert_cmpuint(quern_session_get_marked_line(quern_window_get_session(window)).line, ==, 30);

    xdotool("key alt+1 F9");
    click(await_exactly(overview, "≈45.0%"));
    use_picture("flame");
    wait_until(starts_at("memcpy"));
    xdotool("key alt+1");
    click(await_exactly(overview, "libc.so.6"));
    use_picture("treemap");
    wait_until(starts_at("/lib/libc.so.6"));
    xdotool("key alt+1");
    click(await_exactly(overview, "--separate-callers=100"));
    wait_until(clipboard_has("--separate-callers=100"));
    click(await_exactly(overview, "Data reads"));
    await_exactly(overview, "20 data reads in all");
    close_window();
}

static void test_flame(void)
{
    open_shop("alt+2");
    use_picture("flame");
    g_assert_true(legend_has("flame", "Estimated"));
    press_shape("save", "click 1");
    wait_until(is_selected("save"));
    g_assert_true(starts_at("main"));
    xdotool("key Left Down");
    wait_until(is_selected("copy"));
    xdotool("key Return");
    wait_until(starts_at("copy") && !find_shape("save"));
    xdotool("key Escape");
    wait_until(starts_at("load"));
    click(await_exactly(find_by_id(window, "flame"), "Whole profile"));
    wait_until(starts_at("Whole profile"));

    xdotool("key ctrl+f type memc");
    wait_until(legend_has("flame", "Matches drawn: ≈60.0%"));
    xdotool("key Return");
    wait_until(starts_at("memcpy"));
    click(find_by_id(find_by_id(window, "flame"), "inverted_button"));
    wait_until(starts_at("memcpy") && find_shape("main"));
    xdotool("key alt+Left");
    wait_until(starts_at("copy"));
    close_window();
}

static void test_treemap(void)
{
    open_shop("alt+3");
    use_picture("treemap");
    press_shape("save", "click --repeat 2 --delay 30 1");
    wait_until(starts_at("save") && is_selected("save"));
    click(await_exactly(find_by_id(window, "treemap"), "main"));
    wait_until(starts_at("main"));

    press_shape("load", "click 3");
    click(await_exactly(window, "Copy Name"));
    wait_until(clipboard_has("load"));
    xdotool("key Menu");
    click(await_exactly(window, "Go To Function"));
    wait_until(starts_at("load") && is_selected("load"));

    double width = get_scene()->width;
    xdotool("key F9");
    wait_until(get_scene()->width > width);
    gtk_drop_down_set_selected(find_by_id(find_by_id(window, "treemap"), "flow_chooser"), 1);
    wait_until(starts_at("load") && find_shape("main"));
    quern_session_choose_event(quern_window_get_session(window), "Dr");
    wait_until(find_shape("load\nshop.c · shop\n25.0% inclusive (5)"));
    press_shape("load", "click 3");
    click(await_exactly(window, "Show Source"));
    wait_until(gtk_widget_get_mapped(find_by_id(window, "source")));
    close_window();
}

static double get_zoom(void)
{
    return quern_canvas_locate(canvas, (QuernBox){0, 0, 1, 1}).width;
}

static void test_call_graph(void)
{
    open_shop("alt+4");
    use_picture("graph");
    gpointer view = find_by_id(window, "graph");
    press_shape("load", "click 1");
    wait_until(is_selected("load"));
    xdotool("key Down");
    wait_until(is_selected("copy"));
    g_assert_true(starts_at("main"));
    xdotool("key Return");
    wait_until(starts_at("copy") && !find_shape("main"));

    /* The old picture stays until the new one is there. */
    QuernPicture *old = quern_canvas_get_picture(canvas);
    gtk_spin_button_set_value(find_by_id(view, "callers_spin"), 2);
    g_assert_true(quern_canvas_get_picture(canvas) == old);
    wait_until(find_shape("main"));
    gtk_spin_button_set_value(find_by_id(view, "percent_spin"), 50);
    wait_until(!find_shape("save"));
    gtk_drop_down_set_selected(find_by_id(view, "direction_chooser"), 1);
    wait_until(get_scene()->width > 3 * get_scene()->height);

    xdotool("key plus plus plus plus plus plus");
    wait_until(get_zoom() > 2);
    double left = quern_canvas_locate(canvas, (QuernBox){0}).x;
    press_at(GTK_WIDGET(canvas), 200, 8,
             "mousedown 1 mousemove_relative 30 0 sleep 0.1 mousemove_relative 30 0 sleep 0.1 "
             "mouseup 1");
    wait_until(G_APPROX_VALUE(quern_canvas_locate(canvas, (QuernBox){0}).x, left + 60, 1.5));
    g_assert_true(is_selected("copy"));
    /* The right end of the map. */
    click_point(GTK_WIDGET(canvas), gtk_widget_get_width(GTK_WIDGET(canvas)) - 24,
                gtk_widget_get_height(GTK_WIDGET(canvas)) - 22, 1);
    wait_until(quern_canvas_locate(canvas, (QuernBox){0}).x < left);
    xdotool("key 0");
    wait_until(get_scene()->width * get_zoom() < gtk_widget_get_width(GTK_WIDGET(canvas)));
    close_window();
}

static void test_tree(void)
{
    open_shop("alt+5");
    gpointer view = find_by_id(window, "tree");
    QuernTableView *tree = find_table(window, "tree");
    wait_until(count_rows(tree) == 3 && row_starts(tree, 2, "20.0% 200 | 0% 0 | 2 | save"));
    xdotool("key Down Down Right");
    wait_until(count_rows(tree) == 4 && is_selected("save"));
    xdotool("key Up asterisk");
    wait_until(row_starts(tree, 3, "45.0% ≈450 | 45.0% ≈450 |  | memcpy"));
    g_assert_cmpuint(count_rows(tree), ==, 6);
    wait_until(quern_table_view_get_selected(tree) == 3);

    gtk_drop_down_set_selected(find_by_id(view, "mode_chooser"), 2);
    wait_until(count_rows(tree) == 4 && row_starts(tree, 0, "80.0% 800 | 20.0% 200 | 2 | copy"));
    click_at(await_exactly(tree, "memcpy"), 60, 2);
    wait_until(is_selected("memcpy") && find_text(view, "calls no other"));
    gtk_drop_down_set_selected(find_by_id(view, "mode_chooser"), 3);
    wait_until(count_rows(tree) == 4 && row_starts(tree, 3, "15.0% ≈150 | 2 | save"));
    gtk_drop_down_set_selected(find_by_id(view, "mode_chooser"), 1);
    wait_until(count_rows(tree) == 2 && row_starts(tree, 1, "60.0% 600 | copy"));
    close_window();
}

static void test_no_calls(void)
{
    open_window();
    open_profile(write_file(
        "cachegrind.out.1",
        "desc: I1 cache: none\ncmd: ./a\nevents: Ir\nfl=<a>.c\nfn=f\"\\\n1 5\nsummary: 5\n"));
    await_exactly(find_by_id(window, "overview"), "<a>.c:1");
    g_assert_true(!find_text(window, "Flame Graph") && !find_text(window, "Call Graph"));
    wait_until(find_text(find_table(window, "callers"), "Cachegrind records no calls"));
    xdotool("key alt+3");
    use_picture("treemap");
    wait_until(find_shape("<a>.c") && find_shape("f\"\\"));
    close_window();
}

static void test_export_is_that_of_the_command(void)
{
    const char *from_window = write_file("window.png", NULL);
    const char *from_command = write_file("command.png", NULL);
    open_shop("alt+3");
    use_picture("treemap");
    xdotool("key ctrl+s");
    choose_file(from_window);
    wait_until(find_text(window, "Saved"));

    const char *argv[] = {g_getenv("QUERN_CLI"),
                          "export",
                          sample("shared-helper.out"),
                          "--view=treemap",
                          "--function=main",
                          "--output",
                          from_command,
                          NULL};
    g_assert_true(g_spawn_sync(NULL, (char **)argv, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL));
    g_autoptr(GMappedFile) a = g_mapped_file_new(from_window, FALSE, NULL);
    g_autoptr(GMappedFile) b = g_mapped_file_new(from_command, FALSE, NULL);
    g_autoptr(GBytes) a_bytes = g_mapped_file_get_bytes(a);
    g_autoptr(GBytes) b_bytes = g_mapped_file_get_bytes(b);
    g_assert_true(g_bytes_equal(a_bytes, b_bytes));
    close_window();
}

static void test_time(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i <= 100; i++)
        g_string_append_printf(text, "app 7 %d.0: 1 cycles:\n\t20 %s (app)\n\t10 main (app)\n\n", i,
                               i < 30 ? "early" : "late");
    open_window();
    open_profile(write_file("samples", text->str));
    GtkWidget *strip = find_by_id(window, "time_strip");
    QuernSession *session = quern_window_get_session(window);
    wait_until(gtk_widget_get_mapped(strip));
    xdotool("key alt+2");
    use_picture("flame");
    wait_until(find_shape("early") && find_shape("early")->box.x > find_shape("late")->box.x);
    click(find_by_id(find_by_id(window, "flame"), "time_button"));
    wait_until(legend_has("flame", "Earlier is to the left") && find_shape("early")->box.x == 0);

    press_at(strip, gtk_widget_get_width(strip) / 2, 30,
             "mousedown 1 sleep 0.1 mousemove_relative 50 0 sleep 0.1 mousemove_relative 50 0 "
             "sleep 0.1 mouseup 1");
    wait_until(find_text(window, "Time: ") && find_shape("late") && !find_shape("early"));
    QuernSpan span = quern_session_get_span(session);
    g_assert_true(span.from > 40 * G_TIME_SPAN_SECOND && span.to < 65 * G_TIME_SPAN_SECOND);
    gtk_widget_grab_focus(strip);
    xdotool("key Right");
    wait_until(quern_session_get_span(session).from > span.from);
    xdotool("key alt+Left");
    wait_until(quern_span_equal(quern_session_get_span(session), span));
    click(find_text(window, "Time: "));
    wait_until(quern_span_is_whole(quern_session_get_span(session)) && find_shape("early"));
    open_profile(sample("shared-helper.out"));
    wait_until(!gtk_widget_get_visible(strip));
    close_window();
}

static void test_estimates_offer_whole_stacks(void)
{
    open_shop("alt+2");
    use_picture("flame");
    click(await_exactly(find_by_id(window, "flame"), "Record True Paths…"));
    wait_until(find_window(QUERN_TYPE_RECORD_WINDOW));
    GtkWindow *form = find_window(QUERN_TYPE_RECORD_WINDOW);
    await_exactly(form, "Whole Stacks");
    g_assert_cmpstr(gtk_editable_get_text(find_by_id(form, "command_row")), ==, "./shop");
    gtk_window_destroy(form);
    close_window();
}

int main(int argc, char **argv)
{
    set_up_application(&argc, &argv);
    g_test_add_func("/window/overview", test_overview);
    g_test_add_func("/window/flame", test_flame);
    g_test_add_func("/window/treemap", test_treemap);
    g_test_add_func("/window/call-graph", test_call_graph);
    g_test_add_func("/window/tree", test_tree);
    g_test_add_func("/window/time", test_time);
    g_test_add_func("/window/estimates-offer-whole-stacks", test_estimates_offer_whole_stacks);
    g_test_add_func("/window/no-calls", test_no_calls);
    g_test_add_func("/window/export-is-that-of-the-command", test_export_is_that_of_the_command);
    return g_test_run();
}
