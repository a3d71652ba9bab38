#include "present/quern-verdict.h"

#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"

/* A ratio's bound is written as a figure with this divisor. */
#define BOUND_DIVISOR 1000000

static void free_verdict(gpointer data)
{
    QuernVerdict *self = data;
    char *texts[] = {self->profile, self->function, self->event,   self->measured,
                     self->change,  self->allowed,  self->sentence};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_clear_pointer(&self->causes, g_array_unref);
    g_free(self);
}

GPtrArray *quern_verdicts_new(void)
{
    return g_ptr_array_new_with_free_func(free_verdict);
}

static QuernFigure measure(QuernLimitRule rule, const QuernCauseQuery *query)
{
    const QuernViewContext *context = query->context;
    if (query->function == QUERN_NONE)
        return quern_measure_apply(context->shown[0], context->costs->totals);
    return quern_view_context_get_figure(context, query->function,
                                         rule == QUERN_LIMIT_CALLS ? QUERN_QUANTITY_CALLS
                                                                   : QUERN_QUANTITY_INCLUSIVE);
}

const char *quern_verdict_explain_refusal(const QuernLimit *limit, QuernLimitRule rule,
                                          const QuernCauseQuery *query)
{
    const QuernCosts *costs = query->context->costs;
    const QuernMeasure *event = query->context->shown[0];
    guint flags = query->function == QUERN_NONE ? 0 : costs->flags[query->function];
    if (flags & QUERN_FUNCTION_HAS_VANISHED)
        return _("only the old profile has this function; if it is inlined now, --inline finds it");
    if (rule == QUERN_LIMIT_CALLS && (costs->is_sampled || !costs->profile->has_call_counts))
        return _("this profile does not count calls");
    if (rule == QUERN_LIMIT_CALLS)
        return flags & QUERN_FUNCTION_IS_INLINED
                   ? _("the function is inlined, so its calls have no count")
                   : NULL;
    if (rule == QUERN_LIMIT_GROWTH && !event->old)
        return _("the old profile lacks this event");
    if (rule == QUERN_LIMIT_MAX && limit->is_max_rate && !event->is_rate)
        return _("max is a percentage, but the event is no rate; max-growth limits growth");
    return event->is_ratio && measure(rule, query).divisor == 0
               ? _("this ratio has nothing to divide by")
               : NULL;
}

static char *format_bound(const QuernLimit *limit, QuernLimitRule rule, const QuernMeasure *event)
{
    double bound = limit->bounds[rule];
    if (rule == QUERN_LIMIT_GROWTH) {
        g_autofree char *number = g_strdup_printf("+%g", bound);
        return g_strdup_printf(_("%s%%"), number);
    }
    if (rule == QUERN_LIMIT_CALLS)
        return quern_format_calls((gint64)MIN(bound, 0x1p62));
    gint64 divisor = event->is_ratio ? BOUND_DIVISOR : 1;
    return quern_measure_format_long(
        event, (QuernFigure){(gint64)MIN(bound * (double)divisor, 0x1p62), .divisor = divisor});
}

static char *make_sentence(const QuernVerdict *self, const QuernCauseQuery *query)
{
    const QuernMeasure *event = query->context->shown[0];
    gboolean of_calls = self->rule == QUERN_LIMIT_CALLS;
    g_autofree char *figures = of_calls ? quern_describe_call_count(self->figure)
                               : self->figure.is_compared
                                   ? quern_describe_change(event, self->figure, TRUE)
                                   : g_strdup(self->measured);
    g_autofree char *name =
        query->function == QUERN_NONE
            ? NULL
            : quern_name_shorten_bare(quern_costs_get_name(query->context->costs, query->function));
    g_autofree char *fact =
        of_calls ? g_strjoin(": ", name, figures, NULL)
        : name   ? g_strdup_printf(_("%s in %s and its callees: %s"), event->title, name, figures)
                 : g_strdup_printf(_("%s in total: %s"), event->title, figures);
    /* Translators: such as "Instructions in total: 1,120", then "1,000" or "+2%" */
    return g_strdup_printf(_("%s; at most %s allowed"), fact, self->allowed);
}

QuernVerdict *quern_verdict_new(const QuernLimit *limit, QuernLimitRule rule, const char *profile,
                                const QuernCauseQuery *query)
{
    const QuernViewContext *context = query->context;
    const QuernMeasure *event = context->shown[0];
    gboolean of_calls = rule == QUERN_LIMIT_CALLS;
    QuernFigure figure = measure(rule, query);
    QuernFigure new = quern_figure_get_side(figure, QUERN_NEW);
    QuernVerdict *self = g_new(QuernVerdict, 1);
    *self = (QuernVerdict){
        limit,
        rule,
        g_strdup(profile),
        query->function == QUERN_NONE
            ? NULL
            : g_strdup(quern_costs_get_spelling(context->costs, query->function)),
        g_strdup(of_calls ? "calls" : event->name),
        !of_calls && event->is_ratio,
        figure,
        quern_limit_allows(limit, rule, figure),
        of_calls ? quern_describe_call_count(new) : quern_measure_format_long(event, new),
        figure.is_compared ? quern_describe_briefly(context, figure) : NULL,
        .allowed = format_bound(limit, rule, event)};
    self->sentence = make_sentence(self, query);
    QuernCauseQuery search = *query;
    search.of_calls = of_calls;
    self->causes = self->has_passed ? NULL : quern_causes_find(&search);
    return self;
}

guint quern_verdicts_count_failures(const GPtrArray *self)
{
    guint n_failures = 0;
    for (guint i = 0; i < self->len; i++)
        n_failures += !((const QuernVerdict *)self->pdata[i])->has_passed;
    return n_failures;
}

enum {
    FIELD_RESULT = QUERN_N_FUNCTION_FIELDS,
    FIELD_MEASURED,
    FIELD_CHANGE,
    FIELD_ALLOWED,
    FIELD_LIMIT,
    FIELD_PROFILE,
};

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    const QuernVerdict *verdict = ((const GPtrArray *)self->data)->pdata[row->item];
    const char *texts[] = {verdict->has_passed ? C_("check", "ok") : C_("check", "FAILED"),
                           verdict->measured,
                           verdict->change,
                           verdict->allowed,
                           verdict->limit->name,
                           verdict->profile};
    quern_cell_set_text(cell, QUERN_CELL_TEXT, texts[column->field - FIELD_RESULT]);
}

QuernTable *quern_verdict_table_new(const GPtrArray *verdicts, gboolean with_profiles)
{
    static const QuernTableKind kind = {fill_cell, NULL, NULL};
    QuernTable *self = quern_table_new(&kind, NULL, (gpointer)verdicts);
    gboolean has_changes = FALSE;
    for (gboolean has_passed = FALSE; has_passed <= TRUE; has_passed++) {
        for (guint i = 0; i < verdicts->len; i++) {
            const QuernVerdict *verdict = verdicts->pdata[i];
            has_changes |= verdict->change != NULL;
            if (verdict->has_passed == has_passed)
                quern_table_add_rows(self, &(QuernTableRow){.item = i, .function = QUERN_NONE}, 1);
        }
    }
    const char *titles[] = {_("Result"),  _("Measured"), has_changes ? _("Change") : NULL,
                            _("Allowed"), _("Limit"),    with_profiles ? _("Profile") : NULL};
    for (int field = FIELD_RESULT; field <= FIELD_PROFILE; field++)
        quern_table_add_column(
            self,
            (QuernColumn){.title = titles[field - FIELD_RESULT],
                          .style = field < FIELD_LIMIT ? QUERN_COLUMN_NUMBER : QUERN_COLUMN_TEXT,
                          .field = field});
    return quern_table_finish(self);
}
