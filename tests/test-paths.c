/* Sharing cost out along paths, and the true call tree. */
#include "model/quern-indirect-costs.h"
#include "present/quern-tree-words.h"
#include "support.h"

#include <math.h>

enum {
    N_NAMES = 5
};

static QuernTree *grow(const QuernViewContext *context, const char *root, QuernFlowKind kind)
{
    return quern_tree_new(
        context, &(QuernTreeQuery){.kind = kind,
                                   .root = root ? function_of(context->costs, root) : QUERN_NONE,
                                   .min_share = 1e-9});
}

/* @path is the labels below the root, joined by spaces. QUERN_NONE if there is no such node. */
static guint32 find(const QuernTree *tree, const char *path)
{
    g_auto(GStrv) labels = g_strsplit(path, " ", -1);
    guint32 index = 0;
    for (guint step = 0; labels[step] && index != QUERN_NONE; step++) {
        const QuernTreeNode *node = quern_tree_get_node(tree, index);
        index = QUERN_NONE;
        for (guint32 i = node->first_child; i < node->first_child + node->n_children; i++) {
            g_autofree char *label = quern_tree_dup_label(tree, i);
            index = g_str_equal(label, labels[step]) ? i : index;
        }
    }
    return index;
}

/* "600", or "~450" if it is estimated. */
static char *cost_at(const QuernTree *tree, const char *path)
{
    if (find(tree, path) == QUERN_NONE)
        return g_strdup("none");
    const QuernTreeNode *node = quern_tree_get_node(tree, find(tree, path));
    return g_strdup_printf("%s%.0f", node->is_estimated ? "~" : "", node->cost);
}

static void test_sharing(void)
{
    g_auto(QuernViewContext) context = context_of(load_sample("shared-helper.out"));
    g_autoptr(QuernTree) down = grow(&context, "main", QUERN_FLOW_CALLEES);
    assert_text(cost_at(down, "load copy"), "600");
    assert_text(cost_at(down, "load copy memcpy"), "~450");
    assert_text(cost_at(down, "save copy memcpy"), "~150");
    g_autofree char *tooltip = quern_tree_describe_node(down, find(down, "load copy memcpy"));
    assert_contains(tooltip, "≈45.0% along this path");
    assert_contains(tooltip, "--separate-callers");

    g_autoptr(QuernTree) from_helper = grow(&context, "copy", QUERN_FLOW_CALLEES);
    assert_text(cost_at(from_helper, "memcpy"), "600");
    g_autoptr(QuernTree) up = grow(&context, "copy", QUERN_FLOW_CALLERS);
    assert_text(cost_at(up, "load main"), "600");
    g_autoptr(QuernTree) inverted = grow(&context, NULL, QUERN_FLOW_CALLERS);
    assert_text(cost_at(inverted, "memcpy copy"), "600");
    assert_text(cost_at(inverted, "memcpy copy save"), "~150");
    g_autoptr(QuernTree) places = grow(&context, NULL, QUERN_FLOW_GROUPS);
    assert_text(cost_at(places, "shop shop.c"), "400");
    assert_text(cost_at(places, "libc.so.6 memcpy.S memcpy"), "600");
}

static void test_contexts_measure_paths(void)
{
    g_auto(QuernViewContext) context = context_of(parse(
        "creator: callgrind-3.22\nevents: Ir\n"
        "fn=main\ncfn=a'main\ncalls=1 0\n0 90\ncfn=b'main\ncalls=1 0\n0 10\n"
        "fn=a'main\ncfn=sort'a\ncalls=1 0\n0 90\nfn=b'main\ncfn=sort'b\ncalls=1 0\n0 10\n"
        "fn=sort'a\ncfn=slow'sort\ncalls=1 0\n0 90\nfn=sort'b\ncfn=fast'sort\ncalls=1 0\n0 10\n"
        "fn=slow'sort\n0 90\nfn=fast'sort\n0 10\ntotals: 100\n"));
    g_autoptr(QuernTree) tree = grow(&context, "main", QUERN_FLOW_CALLEES);
    assert_text(cost_at(tree, "a sort slow"), "90");
    assert_text(cost_at(tree, "a sort fast"), "none");
    assert_text(cost_at(tree, "b sort fast"), "10");
}

/* clone returns twice: in its caller at little cost, and as the new thread. */
static void test_thread_start(void)
{
    g_auto(QuernViewContext) context =
        context_of(parse("events: Ir\nfn=main\n0 10\ncfn=clone\ncalls=1 0\n0 2\n"
                         "fn=clone\n0 2\ncfn=start\ncalls=1 0\n0 900\n"
                         "fn=start\n0 100\ncfn=work\ncalls=1 0\n0 800\nfn=work\n0 800\n"));
    g_autoptr(QuernTree) tree = grow(&context, "clone", QUERN_FLOW_CALLEES);
    assert_text(cost_at(tree, ""), "~902");
    assert_text(cost_at(tree, "start"), "900");
    assert_text(cost_at(tree, "start work"), "800");
    g_autoptr(QuernTree) whole = grow(&context, NULL, QUERN_FLOW_CALLEES);
    assert_text(cost_at(whole, "clone start work"), "800");
    assert_text(cost_at(whole, "main clone start"), "none");
}

/* Many calls, so that only the parts can tell whose work is whose. */
static void test_parts_are_shared_out_apart(void)
{
    for (guint n_rounds = 1; n_rounds <= 100; n_rounds *= 100) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (guint i = 0; i < 2 * n_rounds; i++) {
            guint thread = i % 2 + 1;
            g_string_append_printf(
                text,
                "thread: %u\nevents: Ir\nfn=thread%u\ncfn=begin\ncalls=5 0\n0 50\n"
                "fn=begin\ncfn=work%u\ncalls=5 0\n0 50\nfn=work%u\n0 50\n",
                thread, thread, thread, thread);
        }
        g_auto(QuernViewContext) context = context_of(parse(text->str));
        g_autoptr(QuernTree) tree = grow(&context, NULL, QUERN_FLOW_CALLEES);
        assert_text(cost_at(tree, "thread1 begin work1"), n_rounds == 1 ? "50" : "5000");
        assert_text(cost_at(tree, "thread1 begin work2"), "none");
    }
}

/* As in Python, where exec runs the program and, through import, each module. */
static void test_cycle_entry(void)
{
    g_auto(QuernViewContext) context = context_of(
        parse("events: Ir\nfn=exec\ncfn=program\ncalls=1 0\n0 100\ncfn=module\ncalls=1 0\n0 20\n"
              "fn=program\ncfn=work\ncalls=1 0\n0 80\ncfn=import\ncalls=1 0\n0 20\n"
              "fn=import\ncfn=exec\ncalls=1 0\n0 20\nfn=module\n0 20\nfn=work\n0 80\n"));
    g_autoptr(QuernTree) tree = grow(&context, NULL, QUERN_FLOW_CALLEES);
    assert_text(cost_at(tree, "exec program work"), "~80");
    assert_text(cost_at(tree, "exec program import exec module"), "~20");
    assert_text(cost_at(tree, "exec program import exec program"), "none");
    g_autoptr(QuernTree) member = grow(&context, "program", QUERN_FLOW_CALLEES);
    assert_text(cost_at(member, "work"), "~80");
}

static void test_zoom_and_hot_path(void)
{
    g_auto(QuernViewContext) context = context_of(load_sample("shared-helper.out"));
    g_autoptr(QuernTree) whole = grow(&context, "main", QUERN_FLOW_CALLEES);
    g_autoptr(GArray) zoom = quern_tree_dup_path(whole, find(whole, "save copy"));
    QuernTreeQuery query = {
        .root = function_of(context.costs, "main"), .zoom = zoom, .min_share = 0.5};
    g_autoptr(QuernTree) zoomed = quern_tree_new(&context, &query);
    g_assert_cmpuint(zoomed->focus, ==, find(zoomed, "save copy"));
    assert_text(cost_at(zoomed, "load"), "none");
    assert_text(cost_at(zoomed, "save copy memcpy"), "~150");

    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint64));
    query = (QuernTreeQuery){.root = query.root, .open = open, .opens_hot_path = TRUE};
    g_autoptr(QuernTree) hot = quern_tree_new(&context, &query);
    g_assert_cmpuint(hot->hot_end, ==, find(hot, "load copy memcpy"));
    assert_text(cost_at(hot, "save copy"), "none");
    g_assert_true(quern_tree_get_node(hot, find(hot, "save"))->can_open);

    g_autoptr(QuernNameMatcher) filter = quern_name_matcher_new("cop|cpy", TRUE, NULL);
    assert_text(quern_tree_describe_matches(whole, filter), "Matches drawn: 80.0%");
}

static void test_indirect_costs(void)
{
    g_auto(QuernViewContext) context = context_of(load_sample("shared-helper.out"));
    g_autoptr(QuernFlow) flow = quern_tree_query_ref_flow(&(QuernTreeQuery){0}, &context);
    g_autofree QuernIndirectCost *from_main =
        quern_indirect_costs_measure(flow, function_of(context.costs, "main"));
    g_autofree QuernIndirectCost *from_save =
        quern_indirect_costs_measure(flow, function_of(context.costs, "save"));
    guint32 leaf = function_of(context.costs, "memcpy");
    g_assert_true(from_main[leaf].cost == 600 && !from_main[leaf].is_estimated);
    g_assert_cmpuint(from_main[leaf].distance, ==, 3);
    g_assert_true(from_save[leaf].cost == 150 && from_save[leaf].is_estimated);
    g_assert_cmpuint(from_save[function_of(context.costs, "load")].distance, ==, QUERN_NONE);
}

/* A random run as Xdebug writes it, with the truth beside it. */
typedef struct {
    GRand *random;
    GString *text;
    GString *stack;         /* one letter for each function */
    GHashTable *path_costs; /* "a b a" */
    gint64 under_a[N_NAMES];
    gint64 over_a[N_NAMES];
    guint n_calls_left;
} Run;

static void note_truth(Run *run, gint64 self)
{
    const char *first_a = strchr(run->stack->str, 'a');
    g_autoptr(GString) path = g_string_new(NULL);
    for (const char *at = run->stack->str; *at; at++) {
        g_string_append_printf(path, path->len > 0 ? " %c" : "%c", *at);
        gsize cost = GPOINTER_TO_SIZE(g_hash_table_lookup(run->path_costs, path->str));
        g_hash_table_insert(run->path_costs, g_strdup(path->str),
                            GSIZE_TO_POINTER(cost + (gsize)self));
    }
    for (int name = 1; first_a && name < N_NAMES; name++) {
        const char *first = strchr(run->stack->str, 'a' + name);
        run->under_a[name] += strchr(first_a, 'a' + name) ? self : 0;
        run->over_a[name] += first && first < first_a ? self : 0;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): so is the run, to a small depth. */
static gint64 call(Run *run, const char *name)
{
    g_autoptr(GString) calls = g_string_new(NULL);
    gint64 self = g_rand_int_range(run->random, 1, 100000);
    gint64 total = self;
    gboolean is_main = run->stack->len == 0;
    note_truth(run, self);
    while (run->n_calls_left > 0 && run->stack->len < 6 &&
           (is_main || g_rand_int_range(run->random, 0, 5) < 3)) {
        char callee[] = {(char)('a' + g_rand_int_range(run->random, 0, N_NAMES)), '\0'};
        run->n_calls_left--;
        g_string_append(run->stack, callee);
        gint64 cost = call(run, callee);
        g_string_truncate(run->stack, run->stack->len - 1);
        g_string_append_printf(calls, "cfn=%s\ncalls=1 0 0\n1 %" G_GINT64_FORMAT "\n", callee,
                               cost);
        total += cost;
    }
    g_string_append_printf(run->text, "fn=%s\n1 %" G_GINT64_FORMAT "\n%s\n", name, self,
                           calls->str);
    return total;
}

static QuernViewContext make_run(Run *run, guint32 seed, guint n_calls)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text =
        g_string_new("version: 1\ncreator: xdebug 3.2.0\nevents: Time_(10ns)\nfl=a.php\n");
    g_autoptr(GString) stack = g_string_new(NULL);
    *run = (Run){random, text, stack, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                 .n_calls_left = n_calls};
    call(run, "{main}");
    return context_of(parse(text->str));
}

static void check_true_tree(guint32 seed, guint n_calls)
{
    Run run;
    g_auto(QuernViewContext) context = make_run(&run, seed, n_calls);
    g_autoptr(GHashTable) path_costs = run.path_costs;
    g_autoptr(QuernTree) tree =
        quern_tree_new(&context, &(QuernTreeQuery){.root = function_of(context.costs, "{main}")});
    g_assert_cmpuint(tree->nodes->len, ==, g_hash_table_size(path_costs) + 1);
    GHashTableIter paths;
    gpointer path;
    gpointer cost;
    g_hash_table_iter_init(&paths, path_costs);
    while (g_hash_table_iter_next(&paths, &path, &cost)) {
        g_autofree char *expected = g_strdup_printf("%zu", GPOINTER_TO_SIZE(cost));
        assert_text(cost_at(tree, path), expected);
    }
    g_autoptr(QuernTree) up = grow(&context, NULL, QUERN_FLOW_CALLERS);
    g_assert_false(quern_tree_has_estimates(up));
    g_autofree QuernIndirectCost *under =
        quern_indirect_costs_measure(tree->flow, function_of(context.costs, "a.php:a"));
    g_autofree QuernIndirectCost *over =
        quern_indirect_costs_measure(up->flow, function_of(context.costs, "a.php:a"));
    for (int name = 1; name < N_NAMES; name++) {
        guint32 row = function_of(context.costs, (char[]){(char)('a' + name), '\0'});
        g_assert_cmpint(quern_flow_make_figure(under[row].cost, FALSE).value, ==,
                        run.under_a[name]);
        g_assert_cmpint(quern_flow_make_figure(over[row].cost, FALSE).value, ==, run.over_a[name]);
        g_assert_false(under[row].is_estimated || over[row].is_estimated);
    }
}

static void test_true_tree(void)
{
    for (guint32 seed = 1; seed <= 20; seed++)
        check_true_tree(seed, 300);
    /* Its log no longer stays in memory. */
    check_true_tree(21, 450000);
}

static void check_sums(const QuernTree *tree)
{
    for (guint32 i = 0; i < tree->nodes->len; i++) {
        const QuernTreeNode *node = quern_tree_get_node(tree, i);
        gint64 sum = 0;
        for (guint32 child = node->first_child; child < node->first_child + node->n_children;
             child++) {
            sum += quern_flow_make_figure(quern_tree_get_node(tree, child)->cost, FALSE).value;
        }
        g_assert_true(isfinite(node->cost) && node->own >= 0 && node->own <= node->cost);
        g_assert_cmpint(sum, <=, quern_flow_make_figure(node->cost, FALSE).value);
    }
}

static void test_budget(void)
{
    Run run;
    g_auto(QuernViewContext) context = make_run(&run, 7, 3000);
    g_autoptr(GHashTable) path_costs = run.path_costs;
    QuernCosts *costs = context.costs;
    costs->stacks =
        quern_strand_new_stacks(costs->strands, costs->n_strands, costs->n_functions, 40);
    g_autoptr(QuernFlow) flow = quern_tree_query_ref_flow(&(QuernTreeQuery){0}, &context);
    g_assert_cmpuint(flow->vertices->len, ==, context.costs->n_functions + 40);
    g_autoptr(QuernTree) tree =
        quern_tree_new(&context, &(QuernTreeQuery){.root = function_of(context.costs, "{main}"),
                                                   .min_share = 1e-4,
                                                   .flow = flow});
    g_assert_true(quern_tree_has_estimates(tree));
    g_assert_cmpfloat(quern_tree_get_node(tree, 0)->cost, ==,
                      (double)context.costs->totals[QUERN_SLOT_EVENTS]);
    g_assert_cmpfloat(quern_tree_get_node(tree, find(tree, "b"))->cost, ==,
                      (double)GPOINTER_TO_SIZE(g_hash_table_lookup(path_costs, "b")));
    check_sums(tree);
}

/* The stacks are shared, so a cancelled job must not leave half of them behind. */
static void test_cancelled_work_spoils_nothing(void)
{
    g_auto(QuernViewContext) context = context_of(load_sample("xdebug32-plain.out"));
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_cancellable_push_current(cancellable);
    g_assert_null(quern_costs_get_stacks(context.costs));
    g_autoptr(QuernTree) stopped = grow(&context, NULL, QUERN_FLOW_CALLEES);
    g_autoptr(QuernCosts) unfinished = quern_transforms_apply(NULL, context.costs->profile);
    g_cancellable_pop_current(cancellable);
    g_assert_cmpint(unfinished->totals[QUERN_SLOT_EVENTS], ==, 0);

    g_autoptr(QuernTree) tree = grow(&context, NULL, QUERN_FLOW_CALLEES);
    g_assert_cmpuint(stopped->nodes->len, <, tree->nodes->len);
    g_assert_true(tree->flow->has_true_tree);
    g_assert_false(quern_tree_has_estimates(tree));
    const QuernStrand *stacks = quern_costs_get_stacks(context.costs);
    g_autoptr(QuernTree) inverted = grow(&context, NULL, QUERN_FLOW_CALLERS);
    g_assert_true(inverted->flow->has_true_tree);
    g_assert_true(quern_costs_get_stacks(context.costs) == stacks);
}

static void test_children_fit_parents(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GDir) folder =
        g_dir_open(g_test_get_filename(G_TEST_DIST, "profiles", NULL), 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_auto(QuernViewContext) context = context_of(load_sample(name));
        for (guint i = 0; i < 8; i++) {
            guint32 root =
                i < 3 ? QUERN_NONE
                      : (guint32)g_rand_int_range(random, 0, (int)context.costs->n_functions);
            g_autoptr(QuernTree) tree = quern_tree_new(
                &context, &(QuernTreeQuery){
                              .kind = i % QUERN_N_FLOW_KINDS, .root = root, .min_share = 0.001});
            check_sums(tree);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/paths/sharing", test_sharing);
    g_test_add_func("/paths/contexts-measure-paths", test_contexts_measure_paths);
    g_test_add_func("/paths/thread-start", test_thread_start);
    g_test_add_func("/paths/parts-are-shared-out-apart", test_parts_are_shared_out_apart);
    g_test_add_func("/paths/cycle-entry", test_cycle_entry);
    g_test_add_func("/paths/zoom-and-hot-path", test_zoom_and_hot_path);
    g_test_add_func("/paths/indirect-costs", test_indirect_costs);
    g_test_add_func("/paths/true-tree", test_true_tree);
    g_test_add_func("/paths/budget", test_budget);
    g_test_add_func("/paths/cancelled-work-spoils-nothing", test_cancelled_work_spoils_nothing);
    g_test_add_func("/paths/children-fit-parents", test_children_fit_parents);
    return g_test_run();
}
