/* The rules of docs/numbers.md. */
#include "model/quern-groups.h"
#include "model/quern-lookup.h"
#include "model/quern-view-context.h"
#include "support.h"

/* main → a ⇄ b → leaf, with no levels to tell the calls apart. */
#define CYCLE                                                                                      \
    "events: A\nfl=m.c\nfn=main\n1 1\ncfi=a.c\ncfn=a\ncalls=1 1\n1 99\n"                           \
    "fl=a.c\nfn=a\n1 30\ncfi=b.c\ncfn=b\ncalls=3 1\n1 200\nfn=leaf\n1 9\n"                         \
    "fl=b.c\nfn=b\n1 60\ncfi=a.c\ncfn=a\ncalls=2 1\n1 120\ncfi=a.c\ncfn=leaf\ncalls=3 1\n1 9\n"

/* Each of these is a fault that users reported against another reader. */
static void test_reported_faults(void)
{
    static const struct {
        const char *file;
        guint n_functions;
        gint64 total;
        const char *function;
        gint64 self;
        gint64 inclusive;
        gint64 calls;
    } cases[] = {
        {"callee-file-sticks.out", 3, 31, "a.c:g", 20, 20, 1},
        {"comment-lines.out", 1, 5, "main", 5, 5, 0},
        {"gzip.out.gz", 1, 7, "{main}", 7, 7, 0},
        {"inline-splits-function.out", 1, 60, "a.c:main", 60, 60, 0},
        {"microseconds.out", 1, 1000000, "{main}", 1000000, 1000000, 0},
        {"name-compression.out", 1, 25, "a.php:work", 25, 25, 0},
        {"no-cmd.out", 1, 6, "main", 6, 6, 0},
        {"no-summary.out", 2, 40, "a", 30, 30, 0},
        {"over-32-bits.out", 1, 6000000000, "{main}", 6000000000, 6000000000, 0},
        {"recursion.out", 2, 31, "f", 30, 30, 3},
        {"relative-positions.out", 2, 15, "main", 8, 15, 0},
        {"repeated-definition.out", 1, 9, "run a.py:3", 9, 9, 0},
        {"ten-nanoseconds.out", 1, 100000000, "{main}", 100000000, 100000000, 0},
        {"two-position-columns.out", 1, 3, "main", 3, 3, 0},
        {"zero-summary.out", 1, 500, "bench", 500, 500, 0},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(QuernCosts) costs = costs_of(load_sample(cases[i].file));
        g_test_message("%s", cases[i].file);
        g_assert_cmpuint(costs->profile->n_warnings, ==, 0);
        g_assert_cmpuint(costs->n_present, ==, cases[i].n_functions);
        g_assert_cmpint(costs->totals[QUERN_SLOT_EVENTS], ==, cases[i].total);
        g_assert_cmpint(costs->bases[QUERN_SLOT_EVENTS], ==, cases[i].total);
        g_assert_cmpint(self_of(costs, cases[i].function), ==, cases[i].self);
        g_assert_cmpint(inclusive_of(costs, cases[i].function), ==, cases[i].inclusive);
        g_assert_cmpint(calls_of(costs, cases[i].function), ==, cases[i].calls);
        g_assert_false(is_approximate(costs, cases[i].function));
    }
}

static void test_levels_are_exact(void)
{
    g_autoptr(QuernCosts) costs = costs_of(load_sample("callgrind319-sqlite.out"));
    g_assert_cmpint(inclusive_of(costs, "sqlite3_step"), ==, 17246719);
    g_assert_false(is_approximate(costs, "sqlite3_step"));
    g_assert_cmpuint(costs->n_cycles, ==, 0);
    /* The program is stripped, so its main has no name. */
    g_assert_cmpstr(quern_costs_get_name(costs, quern_lookup_entry_point(costs)), ==,
                    "sqlite3+0x8e70");
}

/* One run of one program, written in four ways. */
static void test_valgrind_options_change_no_figure(void)
{
    static const char *const files[] = {
        "callgrind327-callers2-recs3.out", "callgrind327-compress-mangled.out",
        "callgrind327-no-mangle-frfn.out", "callgrind327-recs1.out"};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(QuernCosts) costs = costs_of(load_sample(files[i]));
        g_assert_cmpint(inclusive_of(costs, "fib"), ==, 5654);
        g_assert_cmpint(calls_of(costs, "fib"), ==, 354);
        g_assert_cmpint(inclusive_of(costs, "even"), ==, 538);
        g_assert_cmpint(is_approximate(costs, "odd"), ==, i >= 2);
    }
}

static void test_merged_calls(void)
{
    g_autoptr(QuernCosts) costs = costs_of(load_sample("callgrind327-callers2-recs3.out"));
    g_autofree QuernCall *down = call_of(costs, "even", "odd");
    g_autofree QuernCall *back = call_of(costs, "odd", "even");
    g_autofree QuernCall *itself = call_of(costs, "fib", "fib");
    g_assert_cmpint(down->vector[QUERN_SLOT_CALLS], ==, 20);
    g_assert_cmpint(down->vector[QUERN_SLOT_EVENTS], ==, 512);
    g_assert_cmpint(back->vector[QUERN_SLOT_EVENTS], ==, 486);
    g_assert_false(down->recursive);
    g_assert_true(itself->recursive);
    g_assert_cmpint(itself->vector[QUERN_SLOT_CALLS], ==, 352);

    g_autoptr(QuernCosts) split = quern_costs_split(costs);
    g_assert_cmpint(inclusive_of(split, "fib'2'phase'main"), ==, 5612);
    g_assert_false(is_approximate(split, "odd'2'even'odd"));
    g_assert_true(is_approximate(split, "odd'3'even'odd"));
}

static void test_apostrophes_in_real_names(void)
{
    g_autoptr(QuernCosts) primes = costs_of(load_sample("callgrind327-apostrophe-names.out"));
    g_assert_cmpint(self_of(primes, "go"), ==, 51);
    g_assert_cmpint(self_of(primes, "go'"), ==, 51);
    g_assert_cmpint(self_of(primes, "go'2"), ==, 811);

    g_autoptr(QuernCosts) others = costs_of(
        parse("creator: callgrind-3\nevents: A\nfn=fold'left\n1 1\nfn=x'2\n1 2\nfn=main\n1 4\n"
              "fn=f::<for<'a> fn(&'a str) -> &'a str>'main\n1 8\nfn=operator<(A, B)'main\n1 "
              "16\nfn=g::<'>'>'main\n1 32\ntotals: 63\n"));
    g_assert_cmpint(self_of(others, "fold'left"), ==, 1);
    g_assert_cmpint(self_of(others, "x'2"), ==, 2);
    g_assert_cmpint(self_of(others, "f::<for<'a> fn(&'a str) -> &'a str>"), ==, 8);
    g_assert_cmpint(self_of(others, "operator<(A, B)"), ==, 16);
    g_assert_cmpint(self_of(others, "g::<'>'>"), ==, 32);

    g_autoptr(QuernCosts) not_valgrind = costs_of(parse("events: A\nfn=f\n1 1\nfn=f'2\n1 2\n"));
    g_assert_cmpuint(not_valgrind->n_present, ==, 2);
}

static void test_cycles(void)
{
    g_autoptr(QuernCosts) costs = costs_of(parse(CYCLE));
    g_autofree QuernCall *inside = call_of(costs, "a", "b");
    g_assert_cmpint(inclusive_of(costs, "a"), ==, 99);
    g_assert_cmpint(inclusive_of(costs, "b"), ==, 69);
    g_assert_true(is_approximate(costs, "a") && is_approximate(costs, "b"));
    g_assert_false(is_approximate(costs, "main") || is_approximate(costs, "leaf"));
    g_assert_cmpuint(costs->n_cycles, ==, 1);
    g_assert_cmpint(costs->cycle_costs[QUERN_SLOT_EVENTS], ==, 99);
    assert_text(quern_costs_dup_cycle_name(costs, 0), "b ↔ a");
    g_assert_true(inside->recursive);
    g_assert_cmpint(inside->vector[QUERN_SLOT_EVENTS], ==, 69);
}

static void test_two_figures(void)
{
    g_autoptr(QuernCosts) costs = costs_of(
        parse("events: A\nfn=main\n1 1000\ncfn=near\ncalls=1 1\n1 1005\ncfn=far\ncalls=1 1\n1 200\n"
              "cfn=wild\ncalls=1 1\n1 90000\nfn=near\n1 1000\nfn=far\n1 100\n"));
    g_assert_cmpint(inclusive_of(costs, "near"), ==, 1005);
    g_assert_false(is_approximate(costs, "near"));
    g_assert_cmpint(inclusive_of(costs, "far"), ==, 200);
    g_assert_true(is_approximate(costs, "far"));
    g_assert_cmpint(inclusive_of(costs, "main"), ==, 2100);
    g_assert_true(is_approximate(costs, "main"));

    /* The line lies at 1% of the larger one. */
    g_autoptr(QuernCosts) close = costs_of(parse(
        "events: A\nfn=main\n1 5000\ncfn=within\ncalls=1 1\n1 1000\ncfn=beyond\ncalls=1 1\n1 1000\n"
        "fn=within\n1 990\nfn=beyond\n1 989\n"));
    g_assert_false(is_approximate(close, "within"));
    g_assert_true(is_approximate(close, "beyond"));

    g_autoptr(QuernCosts) negative = costs_of(parse("events: A\nfn=up\n1 50\nfn=down\n1 -40\n"));
    g_assert_cmpint(inclusive_of(negative, "up"), ==, 50);
    g_assert_cmpint(inclusive_of(negative, "down"), ==, -40);
}

static void test_cut_file_is_measured_by_its_summary(void)
{
    g_autoptr(QuernCosts) costs = costs_of(parse("creator: callgrind-3\nevents: A\nsummary: "
                                                 "1000\nfn=main\n1 10\ncfn=f\ncalls=1 1\n1 490\n"));
    g_autoptr(QuernMeasures) measures = quern_measures_new(costs, NULL);
    g_auto(QuernViewContext) context = {0};
    double share = 0;
    quern_view_context_init(&context, measures, NULL);
    g_assert_cmpint(costs->totals[QUERN_SLOT_EVENTS], ==, 10);
    g_assert_true(quern_view_context_get_share(
        &context, context.shown[0], (QuernFigure){.value = inclusive_of(costs, "main")}, &share));
    g_assert_cmpfloat(share, ==, 0.5);
}

static void test_xdebug_that_does_not_nest(void)
{
    g_autoptr(QuernCosts) costs =
        costs_of(parse("creator: xdebug 3\nevents: A\nfn={main}\n1 1\ncfn=f\ncalls=1 0 0\n1 "
                       "5\nfn=f\n1 5\nsummary: 6\n"));
    g_assert_cmpint(costs->strands[0].rule, ==, QUERN_RULE_CYCLES);
    g_assert_cmpint(inclusive_of(costs, "{main}"), ==, 6);
}

/* The calls stand in another order than their blocks, and name another file. */
static void test_xdebug_nests_by_names(void)
{
    g_autoptr(QuernCosts) costs =
        costs_of(parse("creator: xdebug 3\nevents: A\nfl=x\nfn=a\n1 1\nfn=b\n1 2\nfn=a\n1 4\n"
                       "cfn=b\ncalls=1 0 0\n1 2\ncfl=y\ncfn=a\ncalls=1 0 0\n1 1\n"
                       "fn={main}\n1 8\ncfn=a\ncalls=1 0 0\n1 7\nsummary: 15\n"));
    g_assert_cmpint(costs->strands[0].rule, ==, QUERN_RULE_CALL_TREE);
    g_assert_cmpint(inclusive_of(costs, "a"), ==, 7);
    gint64 into_b = 0;
    for (guint32 i = 0; i < costs->strands->n_pairs; i++) {
        QuernPair pair = quern_strand_get_pair(costs->strands, i);
        if (g_str_equal(quern_costs_get_name(costs, pair.callee->function), "b"))
            into_b += quern_columns_get(pair.cost, 0);
    }
    g_assert_cmpint(into_b, ==, 2);
}

static void test_cut_xdebug_keeps_its_tree(void)
{
    g_autoptr(QuernCosts) costs =
        costs_of(parse("creator: xdebug 3\nevents: A\nfn=a\n1 1\nfn=b\n1 2\ncfn=a\ncalls=1 0 0\n1 "
                       "1\nfn=a\n1 4\ncfn=b\ncalls=1 0 0\n1 3\n"
                       "fn=c\n1 8\nfn={main}\n1 16\ncfn=a\ncalls=1 0 0\n1 7\n"));
    g_assert_cmpuint(costs->profile->n_warnings, ==, 1);
    g_assert_cmpint(costs->strands[0].rule, ==, QUERN_RULE_CALL_TREE);
    g_assert_cmpint(inclusive_of(costs, "a"), ==, 7);
    g_assert_cmpint(inclusive_of(costs, "b"), ==, 3);
    g_assert_cmpint(inclusive_of(costs, "{main}"), ==, 23);
    g_assert_true(is_approximate(costs, "{main}"));
}

static void assert_group(const QuernCosts *costs, QuernGrouping grouping, const char *member,
                         const char *name, gint64 self, gint64 inclusive, gboolean approximate)
{
    g_autoptr(QuernGroups) groups = quern_groups_new(costs, grouping);
    guint32 group = groups->group_of_function[function_of(costs, member)];
    g_assert_cmpstr(groups->groups[group].name, ==, name);
    g_assert_cmpint(quern_groups_get_self(groups, group)[QUERN_SLOT_EVENTS], ==, self);
    g_assert_cmpint(quern_groups_get_inclusive(groups, group)[QUERN_SLOT_EVENTS], ==, inclusive);
    g_assert_cmpint((quern_groups_get_inclusive(groups, group)[QUERN_SLOT_MARKS] & 1), ==,
                    approximate);
}

static void test_groups(void)
{
    g_autoptr(QuernCosts) costs = costs_of(parse(CYCLE));
    assert_group(costs, QUERN_GROUP_FILE, "main", "m.c", 1, 100, FALSE);
    assert_group(costs, QUERN_GROUP_FILE, "a", "a.c", 39, 100, TRUE);
    assert_group(costs, QUERN_GROUP_OBJECT, "a", NULL, 100, 100, FALSE);
    assert_group(costs, QUERN_GROUP_CYCLE, "a", "b ↔ a", 90, 99, FALSE);

    g_autoptr(QuernCosts) classes =
        costs_of(parse("events: A\nfn=K::a()\n1 1\ncfn=K::b()\ncalls=1 1\n1 6\nfn=K::b()\n1 "
                       "2\ncfn=c\ncalls=1 1\n1 4\nfn=c\n1 4\nfn=d\n1 8\n"));
    assert_group(classes, QUERN_GROUP_CLASS, "K::a()", "K", 3, 7, FALSE);
}

static void test_choice_of_parts(void)
{
    g_autoptr(QuernCosts) all = costs_of(load_sample("xdebug32-append.out"));
    g_assert_cmpuint(all->n_parts, ==, 3);
    gint64 sum = 0;
    for (guint part = 0; part < 3; part++) {
        const gboolean chosen[] = {part == 0, part == 1, part == 2};
        g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(gboolean));
        g_autoptr(GArray) steps = quern_transforms_new();
        quern_transforms_add(steps,
                             (QuernTransform){QUERN_TRANSFORM_PARTS,
                                              .parts = g_array_append_vals(parts, chosen, 3)});
        g_autoptr(QuernCosts) one = quern_transforms_apply(steps, all->profile);
        gint64 total[QUERN_MAX_SLOTS] = {0};
        gint64 costs[QUERN_MAX_SLOTS] = {0};
        quern_costs_measure_part(all, part, function_of(all, "fib"), total, costs);
        g_assert_cmpint(costs[QUERN_SLOT_EVENTS], ==,
                        quern_costs_get_inclusive(one, function_of(all, "fib"))[QUERN_SLOT_EVENTS]);
        g_assert_cmpint(one->totals[QUERN_SLOT_EVENTS], ==, all->profile->parts[part]->totals[0]);
        sum += costs[QUERN_SLOT_EVENTS];
    }
    g_assert_cmpint(sum, ==, inclusive_of(all, "fib"));
}

static void test_adding_to_a_profile(void)
{
    g_autoptr(QuernProfile) base = load_sample("relative-positions.out");
    const char *locations[] = {
        g_test_get_filename(G_TEST_DIST, "profiles", "inline-splits-function.out", NULL), NULL};
    g_autoptr(QuernCosts) both =
        costs_of(quern_load(&(QuernLoadRequest){.locations = locations, .base = base}, NULL, NULL));
    g_assert_cmpuint(base->n_parts, ==, 1);
    g_clear_object(&base);
    g_assert_cmpint(inclusive_of(both, "a.c:main"), ==, 75);

    g_autoptr(GError) error = NULL;
    g_assert_null(quern_load(&(QuernLoadRequest){.locations = locations, .base = both->profile},
                             NULL, &error));
    assert_contains(error->message, "already part of the profile");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/costs/reported-faults", test_reported_faults);
    g_test_add_func("/costs/levels-are-exact", test_levels_are_exact);
    g_test_add_func("/costs/valgrind-options-change-no-figure",
                    test_valgrind_options_change_no_figure);
    g_test_add_func("/costs/merged-calls", test_merged_calls);
    g_test_add_func("/costs/apostrophes-in-real-names", test_apostrophes_in_real_names);
    g_test_add_func("/costs/cycles", test_cycles);
    g_test_add_func("/costs/two-figures", test_two_figures);
    g_test_add_func("/costs/cut-file-is-measured-by-its-summary",
                    test_cut_file_is_measured_by_its_summary);
    g_test_add_func("/costs/xdebug-that-does-not-nest", test_xdebug_that_does_not_nest);
    g_test_add_func("/costs/xdebug-nests-by-names", test_xdebug_nests_by_names);
    g_test_add_func("/costs/cut-xdebug-keeps-its-tree", test_cut_xdebug_keeps_its_tree);
    g_test_add_func("/costs/groups", test_groups);
    g_test_add_func("/costs/choice-of-parts", test_choice_of_parts);
    g_test_add_func("/costs/adding-to-a-profile", test_adding_to_a_profile);
    return g_test_run();
}
