#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"
#include "present/quern-function-table.h"

static json_t *make_function(guint index, gpointer table)
{
    return quern_json_function(quern_table_get_context(table),
                               quern_table_get_row(table, index)->function);
}

static json_t *make_group(guint index, gpointer table)
{
    const QuernGroups *groups = quern_function_table_get_groups(table);
    guint32 item = quern_table_get_row(table, index)->item;
    const QuernGroup *group = &groups->groups[item];
    json_t *object = json_pack("{so sI}", "name", quern_json_text(group->name), "functions",
                               (json_int_t)group->n_members);
    return quern_json_with_figures(object, quern_table_get_context(table),
                                   quern_groups_get_figures(groups, item));
}

static QuernTable *make_table(const QuernOptions *options, const QuernViewContext *context,
                              QuernGrouping grouping)
{
    QuernFunctionQuery query = {.sort = {options->sort, g_str_equal(options->sort, "name")},
                                .filter = options->filter,
                                .grouping = grouping,
                                .groups_only = grouping != QUERN_GROUP_NONE};
    return QUERN_TABLE(quern_function_table_new(context, &query));
}

static void write_json(const QuernOptions *options, const QuernViewContext *context,
                       QuernTable *table)
{
    gboolean is_grouped = options->grouping != QUERN_GROUP_NONE;
    g_autoptr(QuernTable) functions =
        is_grouped ? make_table(options, context, QUERN_GROUP_NONE) : g_object_ref(table);
    quern_json_begin(context, NULL);
    quern_json_add_list("functions", MIN(quern_table_get_n_rows(functions), options->limit),
                        make_function, functions);
    if (is_grouped)
        quern_json_add_list("groups", MIN(quern_table_get_n_rows(table), options->limit),
                            make_group, table);
    quern_json_end();
}

static void write_text(const QuernOptions *options, const QuernViewContext *context,
                       QuernTable *table)
{
    g_autofree char *count = quern_describe_count(context->costs, context->costs->n_present);
    g_autofree char *base = quern_describe_base(context);
    guint n_rows = quern_table_get_n_rows(table);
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
}

QuernExit quern_run_top(const QuernOptions *options, QuernViewContext *context)
{
    g_autoptr(QuernTable) table = make_table(options, context, options->grouping);
    if (options->format == QUERN_FORMAT_JSON)
        write_json(options, context, table);
    else if (options->format == QUERN_FORMAT_CSV)
        quern_print_csv(table, options->limit, TRUE);
    else
        write_text(options, context, table);
    return QUERN_EXIT_DONE;
}
