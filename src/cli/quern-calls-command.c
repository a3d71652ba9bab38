#include "analysis/quern-call-table.h"
#include "analysis/quern-describe.h"
#include "analysis/quern-function-columns.h"
#include "analysis/quern-text.h"
#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"

static json_t *make_call(guint index, gpointer table)
{
    const QuernCall *call = quern_call_table_get_call(table, index);
    json_t *object = quern_json_call(quern_table_get_scope(table), call);
    json_object_set_new(object, "recursive",
                        json_boolean(quern_call_is_counted_further_out(
                            call, quern_call_table_get_direction(table))));
    json_object_set_new(object, "overlaps", json_boolean(call->overlaps));
    return object;
}

static void write_summary(const QuernScope *scope, guint32 row)
{
    const QuernGraph *graph = scope->graph;
    g_autofree char *name = quern_text_printable(quern_graph_get_name(graph, row));
    g_autofree char *location = quern_describe_location(quern_graph_get_function(graph, row), TRUE);
    g_autofree char *costs = quern_describe_costs(scope, row);
    g_autofree char *calls = quern_describe_calls(scope, row);

    g_autofree char *cycle = quern_describe_cycle(scope, row);
    g_autofree char *base = quern_describe_base(scope);
    const char *lines[] = {location, costs, calls, cycle};
    quern_print_heading(name);
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++)
        if (lines[i] && *lines[i])
            quern_print("%s\n", lines[i]);
    quern_print("(%s)\n", base);
}

static void write_calls(QuernCallTable *table)
{
    quern_print("\n");
    if (quern_table_get_n_rows(QUERN_TABLE(table)) > 0)
        quern_print_table(QUERN_TABLE(table), G_MAXUINT);
    else
        quern_print("%s\n", quern_call_table_explain_emptiness(table));
    if (quern_call_table_explain_overlaps(table))
        quern_print("%s\n", quern_call_table_explain_overlaps(table));
}

QuernExit quern_run_calls(const QuernOptions *options, QuernScope *scope)
{
    guint32 row = QUERN_NONE;
    QuernExit status = quern_cli_find_subject(options, scope, &row);
    if (status != QUERN_EXIT_DONE)
        return status;
    g_autoptr(QuernCallTable) callers =
        quern_call_table_new(scope, row, QUERN_CALLERS, (QuernSort){.column = "cost"});
    g_autoptr(QuernCallTable) callees =
        quern_call_table_new(scope, row, QUERN_CALLEES, (QuernSort){.column = "cost"});

    if (options->format == QUERN_FORMAT_JSON) {
        quern_json_begin(scope, NULL);
        quern_json_add("function", quern_json_function(scope, row));
        quern_json_add_list("callers", quern_table_get_n_rows(QUERN_TABLE(callers)), make_call,
                            callers);
        quern_json_add_list("callees", quern_table_get_n_rows(QUERN_TABLE(callees)), make_call,
                            callees);
        quern_json_end();
    } else if (options->format == QUERN_FORMAT_CSV) {
        quern_print_csv(QUERN_TABLE(callers), G_MAXUINT, TRUE);
        quern_print_csv(QUERN_TABLE(callees), G_MAXUINT, FALSE);
    } else {
        write_summary(scope, row);
        write_calls(callers);
        if (quern_call_table_explain_emptiness(callers) !=
            quern_call_table_explain_emptiness(callees))
            write_calls(callees);
    }
    return QUERN_EXIT_DONE;
}
