#include "cli/quern-json.h"

#include "present/quern-function-columns.h"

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

json_t *quern_json_costs(const QuernViewContext *context, const gint64 *vector)
{
    const QuernProfile *profile = context->costs->profile;
    json_t *object = json_object();
    for (guint event = 0; event < profile->n_events; event++)
        quern_json_set_by_event(object, profile->events[event].name, json_integer(vector[event]));
    for (guint i = 0; i < context->n_shown; i++) {
        const QuernMeasure *measure = context->shown[i];
        if (!measure->formula || json_object_get(object, measure->name))
            continue;
        QuernFigure figure = quern_measure_apply(measure, vector, 0);
        quern_json_set_by_event(object, measure->name,
                                !measure->is_ratio ? json_integer(figure.value)
                                : figure.divisor == 0
                                    ? json_null()
                                    : json_real((double)figure.value / (double)figure.divisor));
    }
    return object;
}

json_t *quern_json_identity(const QuernCosts *costs, guint32 row)
{
    const QuernFunction *function = quern_costs_get_function(costs, row);
    return json_pack("{so so so so}", "name", quern_json_text(quern_costs_get_spelling(costs, row)),
                     "label", quern_json_text(quern_costs_get_name(costs, row)), "file",
                     quern_json_text(function->file), "object", quern_json_text(function->object));
}

json_t *quern_json_with_figures(json_t *object, const QuernViewContext *context,
                                QuernFigures figures)
{
    json_object_set_new(object, "calls", json_integer(figures.calls));
    json_object_set_new(object, "self", quern_json_costs(context, figures.self));
    json_object_set_new(object, "inclusive", quern_json_costs(context, figures.inclusive));
    json_object_set_new(
        object, "approximate",
        json_boolean(quern_view_context_is_approximate(context, figures.approximate)));
    return object;
}

json_t *quern_json_function(const QuernViewContext *context, guint32 row)
{
    const QuernCosts *costs = context->costs;
    return quern_json_with_figures(quern_json_identity(costs, row), context,
                                   quern_costs_get_figures(costs, row));
}

json_t *quern_json_call(const QuernViewContext *context, const QuernCall *call)
{
    json_t *object = quern_json_identity(context->costs, call->row);
    json_object_set_new(object, "calls", json_integer(call->count));
    json_object_set_new(object, "cost", quern_json_costs(context, call->vector));
    json_object_set_new(object, "recursive", json_boolean(call->recursive));
    json_object_set_new(
        object, "approximate",
        json_boolean(quern_view_context_is_approximate(context, call->approximate)));
    return object;
}

static json_t *make_warning(guint index, gpointer warnings)
{
    const QuernWarning *warning = &g_array_index((GArray *)warnings, QuernWarning, index);
    return json_pack("{so so so sI}", "file", quern_json_text(warning->source), "line",
                     warning->line > 0 ? json_integer((json_int_t)warning->line) : json_null(),
                     "message", quern_json_text(warning->message), "count",
                     (json_int_t)warning->count);
}

void quern_json_begin_with(json_t *events, json_t *totals, GArray *warnings)
{
    printf("{\"events\": ");
    write_value(events);
    quern_json_add("totals", totals);
    quern_json_add_list("warnings", warnings->len, make_warning, warnings);
}

void quern_json_begin(const QuernViewContext *context, const GArray *more_warnings)
{
    QuernProfile *profile = context->costs->profile;
    json_t *events = json_array();
    for (guint event = 0; event < profile->n_events; event++)
        if (!profile->events[event].is_inferred)
            json_array_append_new(events, quern_json_text(profile->events[event].name));
    g_autoptr(GArray) warnings = g_array_new(FALSE, FALSE, sizeof(QuernWarning));
    g_array_append_vals(warnings, profile->warnings, profile->n_warnings);
    if (more_warnings)
        g_array_append_vals(warnings, more_warnings->data, more_warnings->len);
    quern_json_begin_with(events, quern_json_costs(context, context->costs->totals), warnings);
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
