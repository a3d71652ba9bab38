/* Comparing two profiles in the window. */
#include "window-fixture.h"

#include "draw/quern-picture.h"
#include "gtk/views/quern-view.h"
#include "present/quern-overview.h"
#include "session/quern-views.h"

static const char *write_run(const char *name, const char *event, const char *callee, int cost)
{
    g_autofree char *text =
        g_strdup_printf("events: %s\nfl=a.c\nfn=main\n1 10\ncfn=%s\ncalls=2 5\n2 %d\nfn=%s\n5 %d\n",
                        event, callee, cost, callee, cost);
    return write_file(name, text);
}

static void test_a_cut_side_is_marked(void)
{
    const char *old = write_file("cut", "events: Ir\nfl=a.c\nfn=main\n1 8\ntotals: 50\n");
    open_window();
    open_profile(write_run("whole", "Ir", "quick", 40));
    start_opening(old, QUERN_OPEN_BASELINE);
    wait_until(find_text(window, "The old profile is cut · Total: ≈8 → 50"));
    wait_until(row_starts(list, 0, "≈0 → 40 (≈+40) | ≈0 → 40 (≈+40) | ≈0 → 2 (≈+2)"));
    close_window();
}

static const QuernViewContext *find_context(gpointer content)
{
    return QUERN_IS_TABLE(content)     ? &QUERN_TABLE(content)->context
           : QUERN_IS_LISTING(content) ? &QUERN_LISTING(content)->context
           : QUERN_IS_PICTURE(content) ? &quern_picture_get_scene(content)->query->context
                                       : &QUERN_OVERVIEW(content)->context;
}

static void test_compare_swap_and_stop(void)
{
    const char *old = write_run("old", "Ir", "slow", 90);
    open_window();
    open_profile(write_run("new", "Ir", "quick", 40));
    start_opening(old, QUERN_OPEN_BASELINE);
    await_exactly(window, "old → new");
    await_exactly(window, "Instructions: 50.0% less");
    await_exactly(window, "What Shrank");
    wait_until(
        row_starts(
            list, 0,
            "90 → 0 (-90 · -100%) | 90 → 0 (-90 · -100%) | 2 → 0 (-2 · -100%) | slow (vanished)") &&
        row_starts(list, 1, "0 → 40 (+40) | 0 → 40 (+40) | 0 → 2 (+2) | quick (new)") &&
        row_starts(list, 2, "10, no change | 100 → 50 (-50 · -50.0%)"));
    wait_until(count_rows(find_table(window, "callees")) == 2);

    click(await_exactly(list, "slow (vanished)"));
    wait_until(heading_has("Only the old profile has this function") &&
               row_starts(find_table(window, "callers"), 0,
                          "90 → 0 (-90 · -100%) | 2 → 0 (-2 · -100%) | main"));
    click(await_exactly(window, "Swap Sides"));
    await_exactly(window, "new → old");
    wait_until(is_selected("slow") && row_starts(list, 0, "0 → 90 (+90)") &&
               has_title("new — Quern"));
    for (const QuernViewInfo *info = quern_views; info->id; info++) {
        /* These profiles have no instructions. */
        if (g_str_equal(info->id, "control-flow") ||
            quern_view_info_explain_absence(info, quern_window_get_session(window)))
            continue;
        gtk_widget_activate_action(GTK_WIDGET(window), "win.show-view", "s", info->id);
        QuernViewModel *model = quern_view_get_model(find_by_id(window, info->id));
        g_test_message("%s", info->id);
        /* A picture asks for its content only once it has a size. */
        wait_until(quern_view_model_get_content(model) && !quern_view_model_is_busy(model));
        const QuernCosts *costs = find_context(quern_view_model_get_content(model))->costs;
        g_assert_cmpint(costs->sides[QUERN_OLD]->totals[QUERN_SLOT_EVENTS], ==, 50);
        g_assert_cmpint(costs->sides[QUERN_NEW]->totals[QUERN_SLOT_EVENTS], ==, 100);
    }

    xdotool("key alt+Left ctrl+shift+w");
    wait_until(row_starts(list, 0, "100% 50 | 20.0% 10") && is_selected("main"));
    g_assert_null(find_text(window, "Swap Sides"));
    close_window();
}

static void test_the_previous_run(void)
{
    open_window();
    open_profile(write_run("rerun", "Ir", "work", 90));
    write_run("rerun", "Ir", "work", 140);
    xdotool("key F5");
    click(await_exactly(window, "Compare With the Previous Run"));
    await_exactly(window, "the previous run → rerun");
    wait_until(row_starts(list, 0, "90 → 140 (+50 · +55.6%)"));

    write_run("rerun", "Ir", "work", 1000);
    xdotool("key F5");
    await_exactly(window, "an earlier run → rerun");
    wait_until(row_starts(list, 0, "90 → 1,000"));
    xdotool("key shift+F5");
    wait_until(row_starts(list, 0, "140 → 1,000"));
    open_profile(sample("shared-helper.out"));
    g_assert_null(find_text(window, "Swap Sides"));
    close_window();
}

static void test_what_cannot_be_compared_says_so(void)
{
    const char *other = write_run("other", "Ticks", "work", 1);
    const char *narrow = write_run("narrow", "Ir", "work", 1);
    open_window();
    open_profile(sample("shared-helper.out"));
    start_opening(other, QUERN_OPEN_BASELINE);
    wait_until(find_window(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_nonnull(find_text(find_window(ADW_TYPE_MESSAGE_DIALOG), "no event in common"));
    gtk_window_destroy(find_window(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_true(is_selected("main") && count_rows(list) == 5);

    start_opening(narrow, QUERN_OPEN_BASELINE);
    wait_until(find_text(window, "Total: 11 → 1,000"));
    quern_session_choose_event(quern_window_get_session(window), "Dr");
    wait_until(find_text(window, "The old profile lacks Data reads") &&
               row_starts(list, 0, "100% 20"));
    close_window();
}

static void test_parts_and_paths_of_both_sides(void)
{
    const char *old = write_file(
        "three", "events: Ir\npart: 1\nfn=main\n1 10\ncfn=slow\ncalls=1 1\n1 90\nfn=slow\n1 90\n"
                 "part: 2\nfn=main\n1 20\npart: 3\nfn=main\n1 30\n");
    open_window();
    open_profile(write_file(
        "two", "events: Ir\npart: 1\nfn=main\n1 10\ncfn=quick\ncalls=1 1\n1 5\nfn=quick\n1 5\n"
               "part: 2\nfn=main\n1 25\n"));
    start_opening(old, QUERN_OPEN_BASELINE);
    await_exactly(window, "three → two");
    gtk_widget_activate_action(GTK_WIDGET(window), "win.show-view", "s", "parts");
    wait_until(count_rows(find_table(window, "parts")) == 3);
    g_assert_nonnull(find_text(find_table(window, "parts"), "20 → 25 (+5 · +25.0%)"));
    g_assert_nonnull(find_text(find_table(window, "parts"), "30 → 0 (-30 · -100%)"));
    gtk_widget_activate_action(GTK_WIDGET(window), "win.show-view", "s", "tree");
    wait_until(find_text(find_table(window, "tree"), "slow (vanished)"));
    close_window();
}

static void share(const char *answer, const char *path, char **page)
{
    xdotool("key ctrl+shift+s");
    wait_until(find_window(ADW_TYPE_MESSAGE_DIALOG));
    click(await_exactly(find_window(ADW_TYPE_MESSAGE_DIALOG), answer));
    choose_file(path);
    wait_until(g_file_get_contents(path, page, NULL, NULL));
    focus_window(window);
}

static void test_sharing_keeps_the_comparison(void)
{
    const char *source = write_file("a.c", "the_secret();\n");
    const char *old = write_run("before", "Ir", "slow", 90);
    g_autofree char *with_path = g_strconcat(source, ".with.html", NULL);
    g_autofree char *without_path = g_strconcat(source, ".without.html", NULL);
    g_autofree char *with = NULL;
    g_autofree char *without = NULL;
    open_window();
    open_profile(write_run("after", "Ir", "quick", 40));
    start_opening(old, QUERN_OPEN_BASELINE);
    await_exactly(window, "before → after");
    share("With Source", with_path, &with);
    share("Without Source", without_path, &without);
    g_assert_nonnull(strstr(with, "the_secret"));
    g_assert_null(strstr(without, "the_secret"));
    g_assert_nonnull(strstr(without, "Instructions in total: 100 → 50"));
    close_window();
}

int main(int argc, char **argv)
{
    set_up_application(&argc, &argv);
    g_test_add_func("/compare/compare-swap-and-stop", test_compare_swap_and_stop);
    g_test_add_func("/compare/the-previous-run", test_the_previous_run);
    g_test_add_func("/compare/what-cannot-be-compared-says-so",
                    test_what_cannot_be_compared_says_so);
    g_test_add_func("/compare/a-cut-side-is-marked", test_a_cut_side_is_marked);
    g_test_add_func("/compare/parts-and-paths-of-both-sides", test_parts_and_paths_of_both_sides);
    g_test_add_func("/compare/sharing-keeps-the-comparison", test_sharing_keeps_the_comparison);
    return g_test_run();
}
