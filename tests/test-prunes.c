/* Hides, collapses, focuses and drops in made-up runs. The truth comes from doing the same to each
 * of their stacks; every figure must be that, or be marked. */
#include "model/quern-line-costs.h"
#include "support.h"

enum {
    N_FUNCTIONS = 10,
    OUTSIDE = N_FUNCTIONS,
    N_LINES = 3,
    N_EVENTS = 2,
    MAX_DEPTH = 9,
    MAX_STEPS = 3,
};

typedef enum {
    STYLE_LEVELS,
    STYLE_CONTEXTS,
    STYLE_XDEBUG,
    STYLE_PLAIN,
    N_STYLES,
} Style;

/* One call, with its stack. A line is that of the next call, or at last that of the self cost. */
typedef struct {
    guint depth;
    guint functions[MAX_DEPTH];
    guint lines[MAX_DEPTH];
    gint64 costs[N_EVENTS];
    gboolean is_called; /* its last function is the one that was called */
} Sample;

typedef struct {
    GRand *random;
    Style style;
    gboolean recurses;
    guint budget;
    GString *text;
    GArray *samples;
} Run;

typedef struct {
    gint64 total[N_EVENTS];
    gint64 self[OUTSIDE + 1][N_EVENTS];
    gint64 inclusive[OUTSIDE + 1][N_EVENTS];
    gint64 calls[OUTSIDE + 1];
    gint64 lines[OUTSIDE + 1][N_LINES + 1];
    gint64 call_costs[OUTSIDE + 1][OUTSIDE + 1];
} Truth;

typedef struct {
    guint n_exact;
    guint n_marked;
} Score;

static Score scores[N_STYLES];

static guint pick(Run *run, guint n)
{
    return (guint)g_rand_int_range(run->random, 0, (gint32)n);
}

static char *name_last(const Run *run, const Sample *stack)
{
    guint function = stack->functions[stack->depth - 1];
    GString *name = g_string_new(NULL);
    g_string_printf(name, "f%u", function);
    for (guint i = 0; run->style <= STYLE_CONTEXTS && i + 1 < stack->depth && name->len < 4; i++)
        g_string_append(name, stack->functions[i] == function ? "'2" : "");
    if (run->style == STYLE_CONTEXTS && stack->depth > 1)
        g_string_append_printf(name, "'f%u", stack->functions[stack->depth - 2]);
    return g_string_free(name, FALSE);
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes MAX_DEPTH deep at most. */
static void execute(Run *run, Sample stack, gint64 *inclusive)
{
    guint function = stack.functions[stack.depth - 1];
    guint first = run->recurses ? 1 : function + 1;
    g_autoptr(GString) calls = g_string_new(NULL);
    for (guint n = stack.depth == 1 ? 4 : pick(run, 4);
         n > 0 && run->budget > 0 && stack.depth < MAX_DEPTH && first < N_FUNCTIONS; n--) {
        Sample callee = stack;
        gint64 costs[N_EVENTS] = {0};
        run->budget--;
        callee.lines[stack.depth - 1] = 1 + pick(run, N_LINES);
        callee.functions[callee.depth++] = first + pick(run, N_FUNCTIONS - first);
        execute(run, callee, costs);
        g_autofree char *name = name_last(run, &callee);
        g_string_append_printf(calls, "cfn=%s\ncalls=1 0\n%u %ld %ld\n", name,
                               callee.lines[stack.depth - 1], (long)costs[0], (long)costs[1]);
        for (guint event = 0; event < N_EVENTS; event++)
            inclusive[event] += costs[event];
    }
    stack.lines[stack.depth - 1] = 1 + pick(run, N_LINES);
    stack.is_called = stack.depth > 1;
    inclusive[0] += stack.costs[0] = 1 + pick(run, 1000);
    inclusive[1] += stack.costs[1] = (gint64)pick(run, 2) * pick(run, 1 << 30);
    g_array_append_val(run->samples, stack);
    g_autofree char *name = name_last(run, &stack);
    g_string_append_printf(run->text, "fn=%s\n%u %ld %ld\n%s", name, stack.lines[stack.depth - 1],
                           (long)stack.costs[0], (long)stack.costs[1], calls->str);
}

static void write_run(Run *run, guint n_calls)
{
    static const char *const creators[N_STYLES] = {"callgrind-3.19.0", "callgrind-3.19.0",
                                                   "xdebug 3.2.0", "other"};
    for (guint part = 1 + pick(run, 2); part > 0; part--) {
        gint64 total[N_EVENTS] = {0};
        run->budget = n_calls;
        g_string_append_printf(run->text, "version: 1\ncreator: %s\nevents: A B\nfl=a.c\n",
                               creators[run->style]);
        execute(run, (Sample){.depth = 1}, total);
        g_string_append_printf(run->text, "%s: %ld %ld\n",
                               run->style == STYLE_XDEBUG ? "summary" : "totals", (long)total[0],
                               (long)total[1]);
    }
}

/* As docs/my-code.md defines them. Returns FALSE if the sample is left out. */
static gboolean prune_sample(Sample *sample, QuernPruneKind kind, guint chosen)
{
    guint first = 0;
    while (first < sample->depth && !(chosen >> sample->functions[first] & 1))
        first++;
    if (first == sample->depth || kind == QUERN_PRUNE_DROP)
        return first == sample->depth && kind != QUERN_PRUNE_FOCUS;
    Sample whole = *sample;
    sample->depth = 0;
    for (guint i = 0; i < whole.depth; i++) {
        gboolean stays = kind == QUERN_PRUNE_HIDE    ? !(chosen >> whole.functions[i] & 1)
                         : kind == QUERN_PRUNE_FOCUS ? i >= first
                                                     : i <= first;
        sample->is_called &= stays || i + 1 < whole.depth;
        sample->functions[sample->depth] = whole.functions[i];
        sample->lines[sample->depth] = whole.lines[i];
        sample->depth += stays ? 1 : 0;
    }
    return TRUE;
}

static void add_sample(Truth *truth, const Sample *sample)
{
    guint last = sample->depth > 0 ? sample->functions[sample->depth - 1] : OUTSIDE;
    guint on_stack = 1U << last;
    guint called[OUTSIDE + 1] = {0};
    for (guint i = 0; i + 1 < sample->depth; i++) {
        on_stack |= 1U << sample->functions[i];
        called[sample->functions[i]] |= 1U << sample->functions[i + 1];
    }
    truth->calls[last] += sample->is_called;
    if (sample->depth > 0)
        truth->lines[last][sample->lines[sample->depth - 1]] += sample->costs[0];
    for (guint event = 0; event < N_EVENTS; event++) {
        truth->total[event] += sample->costs[event];
        truth->self[last][event] += sample->costs[event];
        for (guint function = 0; function <= OUTSIDE; function++)
            truth->inclusive[function][event] +=
                on_stack >> function & 1 ? sample->costs[event] : 0;
    }
    for (guint caller = 0; caller < N_FUNCTIONS; caller++)
        for (guint callee = 0; callee < N_FUNCTIONS; callee++)
            truth->call_costs[caller][callee] +=
                called[caller] >> callee & 1 ? sample->costs[0] : 0;
}

static void check_slot(const Run *run, const gint64 *vector, guint slot, gint64 truth)
{
    guint64 mark = slot == QUERN_SLOT_CALLS ? QUERN_MARK_CALLS : 1U << (slot - QUERN_SLOT_EVENTS);
    g_assert_cmpint(vector[slot], >=, 0);
    if ((guint64)vector[QUERN_SLOT_MARKS] & mark) {
        scores[run->style].n_marked++;
        return;
    }
    g_assert_cmpint(vector[slot], ==, truth);
    scores[run->style].n_exact++;
}

static guint index_of(const QuernCosts *costs, guint32 function)
{
    const char *name = quern_costs_get_spelling(costs, function);
    return *name == 'f' ? (guint)(name[1] - '0') : OUTSIDE;
}

static void check_function(const Run *run, const Truth *truth, QuernCosts *costs, guint32 function)
{
    guint index = index_of(costs, function);
    const gint64 *self = quern_costs_get_self(costs, function);
    const gint64 *inclusive = quern_costs_get_inclusive(costs, function);
    for (guint event = 0; event < N_EVENTS; event++) {
        check_slot(run, self, QUERN_SLOT_EVENTS + event, truth->self[index][event]);
        check_slot(run, inclusive, QUERN_SLOT_EVENTS + event, truth->inclusive[index][event]);
    }
    check_slot(run, inclusive, QUERN_SLOT_CALLS, truth->calls[index]);
    if (run->style == STYLE_XDEBUG)
        g_assert_cmpint(self[QUERN_SLOT_MARKS] | inclusive[QUERN_SLOT_MARKS], ==, 0);
    g_autoptr(GPtrArray) calls = quern_calls_list(costs, function, QUERN_CALLEES);
    for (guint i = 0; (run->style == STYLE_XDEBUG || !run->recurses) && i < calls->len; i++) {
        const QuernCall *call = calls->pdata[i];
        check_slot(run, call->vector, QUERN_SLOT_EVENTS,
                   truth->call_costs[index][index_of(costs, call->function)]);
    }
    g_autoptr(GPtrArray) lines = quern_line_costs_gather(costs, function, FALSE, NULL);
    gint64 sum = 0;
    for (guint i = 0; i < lines->len; i++) {
        const QuernLineCost *line = lines->pdata[i];
        sum += line->vector[QUERN_SLOT_EVENTS];
        if (run->style == STYLE_XDEBUG && line->vector[QUERN_SLOT_MARKS] & 1)
            continue;
        check_slot(run, line->vector, QUERN_SLOT_EVENTS, truth->lines[index][line->at.line]);
    }
    g_assert_cmpint(sum, ==, index == OUTSIDE ? 0 : self[QUERN_SLOT_EVENTS]);
}

static void check_costs(const Run *run, const Truth *truth, QuernCosts *costs)
{
    gint64 sum = 0;
    guint present = 0;
    for (guint32 function = 0; function < costs->n_functions; function++) {
        if (!(costs->flags[function] & QUERN_FUNCTION_PRESENT))
            continue;
        check_function(run, truth, costs, function);
        sum += quern_costs_get_self(costs, function)[QUERN_SLOT_EVENTS];
        present |= 1U << index_of(costs, function);
    }
    g_assert_cmpint(sum, ==, costs->totals[QUERN_SLOT_EVENTS]);
    for (guint event = 0; event < N_EVENTS; event++)
        check_slot(run, costs->totals, QUERN_SLOT_EVENTS + event, truth->total[event]);
    for (guint function = 0; run->style == STYLE_XDEBUG && function <= OUTSIDE; function++)
        g_assert_cmpint(present >> function & 1, ==, truth->inclusive[function][0] > 0);
}

/* Its stacks are the true ones, and no others. */
static void check_stacks(const Truth *truth, QuernCosts *costs)
{
    const QuernStrand *stacks = quern_costs_get_stacks(costs);
    gint64 self[OUTSIDE + 1] = {0};
    for (guint32 i = 0; stacks && i < stacks->n_blocks; i++) {
        QuernBlock block = quern_strand_get_block(stacks, i);
        self[index_of(costs, block.frame->function)] += quern_columns_get(block.self, 0);
    }
    for (guint function = 0; function <= OUTSIDE; function++)
        g_assert_cmpint(self[function], ==, truth->self[function][0]);
}

static void check_hiding(const QuernCosts *costs)
{
    g_assert_true(memcmp(costs->totals, costs->run_totals, sizeof costs->totals) == 0);
    for (guint32 i = 0; i < costs->unpruned->n_functions; i++) {
        const gint64 *before = quern_costs_get_inclusive(costs->unpruned, i);
        if (costs->flags[i] & QUERN_FUNCTION_PRESENT && before[QUERN_SLOT_MARKS] == 0)
            g_assert_true(memcmp(quern_costs_get_inclusive(costs, i), before,
                                 costs->n_slots * sizeof *before) == 0);
    }
}

static void check_prunes(Run *run, QuernProfile *profile)
{
    g_autoptr(GArray) samples = g_array_copy(run->samples);
    g_autoptr(GArray) prunes = quern_prunes_new();
    gboolean only_hides = TRUE;
    gboolean keeps_total = TRUE;
    for (guint step = 1 + pick(run, MAX_STEPS); step > 0; step--) {
        QuernPruneKind kind = pick(run, QUERN_N_PRUNE_KINDS);
        guint a = pick(run, N_FUNCTIONS);
        guint b = pick(run, 2) ? a : pick(run, N_FUNCTIONS);
        g_autofree char *pattern =
            a == b ? g_strdup_printf("f%u", a) : g_strdup_printf("f[%u%u]", a, b);
        g_test_message("%s %s", quern_prune_names[kind], pattern);
        quern_prunes_add(prunes, kind, pattern);
        only_hides &= kind == QUERN_PRUNE_HIDE;
        keeps_total &= kind <= QUERN_PRUNE_COLLAPSE;
        for (guint i = samples->len; i-- > 0;)
            if (!prune_sample(&g_array_index(samples, Sample, i), kind, 1U << a | 1U << b))
                g_array_remove_index_fast(samples, i);
    }
    Truth truth = {0};
    for (guint i = 0; i < samples->len; i++)
        add_sample(&truth, &g_array_index(samples, Sample, i));
    g_autoptr(GArray) steps = quern_transforms_new();
    quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_PRUNE, .prunes = prunes});
    g_autoptr(QuernCosts) costs = quern_transforms_apply(steps, profile);
    check_costs(run, &truth, costs);
    if (keeps_total)
        g_assert_cmpint(costs->totals[QUERN_SLOT_MARKS], ==, 0);
    if (only_hides)
        check_hiding(costs);
    if (run->style == STYLE_XDEBUG)
        check_stacks(&truth, costs);
}

static void test_made_up_runs(void)
{
    for (guint32 seed = 1; seed <= (g_test_thorough() ? 20000 : 300); seed++) {
        for (Style style = 0; style < N_STYLES; style++) {
            g_autoptr(GRand) random = g_rand_new_with_seed(seed);
            g_autoptr(GString) text = g_string_new(NULL);
            g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
            Run run = {random, style, seed % 2 == 0, 0, text, samples};
            write_run(&run, 3 + seed % 40);
            g_autoptr(QuernProfile) profile = parse(text->str);
            g_assert_cmpuint(profile->n_warnings, ==, 0);
            for (guint i = 0; i < 6; i++) {
                g_test_message("seed %u, style %u", seed, style);
                check_prunes(&run, profile);
            }
        }
    }
    /* Marking everything would keep the promise too. */
    for (Style style = 0; style < N_STYLES; style++) {
        g_test_message("style %u: %u exact, %u marked", style, scores[style].n_exact,
                       scores[style].n_marked);
        g_assert_cmpuint(scores[style].n_exact, >, scores[style].n_marked);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prunes/made-up-runs", test_made_up_runs);
    return g_test_run();
}
