/* Makes up runs of a program, whose true figures are known from their stacks. Each is written as
 * Callgrind, Xdebug and other profilers would, in random spellings, and must read back the same. */
#include "import/callgrind/quern-parser.h"
#include "model/quern-line-costs.h"
#include "profile/quern-sites.h"
#include "support.h"

enum {
    N_FUNCTIONS = 9,
    N_FILES = 3,
    N_LINES = 6,
    N_EVENTS = 3,
    MAX_DEPTH = 12,
};

typedef enum {
    STYLE_LEVELS,
    STYLE_CONTEXTS,
    STYLE_XDEBUG,
    STYLE_PLAIN,
    N_STYLES,
} Style;

typedef struct {
    gint64 of[N_EVENTS];
} Costs;

typedef struct {
    guint function;
    char name[40];
    Costs costs;
} Call;

typedef struct {
    GRand *random;
    Style style;
    gboolean recurses;
    GString *text;
    const char *newline;
    gboolean has_addresses;
    GHashTable *ids[3]; /* by table: names to ids, plus one */
    guint64 address;
    guint64 line;
    guint budget;
    guint depth_of[N_FUNCTIONS];

    Costs total;
    Costs self[N_FUNCTIONS];
    Costs inclusive[N_FUNCTIONS];
    gint64 calls[N_FUNCTIONS];
    gint64 line_costs[N_FUNCTIONS][N_FILES][N_LINES];
    gint64 call_costs[N_FUNCTIONS][N_FUNCTIONS]; /* each moment once */
    guint call_depth[N_FUNCTIONS][N_FUNCTIONS];
} Run;

static const char *const files[N_FILES] = {"src/a.c", "lib/a.c", "(x) y=z.h"};

static guint pick(Run *run, guint n)
{
    return (guint)g_rand_int_range(run->random, 0, (gint32)n);
}

static void add_costs(Costs *sum, Costs costs)
{
    for (guint i = 0; i < N_EVENTS; i++)
        sum->of[i] += costs.of[i];
}

static void end_line(Run *run)
{
    g_string_append(run->text, pick(run, 20) == 0 ? "  " : "");
    g_string_append(run->text, run->newline);
    if (pick(run, 30) == 0)
        g_string_append_printf(run->text, "%s%s", pick(run, 2) ? "# fn=note" : "", run->newline);
}

static void write_name(Run *run, const char *key, guint table, const char *name)
{
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(run->ids[table], name));
    if (pick(run, 8) == 0) {
        g_string_append_printf(run->text, "%s=%s", key, name);
    } else if (id > 0 && pick(run, 8) > 0) {
        g_string_append_printf(run->text, "%s=(%u)", key, id - 1);
    } else {
        id = id > 0 ? id : g_hash_table_size(run->ids[table]) * 70001 + 1;
        g_hash_table_insert(run->ids[table], g_strdup(name), GUINT_TO_POINTER(id));
        g_string_append_printf(run->text, "%s=(%u) %s", key, id - 1, name);
    }
    end_line(run);
}

static void write_position(Run *run, guint64 base, guint64 position)
{
    guint way = pick(run, 4);
    if (way == 0)
        g_string_append_printf(run->text, pick(run, 2) ? "%lu" : "0x%lX", (gulong)position);
    else if (position == base && way > 1)
        g_string_append_c(run->text, '*');
    else
        g_string_append_printf(run->text, "%+ld", (long)(position - base));
}

static void write_positions(Run *run, guint64 line, gboolean moves_base)
{
    guint64 address = 0x1000 + line * 4;
    if (run->has_addresses) {
        write_position(run, run->address, address);
        g_string_append_c(run->text, ' ');
    }
    write_position(run, run->line, line);
    run->address = moves_base ? address : run->address;
    run->line = moves_base ? line : run->line;
}

static void write_costs(Run *run, guint64 line, Costs costs)
{
    guint n_costs = N_EVENTS;
    while (n_costs > 0 && costs.of[n_costs - 1] == 0 && pick(run, 4) > 0)
        n_costs--;
    write_positions(run, line, TRUE);
    for (guint i = 0; i < n_costs; i++) {
        static const char *const formats[] = {" 0x%lx", "  %ld", "\t%ld", " %ld"};
        guint way = pick(run, 30);
        g_string_append_printf(run->text, formats[MIN(way, 3)], (long)costs.of[i]);
    }
    end_line(run);
}

static void write_jump(Run *run)
{
    static const char *const spellings[] = {"jump=3 ", "jcnd=1/2 ", "jcnd=2 1 "};
    if (pick(run, 3) == 0)
        write_name(run, "jfi", 1, files[pick(run, N_FILES)]);
    g_string_append(run->text, spellings[pick(run, 3)]);
    write_positions(run, pick(run, N_LINES), FALSE);
    end_line(run);
    write_positions(run, pick(run, N_LINES), TRUE);
    end_line(run);
}

/* Two functions share each name, and differ by file. */
static guint file_of(guint function)
{
    return function % 2;
}

static const char *object_of(guint function)
{
    return function < 5 ? "prog" : "libx.so";
}

static void write_block(Run *run, Call *call, const GArray *callees)
{
    guint function = call->function;
    guint file = file_of(function);
    write_name(run, "ob", 0, object_of(function));
    write_name(run, "fl", 1, files[file]);
    write_name(run, "fn", 2, call->name);
    for (guint n_lines = 1 + pick(run, 4); n_lines > 0; n_lines--) {
        Costs costs = {
            {pick(run, 300), (gint64)pick(run, 2) * pick(run, 1 << 30) * 64, pick(run, 3) == 0}};
        guint line = pick(run, N_LINES);
        write_costs(run, line, costs);
        add_costs(&call->costs, costs);
        add_costs(&run->self[function], costs);
        add_costs(&run->total, costs);
        run->line_costs[function][file][line] += costs.of[0];
        if (pick(run, 5) == 0)
            write_jump(run);
        if (pick(run, 5) == 0) {
            file = pick(run, N_FILES);
            write_name(run, pick(run, 2) ? "fi" : "fe", 1, files[file]);
        }
    }
    for (guint i = 0; i < callees->len; i++) {
        const Call *callee = &g_array_index(callees, Call, i);
        gboolean name_is_first = pick(run, 4) == 0;
        if (name_is_first)
            write_name(run, "cfn", 2, callee->name);
        if (object_of(callee->function) != object_of(function) || pick(run, 4) == 0)
            write_name(run, "cob", 0, object_of(callee->function));
        if (file_of(callee->function) != file || pick(run, 4) == 0)
            write_name(run, pick(run, 2) ? "cfi" : "cfl", 1, files[file_of(callee->function)]);
        if (!name_is_first)
            write_name(run, "cfn", 2, callee->name);
        g_string_append(run->text, "calls=1 ");
        write_positions(run, pick(run, N_LINES), FALSE);
        end_line(run);
        write_costs(run, pick(run, N_LINES), callee->costs);
        add_costs(&call->costs, callee->costs);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes MAX_DEPTH deep at most. */
static Call execute(Run *run, guint function, guint caller, guint depth)
{
    Call call = {.function = function};
    guint level = ++run->depth_of[function];
    g_snprintf(call.name, sizeof call.name, "f%u<'a>%s", function / 2,
               run->style <= STYLE_CONTEXTS && level > 1 ? "'2" : "");
    if (run->style == STYLE_CONTEXTS && depth > 0)
        g_snprintf(call.name + strlen(call.name), 16, "'f%u<'a>", caller / 2);

    g_autoptr(GArray) callees = g_array_new(FALSE, FALSE, sizeof(Call));
    guint first = run->recurses ? 0 : function + 1;
    for (guint n = depth == 0 ? run->budget : pick(run, 4);
         n > 0 && run->budget > 0 && depth < MAX_DEPTH && first < N_FUNCTIONS; n--) {
        guint callee = first + pick(run, N_FUNCTIONS - first);
        run->budget--;
        run->calls[callee]++;
        run->call_depth[function][callee]++;
        Call made = execute(run, callee, function, depth + 1);
        if (--run->call_depth[function][callee] == 0)
            run->call_costs[function][callee] += made.costs.of[0];
        g_array_append_val(callees, made);
    }
    write_block(run, &call, callees);
    if (--run->depth_of[function] == 0)
        add_costs(&run->inclusive[function], call.costs);
    return call;
}

static void write_run(Run *run, guint n_calls)
{
    static const char *const creators[N_STYLES] = {"callgrind-3.19.0", "callgrind-3.19.0",
                                                   "xdebug 3.2.0", "other"};
    g_string_append(run->text, pick(run, 5) == 0 ? "\xef\xbb\xbf" : "");
    for (guint part = 1 + pick(run, 3); part > 0; part--) {
        Costs before = run->total;
        run->has_addresses = pick(run, 2) == 1;
        run->address = run->line = 0;
        run->budget = n_calls;
        g_string_append_printf(run->text,
                               "version: 1\ncreator: %s\npositions: %sline\nevents: A B C\n",
                               creators[run->style], run->has_addresses ? "instr " : "");
        execute(run, 0, 0, 0);
        g_string_append(run->text, run->style == STYLE_XDEBUG ? "summary:" : "totals:");
        for (guint i = 0; i < N_EVENTS; i++)
            g_string_append_printf(run->text, " %ld", (long)(run->total.of[i] - before.of[i]));
        end_line(run);
    }
}

/* In pieces, with snapshots between them, which must change nothing. */
static QuernProfile *read_back(Run *run)
{
    g_autoptr(QuernBuilder) builder = quern_builder_new(NULL);
    const QuernImporter *importer = &quern_callgrind_importer;
    gpointer parser = importer->start(builder, "random.out", 0);
    const char *end = run->text->str + run->text->len;
    for (const char *text = run->text->str; text < end;) {
        const char *stop = strchr(text + pick(run, (guint)(end - text)), '\n') + 1;
        gsize length = (gsize)(stop - text);
        gpointer parsed = importer->parse_ahead(NULL, text, length, importer->get_hint(parser));
        g_assert_true(importer->feed(parser, text, length, parsed, NULL));
        importer->free_parsed(parsed);
        g_object_unref(quern_builder_snapshot(builder));
        text = stop;
    }
    g_assert_true(importer->finish(parser, NULL, NULL));
    importer->free(parser);
    return quern_builder_finish(builder);
}

static guint index_of(const QuernCosts *costs, guint32 row)
{
    const QuernFunction *function = quern_costs_get_function(costs, row);
    g_assert_cmpstr(function->name + 2, ==, "<'a>");
    return (guint)(function->name[1] - '0') * 2 + (g_str_equal(function->file, files[1]) ? 1 : 0);
}

static void check_lines(Run *run, QuernCosts *costs)
{
    static const gint64 nothing[N_FUNCTIONS][N_FILES][N_LINES];
    for (guint32 row = 0; row < costs->n_functions; row++) {
        g_autoptr(GPtrArray) lines = quern_line_costs_gather(costs, row, FALSE, NULL);
        g_autoptr(GPtrArray) instructions = quern_line_costs_gather(costs, row, TRUE, NULL);
        for (guint i = 0; i < lines->len; i++) {
            const QuernLineCost *line = lines->pdata[i];
            guint file = 0;
            while (file + 1 < N_FILES &&
                   !g_str_equal(files[file], quern_costs_get_path(costs, line->at.file)))
                file++;
            g_assert_cmpuint(line->at.line, <, N_LINES);
            run->line_costs[index_of(costs, row)][file][line->at.line] -=
                line->vector[QUERN_SLOT_EVENTS];
        }
        for (guint i = 0; i < instructions->len; i++) {
            QuernPosition at = ((const QuernLineCost *)instructions->pdata[i])->at;
            g_assert_true(at.address == 0 || at.address == 0x1000 + at.line * 4);
        }
    }
    g_assert_true(memcmp(run->line_costs, nothing, sizeof nothing) == 0);
}

static void check_function(const Run *run, QuernCosts *costs, guint32 row)
{
    guint function = index_of(costs, row);
    g_assert_true(memcmp(quern_costs_get_self(costs, row) + QUERN_SLOT_EVENTS, &run->self[function],
                         sizeof(Costs)) == 0);
    g_assert_cmpint(quern_costs_get_inclusive(costs, row)[QUERN_SLOT_CALLS], ==,
                    run->calls[function]);
    if (run->style != STYLE_PLAIN || !run->recurses)
        g_assert_cmpint(quern_costs_get_inclusive(costs, row)[QUERN_SLOT_MARKS], ==, 0);
    /* The promise: exact, or marked. */
    for (guint event = 0; event < N_EVENTS; event++)
        if (!(quern_costs_get_inclusive(costs, row)[QUERN_SLOT_MARKS] >> event & 1))
            g_assert_cmpint(quern_costs_get_inclusive(costs, row)[QUERN_SLOT_EVENTS + event], ==,
                            run->inclusive[function].of[event]);

    g_autoptr(GPtrArray) calls = quern_calls_list(costs, row, QUERN_CALLEES);
    for (guint i = 0; i < calls->len; i++) {
        const QuernCall *call = calls->pdata[i];
        g_assert_cmpint(call->vector[QUERN_SLOT_EVENTS], <=,
                        quern_costs_get_inclusive(costs, row)[QUERN_SLOT_EVENTS]);
        g_assert_cmpint(call->vector[QUERN_SLOT_EVENTS], <=,
                        quern_costs_get_inclusive(costs, call->function)[QUERN_SLOT_EVENTS]);
        if (run->style == STYLE_XDEBUG || !run->recurses)
            g_assert_cmpint(call->vector[QUERN_SLOT_EVENTS], ==,
                            run->call_costs[function][index_of(costs, call->function)]);
    }
}

static void check_run(guint32 seed, Style style, guint n_calls)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree Run *run = g_new(Run, 1);
    *run = (Run){.random = random,
                 .style = style,
                 .text = text,
                 .recurses = seed % 3 > 0,
                 .newline = seed % 5 ? "\n" : "\r\n"};
    for (gsize i = 0; i < G_N_ELEMENTS(run->ids); i++)
        run->ids[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_test_message("seed %u, style %u", seed, style);
    write_run(run, n_calls);

    g_autoptr(QuernCosts) costs = costs_of(read_back(run));
    g_assert_cmpuint(costs->profile->n_warnings, ==, 0);
    g_assert_true(memcmp(costs->totals + QUERN_SLOT_EVENTS, &run->total, sizeof(Costs)) == 0);
    g_assert_cmpuint(costs->n_functions, <=, N_FUNCTIONS);
    for (guint32 row = 0; row < costs->n_functions; row++)
        check_function(run, costs, row);
    check_lines(run, costs);
    for (gsize i = 0; i < G_N_ELEMENTS(run->ids); i++)
        g_hash_table_unref(run->ids[i]);
}

static void test_small_runs(void)
{
    for (guint32 seed = 1; seed <= 150; seed++)
        for (Style style = 0; style < N_STYLES; style++)
            check_run(seed, style, seed * 2);
}

/* Long enough for packed runs to span blocks, and for Xdebug's waiting calls to go to disk. */
static void test_long_runs(void)
{
    check_run(3, STYLE_XDEBUG, 120000);
    check_run(4, STYLE_XDEBUG, 120000);
    check_run(7, STYLE_CONTEXTS, 20000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/random-runs/small-runs", test_small_runs);
    g_test_add_func("/random-runs/long-runs", test_long_runs);
    return g_test_run();
}
