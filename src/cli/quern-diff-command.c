#include "base/quern-text.h"
#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "present/quern-change-columns.h"
#include "present/quern-change-words.h"
#include "present/quern-describe.h"
#include "present/quern-function-table.h"

typedef struct {
    const QuernOptions *options;
    QuernComparison *comparison;
    QuernViewContext *context;
    guint n_subjects; /* one for each --function */
    QuernRowPair *subjects;
} Diff;

static QuernExit choose_events(Diff *self)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (GStrv name = self->options->choices.events; name && *name; name++) {
        const QuernCommonEvent *event = quern_comparison_find_event(self->comparison, *name);
        if (!event) {
            g_autofree char *names = quern_comparison_list_events(self->comparison);
            quern_complain(_("“%s” cannot be compared; these can: %s"), *name, names);
            return QUERN_EXIT_USAGE;
        }
        g_strv_builder_add(builder, event->measures[QUERN_NEW]->name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    self->context->shown[0] = self->comparison->events->measures[QUERN_NEW];
    quern_view_context_show(self->context, (const char *const *)names);
    quern_view_context_compare(self->context, self->comparison);
    return QUERN_EXIT_DONE;
}

static QuernExit find_subjects(Diff *self)
{
    for (guint i = 0; i < self->n_subjects; i++) {
        const char *name = self->options->functions[i];
        g_autoptr(GArray) rows = quern_lookup_name(self->context->costs, name);
        QuernSide side = rows->len > 0 ? QUERN_NEW : QUERN_OLD;
        guint32 row;
        if (quern_cli_find_function(self->comparison->sides[side].costs, name, &row) !=
            QUERN_EXIT_DONE)
            return QUERN_EXIT_USAGE;
        self->subjects[i] = quern_comparison_get_pair(self->comparison, side, row);
    }
    return QUERN_EXIT_DONE;
}

/* @sides is NULL for the totals. */
static json_t *make_costs(const QuernViewContext *context, const QuernFigures *sides,
                          QuernQuantity quantity)
{
    const QuernComparison *comparison = context->comparison;
    json_t *vector[] = {json_object(), json_object()};
    guint n_recorded = comparison->n_recorded;
    for (guint i = 0; i < n_recorded + context->n_shown; i++) {
        const QuernCommonEvent *event = i < n_recorded
                                            ? &comparison->events[i]
                                            : quern_view_context_get_event(context, i - n_recorded);
        QuernChange change = sides ? quern_change_measure(sides, quantity, event)
                                   : quern_comparison_get_total(comparison, event);
        for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
            quern_json_set_by_event(vector[side], event->common->name,
                                    json_integer(change.sides[side].value));
    }
    return json_pack("{so so}", "old", vector[QUERN_OLD], "new", vector[QUERN_NEW]);
}

static json_t *with_figures(json_t *object, const QuernViewContext *context,
                            const QuernFigures *sides)
{
    json_object_update_new(
        object,
        json_pack("{s{sI sI} so so sb sb}", "calls", "old", (json_int_t)sides[QUERN_OLD].calls,
                  "new", (json_int_t)sides[QUERN_NEW].calls, "self",
                  make_costs(context, sides, QUERN_QUANTITY_SELF), "inclusive",
                  make_costs(context, sides, QUERN_QUANTITY_INCLUSIVE), "approximate",
                  quern_view_context_is_change_approximate(context, sides), "self_approximate",
                  quern_change_measure(sides, QUERN_QUANTITY_SELF,
                                       quern_view_context_get_event(context, 0))
                      .difference.approximate));
    return object;
}

static json_t *make_pair(const QuernViewContext *context, QuernRowPair pair)
{
    const QuernViewContext *sides = context->comparison->sides;
    QuernSide side = quern_row_pair_get_side(pair);
    guint32 old_row = pair.rows[QUERN_OLD];
    QuernFigures figures[QUERN_N_SIDES];
    quern_comparison_get_figures(context->comparison, pair, figures);
    json_t *object = quern_json_identity(sides[side].costs, pair.rows[side]);
    json_object_update_new(object,
                           json_pack("{ss so?}", "status", quern_row_pair_get_status(pair), "was",
                                     old_row == QUERN_NONE
                                         ? NULL
                                         : quern_json_identity(sides[QUERN_OLD].costs, old_row)));
    return with_figures(object, context, figures);
}

static json_t *make_function(guint index, gpointer table)
{
    return make_pair(quern_table_get_context(table),
                     quern_table_get_pair(table, quern_table_get_row(table, index)));
}

static json_t *make_subject(guint index, gpointer diff)
{
    const Diff *self = diff;
    return make_pair(self->context, self->subjects[index]);
}

static json_t *make_group(guint index, gpointer table)
{
    const QuernTableRow *row = quern_table_get_row(table, index);
    QuernFigures figures[QUERN_N_SIDES];
    quern_function_table_get_sides(table, row, figures);
    const char *name = quern_function_table_get_groups(table)->groups[row->item].name;
    return with_figures(json_pack("{so}", "name", quern_json_text(name)),
                        quern_table_get_context(table), figures);
}

static QuernTable *make_table(const Diff *self, QuernGrouping grouping)
{
    const QuernOptions *options = self->options;
    QuernFunctionQuery query = {.sort = {options->sort, g_str_equal(options->sort, "name")},
                                .filter = options->filter,
                                .grouping = grouping,
                                .groups_only = grouping != QUERN_GROUP_NONE,
                                .is_report = TRUE,
                                .changed_only = options->format == QUERN_FORMAT_TEXT ||
                                                options->format == QUERN_FORMAT_MARKDOWN};
    return QUERN_TABLE(quern_function_table_new(self->context, &query));
}

static void add_list(const Diff *self, const char *key, QuernGrouping grouping,
                     QuernJsonItemFunc make_item)
{
    g_autoptr(QuernTable) table = make_table(self, grouping);
    quern_json_add_list(key, MIN(quern_table_get_n_rows(table), self->options->limit), make_item,
                        table);
}

static void write_json(Diff *self)
{
    json_t *events = json_array();
    for (guint i = 0; i < self->comparison->n_recorded; i++)
        if (!self->comparison->events[i].common->is_inferred)
            json_array_append_new(events,
                                  quern_json_text(self->comparison->events[i].common->name));
    g_autoptr(GArray) warnings = g_array_new(FALSE, FALSE, sizeof(QuernWarning));
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        const QuernProfile *profile = self->comparison->sides[side].costs->profile;
        g_array_append_vals(warnings, profile->warnings, profile->n_warnings);
    }
    quern_json_begin_with(events, make_costs(self->context, NULL, QUERN_QUANTITY_SELF), warnings);
    const gboolean *is_cut = self->comparison->is_cut;
    quern_json_add("complete",
                   json_pack("{sb sb}", "old", !is_cut[QUERN_OLD], "new", !is_cut[QUERN_NEW]));
    if (self->n_subjects > 0) {
        quern_json_add("function", make_subject(self->n_subjects - 1, self));
        quern_json_add_list("named_functions", self->n_subjects, make_subject, self);
    }
    add_list(self, "functions", QUERN_GROUP_NONE, make_function);
    if (self->options->grouping != QUERN_GROUP_NONE)
        add_list(self, "groups", self->options->grouping, make_group);
    quern_json_end();
}

/* The inclusive cost of @subject, or without one the total. */
static QuernChange get_cost(const Diff *self, const QuernRowPair *subject,
                            const QuernCommonEvent *event)
{
    QuernFigures figures[QUERN_N_SIDES];
    if (!subject)
        return quern_comparison_get_total(self->comparison, event);
    quern_comparison_get_figures(self->comparison, *subject, figures);
    return quern_change_measure(figures, QUERN_QUANTITY_INCLUSIVE, event);
}

/* "Ir in total: 1,000 → 1,120 (+120 · +12.0%)" */
static char *describe_cost(const Diff *self, const QuernRowPair *subject,
                           const QuernCommonEvent *event, char *(*quote)(const char *raw))
{
    QuernChange change = get_cost(self, subject, event);
    g_autofree char *figures = quern_change_describe(&change, event->common, TRUE);
    g_autofree char *name = quote(quern_measure_get_heading(event->common));
    if (!subject)
        return g_strdup_printf(_("%s in total: %s"), name, figures);
    QuernSide side = quern_row_pair_get_side(*subject);
    g_autofree char *function =
        quote(quern_costs_get_name(self->comparison->sides[side].costs, subject->rows[side]));
    /* Translators: an event, a function, and how its cost changed */
    return g_strdup_printf(_("%s in %s and its callees: %s"), name, function, figures);
}

/* A comment on a pull request is read without the log, which has the warnings. */
static void write_cut(const Diff *self, gboolean is_markdown)
{
    const char *cut = quern_describe_cut_sides(self->comparison->is_cut);
    if (!cut)
        return;
    quern_print(is_markdown ? "**%s**\n\n" : "%s\n", cut);
    for (QuernSide side = 0; is_markdown && side < QUERN_N_SIDES; side++) {
        const QuernProfile *profile = self->comparison->sides[side].costs->profile;
        for (guint i = 0; self->comparison->is_cut[side] && i < profile->n_warnings; i++) {
            g_autofree char *warning = quern_describe_warning(&profile->warnings[i]);
            g_autofree char *quoted = quern_quote_markdown(warning);
            quern_print("> %s\n\n", quoted);
        }
    }
}

static void write_costs(const Diff *self, const QuernRowPair *subject, gboolean is_markdown)
{
    for (guint i = 0; i < self->context->n_shown; i++) {
        g_autofree char *line =
            describe_cost(self, subject, quern_view_context_get_event(self->context, i),
                          is_markdown ? quern_quote_markdown : quern_text_printable);
        quern_print(is_markdown ? "- %s\n" : "%s\n", line);
    }
}

static void write_report(const Diff *self, QuernTable *table, gboolean is_markdown)
{
    write_cut(self, is_markdown);
    write_costs(self, NULL, is_markdown);
    for (guint i = 0; i < self->n_subjects; i++)
        write_costs(self, &self->subjects[i], is_markdown);
    quern_print("\n");
    guint n_rows = quern_table_get_n_rows(table);
    if (n_rows == 0)
        quern_print("%s\n", self->options->filter ? _("No changed function matches the filter.")
                            : self->options->grouping != QUERN_GROUP_NONE
                                ? _("No group has changed.")
                                : _("No function has changed."));
    else
        (is_markdown ? quern_print_markdown : quern_print_table)(table, self->options->limit);
    quern_print_rest(n_rows, self->options->limit);
}

static gboolean has_grown(const Diff *self, const QuernRowPair *subject)
{
    gboolean has_any = FALSE;
    for (guint i = 0; i < self->context->n_shown; i++) {
        const QuernCommonEvent *event = quern_view_context_get_event(self->context, i);
        QuernChange change = get_cost(self, subject, event);
        if (!quern_change_exceeds(&change, self->options->growth_limit))
            continue;
        g_autofree char *line = describe_cost(self, subject, event, quern_text_printable);
        quern_complain(_("more growth than --fail-above allows: %s"), line);
        has_any = TRUE;
    }
    return has_any;
}

static QuernExit judge(const Diff *self)
{
    gboolean has_any = self->n_subjects == 0 && has_grown(self, NULL);
    for (guint i = 0; i < self->n_subjects; i++)
        has_any |= has_grown(self, &self->subjects[i]);
    return has_any ? QUERN_EXIT_GREW : QUERN_EXIT_DONE;
}

static char *describe_cut(const QuernCosts *costs)
{
    if (costs->profile->interruption)
        return g_strdup(costs->profile->interruption);
    if (costs->profile->missing_file)
        return g_strdup_printf(_("%s is empty or cannot be read"), costs->profile->missing_file);
    guint i = 0;
    while (!costs->parts[i].part->incomplete)
        i++;
    return g_strdup_printf(_("%s is cut or damaged, as the warning above says"),
                           costs->parts[i].part->header.source);
}

static gboolean refuse_cut_sides(const QuernComparison *comparison)
{
    const char *formats[] = {
        _("--fail-above cannot judge, since the old profile is not whole: %s"),
        _("--fail-above cannot judge, since the new profile is not whole: %s")};
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        g_autofree char *cause =
            comparison->is_cut[side] ? describe_cut(comparison->sides[side].costs) : NULL;
        if (cause)
            quern_complain(formats[side], cause);
    }
    return comparison->is_cut[QUERN_OLD] || comparison->is_cut[QUERN_NEW];
}

static QuernExit report(Diff *self)
{
    QuernFormat format = self->options->format;
    if (choose_events(self) != QUERN_EXIT_DONE || find_subjects(self) != QUERN_EXIT_DONE)
        return QUERN_EXIT_USAGE;
    g_autoptr(QuernTable) table =
        format == QUERN_FORMAT_JSON ? NULL : make_table(self, self->options->grouping);
    if (format == QUERN_FORMAT_JSON)
        write_json(self);
    else if (format == QUERN_FORMAT_CSV)
        quern_print_csv(table, self->options->limit, TRUE);
    else
        write_report(self, table, format == QUERN_FORMAT_MARKDOWN);
    return QUERN_EXIT_DONE;
}

static QuernExit open_sides(const QuernOptions *options, QuernViewContext *old,
                            QuernViewContext *new)
{
    gboolean alone = options->choices.alone;
    g_autoptr(QuernReading) of_old = quern_reading_new(options->choices.baseline, alone, FALSE);
    g_autoptr(QuernReading) of_new = quern_reading_new(options->profiles, alone, FALSE);
    quern_reading_start_ahead(of_new);
    QuernOptions each = *options;
    each.choices.events = NULL;
    QuernExit status = quern_cli_open(of_old, &each, old);
    return status == QUERN_EXIT_DONE ? quern_cli_open(of_new, &each, new) : status;
}

QuernExit quern_cli_diff(const QuernOptions *options)
{
    g_auto(QuernViewContext) old = {0};
    g_auto(QuernViewContext) new = {0};
    QuernExit status = open_sides(options, &old, &new);
    if (status != QUERN_EXIT_DONE)
        return status;
    g_autoptr(QuernComparison) comparison = quern_comparison_new(&old, &new);
    if (comparison->refusal) {
        quern_complain("%s", comparison->refusal);
        return QUERN_EXIT_BAD_INPUT;
    }
    guint n_subjects = options->functions ? g_strv_length(options->functions) : 0;
    g_autofree QuernRowPair *subjects = g_new(QuernRowPair, n_subjects);
    Diff diff = {options, comparison, &new, n_subjects, subjects};
    status = report(&diff);
    if (!options->has_growth_limit)
        return status;
    /* This comes first: a function that was not found may lie in what is missing. */
    if (refuse_cut_sides(comparison))
        return QUERN_EXIT_BAD_INPUT;
    return status == QUERN_EXIT_DONE ? judge(&diff) : status;
}
