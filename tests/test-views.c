/* The view models, with no display. */
#include "present/quern-tree-words.h"
#include "session/quern-functions-model.h"
#include "session/quern-listing-model.h"
#include "session/quern-overview-model.h"
#include "session/quern-parts-model.h"
#include "session/quern-picture-model.h"
#include "session/quern-prune-actions.h"
#include "session/quern-tree-model.h"
#include "session/quern-views.h"
#include "support.h"

#define SHOP "shared-helper.out"
#define THREADS                                                                                    \
    "part: 1\nthread: 1\nevents: Ir\nfn=a\n1 50\n"                                                 \
    "part: 2\nthread: 2\nevents: Ir\nfn=b\n1 30\n"                                                 \
    "part: 3\nthread: 2\nevents: Ir\nfn=c\n1 20\n"

static QuernSession *session;
static guint n_session_changes;
static QuernMine mine = QUERN_MINE_OFF; /* what the next session starts with */

static void count(guint *counter)
{
    ++*counter;
}

/* After a call that makes other Costs. */
static void await_costs(void)
{
    for (guint before = n_session_changes; n_session_changes == before;)
        g_main_context_iteration(NULL, TRUE);
}

/* Takes @profile. The session lives until the test ends. */
static void open_profile(QuernProfile *profile)
{
    session = quern_session_new(NULL);
    g_test_queue_unref(session);
    quern_session_start_pruned(session, NULL, mine);
    mine = QUERN_MINE_OFF;
    g_signal_connect_swapped(session, "changed", G_CALLBACK(count), &n_session_changes);
    quern_session_begin_trial(session, profile, FALSE);
    quern_session_end_trial(session, TRUE);
    g_object_unref(profile);
    await_costs();
}

static gpointer settle(gpointer model)
{
    while (quern_view_model_is_busy(model))
        g_main_context_iteration(NULL, TRUE);
    return quern_view_model_get_content(model);
}

static gpointer show(const char *id)
{
    QuernViewModel *model = quern_view_info_make_model(quern_views_find(id), session);
    g_test_queue_unref(model);
    quern_view_model_set_shown(model, TRUE);
    settle(model);
    return model;
}

static const QuernCosts *get_costs(void)
{
    return quern_session_get_context(session)->costs;
}

static void select_function(const char *name)
{
    g_autoptr(GArray) found = quern_lookup_name(get_costs(), name);
    quern_session_select(session, get_costs(), g_array_index(found, guint32, 0));
}

static void assert_selected(const char *name)
{
    g_assert_cmpstr(quern_costs_get_name(get_costs(), quern_session_get_selected(session)), ==,
                    name);
}

/* "main [load] -": the cursor is in brackets, and a row that is no function is a dash. */
static void assert_rows(gpointer model, const char *expected)
{
    const QuernTable *table = settle(model);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < quern_table_get_n_rows(table); i++) {
        guint32 function = quern_table_get_row(table, i)->function;
        g_string_append_printf(
            names, i == quern_table_model_get_cursor(model) ? "[%s] " : "%s ",
            function == QUERN_NONE ? "-" : quern_costs_get_name(table->context.costs, function));
    }
    g_assert_cmpstr(g_strchomp(names->str), ==, expected);
}

static void assert_focus(gpointer model, const char *expected)
{
    const QuernTree *tree = settle(model);
    assert_text(quern_tree_dup_label(tree, tree->focus), expected);
}

static void test_table_of_views(void)
{
    open_profile(load_sample(SHOP));
    for (const QuernViewInfo *info = quern_views; info->id; info++) {
        g_assert_true(quern_views_find(info->id) == info);
        gpointer model = show(info->id);
        g_assert_true(!quern_view_model_get_content(model) ==
                      g_str_equal(info->id, "control-flow"));
        for (const QuernViewInfo *other = quern_views; other < info; other++)
            g_assert_cmpstr(other->window_key, !=, info->window_key);
        if (info->terminal_tab > 1)
            g_assert_nonnull(quern_views_find_terminal_tab(info->terminal_tab - 1));
        g_assert_true(!quern_view_info_explain_absence(info, session) ==
                      !g_str_equal(info->id, "parts"));
    }
}

static void test_no_needless_work(void)
{
    open_profile(load_sample(SHOP));
    gpointer callees = show("callees");
    gpointer overview = show("overview");
    guint n_starts = 0;
    g_signal_connect_swapped(callees, "started", G_CALLBACK(count), &n_starts);
    select_function("save");
    select_function("load");
    g_assert_false(quern_view_model_is_busy(overview));
    assert_rows(callees, "copy");
    g_assert_cmpuint(n_starts, ==, 1);

    quern_view_model_set_shown(callees, FALSE);
    select_function("copy");
    g_assert_null(settle(callees));
    g_assert_cmpuint(n_starts, ==, 1);
    quern_view_model_set_shown(callees, TRUE);
    assert_rows(callees, "memcpy");

    quern_view_model_set_shown(overview, FALSE);
    g_object_set(session, "split", TRUE, NULL);
    await_costs();
    g_assert_null(quern_view_model_get_content(overview));
}

static void test_functions_with_a_highlight(void)
{
    open_profile(load_sample(SHOP));
    gpointer list = show("functions");
    assert_rows(list, "[main] copy load memcpy save");
    quern_table_model_sort_by(list, "name");
    assert_rows(list, "copy load [main] memcpy save");
    quern_session_take_matcher(session, quern_name_matcher_new("cop", FALSE, NULL));
    quern_functions_model_enter(list);
    assert_rows(list, "[copy]");
    assert_selected("copy");
    assert_text(quern_functions_model_dup_count(list), "1 of 5 functions");

    quern_session_take_matcher(session, NULL);
    quern_functions_model_set_grouping(list, QUERN_GROUP_OBJECT);
    assert_rows(list, "- -");
    select_function("memcpy");
    g_assert_cmpuint(quern_table_get_n_rows(settle(list)), ==, 3);
    g_assert_cmpuint(quern_table_model_get_row(list, quern_table_model_get_cursor(list))->function,
                     ==, quern_session_get_selected(session));
}

static void test_functions_with_a_cursor(void)
{
    open_profile(load_sample(SHOP));
    gpointer list = show("functions");
    quern_table_model_keep_cursor(list);
    quern_table_model_sort_by(list, "name");
    assert_rows(list, "[copy] load main memcpy save");
    assert_selected("copy");
    quern_table_model_move_cursor(list, 4);
    assert_selected("save");
    select_function("load");
    assert_rows(list, "copy [load] main memcpy save");
}

static void test_calls(void)
{
    open_profile(load_sample(SHOP));
    gpointer callers = show("callers");
    gpointer callees = show("callees");
    assert_rows(callers, "");
    g_assert_nonnull(quern_view_model_get_emptiness(callers));
    assert_rows(callees, "load save");
    quern_table_model_activate_row(callees, 1);
    assert_selected("save");
    assert_rows(callers, "main");
}

static void test_events(void)
{
    open_profile(load_sample(SHOP));
    gpointer events = show("events");
    g_assert_cmpint(quern_table_model_get_check(events, 1), ==, QUERN_CHECK_OFF);
    quern_table_model_check_row(events, 1);
    settle(events);
    g_assert_cmpint(quern_table_model_get_check(events, 1), ==, QUERN_CHECK_ON);
    quern_table_model_activate_row(events, 1);
    settle(events);
    g_assert_cmpstr(quern_session_get_context(session)->shown[0]->name, ==, "Dr");
    g_assert_cmpuint(quern_table_model_get_cursor(events), ==, 1);
}

static void test_parts(void)
{
    open_profile(parse(THREADS));
    gpointer parts = show("parts");
    guint n_refusals = 0;
    g_signal_connect_swapped(parts, "refused", G_CALLBACK(count), &n_refusals);
    quern_table_model_move_cursor(parts, 2);
    quern_parts_model_pick(parts, QUERN_PICK_THREAD);
    await_costs();
    g_assert_cmpuint(get_costs()->n_parts, ==, 2);
    g_assert_cmpint(quern_table_model_get_check(parts, 0), ==, QUERN_CHECK_OFF);
    quern_table_model_activate_row(parts, 0);
    quern_table_model_check_row(parts, 0);
    g_assert_cmpuint(n_refusals, ==, 1);
    await_costs();
    g_assert_cmpuint(get_costs()->n_parts, ==, 1);
}

static void test_tree(void)
{
    open_profile(load_sample(SHOP));
    gpointer tree = show("tree");
    quern_table_model_move_cursor(tree, 2);
    assert_selected("save");
    g_assert_false(quern_view_model_is_busy(tree));
    quern_table_model_toggle_row(tree, 2);
    assert_rows(tree, "main load [save] copy");
    quern_tree_model_open_hot_path(tree);
    assert_rows(tree, "main load save copy [memcpy]");
    select_function("copy");
    assert_rows(tree, "copy memcpy");
    quern_tree_model_set_mode(tree, QUERN_TREE_MODE_UP | QUERN_TREE_MODE_FLAT);
    assert_rows(tree, "main load save");
}

static void test_flame(void)
{
    open_profile(load_sample(SHOP));
    gpointer flame = show("flame");
    const QuernTree *tree = settle(flame);
    quern_picture_model_select(flame, tree->context.costs, quern_tree_get_function(tree, 2));
    assert_selected("save");
    assert_focus(flame, "main");
    quern_picture_model_zoom_to(flame, 1);
    assert_focus(flame, "load");
    quern_picture_model_zoom_out(flame);
    assert_focus(flame, "main");
    quern_picture_model_zoom_out(flame);
    assert_focus(flame, "Whole profile");
    select_function("copy");
    assert_focus(flame, "copy");
}

static void test_listings_share_the_marked_line(void)
{
    open_profile(load_sample(SHOP));
    gpointer source = show("source");
    gpointer other = show("source");
    const QuernListing *listing = settle(source);
    guint row = quern_listing_find_marked(listing, (QuernMarkedLine){listing->recorded, 3, 0});
    g_assert_cmpuint(quern_listing_model_get_line(other, quern_listing_model_find_start(other)), ==,
                     2);
    quern_listing_model_mark_row(source, row);
    g_assert_false(quern_view_model_is_busy(source));
    settle(other);
    g_assert_cmpuint(quern_listing_model_find_start(other), ==, row);
    quern_listing_model_follow(source, row);
    assert_selected("save");
}

static void keep_id(const char **kept, const char *id)
{
    *kept = g_intern_string(id);
}

static void test_overview(void)
{
    open_profile(load_sample(SHOP));
    gpointer model = show("overview");
    const QuernOverview *overview = settle(model);
    const QuernSection *first = &g_array_index(overview->sections, QuernSection, 0);
    const char *id = NULL;
    g_signal_connect_swapped(model, "led", G_CALLBACK(keep_id), &id);
    quern_overview_model_follow(model, &g_array_index(first->facts, QuernFact, 0));
    assert_selected("copy");
    g_assert_cmpstr(id, ==, "source");
}

static void test_prunes_are_steps_in_the_history(void)
{
    mine = QUERN_MINE_IF_MIXED;
    open_profile(load_sample(SHOP));
    gpointer list = show("functions");
    assert_rows(list, "[main] copy load save");
    quern_session_add_prune(session, QUERN_PRUNE_FOCUS, "load");
    quern_session_add_prune(session, QUERN_PRUNE_HIDE, "cop*");
    await_costs();
    assert_rows(list, "[load]");
    assert_text(quern_session_dup_flags(session), "--mine --focus='load' --hide='cop*'");

    g_autoptr(QuernProfile) reloaded = load_sample(SHOP);
    quern_session_begin_trial(session, reloaded, TRUE);
    quern_session_end_trial(session, TRUE);
    await_costs();
    assert_rows(list, "[load]");
    quern_session_go(session, -1);
    await_costs();
    assert_rows(list, "load copy");
}

static void test_search_takes_files_and_excludes(void)
{
    open_profile(parse("events: Ir\nfl=net/a.c\nfn=get\n1 3\nfn=put\n1 2\nfl=b.c\nfn=run\n1 1\n"));
    gpointer list = show("functions");
    quern_session_take_matcher(session, quern_name_matcher_new_search("net/ -get", FALSE, NULL));
    assert_rows(list, "put");
    quern_session_take_matcher(session, quern_name_matcher_new_search("!a.c", FALSE, NULL));
    assert_rows(list, "run");
}

static void test_threads_are_roots(void)
{
    open_profile(
        parse("part: 1\nthread: 1\nevents: Ir\nfn=a\n1 5\ncfn=b\ncalls=1 1\n1 2\nfn=b\n1 2\n"
              "part: 2\nthread: 2\nevents: Ir\nfn=c\n1 3\n"));
    gpointer flame = show("flame");
    const QuernTree *tree = settle(flame);
    g_assert_cmpuint(quern_tree_get_node(tree, 0)->n_children, ==, 2);
    g_assert_cmpint(quern_tree_get_node(tree, 1)->kind, ==, QUERN_TREE_THREAD);
}

static void test_every_view_takes_a_vanished_function(void)
{
    g_autoptr(QuernProfile) old =
        parse("events: Ir\nfl=a.c\nfn=main\n1 10\ncfn=slow\ncalls=4 5\n2 90\nfn=slow\n5 90\n");
    open_profile(parse("events: Ir Dr\nfl=a.c\nfn=main\n1 20 1\n"));
    gpointer list = show("functions");
    gpointer callers = show("callers");
    quern_session_set_baseline(session, old);
    await_costs();
    assert_rows(list, "slow [main]");
    quern_table_model_move_cursor(list, 0);
    assert_rows(callers, "main");
    for (const QuernViewInfo *info = quern_views; info->id; info++) {
        gpointer model = show(info->id);
        g_assert_true(settle(model) || quern_view_model_get_emptiness(model));
    }
    quern_session_choose_event(session, "Dr");
    g_assert_cmpuint(quern_session_get_selected(session), ==, QUERN_NONE);
    assert_rows(list, "main");
    quern_session_choose_event(session, "Ir");
    assert_selected("slow");
}

static void test_a_new_way_ends_forward(void)
{
    open_profile(load_sample(SHOP));
    select_function("save");
    select_function("memcpy");
    quern_session_go(session, -1);
    quern_session_go(session, -1);
    select_function("load");
    g_assert_false(quern_session_can_go(session, 1));
    quern_session_go(session, -1);
    assert_selected("main");
    g_assert_false(quern_session_can_go(session, -1));
    quern_session_go(session, 1);
    assert_selected("load");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/views/table", test_table_of_views);
    g_test_add_func("/views/no-needless-work", test_no_needless_work);
    g_test_add_func("/views/functions/highlight", test_functions_with_a_highlight);
    g_test_add_func("/views/functions/cursor", test_functions_with_a_cursor);
    g_test_add_func("/views/calls", test_calls);
    g_test_add_func("/views/events", test_events);
    g_test_add_func("/views/parts", test_parts);
    g_test_add_func("/views/tree", test_tree);
    g_test_add_func("/views/flame", test_flame);
    g_test_add_func("/views/listings", test_listings_share_the_marked_line);
    g_test_add_func("/views/overview", test_overview);
    g_test_add_func("/views/prunes", test_prunes_are_steps_in_the_history);
    g_test_add_func("/views/search", test_search_takes_files_and_excludes);
    g_test_add_func("/views/threads", test_threads_are_roots);
    g_test_add_func("/views/vanished", test_every_view_takes_a_vanished_function);
    g_test_add_func("/views/a-new-way-ends-forward", test_a_new_way_ends_forward);
    return g_test_run();
}
