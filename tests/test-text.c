/* Names, numbers and formulas as users read and write them. */
#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-events.h"
#include "present/quern-format.h"
#include "profile/quern-formula.h"
#include "support.h"

static void test_printable(void)
{
    assert_text(quern_text_printable("a\033[2Jb\xff\n\xc2\x9b größe"),
                "a\\x1b[2Jb\\xff\\x0a\\u009b größe");
    assert_text(quern_text_printable("cut \xe2\x82"), "cut \\xe2\\x82");
    g_assert_cmpuint(quern_text_width("a関数"), ==, 5);
}

static void test_shortening(void)
{
    static const char *const cases[][2] = {
        {"std::vector<int>::size() const", "std::vector<int>::size() const"},
        {"std::map<std::string, std::vector<int, std::allocator<int> > >::at(int)",
         "std::map<…>::at(int)"},
        {"std::basic_ostream<char, std::char_traits<char> >::operator<<(int)",
         "std::basic_ostream<…>::operator<<(int)"},
        {"Out& operator<< <std::char_traits<char> >(Out&, char const*, unsigned long)",
         "operator<< <…>(…)"},
        {"bool operator<(Matrix<double, 3, 3> const&, Matrix<double, 3, 3> const&)",
         "operator<(…)"},
        {"Handle<std::pair<unsigned long, unsigned long> >::operator->() const",
         "Handle<…>::operator->() const"},
        {"Sorter<unsigned long>::operator()(unsigned long, unsigned long) const",
         "Sorter<…>::operator()(…) const"},
        {"<alloc::vec::Vec<T, Allocator> as core::ops::Drop>::drop", "Vec<T, Allocator>::drop"},
        {"<alloc::string::String as core::clone::Clone>::clone", "String::clone"},
        {"core::fmt::num::imp::<impl core::fmt::Display for u64>::fmt::h0123456789abcdef",
         "u64::fmt"},
        {"<T as a::Trait>::f", "T::f"},
        {"core::ptr::drop_in_place<shop::orders::Order>", "core::ptr::drop_in_place<Order>"},
        {"make_lines[abi:cxx11](int)", "make_lines(int)"},
        {"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >::size() "
         "const",
         "std::string::size() const"},
        {"App\\Page->App\\{closure:/srv/www/shop/src/Page.php:9-9}",
         "App\\Page->App\\{closure:Page.php:9-9}"},
        {"names::apply::<for<'a> fn(&'a str) -> &'a str>", "names::apply::<…>"},
        {"(anonymous namespace)::Parser::read(char const*, unsigned long)",
         "Parser::read(char const*, unsigned long)"},
        {"<method 'disable' of '_lsprof.Profiler' objects>",
         "<method 'disable' of '_lsprof.Profiler' objects>"},
        {"github.com/some/where/package.(*Receiver).Method",
         "github.com/some/where/package.(*Receiver).Method"},
        {"a_name_that_is_rather_long_and_unbalanced<int, (",
         "a_name_that_is_rather_long_and_unbalanced<int, ("},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_text(quern_name_shorten(cases[i][0]), cases[i][1]);
}

static void test_telling_apart(void)
{
    static const char *const cases[][2] = {
        {"void app::sum<app::model::LongOrderLine, int>(std::vector<int> const&)",
         "app::sum<…LongOrderLine…int…>(…)"},
        {"void app::sum<app::model::LongOrderLine, long>(std::vector<int> const&)",
         "app::sum<…LongOrderLine…long…>(…)"},
        {"void app::sum<app::model::LongInvoiceLine, int>(std::vector<int> const&)",
         "app::sum<…LongInvoiceLine…>(…)"},
        {"<app::model::Order as core::fmt::Debug>::fmt", "<Order as Debug>::fmt"},
        {"<app::model::Order as core::fmt::Display>::fmt", "<Order as Display>::fmt"},
        {"<app::model::Order as core::clone::Clone>::clone", NULL},
    };
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_ptr_array_add(names, (gpointer)cases[i][0]);
    g_autoptr(GHashTable) forms = quern_name_tell_apart(names);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(g_hash_table_lookup(forms, cases[i][0]), ==, cases[i][1]);
}

static gboolean note_form(const char *text, gpointer forms)
{
    g_string_append_printf(forms, " | %s", text);
    return FALSE;
}

static gboolean fits_twenty(const char *text, gpointer unused)
{
    return quern_text_width(text) <= 20;
}

static void test_fitting(void)
{
    /* A name, then each form that is tried. */
    static const char *const cases[] = {
        ("void std::sort<…>(…) [clone .isra.0] | std::sort<…>(…) [clone .isra.0] | std::sort<…> | "
         "…sort<…>"),
        "unsigned long K::f(char const*) | K::f(char const*) | K::f(…) | K::f",
        "Out& operator<< <…>(…) | operator<< <…>(…) | operator<< <…>",
        "K::operator new(long) | K::operator new(…) | K::operator new",
        "a::K<b::c>::operator()(int) const | a::K<b::c>::operator() | …K<b::c>::operator()",
        "shop::run::{{closure}} | …run::{{closure}}",
        "(anonymous namespace)::f() | (anonymous namespace)::f | …f",
        "<T as a::Trait>::f | …f",
        "App\\Util\\Lexer->peek | …Util\\Lexer->peek | …Lexer->peek | …peek",
        "require::/usr/share/php/load.php | require::…/load.php | …/load.php",
        "{closure:/srv/app/a.php:3-9} | {closure:…/a.php:3-9}",
        ("Encoder.encode /usr/lib/json/e.py:183 | Encoder.encode …/e.py:183 | Encoder.encode | "
         "…encode"),
        "net/http.(*conn).serve | …http.(*conn).serve | …(*conn).serve | …serve",
        "Object#fib | …fib",
        "helper.isra.0",
        "(below main)",
        "0x00000000000351c0 | 0x351c0",
        "0x0000",
        "<built-in method builtins.len> | builtins.len | …len",
        "<method 'add' of 'set' objects> | set.add | …add",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) wanted = g_strsplit(cases[i], " | ", 2);
        g_autoptr(GString) forms = g_string_new(NULL);
        g_free(quern_name_fit(wanted[0], note_form, forms));
        g_assert_cmpstr(forms->str + strlen(" | "), ==, cases[i]);
    }
    assert_text(quern_name_fit("ns::a_name_of_more_than_twenty()", fits_twenty, NULL),
                "a_name_of_more_than_twenty");
    assert_text(quern_name_fit("void ns::Parser::read(char const*)", fits_twenty, NULL),
                "ns::Parser::read(…)");
}

static void test_scopes(void)
{
    static const char *const cases[][2] = {
        {"ns::K<a::b>::f(x::y)", "ns::K<a::b>"},
        {"std::pair<a, b> ns::make<int>(int)", "ns"},
        {"K::operator<(K const&)", "K"},
        {"K::operator new(unsigned long)", "K"},
        {"(anonymous namespace)::f()", "(anonymous namespace)"},
        {"<T as a::Trait>::f", "<T as a::Trait>"},
        {"core::fmt::write::h0123456789abcdef", "core::fmt"},
        {"App\\Lexer->peek", "App\\Lexer"},
        {"Object#fib", "Object"},
        {"JSONEncoder.encode /usr/lib/json/encoder.py:183", "JSONEncoder"},
        {"net/http.(*conn).serve", "net/http.(*conn)"},
        {"f(std::string)", NULL},
        {"helper.isra.0", NULL},
        {"memcpy@@GLIBC_2.14", NULL},
        {"<built-in method builtins.len>", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        gsize length;
        const char *scope = quern_name_find_scope(cases[i][0], &length);
        assert_text(g_strndup(scope, length), cases[i][1]);
    }
}

static void test_numbers(void)
{
    const QuernUnit count = {QUERN_UNIT_COUNT, 1};
    assert_text(quern_format_integer(-123456), "-123,456");
    assert_text(quern_format_integer(G_MININT64), "-9,223,372,036,854,775,808");
    assert_text(quern_format_short(36217, count), "36,217");
    assert_text(quern_format_short(36217004, count), "36.2 M");
    assert_text(quern_format_short(999999999, count), "1.00 G");
    assert_text(quern_format_short(1536, (QuernUnit){QUERN_UNIT_BYTES, 1}), "1.50 KiB");
    assert_text(quern_format_exact(123, (QuernUnit){QUERN_UNIT_NANOSECONDS, 10}), "1,230 ns");
    assert_text(quern_format_exact(97, (QuernUnit){QUERN_UNIT_BYTES, 1 << 20}), "97 MiB");
    assert_text(quern_format_percent(0.412), "41.2%");
    assert_text(quern_format_percent(0.99999), "99.9%");
    assert_text(quern_format_percent(1e-7), "<0.1%");
    assert_text(quern_format_calls(36217), "36,217 calls");
    assert_text(quern_format_calls(1), "1 call");
}

/* "TITLE: TOTAL" of an event, or NULL if the profile has none of that name. Takes @profile. */
static char *describe_total(QuernProfile *profile, const char *user_formulas, const char *event)
{
    g_autoptr(QuernCosts) costs = costs_of(profile);
    g_autoptr(GVariant) formulas =
        user_formulas ? g_variant_parse(NULL, user_formulas, NULL, NULL, NULL) : NULL;
    g_autoptr(QuernMeasures) measures = quern_measures_new(costs, formulas);
    guint index = quern_measures_find(measures, event);
    if (index == QUERN_NONE)
        return NULL;
    const QuernMeasure *measure = quern_measures_get(measures, index);
    g_autofree char *total =
        quern_measure_format_long(measure, quern_measure_apply(measure, costs->totals));
    return g_strconcat(measure->title, ": ", total, NULL);
}

static void test_units(void)
{
    static const struct {
        const char *name;
        gint64 scale;
    } scales[] = {{"Heap_(bytes)", 1},       {"Heap_(KB)", 1024},     {"Heap_(MiB)", 1048576},
                  {"Heap_(GB)", 1073741824}, {"Time_(100ns)", 100},   {"Time_(µs)", 1000},
                  {"Time_(ms)", 1000000},    {"Time_(s)", 1000000000}};
    for (gsize i = 0; i < G_N_ELEMENTS(scales); i++)
        g_assert_cmpint(quern_unit_read(scales[i].name, NULL).scale, ==, scales[i].scale);
    assert_text(describe_total(load_sample("ten-nanoseconds.out"), NULL, "Time_(10ns)"),
                "Time: 1.00 s");
    assert_text(describe_total(load_sample("microseconds.out"), NULL, "Time"), "Time: 1.00 s");
    assert_text(describe_total(load_sample("over-32-bits.out"), NULL, "Time"), "Time: 60.0 s");
    assert_text(describe_total(load_sample("stackprof02.out"), NULL, "Instructions"),
                "Samples: 41");
    assert_text(describe_total(load_sample("rubyprof14-wall.out"), NULL, "wall_time"),
                "Time: 801 µs");
    assert_text(describe_total(parse("events: Ticks\nsummary: 5\nfn=f\n1 5\n"), NULL, "Ticks"),
                "Time: 5.00 ms");
    assert_text(describe_total(parse("creator: yappi\nevents: Ticks\nfn=f\n1 5\n"), NULL, "Ticks"),
                "Time: 5.00 µs");
    assert_text(
        describe_total(parse("event: sysTime : sysTime (elapsed ms)\nevents: sysTime\nfn=f\n1 5\n"),
                       NULL, "sysTime"),
        "System call time: 5.00 ms");
    assert_text(
        describe_total(parse("events: hits microseconds usphit\nfn=f\n1 1 10 10\n2 9 10 1\n"), NULL,
                       "usphit"),
        "Time per hit: 2.00 µs");
}

static void test_derived_events(void)
{
    const char *cache = "events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\nfn=f\n1 1000 10 0 1 5 0 "
                        "1\nfn=g\n1 0 90 100 0 3 2 0 1 1\n";
    assert_text(describe_total(parse(cache), NULL, "L1m"), "L1 misses: 11");
    assert_text(describe_total(parse(cache), NULL, "CEst"), "Estimated cycles: 1,410");
    assert_text(describe_total(parse(cache), NULL, "D1rate"), "D1 miss rate: 5.0%");
    assert_text(describe_total(parse(cache), NULL, "Bm"), NULL);
    assert_text(describe_total(parse("events: Ir\nfn=f\n1 1\n"), NULL, "CEst"), NULL);

    const char *declared =
        "event: T = 2*S - B + Gone : Twice\nevent: S=A+ 3 B\nevents: A B\nfn=f\n1 10 1\n";
    assert_text(describe_total(parse(declared), NULL, "T"), "Twice: 25");
    assert_text(describe_total(parse(declared), "[('R', '(T + A) / 2 A')]", "R"), "R: 1.75");
    assert_text(describe_total(parse(declared), "[('R', 'A + Gone')]", "R"), NULL);
    assert_text(
        describe_total(load_sample("ten-nanoseconds.out"), "[('Twice', '2 Time_(10ns)')]", "Twice"),
        "Twice: 2.00 s");
}

static void test_formula_errors(void)
{
    static const char *const cases[][3] = {
        {"X", "A +", "An event name is needed at the end"},
        {"X", "A B", "“+” or “-” is needed at “B”"},
        {"X", "0.5 A", "whole factor"},
        {"X", "(A + B", "“)”"},
        {"X", "A + B / A", "need brackets"},
        {"X", "A + X", "its own name"},
        {"X", "A + C", "no event C"},
        {"X", "R + A", "R is a ratio"},
        {"A", "B", "already an event"},
        {"R", "B", "already an event"},
        {"2x", "B", "starts with a letter"},
    };
    g_autoptr(QuernCosts) costs = costs_of(parse("events: A B\nfn=f\n1 1\n"));
    g_autoptr(GVariant) others = g_variant_parse(NULL, "[('R', 'A / B')]", NULL, NULL, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(quern_measures_check(costs, others, cases[i][0], cases[i][1], &error));
        assert_contains(error->message, cases[i][2]);
    }
    g_assert_true(quern_measures_check(costs, others, "X", " -A+2*B ", NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/printable", test_printable);
    g_test_add_func("/text/shortening", test_shortening);
    g_test_add_func("/text/telling-apart", test_telling_apart);
    g_test_add_func("/text/fitting", test_fitting);
    g_test_add_func("/text/scopes", test_scopes);
    g_test_add_func("/text/numbers", test_numbers);
    g_test_add_func("/text/units", test_units);
    g_test_add_func("/text/derived-events", test_derived_events);
    g_test_add_func("/text/formula-errors", test_formula_errors);
    return g_test_run();
}
