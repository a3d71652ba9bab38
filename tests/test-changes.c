/* Changes along paths, and on source lines. */
#include "present/quern-call-table.h"
#include "present/quern-indirect-table.h"
#include "present/quern-source-listing.h"
#include "present/quern-tree-table.h"
#include "present/quern-tree-words.h"
#include "support.h"

#include <glib/gstdio.h>

/* Takes both profiles. */
static QuernViewContext compare(QuernProfile *old_profile, QuernProfile *new_profile)
{
    g_autoptr(GArray) steps = quern_transforms_new();
    quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_COMPARE, .baseline = old_profile});
    g_object_unref(old_profile);
    QuernViewContext context = context_after(new_profile, steps);
    g_assert_nonnull(context.shown[0]->old);
    return context;
}

static gint64 get_change(const QuernTree *tree, guint32 node, QuernQuantity quantity)
{
    QuernFigure figure = quern_tree_get_figure(tree, node, quantity);
    return figure.is_compared ? quern_figure_get_change(figure).value : 0;
}

static char *list_changes(const QuernViewContext *context, QuernFlowKind kind)
{
    g_autoptr(QuernTree) tree =
        quern_tree_new(context, &(QuernTreeQuery){.kind = kind, .root = QUERN_NONE});
    GString *text = g_string_new(NULL);
    for (guint32 i = 1; i < tree->nodes->len; i++) {
        g_autofree char *label = quern_tree_dup_label(tree, i);
        g_string_append_printf(text, "%s %+d; ", label,
                               (int)get_change(tree, i, QUERN_QUANTITY_INCLUSIVE));
    }
    return g_string_free(text, FALSE);
}

static void test_a_path_has_its_own_change(void)
{
    static const char *const format =
        "events: %s\nob=/%s/app\nfl=/%s/a.c\nfn=main\ncfn=%s\ncalls=1 1\n1 %d\ncfn=b\ncalls=1 1\n1 "
        "%d\n"
        "fn=%s\ncfn=copy\ncalls=1 1\n1 %d\nfn=b\ncfn=copy\ncalls=1 1\n1 %d\nfn=copy\n1 %d\n";
    g_autofree char *old =
        g_strdup_printf(format, "t(ms)", "x", "x", "a.isra.0", 1, 5, "a.isra.0", 1, 5, 6);
    g_autofree char *new =
        g_strdup_printf(format, "t(us)", "y", "y", "a", 4000, 3000, "a", 4000, 3000, 7000);
    g_auto(QuernViewContext) context = compare(parse(old), parse(new));
    assert_text(list_changes(&context, QUERN_FLOW_CALLEES),
                "main +1000; a +3000; b -2000; copy +3000; copy -2000; ");
    assert_text(list_changes(&context, QUERN_FLOW_CALLERS),
                "copy +1000; a +3000; b -2000; main +3000; main -2000; ");
    assert_text(list_changes(&context, QUERN_FLOW_GROUPS), "app +1000; a.c +1000; copy +1000; ");
}

/* The name and the change of the column "cost", row by row. Takes @table. */
static char *list_table(QuernTable *table)
{
    GString *text = g_string_new(NULL);
    guint column = 0;
    while (g_strcmp0(quern_table_get_column(table, column)->id, "cost") != 0)
        column++;
    for (guint row = 0; row < quern_table_get_n_rows(table); row++) {
        g_auto(QuernCell) cell = {0};
        quern_table_get_cell(table, row, column, &cell);
        g_autofree char *change = quern_cell_dup_label(&cell, TRUE);
        g_string_append_printf(
            text, "%s %s; ",
            quern_costs_get_name(table->context.costs, quern_table_get_row(table, row)->function),
            change);
    }
    g_object_unref(table);
    return g_string_free(text, FALSE);
}

static void test_tables_compare_unasked(void)
{
    g_auto(QuernViewContext) context =
        compare(parse("events: A\nfn=main\ncfn=kept\ncalls=1 1\n1 10\ncfn=gone\ncalls=1 1\n1 "
                      "7\nfn=kept\n1 10\nfn=gone\n1 7\n"),
                parse("events: A\nfn=main\ncfn=kept\ncalls=1 1\n1 30\ncfn=added\ncalls=1 1\n1 "
                      "2\nfn=kept\n1 30\nfn=added\n1 2\n"));
    QuernTreeQuery query = {.root = function_of(context.costs, "main")};
    QuernSort sort = {"cost", FALSE};
    g_assert_true(context.costs->flags[function_of(context.costs, "gone")] &
                  QUERN_FUNCTION_HAS_VANISHED);
    assert_text(list_table(quern_call_table_new(&context, query.root, QUERN_CALLEES, sort)),
                "kept +20; gone -7; added +2; ");
    assert_text(list_table(quern_call_table_new(&context, function_of(context.costs, "gone"),
                                                QUERN_CALLERS, sort)),
                "main -7; ");
    assert_text(list_table(quern_indirect_table_new(&context, &query, sort)),
                "kept +20; gone -7; added +2; ");
    assert_text(list_table(quern_tree_table_new(&context, &query, sort)),
                "main +15; kept +20; gone -7; added +2; ");
}

static void test_no_path_differs_from_itself(void)
{
    static const char *const names[] = {"callgrind319-sqlite.out", "xdebug32-plain.out",
                                        "yappi14.out"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(QuernViewContext) context = compare(load_sample(names[i]), load_sample(names[i]));
        for (QuernFlowKind kind = 0; kind < QUERN_N_FLOW_KINDS; kind++) {
            g_autoptr(QuernTree) tree = quern_tree_new(
                &context, &(QuernTreeQuery){.kind = kind, .root = QUERN_NONE, .min_share = 0.002});
            g_assert_cmpuint(tree->nodes->len, >, 3);
            for (guint32 node = 0; node < tree->nodes->len; node++) {
                g_assert_cmpint(get_change(tree, node, QUERN_QUANTITY_INCLUSIVE), ==, 0);
                g_assert_cmpint(get_change(tree, node, QUERN_QUANTITY_SELF), ==, 0);
            }
        }
    }
}

/* Each side is a source text, or NULL if that is lost, and the cost lines of its function. */
static char *list_line_changes(const char *old_text, const char *old_costs, const char *new_text,
                               const char *new_costs)
{
    const char *texts[] = {old_text, new_text};
    const char *costs[] = {old_costs, new_costs};
    QuernProfile *profiles[QUERN_N_SIDES];
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(g_free);
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        char *folder = g_dir_make_tmp("quern-XXXXXX", NULL);
        char *path = g_build_filename(folder, "a.c", NULL);
        g_ptr_array_add(made, path);
        g_ptr_array_add(made, folder);
        if (texts[side])
            g_assert_true(g_file_set_contents(path, texts[side], -1, NULL));
        g_autofree char *text = g_strdup_printf("events: Ir\nfl=%s\nfn=f\n%s", path, costs[side]);
        profiles[side] = parse(text);
        profiles[side]->written = g_get_real_time() + G_USEC_PER_SEC;
    }
    g_auto(QuernViewContext) context = compare(profiles[QUERN_OLD], profiles[QUERN_NEW]);
    QuernSearchPaths places;
    quern_search_paths_init(&places);
    g_autoptr(QuernFinder) finder = quern_finder_new(context.costs->profile, &places);
    g_autoptr(QuernListing) listing =
        quern_listing_of_source(&context, function_of(context.costs, "f"), finder,
                                &(QuernListingOptions){.file = QUERN_HOTTEST_FILE});
    GString *text = g_string_new(NULL);
    for (guint row = 0; listing->has_changes && row < listing->rows->len; row++) {
        g_auto(QuernCell) cell = {0};
        quern_listing_get_cost(listing, row, 1, &cell);
        const QuernListingRow *item = quern_listing_get_row(listing, row);
        if (cell.is_change)
            g_string_append_printf(text, "%s%d %+d; ",
                                   item->kind == QUERN_LISTING_CALL ? "call on " : "",
                                   (int)item->at.line, (int)cell.figure.value);
    }
    quern_search_paths_clear(&places);
    for (guint i = 0; i < made->len; i++)
        (void)g_remove(made->pdata[i]);
    return g_string_free(
        g_string_append(text, listing->change_remark ? listing->change_remark : ""), FALSE);
}

static void test_lines_go_by_their_text(void)
{
    assert_text(list_line_changes("a\nb\nc\nd\ne\n", "1 1\n2 2\n3 3\n4 4\n5 5\n",
                                  "top\na\n  b\nC\nd\nnew\ne\n", "2 1\n3 20\n4 2\n6 7\n7 5\n"),
                "3 +18; 4 -1; 5 -4; 6 +7; ");
    assert_text(list_line_changes("a\nb\nc\n", "1 1\ncfn=g\ncalls=1 9\n1 30\n2 2\nfn=g\n9 30\n",
                                  "a\nc\n", "1 1\n"),
                "call on 1 -30; 2 -2; ");
}

static void test_lines_without_their_text_must_have_moved_as_one(void)
{
    assert_text(list_line_changes(NULL, "10 1\n12 2\n", NULL, "15 1\n17 9\n"), "17 +7; ");
    g_autofree char *remark = list_line_changes(NULL, "10 1\n12 2\n", "a\n", "15 1\n16 9\n");
    g_assert_true(g_str_has_prefix(remark, "This function’s lines do not correspond"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/changes/a-path-has-its-own-change", test_a_path_has_its_own_change);
    g_test_add_func("/changes/tables-compare-unasked", test_tables_compare_unasked);
    g_test_add_func("/changes/no-path-differs-from-itself", test_no_path_differs_from_itself);
    g_test_add_func("/changes/lines-go-by-their-text", test_lines_go_by_their_text);
    g_test_add_func("/changes/lines-without-their-text-must-have-moved-as-one",
                    test_lines_without_their_text_must_have_moved_as_one);
    return g_test_run();
}
