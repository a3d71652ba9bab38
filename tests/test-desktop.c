/* Remote profiles, the profiling loop, and what the window remembers. It runs under with-sshd. */
#include "gtk/app/quern-record-window.h"
#include "gtk/app/quern-remote-window.h"
#include "window-fixture.h"

static void write_far(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(g_getenv("QUERN_SSHD"), name, NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static gpointer open_dialog(const char *keys, GType type)
{
    xdotool("key %s", keys);
    wait_until(find_window(type));
    focus_window(find_window(type));
    return find_window(type);
}

static void test_open_remote_and_retry(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new("events: Ir\nfl=far.c\nfn=main\n1 9000\n");
    for (guint i = 0; i < 59999; i++)
        g_string_append_printf(text, "fn=f%08x%08x%08x\n2 1\n", g_rand_int(random),
                               g_rand_int(random), g_rand_int(random));
    write_far("home/a b.out", text->str);
    write_far("home/far.c", "the far source\n");
    write_far("link", "drop 500000");
    open_window();
    open_dialog("ctrl+shift+r", QUERN_TYPE_REMOTE_WINDOW);
    xdotool("type 'slow\ta b.out'");
    xdotool("key Return");
    wait_until(find_text(window, "partial: the connection to slow was lost") &&
               count_rows(list) > 0);
    g_assert_cmpuint(count_rows(list), <, 60000);
    focus_window(window);

    write_far("link", "");
    click(await_exactly(window, "Retry"));
    wait_until(count_rows(list) == 60000 && has_title("a b.out — Quern"));
    await_exactly(window, "the far source");
    gpointer dialog = open_dialog("ctrl+shift+r", QUERN_TYPE_REMOTE_WINDOW);
    g_assert_cmpstr(gtk_editable_get_text(find_by_id(dialog, "host_row")), ==, "slow");
    write_far("home/whole", "events: Ir\nfn=main\n1 5\n");
    gtk_editable_set_text(find_by_id(dialog, "host_row"), "server:whole");
    xdotool("key Return");
    wait_until(has_title("whole — Quern"));
    close_window();
}

static void test_a_large_remote_profile_gets_a_hint(void)
{
    g_autoptr(GString) text = g_string_new("events: Ir\nfn=main\n");
    while (text->len < 5000000)
        g_string_append(text, "1 1\n");
    write_far("home/large", text->str);
    open_window();
    start_opening("box:large", QUERN_OPEN_REPLACE);
    wait_until(find_text(window, "into ~/.local/bin on box"));
    g_assert_false(gtk_widget_get_visible(find_by_id(window, "advice_button")));
    xdotool("key F5");
    wait_until(!gtk_info_bar_get_revealed(find_by_id(window, "advice_bar")));
    close_window();
}

static void test_reload_keeps_selection_and_view(void)
{
    const char *path = write_file("reload/run", "events: Ir\nfn=main\n1 5\nfn=other\n1 3\n");
    open_window();
    open_profile(path);
    click(await_exactly(list, "other"));
    xdotool("key alt+3");
    write_file("reload/run.1", "events: Ir\nfn=other\n1 12\n");
    wait_until(find_text(window, "has a new dump"));
    xdotool("key F5");
    wait_until(find_text(window, "75.0% inclusive (15)"));
    g_assert_true(is_selected("other") && gtk_widget_get_mapped(find_by_id(window, "treemap")));
    wait_until(!gtk_info_bar_get_revealed(find_by_id(window, "change_bar")));

    write_file("reload/run", "no longer a profile\n");
    wait_until(gtk_info_bar_get_revealed(find_by_id(window, "change_bar")));
    click(await_exactly(window, "Reload"));
    wait_until(find_window(ADW_TYPE_MESSAGE_DIALOG));
    gtk_window_destroy(find_window(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_nonnull(find_text(window, "75.0% inclusive (15)"));
    close_window();
}

static guint count_parts(void)
{
    const QuernViewContext *context = quern_session_get_context(quern_window_get_session(window));
    return context && !context->costs->profile->partial ? context->costs->n_parts : 0;
}

static void test_record_dump_and_stop(void)
{
    const char *sign = write_file("loop/started", NULL);
    g_autofree char *folder = g_path_get_dirname(sign);
    open_window();
    gpointer dialog = open_dialog("ctrl+p", QUERN_TYPE_RECORD_WINDOW);
    xdotool("type nonesuch");
    xdotool("key Return");
    wait_until(find_text(dialog, "There is no program called nonesuch"));
    gtk_editable_set_text(find_by_id(dialog, "command_row"),
                          "sh -c ': >started; while :; do :; done'");
    gtk_editable_set_text(find_by_id(dialog, "folder_row"), folder);
    xdotool("key alt+b alt+r");
    wait_until(g_file_test(sign, G_FILE_TEST_EXISTS));
    focus_window(window);
    click(await_exactly(window, "Dump Now"));
    wait_until(count_parts() == 1);
    click(await_exactly(window, "Stop"));
    wait_until(count_parts() == 2 && !find_text(window, "Profiling sh"));
    await_exactly(window, "Mispredicted branches");

    xdotool("key ctrl+shift+d");
    wait_until(find_window(ADW_TYPE_MESSAGE_DIALOG) &&
               find_text(find_window(ADW_TYPE_MESSAGE_DIALOG), "no longer running"));
    gtk_window_destroy(find_window(ADW_TYPE_MESSAGE_DIALOG));
    close_window();
}

static void test_record_children_with_options(void)
{
    const char *sign = write_file("family/started", NULL);
    g_autofree char *folder = g_path_get_dirname(sign);
    open_window();
    gpointer dialog = open_dialog("ctrl+p", QUERN_TYPE_RECORD_WINDOW);
    gtk_editable_set_text(find_by_id(dialog, "command_row"),
                          "sh -c '(: >started; while :; do :; done); exit'");
    gtk_editable_set_text(find_by_id(dialog, "folder_row"), folder);
    gtk_editable_set_text(find_by_id(dialog, "options_row"), "--tool=memcheck");
    xdotool("key alt+r");
    wait_until(find_text(dialog, "cannot be passed on"));
    gtk_editable_set_text(find_by_id(dialog, "options_row"),
                          "--collect-bus=yes --separate-threads=yes");
    xdotool("key alt+r");
    wait_until(g_file_test(sign, G_FILE_TEST_EXISTS));
    focus_window(window);
    click(await_exactly(window, "Dump Now"));
    wait_until(count_parts() == 2);
    click(await_exactly(window, "Stop"));
    wait_until(count_parts() == 4 && !find_text(window, "Profiling sh"));
    const QuernCosts *costs = quern_session_get_context(quern_window_get_session(window))->costs;
    g_assert_false(costs->incomplete);
    g_assert_cmpstr(costs->profile->events[costs->n_events - 1].name, ==, "Ge");
    g_assert_cmpuint(costs->profile->parts[3]->header.thread, ==, 1);

    dialog = open_dialog("ctrl+p", QUERN_TYPE_RECORD_WINDOW);
    g_assert_nonnull(strstr(gtk_editable_get_text(find_by_id(dialog, "options_row")), "-bus=yes"));
    gtk_editable_set_text(find_by_id(dialog, "command_row"), "sh -c 'ulimit -c 0; kill -ABRT $$'");
    xdotool("key alt+r");
    wait_until(count_parts() == 1 && find_window(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_nonnull(find_text(find_window(ADW_TYPE_MESSAGE_DIALOG), "Ended by Signal 6"));
    gtk_window_destroy(find_window(ADW_TYPE_MESSAGE_DIALOG));
    close_window();
}

static void test_the_empty_file_of_a_run_offers_a_dump(void)
{
    const char *sign = write_file("outside/started", NULL);
    g_autofree char *folder = g_path_get_dirname(sign);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    /* It renames itself first. */
    g_autoptr(GSubprocess) run = g_subprocess_launcher_spawn(
        launcher, NULL, "valgrind", "-q", "--tool=callgrind", "sh", "-c",
        "printf worker >/proc/$$/comm && : >started; while :; do :; done", NULL);
    g_autofree char *path =
        g_strconcat(folder, "/callgrind.out.", g_subprocess_get_identifier(run), NULL);
    wait_until(g_file_test(sign, G_FILE_TEST_EXISTS));
    open_window();
    start_opening(path, QUERN_OPEN_REPLACE);
    wait_until(find_window(ADW_TYPE_MESSAGE_DIALOG));
    click(await_exactly(find_window(ADW_TYPE_MESSAGE_DIALOG), "Dump Now"));
    wait_until(count_parts() == 1);
    g_subprocess_send_signal(run, SIGTERM);
    wait_until(find_text(window, "has a new dump"));
    close_window();
}

static void test_example_help_and_memory(void)
{
    open_window();
    click(await_exactly(window, "Open an Example"));
    wait_until(find_text(window, "while (*a"));
    gpointer keys = open_dialog("ctrl+question", GTK_TYPE_SHORTCUTS_WINDOW);
    await_exactly(keys, "Reload");
    gtk_window_destroy(keys);
    gtk_widget_activate_action(GTK_WIDGET(window), "win.about", NULL);
    wait_until(find_window(ADW_TYPE_ABOUT_WINDOW));
    gtk_window_destroy(find_window(ADW_TYPE_ABOUT_WINDOW));

    gtk_drop_down_set_selected(find_by_id(window, "mode_chooser"), 1);
    gtk_window_set_default_size(GTK_WINDOW(window), 1111, 777);
    wait_until(gtk_widget_get_width(GTK_WIDGET(window)) < 1200);
    close_window();
    reopen_window();
    open_profile(sample("shared-helper.out"));
    focus_window(window);
    g_assert_cmpint(gtk_widget_get_height(GTK_WIDGET(window)), <=, 777);
    g_assert_cmpuint(gtk_drop_down_get_selected(find_by_id(window, "mode_chooser")), ==, 1);
    close_window();
}

int main(int argc, char **argv)
{
    set_up_application(&argc, &argv);
    g_test_add_func("/desktop/open-remote-and-retry", test_open_remote_and_retry);
    g_test_add_func("/desktop/a-large-remote-profile-gets-a-hint",
                    test_a_large_remote_profile_gets_a_hint);
    g_test_add_func("/desktop/reload-keeps-selection-and-view",
                    test_reload_keeps_selection_and_view);
    g_test_add_func("/desktop/record-dump-and-stop", test_record_dump_and_stop);
    g_test_add_func("/desktop/record-children-with-options", test_record_children_with_options);
    g_test_add_func("/desktop/the-empty-file-of-a-run-offers-a-dump",
                    test_the_empty_file_of_a_run_offers_a_dump);
    g_test_add_func("/desktop/example-help-and-memory", test_example_help_and_memory);
    return g_test_run();
}
