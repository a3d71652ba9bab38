#include "cli/quern-function-list.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"
#include "present/quern-function-table.h"

#include <unistd.h>

static void write_text(const QuernOptions *options, const QuernViewContext *context,
                       QuernTable *table)
{
    g_autofree char *count = quern_describe_count(context->costs, context->costs->n_present);
    g_autofree char *base = quern_describe_base(context);
    guint n_rows = quern_function_table_count_all_rows(table);
    g_autofree char *memory = quern_describe_memory(context, QUERN_NONE);
    quern_print("%s · %s\n", count, base);
    if (memory)
        quern_print("%s\n", memory);
    quern_print("\n");
    if (n_rows > 0)
        quern_print_table(table, options->limit);
    else
        quern_print("%s\n", options->filter ? _("No function matches the filter.")
                                            : _("The profile holds no costs."));
    quern_print_rest(n_rows, options->limit);
    if (isatty(STDOUT_FILENO) && options->choices.mine == QUERN_MINE_IF_MIXED &&
        quern_names_are_mixed(context->costs->names))
        quern_print("%s\n", _("--mine shows only your own code, with what it calls in libraries."));
}

QuernExit quern_run_top(const QuernOptions *options, QuernViewContext *context)
{
    if (options->format == QUERN_FORMAT_JSON) {
        quern_json_begin(context, NULL);
        quern_function_list_add_json(options, context);
        quern_json_end();
        return QUERN_EXIT_DONE;
    }
    g_autoptr(QuernTable) table = quern_function_list_new(options, context, options->grouping);
    if (options->format == QUERN_FORMAT_CSV)
        quern_print_csv(table, options->limit, TRUE);
    else
        write_text(options, context, table);
    return QUERN_EXIT_DONE;
}
