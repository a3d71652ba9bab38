#include "present/quern-describe.h"
#include "present/quern-function-table-private.h"

static void add_cost_columns(QuernTable *table, guint index)
{
    QuernColumnStyle style = index == 0 ? QUERN_COLUMN_SHARE : QUERN_COLUMN_NUMBER;
    quern_table_add_cost_column(
        table,
        (QuernColumn){.id = "inclusive",
                      .title = _("Inclusive"),
                      .style = style,
                      .field = QUERN_LIST_FIELD_INCLUSIVE,
                      .tooltip = _("the cost of the function and of all that it calls, counted "
                                   "once however deep it recurses")},
        index);
    quern_table_add_cost_column(
        table,
        (QuernColumn){
            .id = "self",
            .title = _("Self"),
            .style = style,
            .field = QUERN_LIST_FIELD_SELF,
            .tooltip =
                _("the cost of the function’s own code, without the functions that it calls")},
        index);
}

static void add_changes(QuernTable *table, QuernQuantity quantity, guint index,
                        const QuernFunctionQuery *query)
{
    static const char *const ids[] = {"self", "inclusive", "calls"};
    const char *titles[][3] = {
        {_("Old Self"), _("New Self"), _("Self ±")},
        {_("Old Inclusive"), _("New Inclusive"), _("Inclusive ±")},
        {_("Old Calls"), _("New Calls"), _("Calls ±")},
    };
    /* A report spells out the sides of what it is sorted by, or no name would fit on the line. */
    const char *leading = g_strcmp0(query->sort.column, "name") == 0 ? "self" : query->sort.column;
    if (!query->is_report || index > 0 || g_strcmp0(leading, ids[quantity]) != 0)
        titles[quantity][QUERN_OLD] = titles[quantity][QUERN_NEW] = NULL;
    quern_change_columns_add(table, ids[quantity], titles[quantity],
                             QUERN_LIST_FIELD_SELF + (int)quantity,
                             quantity == QUERN_QUANTITY_CALLS ? QUERN_NONE : index);
}

static void add_compared_columns(QuernTable *table, const QuernFunctionQuery *query)
{
    guint n_shown = quern_table_get_context(table)->n_shown;
    guint n_leading = query->is_report ? n_shown : 1;
    quern_function_columns_add_exported(table);
    quern_table_add_column(table, (QuernColumn){.csv_name = "status", .field = QUERN_FIELD_STATUS});
    for (guint i = 0; i < n_shown; i++) {
        add_changes(table, QUERN_QUANTITY_SELF, i, query);
        add_changes(table, QUERN_QUANTITY_INCLUSIVE, i, query);
        if (i + 1 != n_leading)
            continue;
        add_changes(table, QUERN_QUANTITY_CALLS, 0, query);
        if (query->is_report && !query->groups_only)
            quern_table_add_column(table, (QuernColumn){.id = "mark",
                                                        .title = "",
                                                        .style = QUERN_COLUMN_TEXT,
                                                        .field = QUERN_FIELD_MARK});
        quern_function_columns_add_name(table, query->groups_only ? _("Group") : _("Function"),
                                        NULL);
    }
    if (query->is_report && !query->groups_only)
        quern_function_columns_add_location(table);
}

static void add_plain_columns(QuernTable *table, const QuernFunctionQuery *query)
{
    const QuernViewContext *context = quern_table_get_context(table);
    gboolean counts_calls = quern_profile_counts_calls(context->costs->profile);
    quern_function_columns_add_exported(table);
    add_cost_columns(table, 0);
    quern_table_add_column(
        table,
        (QuernColumn){.id = "calls",
                      .title = counts_calls ? _("Calls") : NULL,
                      .csv_name = "calls",
                      .tooltip = _("How often the function was called, recursive calls included"),
                      .style = QUERN_COLUMN_NUMBER,
                      .field = QUERN_LIST_FIELD_CALLS});
    quern_function_columns_add_name(table, query->groups_only ? _("Group") : _("Function"),
                                    _("Long names are shortened; point at one to see all of it"));
    for (guint i = 1; i < context->n_shown; i++)
        add_cost_columns(table, i);
    if (query->groups_only)
        quern_table_add_column(table, (QuernColumn){.title = _("Size"),
                                                    .style = QUERN_COLUMN_TEXT,
                                                    .field = QUERN_FIELD_LOCATION});
    else
        quern_function_columns_add_location(table);
}

void quern_function_table_add_columns(QuernTable *table, const QuernFunctionQuery *query)
{
    (quern_table_get_context(table)->comparison ? add_compared_columns : add_plain_columns)(table,
                                                                                            query);
    quern_table_add_column(
        table, (QuernColumn){.csv_name = "approximate", .field = QUERN_LIST_FIELD_APPROXIMATE});
    if (query->grouping != QUERN_GROUP_NONE ||
        (query->open_functions && query->open_functions->len > 0))
        quern_table_add_column(table,
                               (QuernColumn){.csv_name = "kind", .field = QUERN_LIST_FIELD_KIND});
}
