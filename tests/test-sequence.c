/* Trees in order of time, and the activity of threads. */
#include "import/perf/quern-perf.h"
#include "model/quern-activity.h"
#include "model/quern-sequence.h"
#include "support.h"

enum {
    N_SAMPLES = 40
};

/* Each letter of @stack is a function, from the outermost. */
static void add_sample(GString *text, guint thread, guint millisecond, const char *stack)
{
    g_string_append_printf(text, "t%u %u 1.%03u000: 1 cycles:\n", thread, thread, millisecond);
    for (gsize i = strlen(stack); i-- > 0;)
        g_string_append_printf(text, "\t%zx %c (app)\n", 16 + i % 2, stack[i]);
    g_string_append_c(text, '\n');
}

static QuernProfile *parse_perf(const GString *text)
{
    g_autoptr(QuernBuilder) builder = quern_builder_new(NULL);
    const QuernImporter *importer = &quern_perf_script_importer;
    gpointer parser = importer->start(builder, "test.out", 0);
    g_assert_true(importer->feed(parser, text->str, text->len, NULL, NULL) &&
                  importer->finish(parser, NULL, NULL));
    importer->free(parser);
    return quern_builder_finish(builder);
}

static void repeat_path(GString *text, const GString *path, double count)
{
    for (int i = 0; i < (int)count; i++)
        g_string_append_printf(text, "%s ", path->str);
}

/* The stack at each unit of cost, from left to right. */
static char *flatten(const QuernTree *tree)
{
    GString *text = g_string_new(NULL);
    for (int unit = 0; unit < (int)quern_tree_get_node(tree, 0)->cost; unit++) {
        g_autoptr(GString) path = g_string_new(NULL);
        double position = unit + 0.5;
        for (guint32 index = 0; index != QUERN_NONE;) {
            const QuernTreeNode *node = quern_tree_get_node(tree, index);
            const char *name = quern_tree_get_names(tree, index).name;
            if (name)
                g_string_append_c(path, *name);
            index = QUERN_NONE;
            for (guint32 i = 0; i < node->n_children && index == QUERN_NONE; i++) {
                const QuernTreeNode *child = quern_tree_get_node(tree, node->first_child + i);
                position -= child->gap;
                if (position > 0 && position < child->cost)
                    index = node->first_child + i;
                else
                    position -= child->cost;
            }
        }
        repeat_path(text, path, 1);
    }
    return g_string_free(text, FALSE);
}

static void check_zooming(const QuernTree *tree, QuernTreeQuery query)
{
    for (guint32 i = 1; i < tree->nodes->len; i += 3) {
        g_autoptr(GArray) path = quern_tree_dup_path(tree, i);
        query.zoom = path;
        g_autoptr(QuernTree) zoomed = quern_sequence_new(&tree->context, &query);
        const QuernTreeNode *focus = quern_tree_get_node(zoomed, zoomed->focus);
        g_assert_cmpuint(focus->id, ==, quern_tree_get_node(tree, i)->id);
        g_assert_cmpfloat(focus->cost, ==, quern_tree_get_node(tree, i)->cost);
        g_assert_cmpuint(focus->n_children, ==, quern_tree_get_node(tree, i)->n_children);
    }
}

static void check_small_nodes_add_up(const QuernViewContext *context, QuernTreeQuery query)
{
    query.min_share = 0.1;
    g_autoptr(QuernTree) tree = quern_sequence_new(context, &query);
    for (guint32 i = 0; i < tree->nodes->len; i++) {
        const QuernTreeNode *node = quern_tree_get_node(tree, i);
        double sum = node->own;
        for (guint32 child = 0; child < node->n_children; child++)
            sum += quern_tree_get_node(tree, node->first_child + child)->cost;
        g_assert_true(node->kind == QUERN_TREE_REST || sum == node->cost);
    }
}

/* With b hidden, c dropped, and the first five milliseconds left out. */
static void expect_pruned(GString *expected, const char *stack, guint millisecond)
{
    g_autoptr(GString) path = g_string_new(stack);
    g_string_replace(path, "b", "", 0);
    repeat_path(expected, path->len > 0 ? path : g_string_append_c(path, '('),
                millisecond >= 5 && !strchr(stack, 'c'));
}

static void check_random_samples(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    char stacks[N_SAMPLES][5] = {"abc"};
    for (guint i = 1; i < N_SAMPLES; i++)
        for (int depth = g_rand_int_range(random, 1, 5); depth-- > 0;)
            stacks[i][depth] = "aaabbc"[g_rand_int_range(random, 0, 6)];
    /* A file need not be in order. */
    for (guint i = 0; i < N_SAMPLES; i++)
        add_sample(text, 1, i ^ 1, stacks[i ^ 1]);
    g_autoptr(GArray) prunes = quern_prunes_new();
    g_autoptr(GArray) steps = quern_transforms_new();
    quern_prunes_add(prunes, QUERN_PRUNE_HIDE, "b");
    quern_prunes_add(prunes, QUERN_PRUNE_DROP, "c");
    if (seed % 3 == 1)
        quern_transforms_add(
            steps, (QuernTransform){QUERN_TRANSFORM_PRUNE, .span = {5000, 0}, .prunes = prunes});
    g_auto(QuernViewContext) context = context_after(parse_perf(text), steps);
    QuernTreeQuery query = {.root = seed % 3 == 2 ? function_of(context.costs, "b") : QUERN_NONE};
    g_autoptr(GString) expected = g_string_new(NULL);
    for (guint i = 0; i < N_SAMPLES; i++) {
        const char *path = seed % 3 == 2 ? strchr(stacks[i], 'b') : stacks[i];
        if (seed % 3 == 1)
            expect_pruned(expected, path, i);
        else if (path)
            g_string_append_printf(expected, "%s ", path);
    }
    g_autoptr(QuernTree) tree = quern_sequence_new(&context, &query);
    assert_text(flatten(tree), expected->str);
    check_zooming(tree, query);
    check_small_nodes_add_up(&context, query);
}

static void test_samples_keep_their_order(void)
{
    for (guint32 seed = 0; seed < 60; seed++)
        check_random_samples(seed);
}

static void test_calls_keep_their_order(void)
{
    g_auto(QuernViewContext) context = context_of(parse(
        "version: 1\ncreator: xdebug 3.2.0\ncmd: a.php\npart: 1\npositions: line\n\n"
        "events: Time_(10ns) Memory_(bytes)\n\nfl=a.php\nfn=b\n1 1 0\n\nfl=a.php\nfn=c\n1 3 0\n\n"
        "fl=a.php\nfn=b\n1 2 0\n\nfl=a.php\nfn={main}\n1 1 0\n"
        "cfl=a.php\ncfn=b\ncalls=1 0 0\n2 1 0\ncfl=a.php\ncfn=c\ncalls=1 0 0\n3 3 0\n"
        "cfl=a.php\ncfn=b\ncalls=1 0 0\n4 2 0\n\nsummary: 7 0\n"));
    g_autoptr(QuernTree) tree = quern_sequence_new(&context, &(QuernTreeQuery){.root = QUERN_NONE});
    assert_text(flatten(tree), "{ {b {c {c {c {b {b ");
    g_auto(QuernViewContext) pairs = context_of(load_sample("shared-helper.out"));
    g_assert_false(quern_sequence_exists(&pairs));
}

static void test_activity(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i <= 160; i++) {
        add_sample(text, 1, i, i < 80 ? "ab" : "ac");
        if (i < 20)
            add_sample(text, 2 + i % 2, i, "b");
    }
    g_auto(QuernViewContext) context = context_of(parse_perf(text));
    g_autoptr(QuernActivity) activity =
        quern_activity_new(&context, function_of(context.costs, "b"), 2);
    const QuernTrack *tracks = (gconstpointer)activity->tracks->data;
    guint last = activity->n_moments - 1;
    g_assert_cmpint(activity->duration, ==, 160000);
    g_assert_cmpuint(activity->tracks->len, ==, 2);
    g_assert_true(tracks[0].part == 0 && tracks[0].n_parts == 1 && tracks[1].n_parts == 2);
    g_assert_true(tracks[0].levels[0] == 1 && tracks[0].function_levels[0] == 1);
    g_assert_true(tracks[0].levels[last] == 1 && tracks[0].function_levels[last] == 0);
    g_assert_true(tracks[1].levels[0] == 1 && tracks[1].levels[last] == 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sequence/samples-keep-their-order", test_samples_keep_their_order);
    g_test_add_func("/sequence/calls-keep-their-order", test_calls_keep_their_order);
    g_test_add_func("/sequence/activity", test_activity);
    return g_test_run();
}
