/* Comparing two profiles in the window. */
#include "window-fixture.h"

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
    for (int view = 2; view <= 8; view++)
        xdotool("key alt+%d", view);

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

int main(int argc, char **argv)
{
    set_up_application(&argc, &argv);
    g_test_add_func("/compare/compare-swap-and-stop", test_compare_swap_and_stop);
    g_test_add_func("/compare/the-previous-run", test_the_previous_run);
    g_test_add_func("/compare/what-cannot-be-compared-says-so",
                    test_what_cannot_be_compared_says_so);
    g_test_add_func("/compare/a-cut-side-is-marked", test_a_cut_side_is_marked);
    return g_test_run();
}
