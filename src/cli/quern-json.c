#include "cli/quern-json.h"

#include "present/quern-describe.h"

/* ASCII keeps every control character, C1 included, away from a terminal. */
static void write_value(json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    (void)fputs(text, stdout);
    free(text);
    json_decref(value);
}

json_t *quern_json_text(const char *raw)
{
    g_autofree char *valid = raw ? g_utf8_make_valid(raw, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

void quern_json_set_by_event(json_t *object, const char *event, json_t *value)
{
    g_autofree char *key = g_utf8_make_valid(event, -1);
    json_object_set_new(object, key, value);
}

static gboolean is_compared_sum(const QuernMeasure *measure)
{
    return measure->old && !measure->is_ratio;
}

GPtrArray *quern_json_list_measures(const QuernViewContext *context)
{
    GPtrArray *measures = g_ptr_array_sized_new(context->costs->n_events + context->n_shown);
    for (guint i = 0; i < context->costs->n_events; i++)
        if (!context->shown[0]->old || is_compared_sum(quern_measures_get(context->measures, i)))
            g_ptr_array_add(measures, (gpointer)quern_measures_get(context->measures, i));
    for (guint i = 0; i < context->n_shown; i++)
        if (!g_ptr_array_find(measures, context->shown[i], NULL))
            g_ptr_array_add(measures, (gpointer)context->shown[i]);
    return measures;
}

json_t *quern_json_sides(json_t *old, json_t *new)
{
    return json_pack("{so so}", "old", old, "new", new);
}

json_t *quern_json_count(QuernFigure figure)
{
    return figure.is_compared
               ? quern_json_sides(json_integer(figure.old_value), json_integer(figure.value))
               : json_integer(figure.value);
}

static json_t *make_noise(const QuernViewContext *context, const gint64 *vector)
{
    return json_boolean(quern_measure_apply(context->shown[0], vector).is_noise);
}

json_t *quern_json_number(QuernFigure figure, gboolean is_ratio)
{
    if (!is_ratio)
        return json_integer(figure.value);
    return figure.divisor == 0 ? json_null()
                               : json_real((double)figure.value / (double)figure.divisor);
}

json_t *quern_json_by_measures(const GPtrArray *measures, const gint64 *vector, QuernSide side)
{
    json_t *object = json_object();
    for (guint i = 0; i < measures->len; i++) {
        const QuernMeasure *measure = measures->pdata[i];
        QuernFigure figure = quern_figure_get_side(quern_measure_apply(measure, vector), side);
        /* A ratio that the file records is given as the file has it. */
        gboolean is_raw = measure->is_recorded && measure->is_ratio && !measure->old;
        quern_json_set_by_event(object, measure->name,
                                is_raw ? json_integer(vector[QUERN_SLOT_EVENTS + i])
                                       : quern_json_number(figure, measure->is_ratio));
    }
    return object;
}

json_t *quern_json_costs(const QuernViewContext *context, const gint64 *vector)
{
    g_autoptr(GPtrArray) measures = quern_json_list_measures(context);
    json_t *new = quern_json_by_measures(measures, vector, QUERN_NEW);
    return context->shown[0]->old
               ? quern_json_sides(quern_json_by_measures(measures, vector, QUERN_OLD), new)
               : new;
}

json_t *quern_json_identity(const QuernCosts *costs, guint32 function)
{
    const QuernFunction *names = quern_costs_get_function(costs, function);
    return json_pack("{so so so so}", "name",
                     quern_json_text(quern_costs_get_spelling(costs, function)), "label",
                     quern_json_text(quern_costs_get_name(costs, function)), "file",
                     quern_json_text(names->file), "object", quern_json_text(names->object));
}

json_t *quern_json_with_figures(json_t *object, const QuernViewContext *context, const gint64 *self,
                                const gint64 *inclusive)
{
    QuernFigure calls = quern_measure_count_calls(context->shown[0], inclusive);
    json_object_set_new(object, "calls",
                        context->costs->is_sampled ? json_null() : quern_json_count(calls));
    json_object_set_new(object, "self", quern_json_costs(context, self));
    json_object_set_new(object, "inclusive", quern_json_costs(context, inclusive));
    json_object_set_new(object, "approximate",
                        json_boolean(quern_view_context_is_approximate(context, inclusive)));
    json_object_set_new(object, "self_approximate",
                        json_boolean(quern_view_context_is_approximate(context, self)));
    json_object_set_new(object, "calls_approximate",
                        json_boolean(calls.approximate || calls.is_old_approximate));
    if (calls.is_compared && context->costs->is_sampled) {
        json_object_set_new(object, "within_noise", make_noise(context, inclusive));
        json_object_set_new(object, "self_within_noise", make_noise(context, self));
    }
    return object;
}

json_t *quern_json_hidden_costs(const QuernViewContext *context, GPtrArray *hidden)
{
    json_t *list = json_array();
    quern_hidden_costs_sort(hidden, context->shown[0]);
    for (guint i = 0; i < hidden->len; i++) {
        const QuernHiddenCost *cost = hidden->pdata[i];
        json_array_append_new(
            list, json_pack("{so so so sb}", "name", quern_json_text(cost->callee->name), "label",
                            quern_json_text(cost->callee->label), "cost",
                            quern_json_costs(context, cost->vector), "approximate",
                            quern_view_context_is_approximate(context, cost->vector)));
    }
    return list;
}

json_t *quern_json_function(const QuernViewContext *context, guint32 function)
{
    const QuernCosts *costs = context->costs;
    json_t *object = quern_json_identity(costs, function);
    const QuernFunction *names = quern_costs_get_function(costs, function);
    json_object_set_new(object, "defined_in", quern_json_text(quern_function_get_source(names)));
    json_object_set_new(object, "own", json_boolean(names->is_own));
    if (costs->profile->inlining || costs->is_sampled)
        json_object_set_new(object, "inlined",
                            json_boolean(costs->flags[function] & QUERN_FUNCTION_IS_INLINED));
    if (quern_costs_get_unpruned(costs) && !quern_costs_is_comparison(costs)) {
        g_autoptr(GPtrArray) hidden = quern_hidden_costs_list(context->costs, function);
        json_object_set_new(object, "hidden", quern_json_hidden_costs(context, hidden));
    }
    if (quern_costs_is_comparison(costs)) {
        guint32 old = quern_costs_find_on_side(costs, QUERN_OLD, function);
        json_object_set_new(object, "status", json_string(quern_name_status(costs, function)));
        json_object_set_new(object, "was",
                            old == QUERN_NONE ? json_null()
                                              : quern_json_identity(costs->sides[QUERN_OLD], old));
    }
    return quern_json_with_figures(object, context, quern_costs_get_self(costs, function),
                                   quern_costs_get_inclusive(costs, function));
}

json_t *quern_json_call(const QuernViewContext *context, const QuernCall *call)
{
    json_t *object = quern_json_identity(context->costs, call->function);
    QuernFigure calls = quern_measure_count_calls(context->shown[0], call->vector);
    json_object_set_new(object, "calls",
                        context->costs->is_sampled ? json_null() : quern_json_count(calls));
    json_object_set_new(object, "cost", quern_json_costs(context, call->vector));
    json_object_set_new(object, "calls_approximate",
                        json_boolean(calls.approximate || calls.is_old_approximate));
    if (calls.is_compared && context->costs->is_sampled)
        json_object_set_new(object, "within_noise", make_noise(context, call->vector));
    json_object_set_new(object, "recursive", json_boolean(call->recursive));
    json_object_set_new(object, "approximate",
                        json_boolean(quern_view_context_is_approximate(context, call->vector)));
    return object;
}

static json_t *make_warning(guint index, gpointer warnings)
{
    const QuernWarning *warning = &g_array_index((GArray *)warnings, QuernWarning, index);
    return json_pack("{so so so sI}", "file", quern_json_text(warning->file), "line",
                     warning->line > 0 ? json_integer((json_int_t)warning->line) : json_null(),
                     "message", quern_json_text(warning->message), "count",
                     (json_int_t)warning->count);
}

void quern_json_begin_with(const char *key, json_t *value)
{
    printf("{\"%s\": ", key);
    write_value(value);
}

void quern_json_begin(const QuernViewContext *context, const GArray *more_warnings)
{
    g_autoptr(GPtrArray) measures = quern_json_list_measures(context);
    json_t *events = json_array();
    for (guint i = 0; i < measures->len; i++) {
        const QuernMeasure *measure = measures->pdata[i];
        if (measure->is_recorded && !measure->is_inferred)
            json_array_append_new(events, quern_json_text(measure->name));
    }
    g_autoptr(GArray) warnings = g_array_new(FALSE, FALSE, sizeof(QuernWarning));
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        const QuernCosts *costs = quern_costs_get_side(context->costs, side);
        if (costs)
            g_array_append_vals(warnings, costs->profile->warnings, costs->profile->n_warnings);
    }
    if (more_warnings)
        g_array_append_vals(warnings, more_warnings->data, more_warnings->len);
    quern_json_begin_with("events", events);
    quern_json_add("totals", quern_json_costs(context, context->costs->totals));
    if (quern_costs_is_narrowed(context->costs)) {
        quern_json_add("run_totals", quern_json_costs(context, context->costs->run_totals));
        quern_json_add("totals_approximate", json_boolean(quern_view_context_is_approximate(
                                                 context, context->costs->totals)));
    }
    quern_json_add_list("warnings", warnings->len, make_warning, warnings);
    QuernCosts *const *sides = context->costs->sides;
    if (sides[QUERN_OLD])
        quern_json_add("complete",
                       quern_json_sides(json_boolean(!quern_costs_is_cut(sides[QUERN_OLD])),
                                        json_boolean(!quern_costs_is_cut(sides[QUERN_NEW]))));
    if (sides[QUERN_OLD] && context->costs->is_sampled)
        quern_json_add("totals_within_noise", make_noise(context, context->costs->totals));
}

void quern_json_add(const char *key, json_t *value)
{
    printf(",\n \"%s\": ", key);
    write_value(value);
}

void quern_json_add_list(const char *key, guint n_items, QuernJsonItemFunc make_item,
                         gpointer user_data)
{
    printf(",\n \"%s\": [", key);
    for (guint i = 0; i < n_items; i++) {
        printf("%s\n  ", i > 0 ? "," : "");
        write_value(make_item(i, user_data));
    }
    printf("]");
}

void quern_json_end(void)
{
    printf("}\n");
}
