#include "base/quern-text.h"
#include "cli/quern-function-list.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "model/quern-inline.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-function-table.h"

typedef struct {
    const QuernOptions *options;
    QuernViewContext *context;
    guint n_subjects; /* one for each --function */
    guint32 *subjects;
} Diff;

static gboolean check_choices(Diff *self, QuernMeasures *measures)
{
    if (quern_cli_choose_events(self->options, measures, self->context) != QUERN_EXIT_DONE)
        return FALSE;
    for (guint i = 0; i < self->n_subjects; i++)
        if (quern_cli_find_function(measures->costs, self->options->functions[i],
                                    &self->subjects[i]) != QUERN_EXIT_DONE)
            return FALSE;
    return TRUE;
}

static json_t *make_subject(guint index, gpointer diff)
{
    const Diff *self = diff;
    return quern_json_function(self->context, self->subjects[index]);
}

static void write_json(Diff *self)
{
    quern_json_begin(self->context, NULL);
    if (self->n_subjects > 0) {
        quern_json_add("function", make_subject(self->n_subjects - 1, self));
        quern_json_add_list("named_functions", self->n_subjects, make_subject, self);
    }
    quern_function_list_add_json(self->options, self->context);
    quern_json_end();
}

/* The inclusive cost of @subject, or for QUERN_NONE the total. */
static QuernFigure get_cost(const Diff *self, guint32 subject, const QuernMeasure *measure)
{
    const QuernCosts *costs = self->context->costs;
    return quern_measure_apply(
        measure, subject == QUERN_NONE ? costs->totals : quern_costs_get_inclusive(costs, subject));
}

/* "Ir in total: 1,000 → 1,120 (+120 · +12.0%)" */
static char *describe_cost(const Diff *self, guint32 subject, const QuernMeasure *measure,
                           char *(*quote)(const char *raw))
{
    g_autofree char *figures =
        quern_describe_change(measure, get_cost(self, subject, measure), TRUE);
    g_autofree char *name = quote(quern_measure_get_heading(measure));
    if (subject == QUERN_NONE)
        return g_strdup_printf(_("%s in total: %s"), name, figures);
    g_autofree char *function = quote(quern_costs_get_name(self->context->costs, subject));
    /* Translators: an event, a function, and how its cost changed */
    return g_strdup_printf(_("%s in %s and its callees: %s"), name, function, figures);
}

/* A comment on a pull request is read without the log, which has the warnings. */
static void write_cut(const Diff *self, gboolean is_markdown)
{
    const char *cut = quern_describe_cut_sides(self->context->costs);
    if (!cut)
        return;
    quern_print(is_markdown ? "**%s**\n\n" : "%s\n", cut);
    for (QuernSide side = 0; is_markdown && side < QUERN_N_SIDES; side++) {
        const QuernCosts *costs = self->context->costs->sides[side];
        for (guint i = 0; quern_costs_is_cut(costs) && i < costs->profile->n_warnings; i++) {
            g_autofree char *warning = quern_describe_warning(&costs->profile->warnings[i]);
            g_autofree char *quoted = quern_quote_markdown(warning);
            quern_print("> %s\n\n", quoted);
        }
    }
}

static void write_costs(const Diff *self, guint32 subject, gboolean is_markdown)
{
    for (guint i = 0; i < self->context->n_shown; i++) {
        g_autofree char *line =
            describe_cost(self, subject, self->context->shown[i],
                          is_markdown ? quern_quote_markdown : quern_text_printable);
        quern_print(is_markdown ? "- %s\n" : "%s\n", line);
    }
}

static gboolean may_hide_inlining(const QuernTable *table, guint n_rows)
{
    const QuernCosts *costs = table->context.costs;
    if (costs->profile->inlining || !quern_profile_can_be_inlined(costs->profile))
        return FALSE;
    for (guint i = 0; i < n_rows; i++) {
        guint32 function = quern_table_get_row(table, i)->function;
        if (function != QUERN_NONE && quern_describe_one_sidedness(&table->context, function) &&
            quern_costs_get_function(costs, function)->is_own)
            return TRUE;
    }
    return FALSE;
}

static void write_report(const Diff *self, QuernTable *table, gboolean is_markdown)
{
    write_cut(self, is_markdown);
    write_costs(self, QUERN_NONE, is_markdown);
    for (guint i = 0; i < self->n_subjects; i++)
        write_costs(self, self->subjects[i], is_markdown);
    quern_print("\n");
    guint n_rows = quern_function_table_count_all_rows(table);
    if (n_rows == 0)
        quern_print("%s\n", self->options->filter ? _("No changed function matches the filter.")
                            : self->options->grouping != QUERN_GROUP_NONE
                                ? _("No group has changed.")
                                : _("No function has changed."));
    else
        (is_markdown ? quern_print_markdown : quern_print_table)(table, self->options->limit);
    quern_print_rest(n_rows, self->options->limit);
    if (!is_markdown && may_hide_inlining(table, MIN(n_rows, self->options->limit)))
        quern_print(
            "%s\n",
            _("What is new or vanished may only be inlined on one side; --inline matches it."));
}

static gboolean has_grown(const Diff *self, guint32 subject)
{
    gboolean has_any = FALSE;
    for (guint i = 0; i < self->context->n_shown; i++) {
        const QuernMeasure *measure = self->context->shown[i];
        if (!quern_figure_exceeds(get_cost(self, subject, measure), self->options->growth_limit))
            continue;
        g_autofree char *line = describe_cost(self, subject, measure, quern_text_printable);
        quern_complain(_("more growth than --fail-above allows: %s"), line);
        has_any = TRUE;
    }
    return has_any;
}

static QuernExit judge(const Diff *self)
{
    gboolean has_any = self->n_subjects == 0 && has_grown(self, QUERN_NONE);
    for (guint i = 0; i < self->n_subjects; i++)
        has_any |= has_grown(self, self->subjects[i]);
    return has_any ? QUERN_EXIT_GREW : QUERN_EXIT_DONE;
}

static gboolean refuse_cut_sides(const QuernCosts *costs)
{
    const char *formats[] = {
        _("--fail-above cannot judge, since the old profile is not whole: %s"),
        _("--fail-above cannot judge, since the new profile is not whole: %s")};
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        g_autofree char *cause = quern_costs_is_cut(costs->sides[side])
                                     ? quern_cli_describe_cut(costs->sides[side])
                                     : NULL;
        if (cause)
            quern_complain(formats[side], cause);
    }
    return quern_describe_cut_sides(costs) != NULL;
}

static void report(Diff *self)
{
    const QuernOptions *options = self->options;
    if (options->format == QUERN_FORMAT_JSON) {
        write_json(self);
        return;
    }
    g_autoptr(QuernTable) table =
        quern_function_list_new(options, self->context, options->grouping);
    if (options->format == QUERN_FORMAT_CSV)
        quern_print_csv(table, options->limit, TRUE);
    else
        write_report(self, table, options->format == QUERN_FORMAT_MARKDOWN);
}

QuernExit quern_cli_diff(const QuernOptions *options)
{
    g_autoptr(QuernMeasures) measures = NULL;
    QuernExit status = quern_cli_open(options, QUERN_OMIT_ALL, &measures);
    if (status != QUERN_EXIT_DONE)
        return status;
    g_auto(QuernViewContext) context = {0};
    guint n_subjects = options->functions ? g_strv_length(options->functions) : 0;
    g_autofree guint32 *subjects = quern_new_indices(n_subjects);
    Diff diff = {options, &context, n_subjects, subjects};
    gboolean is_valid = check_choices(&diff, measures);
    if (is_valid)
        report(&diff);
    /* This comes first: a function that was not found may lie in what is missing. */
    if (options->has_growth_limit && refuse_cut_sides(measures->costs))
        return QUERN_EXIT_BAD_INPUT;
    if (!is_valid)
        return QUERN_EXIT_USAGE;
    return options->has_growth_limit ? judge(&diff) : QUERN_EXIT_DONE;
}
