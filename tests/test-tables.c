/* The tables that every front end shows. */
#include "present/quern-csv.h"
#include "present/quern-describe.h"
#include "present/quern-function-table.h"
#include "support.h"

#define SMALL                                                                                      \
    "events: A B\nfl=b.c\nfn=main\n1 10 1\ncfn=Work\ncalls=4 1\n1 60 "                             \
    "8\ncfi=a.c\ncfn=aid\ncalls=9 1\n1 30 1\n"                                                     \
    "fn=Work\n1 60 8\nfl=a.c\nfn=aid\n1 30 1\n"

/* One column of the function table, with "|" between rows and a dot for each level of depth. */
static char *read_column(const QuernViewContext *context, QuernFunctionQuery query, const char *id)
{
    g_autoptr(QuernTable) table = quern_function_table_new(context, &query);
    guint column = 0;
    while (g_strcmp0(quern_table_get_column(table, column)->id, id) != 0)
        column++;
    GString *text = g_string_new(NULL);
    for (guint row = 0; row < quern_table_get_n_rows(table); row++) {
        g_auto(QuernCell) cell = {0};
        quern_table_get_cell(table, row, column, &cell);
        g_autofree char *label =
            cell.has_share ? quern_cell_dup_percent(&cell) : quern_cell_dup_label(&cell, FALSE);
        g_string_append_printf(text, "%s%.*s%s", row > 0 ? "|" : "",
                               quern_table_get_row(table, row)->depth, "..", label);
    }
    return g_string_free(text, FALSE);
}

static void test_sorting(void)
{
    g_auto(QuernViewContext) context = context_of(parse(SMALL));
    assert_text(read_column(&context, (QuernFunctionQuery){.sort = {"inclusive", FALSE}}, "name"),
                "main|Work|aid");
    assert_text(read_column(&context, (QuernFunctionQuery){.sort = {"self", TRUE}}, "name"),
                "main|aid|Work");
    assert_text(read_column(&context, (QuernFunctionQuery){.sort = {"calls", FALSE}}, "name"),
                "aid|Work|main");
    assert_text(read_column(&context, (QuernFunctionQuery){.sort = {"name", TRUE}}, "name"),
                "aid|main|Work");
    assert_text(read_column(&context, (QuernFunctionQuery){.sort = {"location", TRUE}}, "location"),
                "a.c|b.c|b.c");
    g_auto(QuernViewContext) both = {0};
    quern_view_context_init(&both, context.measures, (const char *const[]){"A", "B", NULL});
    assert_text(read_column(&both, (QuernFunctionQuery){.sort = {"self B", FALSE}}, "self B"),
                "80.0%|10.0%|10.0%");
}

static void test_search_and_groups(void)
{
    g_auto(QuernViewContext) context = context_of(parse(SMALL));
    g_autoptr(QuernNameMatcher) piece = quern_name_matcher_new("wOR", FALSE, NULL);
    g_autoptr(QuernNameMatcher) pattern = quern_name_matcher_new("^a|n$", TRUE, NULL);
    g_autoptr(GHashTable) toggled = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(toggled, (gpointer) "b.c");
    QuernFunctionQuery by_file = {.sort = {"self", FALSE}, .grouping = QUERN_GROUP_FILE};
    g_assert_null(quern_name_matcher_new("(", TRUE, NULL));
    assert_text(read_column(&context, (QuernFunctionQuery){.matcher = piece}, "name"), "Work");
    assert_text(read_column(&context, (QuernFunctionQuery){.matcher = pattern}, "name"),
                "main|aid");
    assert_text(read_column(&context, by_file, "self"), "70.0%|30.0%");
    by_file.matcher = piece;
    assert_text(read_column(&context, by_file, "name"), "b.c|.Work");
    by_file.matcher = NULL;
    by_file.toggled_groups = toggled;
    assert_text(read_column(&context, by_file, "name"), "b.c|.Work|.main|a.c");
}

static void test_relative_percentages(void)
{
    g_auto(QuernViewContext) context = context_of(parse(SMALL));
    context.relative_to = function_of(context.costs, "Work");
    assert_text(read_column(&context, (QuernFunctionQuery){0}, "inclusive"), "100|100%|50.0%");
    assert_text(quern_describe_base(&context), "percentages are of Work, 60 A");
}

static void test_levels_in_words(void)
{
    g_auto(QuernViewContext) context = context_of(load_sample("callgrind327-callers2-recs3.out"));
    g_autoptr(QuernNameMatcher) filter = quern_name_matcher_new("fib", FALSE, NULL);
    g_autoptr(GPtrArray) open =
        g_ptr_array_new_with_free_func((GDestroyNotify)quern_function_ref_free);
    g_ptr_array_add(open, quern_function_ref_new(context.costs, function_of(context.costs, "fib")));
    assert_text(read_column(&context,
                            (QuernFunctionQuery){.sort = {"inclusive", FALSE},
                                                 .matcher = filter,
                                                 .open_functions = open},
                            "name"),
                "fib|.from phase ← main|.depth 2, from phase ← main|.depth 3 and deeper, from "
                "phase ← main");
}

static void test_csv_keeps_text_as_text(void)
{
    g_auto(QuernViewContext) context =
        context_of(parse("events: A\nfl=a,b.c\nfn==SUM(\"1\")\n1 -1234\nfn=x\033y\n1 5\n"));
    g_autoptr(QuernTable) table = quern_function_table_new(&context, &(QuernFunctionQuery){0});
    g_autoptr(GBytes) csv = quern_csv_from_table(table);
    g_assert_cmpstr(g_bytes_get_data(csv, NULL), ==,
                    "name,file,object,inclusive A,self A,calls,approximate\n"
                    "\"'=SUM(\"\"1\"\")\",\"a,b.c\",,-1234,-1234,0,false\n"
                    "x\\x1by,\"a,b.c\",,5,5,0,false\n");
}

static void test_csv_has_no_formulas(void)
{
    for (const char *sign = "=+-@"; *sign; sign++) {
        g_autofree char *text = g_strdup_printf("events: A\nfn=%cA1\n1 5\n", *sign);
        g_autofree char *row = g_strdup_printf("\n\"'%cA1\",", *sign);
        g_auto(QuernViewContext) context = context_of(parse(text));
        g_autoptr(QuernTable) table = quern_function_table_new(&context, &(QuernFunctionQuery){0});
        g_autoptr(GBytes) csv = quern_csv_from_table(table);
        assert_contains((const char *)g_bytes_get_data(csv, NULL), row);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tables/sorting", test_sorting);
    g_test_add_func("/tables/search-and-groups", test_search_and_groups);
    g_test_add_func("/tables/relative-percentages", test_relative_percentages);
    g_test_add_func("/tables/levels-in-words", test_levels_in_words);
    g_test_add_func("/tables/csv-keeps-text-as-text", test_csv_keeps_text_as_text);
    g_test_add_func("/tables/csv-has-no-formulas", test_csv_has_no_formulas);
    return g_test_run();
}
