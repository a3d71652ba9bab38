/* The format, line by line. */
#include "profile/quern-sites.h"
#include "support.h"

typedef struct {
    const QuernProfile *profile;
    GString *text;
} Listing;

static void append_position(const Listing *listing, const QuernPart *part, QuernPosition at)
{
    const char *file = quern_profile_get_string(listing->profile, at.file);
    g_string_append_printf(listing->text, "%s:%" G_GUINT64_FORMAT, file ? file : "?", at.line);
    if (part->header.has_addresses)
        g_string_append_printf(listing->text, "@%" G_GINT64_MODIFIER "x", at.address);
}

static void append_site(const QuernPart *part, const QuernSite *site, gpointer data)
{
    const Listing *listing = data;
    append_position(listing, part, site->at);
    if (site->kind == QUERN_SITE_JUMP) {
        g_string_append_printf(listing->text,
                               site->conditional ? " jcnd %ld/%ld " : " jump %ld/%ld ",
                               (long)site->count, (long)site->executed);
        append_position(listing, part, site->target);
        if (site->target_function != QUERN_NONE)
            g_string_append_printf(listing->text, " in %s",
                                   listing->profile->strings[site->target_function]);
    } else {
        if (site->kind == QUERN_SITE_CALL)
            g_string_append_printf(
                listing->text, " %ld×%s", (long)site->count,
                quern_profile_get_variant_of_node(listing->profile, site->callee)->name);
        for (guint i = 0; i < part->header.width; i++)
            g_string_append_printf(listing->text, " %ld", (long)site->costs[i]);
    }
    g_string_append(listing->text, "; ");
}

/* Every site of the profile, as it unpacks. */
static char *list_sites(const char *text)
{
    g_autoptr(QuernProfile) profile = parse(text);
    Listing listing = {profile, g_string_new(NULL)};
    g_assert_cmpuint(profile->n_warnings, ==, 0);
    for (guint i = 0; i < profile->n_parts; i++)
        for (guint32 run = 0; run < profile->parts[i]->n_runs; run++)
            quern_site_run_unpack(&profile->parts[i]->runs[run], profile->parts[i], append_site,
                                  &listing);
    return g_strchomp(g_string_free(listing.text, FALSE));
}

static void test_positions(void)
{
    assert_text(
        list_sites("events: A B\nfl=a.c\nfn=f\n10 1 2\n+2 3\n-5 . 0x10\n* -4 010\n20-24 1\n"),
        "a.c:10 1 2; a.c:12 3 0; a.c:7 0 16; a.c:7 -4 10; a.c:20 1 0;");
    assert_text(
        list_sites("positions: instr bb line\nevents: A\nfn=f\n0x1000 0x1000 5 1\n+4 * +1 2\n"),
        "?:5@1000 1; ?:6@1004 2;");
    assert_text(
        list_sites("positions: instr\nevents: A\nfn=f\n0xffffffffffffff00 1\n-16 2\nfn=g\n+32 3\n"),
        "?:0@ffffffffffffff00 1; ?:0@fffffffffffffef0 2; ?:0@ffffffffffffff10 3;");
}

static void test_call_target_leaves_the_base(void)
{
    assert_text(list_sites("events: A\nfl=a.c\nfn=f\n8 1\ncfn=g\ncalls=2 -3\n* 7\n+1 3\n"),
                "a.c:8 1; a.c:8 2×g 7; a.c:9 3;");
}

static void test_inlined_files(void)
{
    assert_text(
        list_sites(
            "events: A\nfl=a.c\nfn=f\n10 1\nfi=a.h\n-7 2\nfe=a.c\n+8 3\nfi=b.h\n1 4\nfn=g\n5 5\n"),
        "a.c:10 1; a.h:3 2; a.c:11 3; b.h:1 4; a.c:5 5;");
}

static void test_jumps(void)
{
    assert_text(
        list_sites("positions: instr line\nevents: A\nfl=a.c\nfn=f\n0x10 5 1\n"
                   "jcnd=90/100 +8 +1\n* *\njcnd=100 90 -4 *\n+2 *\n"
                   "jfi=(1) b.c\njfn=(7) g\njump=3 0x80 9\n* *\njump=1 * *\n* *\n+1 * 2\n"
                   "fl=(1)\nfn=(7)\n0x80 9 4\n"),
        "a.c:5@10 1; a.c:5@10 jcnd 90/100 a.c:6@18; a.c:5@12 jcnd 90/100 a.c:5@c; "
        "a.c:5@12 jump 3/3 b.c:9@80 in g; a.c:5@12 jump 1/1 a.c:5@12; a.c:5@13 2; b.c:9@80 4;");
}

static void test_repeated_blocks_take_no_room(void)
{
    g_autoptr(GString) text = g_string_new("events: A\n");
    for (guint i = 0; i < 10000; i++)
        g_string_append(text, "fn=f\n1 1\ncfn=g\ncalls=1 0\n2 2\nfn=g\n3 2\n");
    g_autoptr(QuernCosts) costs = costs_of(parse(text->str));
    const QuernPart *part = costs->profile->parts[0];
    gsize n_bytes = 0;
    for (guint32 run = 0; run < part->n_runs; run++)
        n_bytes += part->runs[run].length;
    g_assert_cmpint(inclusive_of(costs, "f"), ==, 30000);
    g_assert_cmpuint(n_bytes, <, 2000);
}

static void test_names(void)
{
    g_autoptr(QuernCosts) costs = costs_of(
        parse("events: A\nfl=(1) a=b: #c.c\nfn=(1) (below main)\n1 1\nfn=(below main)\n1 2\n"
              "fn=(1) other  \n1 4\nfn=(1)\n1 8\nfn=(4000000000) far\n1 16\nfn=(4000000000)\n1 "
              "32\nfn=unused\n"));
    g_assert_cmpuint(costs->n_present, ==, 3);
    g_assert_cmpint(self_of(costs, "a=b: #c.c:(below main)"), ==, 3);
    g_assert_cmpint(self_of(costs, "other"), ==, 12);
    g_assert_cmpint(self_of(costs, "far"), ==, 48);
}

static void test_identity(void)
{
    g_autoptr(QuernCosts) costs =
        costs_of(parse("events: A\nob=x\nfl=one/a.c\nfn=(1) helper\n1 1\nfl=two/a.c\nfn=(2) "
                       "helper\n1 2\nfn=(3) only\n1 4\n"
                       "fl=m.c\nfn=main\ncfn=(2)\ncalls=1 1\n1 2\ncfn=only\ncalls=1 1\n1 "
                       "4\ncfn=helper\ncfi=one/a.c\ncalls=5 1\n1 1\n"));
    g_assert_cmpuint(costs->n_present, ==, 4);
    g_assert_cmpint(calls_of(costs, "one/a.c:helper"), ==, 5);
    g_assert_cmpint(calls_of(costs, "two/a.c:helper"), ==, 1);
    g_assert_cmpint(calls_of(costs, "only"), ==, 1);
}

static void test_dialects(void)
{
    g_autoptr(QuernCosts) cachegrind =
        costs_of(parse("cmd: a\nevents: Ir\nfl=x.h\nfn=f\n1 9\nfl=a.c\nfn=f\n1 2\nsummary: 11\n"));
    g_assert_cmpint(self_of(cachegrind, "a.c:f"), ==, 11);

    g_autoptr(QuernCosts) lsprof =
        costs_of(parse("events: Ticks\nfi=a.py\nfn=f\n0  1\nfi=b.py\nfn=f\n0  2\n"));
    g_assert_cmpint(self_of(lsprof, "b.py:f"), ==, 2);

    g_autoptr(QuernCosts) pprof =
        costs_of(parse("positions: instr line\nevents: cpu(ms)\nfn=a\n1 1 1\ncfn=b [1/2]\ncalls=0 "
                       "* 1\n* * 5\nfn=b\n2 1 5\n"));
    g_assert_cmpuint(pprof->n_present, ==, 2);
    g_assert_cmpint(inclusive_of(pprof, "a"), ==, 6);

    g_autoptr(QuernCosts) old_xdebug =
        costs_of(parse("version: 0.9.6\nevents: Time\nfl=b.php\nfn=f\n1 "
                       "5\nfl=a.php\nfn={main}\n\nsummary: 7\n\n0 2\ncfn=f\ncalls=1 0 0\n3 5\n"));
    g_assert_cmpuint(old_xdebug->n_present, ==, 2);
    g_assert_cmpint(inclusive_of(old_xdebug, "{main}"), ==, 7);
}

static void test_parts(void)
{
    g_autoptr(QuernCosts) costs =
        costs_of(parse("creator: callgrind-3\npid: 7\npart: 1\nevents: A B\npositions: "
                       "line\nfn=(1) f\n5 1 2\ntotals: 1 2\n"
                       "part: 2\nevents: A\ntotals: 0\n"
                       "part: 3\nthread: 2\ndesc: Trigger: by hand\nevents: C A\nfn=(1)\n+1 10 "
                       "20\ntotals: 10 20\n"));
    const QuernProfile *profile = costs->profile;
    const gint64 expected[] = {21, 2, 10};
    g_assert_cmpuint(profile->n_warnings, ==, 0);
    g_assert_cmpuint(profile->n_parts, ==, 3);
    g_assert_true(memcmp(quern_costs_get_self(costs, function_of(costs, "f")) + QUERN_SLOT_EVENTS,
                         expected, sizeof expected) == 0);
    g_assert_cmpuint(profile->parts[2]->header.pid, ==, 7);
    g_assert_cmpuint(profile->parts[2]->header.thread, ==, 2);
    g_assert_cmpstr(profile->parts[2]->header.trigger, ==, "by hand");
}

static GString *declare_events(guint n_events)
{
    GString *text = g_string_new("events:");
    for (guint i = 0; i < n_events; i++)
        g_string_append_printf(text, " E%u", i);
    return g_string_append(text, "\nfn=f\n");
}

static void test_many_events(void)
{
    g_autoptr(GString) text = declare_events(64);
    g_autoptr(GString) costs = g_string_new(NULL);
    for (guint i = 0; i < 64; i++)
        g_string_append_printf(costs, " %u", i + 1);
    g_string_append_printf(text, "1%s\n2%s\n", costs->str, costs->str);
    g_autofree char *expected = g_strdup_printf("?:1%s; ?:2%s;", costs->str, costs->str);
    assert_text(list_sites(text->str), expected);

    g_autoptr(GString) too_many = declare_events(65);
    g_autoptr(GError) error = NULL;
    g_assert_null(try_parse(too_many->str, &error));
    g_assert_error(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_LIMIT);
}

static void test_errors(void)
{
    static const char *const cases[][2] = {
        {"events: A\nfn=f\n1 12345678901234567890123\n", "test.out:3: overflow"},
        {"events: A\nfn=f\n1 9223372036854775808\n", "test.out:3: overflow"},
        {"events: A\nfn=f\n1 9223372036854775807\n1 0\n2 1\n", "test.out:5: overflow"},
        {"events: A\nfn=f\n1 9223372036854775807\nevents: A\nfn=g\n2 1\n", "test.out:6: overflow"},
        {"events: A\nfn=f\ncfn=g\ncalls=99999999999999999999 1\n", "test.out:4: overflow"},
        {"events: A\nfn=(99999999999) f\n", "test.out:2: this id is above the limit"},
        {"events: A A\n", "test.out:1: “events:” names A twice"},
        {"positions: line instr\n", "test.out:1: “positions:” must"},
        {"fn=f\n1 1\n", "test.out:2: costs come before any “events:”"},
        {"Dear reader,\n", "test.out:1: this is not a callgrind"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(try_parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_warnings(void)
{
    static const struct {
        const char *text;
        gint64 total;
        guint64 line;
        guint64 count;
        const char *cause;
    } cases[] = {
        {"events: A\nfn=f\n1 1\nwhat?\n2 2\nxy=3\n", 3, 4, 2, "“what?”"},
        {"noise!\nevents: A\nfn=f\n1 1\n", 1, 1, 1, "not of the callgrind format"},
        {"events: A B\nfn=f\n1 1\n2 5 1.5\n3 2\n", 3, 4, 1, "whole numbers"},
        {"events: A\nfn=f\n1 1\n1 2 3\n", 3, 4, 1, "no event"},
        {"events: A\n1 1\n", 1, 2, 1, "“fn=”"},
        {"events: A\nfn=(3)\n1 1\nfn=(3)\n1 1\n", 2, 2, 1, "(3)"},
        {"events: A\nfn=f\n1 1\ncalls=1 1\n1 50\n", 1, 4, 1, "“cfn=”"},
        {"events: A\nfn=f\n1 1\ncfn=g\ncalls=x 1\n1 50\n", 1, 5, 1, "whole numbers"},
        {"events: A\nfn=f\ncfn=g\ncalls=1 1\nfn=g\n1 5\n", 5, 5, 1, "cost line is missing"},
        {"events: A\nfn=f\n1 1\ncfn=g\ncalls=1 1\n", 1, 5, 1, "middle of a call"},
        {"creator: callgrind-3\nevents: A\nfn=f\n1 1\n", 1, 4, 1, "“totals:”"},
        {"creator: callgrind-3\nevents: A\nfn=f\n1 1\ntotals: 2\n", 1, 5, 1, "gives 2 for A"},
        {"cmd: a\nevents: Ir\nfn=f\n1 1\nsummary: 2\n", 1, 5, 1, "gives 2 for Ir"},
        {"cmd: a\nevents: Ir\nfn=f\n1 1\n", 1, 4, 1, "“summary:”"},
        {"creator: xdebug 3\nevents: A\nfn=f\n1 1\n", 1, 4, 1, "before the script"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(QuernCosts) costs = costs_of(parse(cases[i].text));
        g_test_message("case %zu", i);
        g_assert_cmpint(costs->totals[QUERN_SLOT_EVENTS], ==, cases[i].total);
        g_assert_cmpuint(costs->profile->n_warnings, ==, 1);
        g_assert_cmpuint(costs->profile->warnings[0].line, ==, cases[i].line);
        g_assert_cmpuint(costs->profile->warnings[0].count, ==, cases[i].count);
        assert_contains(costs->profile->warnings[0].message, cases[i].cause);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/parser/positions", test_positions);
    g_test_add_func("/parser/call-target-leaves-the-base", test_call_target_leaves_the_base);
    g_test_add_func("/parser/inlined-files", test_inlined_files);
    g_test_add_func("/parser/jumps", test_jumps);
    g_test_add_func("/parser/repeated-blocks-take-no-room", test_repeated_blocks_take_no_room);
    g_test_add_func("/parser/names", test_names);
    g_test_add_func("/parser/identity", test_identity);
    g_test_add_func("/parser/dialects", test_dialects);
    g_test_add_func("/parser/parts", test_parts);
    g_test_add_func("/parser/many-events", test_many_events);
    g_test_add_func("/parser/errors", test_errors);
    g_test_add_func("/parser/warnings", test_warnings);
    return g_test_run();
}
