/* Layouts and their plans, with no display. */
#include "session/quern-named-layouts.h"
#include "session/quern-pane-plan.h"

#define REST "treemap,graph,tree,assembly,control-flow,events,parts"

static const char *get_text(QuernPaneLayout *layout)
{
    char *text = quern_pane_layout_dup_text(layout);
    g_test_queue_free(text);
    return text;
}

static gint64 measure(QuernArea area)
{
    g_assert_true(area.width >= 0 && area.height >= 0);
    return (gint64)area.width * area.height;
}

static gboolean overlap(QuernArea a, QuernArea b)
{
    return MAX(a.x, b.x) < MIN(a.x + a.width, b.x + b.width) &&
           MAX(a.y, b.y) < MIN(a.y + a.height, b.y + b.height);
}

static void assert_plan_tiles_the_window(QuernPaneLayout *layout, int width, int height)
{
    QuernPanePlan plan;
    QuernArea pieces[3 * QUERN_N_VIEWS + 1];
    QuernViewSet fronts = 0;
    guint n_pieces = 0;
    quern_pane_plan_init(&plan, layout, width, height, 30, 60);
    pieces[n_pieces++] = plan.heading;
    for (guint i = 0; i < plan.n_panes; i++) {
        pieces[n_pieces++] = plan.panes[i].bar;
        pieces[n_pieces++] = plan.panes[i].body;
        fronts |= quern_view_set_of(plan.panes[i].front);
    }
    for (guint i = 0; i < plan.n_dividers; i++)
        pieces[n_pieces++] = plan.dividers[i].line;
    gint64 covered = 0;
    for (guint i = 0; i < n_pieces; i++) {
        covered += measure(pieces[i]);
        for (guint j = 0; j < i; j++)
            g_assert_false(overlap(pieces[i], pieces[j]));
    }
    g_assert_cmpint(covered, ==, (gint64)width * height);
    g_assert_cmpuint(fronts, ==, quern_pane_layout_list_in_sight(layout));
    g_assert_true(fronts & quern_view_set_of(quern_pane_layout_get_active(layout)));
}

static void change_at_random(QuernPaneLayout *layout, GRand *random)
{
    const QuernViewInfo *view = &quern_views[g_rand_int_range(random, 0, QUERN_N_VIEWS)];
    const QuernViewInfo *target = &quern_views[g_rand_int_range(random, 0, QUERN_N_VIEWS)];
    gint32 kind = g_rand_int_range(random, 0, 9);
    if (kind == 0)
        quern_pane_layout_show(layout, view);
    else if (kind == 1)
        quern_pane_layout_close(layout, quern_view_set_of(view) | quern_view_set_of(target));
    else if (kind == 2)
        quern_pane_layout_grow(layout, g_rand_double_range(random, -1, 1));
    else if (kind == 3)
        quern_pane_layout_set_enlarged(layout, g_rand_boolean(random));
    else if (kind == 4)
        quern_pane_layout_toggle_source(layout);
    else if (kind == 5)
        quern_pane_layout_set_offered(
            layout, QUERN_ALL_VIEWS & ~(view->explain_absence ? quern_view_set_of(view) : 0));
    else
        quern_pane_layout_move(layout, view, target, (QuernPaneEdge)g_rand_int_range(random, 0, 5));
}

static void test_any_layout_tiles_the_window_and_can_be_stored(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    g_autoptr(QuernPaneLayout) layout = quern_pane_layout_new();
    g_autoptr(QuernPaneLayout) copy = quern_pane_layout_new();
    for (guint i = 0; i < 3000; i++) {
        change_at_random(layout, random);
        assert_plan_tiles_the_window(layout, g_rand_int_range(random, 1, 2000),
                                     g_rand_int_range(random, 1, 1200));
        const char *text = get_text(layout);
        g_assert_true(quern_pane_layout_set_text(copy, text));
        g_assert_cmpstr(get_text(copy), ==, text);
    }
}

static void test_texts_of_other_releases(void)
{
    static const char *const malformed[] = {"",
                                            "later",
                                            "beside:50 source",
                                            "beside:x flame source",
                                            "above:100 flame source",
                                            "flame source"};
    const char *expected =
        "beside:40 functions* above:50 callers,callees,overview,flame*," REST " -source*";
    g_autoptr(QuernPaneLayout) layout = quern_pane_layout_new();
    g_assert_true(quern_pane_layout_set_text(
        layout, "beside:40 functions above:50 overview,later,flame* beside:9 -source later"));
    g_assert_cmpstr(get_text(layout), ==, expected);
    for (gsize i = 0; i < G_N_ELEMENTS(malformed); i++)
        g_assert_false(quern_pane_layout_set_text(layout, malformed[i]));
    g_assert_cmpstr(get_text(layout), ==, expected);
}

static QuernPlannedPane plan_pane_of(QuernPaneLayout *layout, const char *id, QuernArea *heading)
{
    QuernPanePlan plan;
    guint i = 0;
    g_assert_true(quern_pane_layout_show(layout, quern_views_find(id)));
    quern_pane_plan_init(&plan, layout, 1300, 700, 30, 60);
    while (plan.panes[i].front != quern_views_find(id))
        i++;
    *heading = plan.heading;
    return plan.panes[i];
}

static void test_tabs_stay_and_the_overview_has_no_heading(void)
{
    g_autoptr(GArray) layouts = quern_named_layouts_list(NULL);
    g_autoptr(QuernPaneLayout) layout = quern_pane_layout_new();
    for (guint i = 0; i < layouts->len; i++) {
        QuernArea heading;
        g_assert_true(
            quern_pane_layout_set_text(layout, g_array_index(layouts, QuernNamedLayout, i).text));
        QuernPlannedPane overview = plan_pane_of(layout, "overview", &heading);
        QuernArea above = {overview.whole.x, 0, overview.whole.width, overview.body.y};
        g_assert_false(overlap(heading, above));
        g_assert_cmpint(plan_pane_of(layout, "flame", &heading).bar.y, ==, overview.bar.y);
        g_assert_cmpint(heading.height, ==, 60);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/panes/any-layout-tiles-the-window-and-can-be-stored",
                    test_any_layout_tiles_the_window_and_can_be_stored);
    g_test_add_func("/panes/texts-of-other-releases", test_texts_of_other_releases);
    g_test_add_func("/panes/tabs-stay-and-the-overview-has-no-heading",
                    test_tabs_stay_and_the_overview_has_no_heading);
    return g_test_run();
}
