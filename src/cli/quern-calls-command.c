#include "base/quern-text.h"
#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "present/quern-call-table.h"
#include "present/quern-describe.h"
#include "present/quern-prune-words.h"

static json_t *make_call(guint index, gpointer data)
{
    const QuernTable *table = data;
    const QuernCall *call = quern_call_table_get_call(table, index);
    json_t *object = quern_json_call(&table->context, call);
    json_object_set_new(object, "recursive",
                        json_boolean(quern_call_is_counted_further_out(
                            call, quern_call_table_get_direction(table))));
    json_object_set_new(object, "overlaps", json_boolean(call->overlaps));
    return object;
}

static void write_summary(const QuernViewContext *context, guint32 function)
{
    const QuernCosts *costs = context->costs;
    g_autofree char *name = quern_text_printable(quern_costs_get_name(costs, function));
    g_autofree char *location =
        quern_describe_location(quern_costs_get_function(costs, function), TRUE);
    g_autofree char *shares = quern_describe_costs(context, function);
    g_autofree char *calls = quern_describe_calls(context, function);

    g_autofree char *hidden = quern_describe_hidden_calls(context, function);
    g_autofree char *cycle = quern_describe_cycle(context, function);
    g_autofree char *base = quern_describe_base(context);
    const char *lines[] = {location, shares, hidden, calls, cycle};
    quern_print_heading(name);
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++)
        if (lines[i] && *lines[i])
            quern_print("%s\n", lines[i]);
    quern_print("(%s)\n", base);
}

static void write_calls(QuernTable *table)
{
    quern_print("\n");
    if (quern_table_get_n_rows(table) > 0)
        quern_print_table(table, G_MAXUINT);
    else
        quern_print("%s\n", table->emptiness);
    if (table->footnote)
        quern_print("%s\n", table->footnote);
}

QuernExit quern_run_calls(const QuernOptions *options, QuernViewContext *context)
{
    guint32 function = QUERN_NONE;
    QuernExit status = quern_cli_find_subject(options, context, &function);
    if (status != QUERN_EXIT_DONE)
        return status;
    g_autoptr(QuernTable) callers =
        quern_call_table_new(context, function, QUERN_CALLERS, (QuernSort){.column = "cost"});
    g_autoptr(QuernTable) callees =
        quern_call_table_new(context, function, QUERN_CALLEES, (QuernSort){.column = "cost"});

    if (options->format == QUERN_FORMAT_JSON) {
        quern_json_begin(context, NULL);
        quern_json_add("function", quern_json_function(context, function));
        quern_json_add_list("callers", quern_table_get_n_rows(callers), make_call, callers);
        quern_json_add_list("callees", quern_table_get_n_rows(callees), make_call, callees);
        quern_json_end();
    } else if (options->format == QUERN_FORMAT_CSV) {
        quern_print_csv(callers, G_MAXUINT, TRUE);
        quern_print_csv(callees, G_MAXUINT, FALSE);
    } else {
        write_summary(context, function);
        write_calls(callers);
        if (callers->emptiness != callees->emptiness)
            write_calls(callees);
    }
    return QUERN_EXIT_DONE;
}
