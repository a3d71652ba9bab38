#include "present/quern-overview.h"
#include "support.h"

/* Takes @profile. */
static QuernOverview *overview_of(QuernProfile *profile)
{
    g_auto(QuernViewContext) context = context_of(profile);
    g_auto(QuernSearchPaths) places = {0};
    quern_search_paths_init(&places);
    g_autoptr(QuernFinder) finder = quern_finder_new(context.costs->profile, &places);
    return quern_overview_new(&context, finder);
}

/* "FIGURE LABEL; …", with the details if asked for. */
static char *list(const QuernOverview *overview, const char *title, gboolean with_details)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < overview->sections->len; i++) {
        const QuernSection *section = &g_array_index(overview->sections, QuernSection, i);
        for (guint j = 0; g_str_equal(section->title, title) && j < section->facts->len; j++) {
            const QuernFact *fact = &g_array_index(section->facts, QuernFact, j);
            g_string_append_printf(text, "%s%s%s%s", j > 0 ? "; " : "",
                                   fact->figure ? fact->figure : "", fact->figure ? " " : "",
                                   fact->label);
            if (with_details)
                g_string_append_printf(text, " (%s)", fact->detail);
        }
    }
    return g_string_free(text, FALSE);
}

static void test_sections(void)
{
    g_autoptr(QuernOverview) overview = overview_of(load_sample("shared-helper.out"));
    g_assert_cmpstr(overview->total, ==, "1,000 instructions in all");
    g_assert_cmpstr(overview->command, ==, "./shop");
    g_assert_cmpstr(overview->origin, ==, "5 functions · profiler: callgrind-3.22.0");
    assert_text(list(overview, "Costliest Functions", FALSE),
                "60.0% memcpy; 20.0% copy; 10.0% main; 10.0% load");
    assert_text(
        list(overview, "Hottest Lines", FALSE),
        "60.0% memcpy.S:40; 15.0% shop.c:30; 10.0% shop.c:1; 10.0% shop.c:10; 5.0% shop.c:31");
    assert_text(list(overview, "Hot Path", FALSE),
                "100% main; 70.0% load; 60.0% copy; ≈45.0% memcpy");
    assert_text(list(overview, "Cost by Object", FALSE), "60.0% libc.so.6; 40.0% shop");
    assert_text(list(overview, "Cache and Branch Outliers", FALSE), "");
    assert_text(list(overview, "To Learn More", FALSE),
                "--separate-callers=100; --dump-instr=yes; --collect-jumps=yes; --cache-sim=yes; "
                "--branch-sim=yes");
}

static void test_a_shared_line_names_its_functions(void)
{
    g_autofree char *text =
        g_strdup_printf("events: Ir\nfl=%s\nfn=outer\n1 6\nfn=closure\n1 4\n",
                        g_test_get_filename(G_TEST_DIST, "profiles", "no-cmd.out", NULL));
    g_autoptr(QuernOverview) overview = overview_of(parse(text));
    assert_text(list(overview, "Hottest Lines", TRUE),
                "60.0% no-cmd.out:1 (events: Instructions); 40.0% no-cmd.out:1 (in closure)");
}

static void test_cachegrind(void)
{
    g_autoptr(QuernOverview) overview =
        overview_of(parse("desc: I1 cache: none\ncmd: ./a\nevents: Ir Bc Bcm Bi "
                          "Bim\nfl=a.c\nfn=steady\n1 900 950 10 0 0\n"
                          "fl=b.c\nfn=erratic\n1 100 50 30 0 0\nsummary: 1000 1000 40 0 0\n"));
    assert_text(list(overview, "Hot Path", FALSE), "");
    assert_text(list(overview, "Cost by File", FALSE), "90.0% a.c; 10.0% b.c");
    assert_text(list(overview, "Cache and Branch Outliers", TRUE),
                "75.0% erratic (Branch miss rate 60.0% (overall 4.0%))");
    assert_text(list(overview, "To Learn More", FALSE), "--tool=callgrind; --cache-sim=yes");
}

static void test_first_lines_are_not_hot(void)
{
    g_autoptr(QuernOverview) php = overview_of(load_sample("xdebug32-plain.out"));
    assert_text(list(php, "Hottest Lines", FALSE), "");
    g_autoptr(QuernOverview) python = overview_of(load_sample("yappi14.out"));
    assert_text(list(python, "Hottest Lines", FALSE), "");
    assert_text(list(python, "To Learn More", FALSE), "pprofile --format callgrind");
    g_autoptr(QuernOverview) by_line = overview_of(load_sample("pprofile21-deterministic.out"));
    g_autofree char *lines = list(by_line, "Hottest Lines", FALSE);
    assert_contains(lines, ".py:");
}

static void test_advice_fits_the_language(void)
{
    static const char *const cases[][2] = {
        {"creator: callgrind-3.19.0\nevents: Ir\nfl=a.c\nfn=a\n1 1\n", "-g"},
        {"events: Hits\nfl=a.cc\nfn=a\n1 1\n", "-g"},
        {"creator: callgrind-3.19.0\nevents: Ir\nfl=a.go\nfn=a\n1 1\n", NULL},
        {"events: Samples\nfl=a.php\nfn=a\n1 1\n", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i][0], "fl=???\nfn=b\n0 9\ntotals: 10\n", NULL);
        g_autoptr(QuernOverview) overview = overview_of(parse(text));
        g_autofree char *advice = list(overview, "To Learn More", FALSE);
        g_assert_cmpint(g_str_has_prefix(advice, "-g"), ==, cases[i][1] != NULL);
        g_assert_cmpint(strstr(advice, "--dump-instr") != NULL, ==,
                        strstr(text, "callgrind") != NULL);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/overview/sections", test_sections);
    g_test_add_func("/overview/cachegrind", test_cachegrind);
    g_test_add_func("/overview/first-lines-are-not-hot", test_first_lines_are_not_hot);
    g_test_add_func("/overview/advice-fits-the-language", test_advice_fits_the_language);
    g_test_add_func("/overview/a-shared-line-names-its-functions",
                    test_a_shared_line_names_its_functions);
    return g_test_run();
}
