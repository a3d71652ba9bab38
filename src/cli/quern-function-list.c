#include "cli/quern-function-list.h"

#include "cli/quern-json.h"
#include "present/quern-function-table.h"

QuernTable *quern_function_list_new(const QuernOptions *options, const QuernViewContext *context,
                                    QuernGrouping grouping)
{
    gboolean is_diff = options->choices.baseline != NULL;
    QuernFunctionQuery query = {.sort = {options->sort, g_str_equal(options->sort, "name")},
                                .matcher = options->filter,
                                .grouping = grouping,
                                .groups_only = grouping != QUERN_GROUP_NONE,
                                .is_report = is_diff,
                                .max_functions = options->limit,
                                .changed_only = is_diff && !quern_options_are_for_scripts(options)};
    return quern_function_table_new(context, &query);
}

static json_t *make_item(guint index, gpointer data)
{
    const QuernTable *table = data;
    const QuernGroups *groups = quern_function_table_get_groups(table);
    guint32 item = quern_table_get_row(table, index)->item;
    if (!groups)
        return quern_json_function(&table->context, item);
    json_t *object = json_pack("{so sI}", "name", quern_json_text(groups->groups[item].name),
                               "functions", (json_int_t)groups->groups[item].n_members);
    return quern_json_with_figures(object, &table->context, quern_groups_get_self(groups, item),
                                   quern_groups_get_inclusive(groups, item));
}

static void add_list(const QuernOptions *options, const QuernViewContext *context, const char *key,
                     QuernGrouping grouping)
{
    g_autoptr(QuernTable) table = quern_function_list_new(options, context, grouping);
    quern_json_add_list(key, MIN(quern_table_get_n_rows(table), options->limit), make_item, table);
}

void quern_function_list_add_json(const QuernOptions *options, const QuernViewContext *context)
{
    add_list(options, context, "functions", QUERN_GROUP_NONE);
    if (options->grouping != QUERN_GROUP_NONE)
        add_list(options, context, "groups", options->grouping);
}
