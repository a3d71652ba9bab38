/* What stands out in a profile's cache and branch events, and what another run could add. */
#include "code/quern-language.h"
#include "present/quern-format.h"
#include "present/quern-overview-private.h"

/* An outlier misses this much more often than the program, and has this share of all misses. */
#define MIN_RATE_FACTOR 2
#define MIN_MISS_SHARE 0.02
enum {
    N_OUTLIERS = 2,
    N_SAMPLED_FUNCTIONS = 3,
};

static double get_rate(QuernFigure figure)
{
    return figure.divisor > 0 ? (double)figure.value / (double)figure.divisor : 0;
}

/* The outlier with the most misses below @limit, or QUERN_NONE. */
static guint32 find_outlier(const QuernCosts *costs, const QuernMeasure *rate, gint64 limit)
{
    QuernFigure overall = quern_measure_apply(rate, costs->totals, 0);
    gint64 most = (gint64)((double)overall.value * MIN_MISS_SHARE);
    guint32 found = QUERN_NONE;
    for (guint32 row = 0; overall.value > 0 && row < costs->n_rows; row++) {
        QuernFigure own = quern_measure_apply(rate, quern_costs_get_self(costs, row), 0);
        if (own.value > most && own.value < limit &&
            get_rate(own) >= MIN_RATE_FACTOR * get_rate(overall)) {
            most = own.value;
            found = row;
        }
    }
    return found;
}

static void add_outliers_of(QuernOverview *self, const QuernMeasure *rate, const char *event)
{
    const QuernCosts *costs = self->context.costs;
    QuernFigure overall = quern_measure_apply(rate, costs->totals, 0);
    QuernFigure own = {.value = G_MAXINT64};
    for (guint i = 0; i < N_OUTLIERS; i++) {
        guint32 row = find_outlier(costs, rate, own.value);
        if (row == QUERN_NONE)
            return;
        own = quern_measure_apply(rate, quern_costs_get_self(costs, row), 0);
        g_autofree char *own_rate = quern_measure_format_short(rate, own);
        g_autofree char *overall_rate = quern_measure_format_short(rate, overall);
        QuernFact fact = quern_overview_make_fact(self, row, (QuernFigure){0});
        g_free(fact.figure);
        fact.share = (double)own.value / (double)overall.value;
        fact.figure = quern_format_percent(fact.share);
        /* Translators: an event such as "D1 miss rate", then two percentages */
        fact.detail = g_strdup_printf(_("%s %s (overall %s)"), rate->title, own_rate, overall_rate);
        fact.event = event;
        quern_overview_add(self, fact);
    }
}

static gboolean has_event(const QuernOverview *self, const char *name)
{
    return quern_measures_find(self->context.measures, name) != QUERN_NONE;
}

void quern_overview_add_outliers(QuernOverview *self)
{
    static const char *const rates[][2] = {{"D1rate", "L1m"}, {"LLrate", "LLm"}, {"Brate", "Bm"}};
    QuernMeasures *measures = self->context.measures;
    quern_overview_begin_section(
        self, _("Cache and Branch Outliers"),
        _("They miss unusually often; the percentage is their share of those misses"));
    for (gsize i = 0; i < G_N_ELEMENTS(rates); i++)
        if (has_event(self, rates[i][0]))
            add_outliers_of(
                self, quern_measures_get(measures, quern_measures_find(measures, rates[i][0])),
                has_event(self, rates[i][1]) ? rates[i][1] : rates[i][0]);
}

static void advise(QuernOverview *self, gboolean applies, const char *option, const char *gain)
{
    if (applies)
        quern_overview_add(self, (QuernFact){.label = g_strdup(option),
                                             .detail = g_strdup(gain),
                                             .tooltip = g_strdup(_("Copy This Option")),
                                             .link = QUERN_LINK_OPTION,
                                             .function = QUERN_NONE});
}

static gboolean has_contexts(const QuernProfile *profile)
{
    for (guint32 i = 0; i < profile->n_variants; i++)
        if (profile->variants[i].context)
            return TRUE;
    return FALSE;
}

static gboolean lacks_sources(const QuernCosts *costs, const GArray *ranking)
{
    for (guint i = 0; i < MIN(ranking->len, N_SAMPLED_FUNCTIONS); i++)
        if (!quern_costs_get_function(costs, g_array_index(ranking, guint32, i))->file)
            return TRUE;
    return FALSE;
}

void quern_overview_add_advice(QuernOverview *self, const GArray *ranking, gboolean has_jumps)
{
    const QuernCosts *costs = self->context.costs;
    const QuernPartHeader *header = &costs->profile->parts[0]->header;
    gboolean is_callgrind = quern_profile_is_callgrinds(costs->profile);
    gboolean is_cachegrind = quern_profile_is_cachegrinds(costs->profile);
    gboolean is_valgrind = is_callgrind || is_cachegrind;
    quern_overview_begin_section(self, _("To Learn More"),
                                 _("Profile again with one of these; choose it to copy it"));
    advise(self, is_cachegrind, "--tool=callgrind",
           _("Records calls, for the graphs and the tree"));
    advise(self,
           lacks_sources(costs, ranking) &&
               quern_profile_guess_language(costs->profile) == QUERN_LANGUAGE_NATIVE,
           "-g", _("Compile with it to see the source lines of the costliest functions"));
    advise(self, is_callgrind && costs->n_cycles > 0 && costs->deepest_level == 1,
           "--separate-recs=2", _("Makes the cost of recursive functions exact"));
    advise(self, is_callgrind && !has_contexts(costs->profile), "--separate-callers=3",
           _("Measures more of the paths that are estimated now"));
    advise(self, is_callgrind && !header->has_addresses, "--dump-instr=yes",
           _("Shows the cost of each instruction"));
    advise(self, is_callgrind && !has_jumps, "--collect-jumps=yes",
           _("Shows loops, and how often each branch is taken"));
    advise(self, is_valgrind && !has_event(self, "D1mr"), "--cache-sim=yes",
           _("Counts cache misses"));
    advise(self, is_valgrind && !has_event(self, "Bc"), "--branch-sim=yes",
           _("Counts mispredicted branches"));
    if (header->producer->useful_option)
        advise(self, TRUE, header->producer->useful_option, _(header->producer->option_gain));
}
