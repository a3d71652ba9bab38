#include "base/quern-text.h"
#include "cli/quern-benchmarks.h"
#include "cli/quern-check-report.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"
#include "present/quern-events.h"
#include "settings/quern-budget.h"
#include "settings/quern-settings.h"

typedef enum {
    MATCHED_NOTHING,
    MATCHED_PROFILE, /* but not its function there */
    MATCHED,
} Match;

typedef struct {
    const QuernOptions *options;
    GPtrArray *limits;
    Match *matches; /* by limit */
    QuernCheckReport report;
    QuernExit status; /* of the errors; bad input outweighs wrong usage */
} Check;

G_GNUC_PRINTF(3, 4) static void add_error(Check *self, QuernExit status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    quern_complain("%s", message);
    g_ptr_array_add(self->report.errors, quern_text_printable(message));
    self->status = self->status == QUERN_EXIT_BAD_INPUT ? self->status : status;
}

/* Takes @cause. @profile may be NULL. */
static void refuse_limit(Check *self, const QuernLimit *limit, const char *profile, char *cause)
{
    g_autofree char *owned = cause;
    g_autofree char *words = profile ? g_strjoin(": ", profile, owned, NULL) : g_strdup(owned);
    add_error(self, QUERN_EXIT_USAGE, "%s:%u: [%s] %s", self->options->budget, limit->line,
              limit->name, words);
}

/* Returns FALSE if the profile has no such function, which other profiles may have. */
static gboolean apply_limit(Check *self, const QuernLimit *limit, const QuernBenchmark *benchmark,
                            QuernMeasures *measures, QuernCauseQuery query)
{
    g_auto(QuernViewContext) context = {0};
    if (quern_view_context_init(&context, measures, (const char *const[]){limit->event, NULL})) {
        g_autofree char *names = quern_measures_list_names(measures, FALSE);
        refuse_limit(
            self, limit, benchmark->name,
            g_strdup_printf(_("there is no event “%s”; this profile has %s"), limit->event, names));
        return TRUE;
    }
    g_autoptr(GArray) functions =
        limit->function ? quern_limit_find_functions(limit, context.costs) : NULL;
    if (functions && functions->len > 1)
        refuse_limit(
            self, limit, benchmark->name,
            g_strdup_printf(ngettext("“%s” fits %u function; give a whole name, or FILE:NAME",
                                     "“%s” fits %u functions; give a whole name, or FILE:NAME",
                                     functions->len),
                            limit->function, functions->len));
    if (functions && functions->len != 1)
        return functions->len > 0;
    query.context = &context;
    query.function = functions ? g_array_index(functions, guint32, 0) : QUERN_NONE;
    for (QuernLimitRule rule = 0; rule < QUERN_N_LIMIT_RULES; rule++) {
        if (!limit->has_rule[rule] || (rule == QUERN_LIMIT_GROWTH && !benchmark->baseline))
            continue;
        const char *refusal = quern_verdict_explain_refusal(limit, rule, &query);
        if (refusal) {
            refuse_limit(self, limit, benchmark->name, g_strdup(refusal));
            break;
        }
        g_ptr_array_add(self->report.verdicts,
                        quern_verdict_new(limit, rule, benchmark->name, &query));
    }
    return TRUE;
}

/* A broken run does less work, and must not pass for a faster one. */
static gboolean refuse_cut_sides(Check *self, const QuernCosts *costs)
{
    gboolean is_cut = FALSE;
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        const QuernCosts *own = quern_costs_get_side(costs, side);
        g_autofree char *cause =
            own && quern_costs_is_cut(own) ? quern_cli_describe_cut(own) : NULL;
        if (cause)
            add_error(self, QUERN_EXIT_BAD_INPUT,
                      _("a profile that is not whole cannot be judged: %s"), cause);
        is_cut |= cause != NULL;
    }
    return is_cut;
}

/* NULL after an error. */
static QuernMeasures *open_benchmark(Check *self, const QuernBenchmark *benchmark, GArray *steps)
{
    QuernOptions options = *self->options;
    options.profiles = (char *[]){benchmark->location, NULL};
    options.choices.baseline = benchmark->baseline ? (char *[]){benchmark->baseline, NULL} : NULL;
    g_autoptr(QuernProfile) profile = NULL;
    g_autoptr(QuernMeasures) measures = NULL;
    QuernExit status = benchmark->location
                           ? quern_cli_read(&options, QUERN_OMIT_NOTHING, &profile, steps)
                           : QUERN_EXIT_BAD_INPUT;
    if (status == QUERN_EXIT_DONE)
        status = quern_cli_measure(profile, steps, &measures);
    if (status == QUERN_EXIT_DONE && g_strv_length(profile->files) < benchmark->n_files)
        add_error(self, QUERN_EXIT_BAD_INPUT,
                  _("some files are named like dumps of %s, and are none; --alone judges each file "
                    "by itself"),
                  benchmark->name);
    if (status != QUERN_EXIT_DONE)
        add_error(self, status,
                  benchmark->location ? _("%s cannot be judged")
                                      : _("%s is missing: only the baseline has it"),
                  benchmark->name);
    return status != QUERN_EXIT_DONE || refuse_cut_sides(self, measures->costs)
               ? NULL
               : g_steal_pointer(&measures);
}

/* A stray counts only for a limit that names it. */
static gboolean is_for(const QuernLimit *limit, const QuernBenchmark *benchmark)
{
    return (limit->profiles || !benchmark->is_stray) &&
           (quern_limit_is_for(limit, benchmark->name) ||
            (benchmark->location &&
             quern_limit_is_for(limit, quern_path_get_name(benchmark->location))));
}

static void judge(Check *self, const QuernBenchmark *benchmark)
{
    gboolean is_wanted = FALSE;
    gboolean needs_baseline = FALSE;
    for (guint i = 0; i < self->limits->len; i++) {
        const QuernLimit *limit = self->limits->pdata[i];
        is_wanted |= is_for(limit, benchmark);
        needs_baseline |= is_for(limit, benchmark) && limit->has_rule[QUERN_LIMIT_GROWTH];
    }
    if (!is_wanted)
        return;
    if (needs_baseline && !benchmark->baseline && self->options->choices.baseline)
        add_error(self, QUERN_EXIT_BAD_INPUT,
                  _("%s is missing from the baseline, so its growth cannot be judged"),
                  benchmark->name);
    g_autoptr(GArray) steps = quern_transforms_new();
    g_autoptr(QuernMeasures) measures = open_benchmark(self, benchmark, steps);
    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(GVariant) formulas = quern_settings_dup_formulas(settings);
    g_autoptr(QuernFinder) finder =
        measures ? quern_settings_make_finder(settings, &self->options->choices.search_paths,
                                              measures->costs->profile)
                 : NULL;
    QuernCauseQuery query = {.steps = steps, .formulas = formulas, .finder = finder};
    for (guint i = 0; i < self->limits->len; i++) {
        if (!is_for(self->limits->pdata[i], benchmark))
            continue;
        gboolean is_match =
            !measures || apply_limit(self, self->limits->pdata[i], benchmark, measures, query);
        self->matches[i] = is_match || self->matches[i] == MATCHED ? MATCHED : MATCHED_PROFILE;
    }
    if (measures && quern_explain_lost_details(measures->costs))
        add_error(self, QUERN_EXIT_BAD_INPUT, "%s", quern_explain_lost_details(measures->costs));
}

static void refuse_idle_limits(Check *self)
{
    for (guint i = 0; i < self->limits->len; i++) {
        const QuernLimit *limit = self->limits->pdata[i];
        if (self->matches[i] == MATCHED_PROFILE)
            refuse_limit(self, limit, NULL,
                         g_strdup_printf(_("no profile has a function “%s”"), limit->function));
        else if (self->matches[i] == MATCHED_NOTHING && limit->profiles)
            refuse_limit(self, limit, NULL,
                         g_strdup_printf(_("no profile is called “%s”"), limit->profiles));
        else if (self->matches[i] == MATCHED_NOTHING)
            add_error(self, QUERN_EXIT_BAD_INPUT, "%s: %s", self->options->profiles[0],
                      _("there is no profile in this folder"));
        else if (limit->has_rule[QUERN_LIMIT_GROWTH] && !self->options->choices.baseline)
            refuse_limit(self, limit, NULL, g_strdup(_("max-growth needs --baseline")));
    }
}

QuernExit quern_cli_check(const QuernOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) limits = quern_budget_read(options->budget, &error);
    g_autoptr(GArray) benchmarks =
        limits ? quern_benchmarks_find(options->profiles, options->choices.baseline,
                                       options->choices.alone, &error)
               : NULL;
    g_autoptr(GPtrArray) verdicts = quern_verdicts_new();
    g_autoptr(GPtrArray) errors = g_ptr_array_new_with_free_func(g_free);
    g_autofree Match *matches = g_new0(Match, limits ? limits->len : 1);
    Check self = {options,
                  limits,
                  matches,
                  {verdicts, errors, benchmarks && benchmarks->len > 1},
                  QUERN_EXIT_DONE};
    for (guint i = 0; benchmarks && i < benchmarks->len; i++)
        judge(&self, &g_array_index(benchmarks, QuernBenchmark, i));
    if (benchmarks)
        refuse_idle_limits(&self);
    else
        add_error(&self, QUERN_EXIT_BAD_INPUT, "%s", error->message);
    quern_check_report_print(&self.report, options->format);
    return errors->len > 0                               ? self.status
           : quern_verdicts_count_failures(verdicts) > 0 ? QUERN_EXIT_GREW
                                                         : QUERN_EXIT_DONE;
}
