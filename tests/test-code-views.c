/* The source and assembly views in the real window. */
#include "gtk/app/quern-profile-page.h"
#include "gtk/widgets/quern-canvas.h"
#include "gtk/widgets/quern-code-text.h"
#include "window-fixture.h"

static GtkTextView *text_of(const char *view)
{
    return find_by_id(find_by_id(window, view), "text");
}

static char *dup_line(GtkTextIter start)
{
    gtk_text_iter_set_line_offset(&start, 0);
    GtkTextIter end = start;
    if (!gtk_text_iter_ends_line(&end))
        gtk_text_iter_forward_to_line_end(&end);
    return gtk_text_iter_get_text(&start, &end);
}

/* Whether the cursor is on screen, on a line with @piece in it. */
static gboolean cursor_is_on(const char *view, const char *piece)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(text_of(view));
    GtkTextIter cursor;
    GdkRectangle place;
    GdkRectangle visible;
    gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
    gtk_text_view_get_iter_location(text_of(view), &cursor, &place);
    gtk_text_view_get_visible_rect(text_of(view), &visible);
    g_autofree char *line = dup_line(cursor);
    return strstr(line, piece) && place.height > 0 && place.y >= visible.y &&
           place.y < visible.y + visible.height;
}

static void click_text(const char *view, const char *piece)
{
    GtkTextIter start;
    GdkRectangle place;
    gtk_text_buffer_get_start_iter(gtk_text_view_get_buffer(text_of(view)), &start);
    g_assert_true(gtk_text_iter_forward_search(&start, piece, 0, &start, NULL, NULL));
    gtk_text_view_get_iter_location(text_of(view), &start, &place);
    gtk_text_view_buffer_to_window_coords(text_of(view), GTK_TEXT_WINDOW_WIDGET, place.x + 3,
                                          place.y + 6, &place.x, &place.y);
    click_point(GTK_WIDGET(text_of(view)), place.x, place.y, 1);
}

static const char *record_example(void)
{
    g_autofree char *source =
        g_test_build_filename(G_TEST_DIST, "../data/example/wordcount.c", NULL);
    const char *script =
        "cd && cc -g -O1 -o wordcount \"$0\" && valgrind -q --tool=callgrind --dump-instr=yes "
        "--collect-jumps=yes --callgrind-out-file=example.out ./wordcount >/dev/null";
    g_autoptr(GSubprocess) shell =
        g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, "sh", "-c", script, source, NULL);
    g_assert_true(g_subprocess_wait_check(shell, NULL, NULL));
    return write_file("example.out", NULL);
}

static gboolean file_has(const char *path, const char *piece)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && strstr(text, piece);
}

static void test_from_main_to_the_hot_instruction(void)
{
    open_window();
    open_profile(record_example());
    quern_profile_page_show_view(find_by_id(window, "profile_page"), "source");
    wait_until(cursor_is_on("source", "count_words();"));
    xdotool("key alt+6 F8");
    wait_until(cursor_is_on("source", "sort_by_count(words"));
    xdotool("key shift+F8 Return");
    wait_until(is_selected("count_words") && cursor_is_on("source", "find_word(word.letters)"));
    xdotool("key shift+Down shift+Down shift+End ctrl+c");
    wait_until(clipboard_has("find_word(word.letters);\n        if (known)"));

    const char *log = write_file("edited", NULL);
    g_settings_set_string(settings, "editor", "sh -c 'echo \"$0\" >~/edited' {file}:{line}");
    xdotool("key ctrl+Home F8 F4");
    wait_until(file_has(log, "/data/example/wordcount.c:46\n"));
    xdotool("sleep 0.2");
    click_text("source", "calls to find_word");
    wait_until(is_selected("find_word") && cursor_is_on("source", "while (*a != "));
    g_assert_nonnull(find_text(window, "letters.h (inlined)"));

    xdotool("key ctrl+f type b++");
    wait_until(cursor_is_on("source", "b++;"));
    xdotool("key Escape alt+7");
    wait_until(cursor_is_on("assembly", "letters.h:14  b++;"));
    xdotool("key ctrl+f type 'compare_letters(words'");
    wait_until(cursor_is_on("assembly", "wordcount.c:35"));
    xdotool("key Escape alt+6");
    wait_until(cursor_is_on("source", "if (compare_letters(words[i]"));

    xdotool("key alt+7");
    gtk_widget_activate_action(find_by_id(window, "assembly"), "assembly.att-syntax", NULL);
    xdotool("sleep 0.3 key ctrl+f type %%r");
    wait_until(cursor_is_on("assembly", "%r"));
    close_window();
}

static void test_locating_one_file_mends_the_others(void)
{
    const char *picked = write_file(".far/src/a.c", "one\nhot in a\n");
    write_file(".far/lib/b.c", "hot in b\n");
    open_window();
    open_profile(write_file(
        "moved/profile",
        "events: Ir\nfl=/srv/app/src/a.c\nfn=main\n2 9\nfl=/srv/app/lib/b.c\nfn=other\n1 5\n"));
    quern_profile_page_show_view(find_by_id(window, "profile_page"), "source");
    wait_until(find_text(window, "Cannot find /srv/app/src/a.c"));
    click(await_exactly(window, "Locate…"));
    choose_file(picked);
    wait_until(cursor_is_on("source", "hot in a"));
    focus_window(window);
    click(await_exactly(list, "other"));
    wait_until(cursor_is_on("source", "hot in b"));
    wait_until(
        file_has(write_file(".config/quern/settings.ini", NULL), "source-map=[('/srv/app', '"));

    xdotool("key ctrl+comma");
    wait_until(find_window(ADW_TYPE_PREFERENCES_WINDOW));
    GtkWindow *preferences = find_window(ADW_TYPE_PREFERENCES_WINDOW);
    focus_window(preferences);
    await_exactly(preferences, "2 files");
    write_file(".near/b.c", "another b\n");
    click(find_by_id(preferences, "add_substitution_button"));
    xdotool("type '/srv/app/lib\t~/.near'");
    await_exactly(preferences, "0 files");
    click(find_by_id(preferences, "down_button"));
    wait_until(cursor_is_on("source", "another b") && !find_text(preferences, "2 files"));
    click(find_by_id(preferences, "remove_button"));
    wait_until(cursor_is_on("source", "hot in b"));
    click(find_by_id(preferences, "remove_button"));
    wait_until(find_text(window, "Cannot find /srv/app/lib/b.c"));
    click(find_by_id(preferences, "add_folder_button"));
    xdotool("type '~/.far'");
    wait_until(cursor_is_on("source", "hot in b") && find_text(preferences, "2 files"));
    gtk_window_destroy(preferences);
    close_window();
}

static void test_damaged_preferences_are_reported_and_kept(void)
{
    const char *picked = write_file(".far/c.c", "hot in c\n");
    const char *path = write_file(".config/quern/settings.ini", "[Quern]\n");
    open_window();
    open_profile(write_file("lost/profile", "events: Ir\nfl=/srv/lost/c.c\nfn=main\n1 9\n"));
    write_file(".config/quern/settings.ini", "[Quern]\nsource-map=[('/a' '/b')]\n");
    wait_until(find_text(window, "settings.ini:2: the value of “source-map” is malformed"));
    quern_profile_page_show_view(find_by_id(window, "profile_page"), "source");
    click(await_exactly(window, "Locate…"));
    choose_file(picked);
    wait_until(cursor_is_on("source", "hot in c") && find_text(window, "but not saved"));
    g_assert_true(file_has(path, "[Quern]\nsource-map=[('/a' '/b')]\n"));

    focus_window(window);
    xdotool("key ctrl+comma");
    wait_until(find_window(ADW_TYPE_PREFERENCES_WINDOW));
    GtkWindow *preferences = find_window(ADW_TYPE_PREFERENCES_WINDOW);
    focus_window(preferences);
    wait_until(find_text(preferences, "settings.ini:2:"));
    write_file(".config/quern/settings.ini", "[Quern]\nsource-map=[('/a', '/b')]\n");
    wait_until(!find_text(window, "settings.ini") && !find_text(preferences, "settings.ini"));
    click(find_by_id(preferences, "add_substitution_button"));
    xdotool("type /c");
    wait_until(file_has(path, "source-map=[('/a', '/b'), ('/c', '')]"));
    gtk_window_destroy(preferences);
    close_window();
}

static void test_a_huge_file_is_listed_around_the_function(void)
{
    g_autoptr(GString) source = g_string_new(NULL);
    for (guint line = 1; line <= 250000; line++)
        g_string_append_printf(source, "int line_%u;\n", line);
    write_file("huge/huge.c", source->str);
    open_window();
    open_profile(
        write_file("huge/profile", "events: Ir\nfl=huge.c\nfn=main\n100000 1\n200000 9\n0 2\n"));
    quern_profile_page_show_view(find_by_id(window, "profile_page"), "source");
    wait_until(cursor_is_on("source", "line_200000;"));
    g_assert_cmpint(gtk_text_buffer_get_line_count(gtk_text_view_get_buffer(text_of("source"))), <,
                    1000);
    xdotool("key F8");
    wait_until(cursor_is_on("source", "no line number"));
    xdotool("key alt+7");
    wait_until(find_text(window, "--dump-instr=yes"));
    close_window();
}

static gboolean is_marked(const char *file, guint64 line)
{
    QuernMarkedLine marked = quern_session_get_marked_line(quern_window_get_session(window));
    return marked.line == line && marked.file && g_str_has_suffix(marked.file, file);
}

static void test_inlined_code_and_control_flow(void)
{
    const char *program = write_file("loops", NULL);
    const char *profile = write_file("loops.out", NULL);
    g_autofree char *source = g_test_build_filename(G_TEST_DIST, "programs", "loops.c", NULL);
    const char *argv[] = {
        "sh",
        "-c",
        "cc -g \"$0\" -o \"$1\" && \"$QUERN_CLI\" record -o \"$2\" -- \"$1\" >/dev/null 2>&1",
        source,
        program,
        profile,
        NULL};
    int status;
    g_assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, &status, NULL) &&
                  status == 0);
    mine = QUERN_MINE_ON;
    open_window();
    mine = QUERN_MINE_OFF;
    open_profile(profile);
    click(find_by_id(window, "inline_switch"));
    await_exactly(list, "repeat (inlined)");
    click(await_exactly(find_by_id(window, "overview"), "101 × 51, looks quadratic"));
    wait_until(is_selected("triangle") && is_marked("loops.c", 10));

    xdotool("key alt+8 F7");
    gpointer canvas = find_by_id(find_by_id(window, "control-flow"), "canvas");
    wait_until(quern_canvas_get_picture(canvas) && is_in_sight("source"));
    QuernPicture *picture = quern_canvas_get_picture(canvas);
    QuernMarkedLine body = quern_session_get_marked_line(quern_window_get_session(window));
    guint block = quern_picture_find_line(picture, (QuernMarkedLine){body.file, 11, 0});
    quern_canvas_zoom(canvas, 0);
    await_layout(canvas);
    QuernBox box = quern_canvas_locate(canvas, quern_picture_get_shape(picture, block)->box);
    click_point(canvas, (int)(box.x + box.width / 2), (int)(box.y + box.height / 2), 2);
    wait_until(is_marked("loops.c", 11) && gtk_widget_get_mapped(find_by_id(window, "assembly")));
    g_assert_cmpuint(quern_session_get_marked_line(quern_window_get_session(window)).address, !=,
                     0);

    xdotool("key i");
    wait_until(!find_text(list, "repeat"));
    close_window();
}

int main(int argc, char **argv)
{
    set_up_application(&argc, &argv);
    g_test_add_func("/code-views/from-main-to-the-hot-instruction",
                    test_from_main_to_the_hot_instruction);
    g_test_add_func("/code-views/a-huge-file-is-listed-around-the-function",
                    test_a_huge_file_is_listed_around_the_function);
    g_test_add_func("/window/inlined-code-and-control-flow", test_inlined_code_and_control_flow);
    g_test_add_func("/code-views/locating-one-file-mends-the-others",
                    test_locating_one_file_mends_the_others);
    g_test_add_func("/code-views/damaged-preferences-are-reported-and-kept",
                    test_damaged_preferences_are_reported_and_kept);
    return g_test_run();
}
