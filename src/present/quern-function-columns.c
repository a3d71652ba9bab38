#include "present/quern-function-columns.h"

#include "code/quern-name.h"
#include "present/quern-describe.h"

void quern_function_columns_add_exported(QuernTable *table)
{
    quern_table_add_column(table, (QuernColumn){.csv_name = "name", .field = QUERN_FIELD_NAME});
    quern_table_add_column(table, (QuernColumn){.csv_name = "file", .field = QUERN_FIELD_FILE});
    quern_table_add_column(table, (QuernColumn){.csv_name = "object", .field = QUERN_FIELD_OBJECT});
}

void quern_function_columns_add_name(QuernTable *table, const char *title, const char *tooltip)
{
    quern_table_add_column(table, (QuernColumn){.id = "name",
                                                .title = title,
                                                .tooltip = tooltip,
                                                .style = QUERN_COLUMN_NAME,
                                                .field = QUERN_FIELD_NAME});
}

void quern_function_columns_add_location(QuernTable *table)
{
    quern_table_add_column(
        table, (QuernColumn){.id = "location",
                             .title = _("Location"),
                             .tooltip = _("The function’s source file, and its program or library"),
                             .style = QUERN_COLUMN_TEXT,
                             .field = QUERN_FIELD_LOCATION});
}

void quern_function_columns_fill(const QuernCosts *costs, guint32 row, int field, QuernCell *cell)
{
    const QuernFunction *function = quern_costs_get_function(costs, row);
    if (field == QUERN_FIELD_NAME)
        *cell = (QuernCell){.kind = QUERN_CELL_NAME,
                            .text = quern_costs_get_name(costs, row),
                            .spelling = quern_costs_get_spelling(costs, row)};
    else if (field == QUERN_FIELD_LOCATION)
        *cell = (QuernCell){
            .kind = QUERN_CELL_LOCATION, .text = function->file, .object = function->object};
    else
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            field == QUERN_FIELD_FILE ? function->file : function->object);
}

void quern_function_columns_describe(const QuernCosts *costs, guint32 row, int field,
                                     QuernCell *cell)
{
    const QuernFunction *function = quern_costs_get_function(costs, row);
    if (field != QUERN_FIELD_NAME || quern_costs_get_spelling(costs, row) == function->name)
        return;
    g_autofree char *name = quern_name_shorten(function->label);
    g_autofree char *words = quern_describe_variant(costs, &costs->profile->variants[row]);
    /* Translators: a function, then words such as "depth 2 and deeper" */
    cell->remark = g_strdup_printf(_("This is %s: %s"), name, words);
}

void quern_cell_set_truth(QuernCell *cell, gboolean truth)
{
    quern_cell_set_text(cell, QUERN_CELL_TEXT, truth ? "true" : "false");
}

gboolean quern_view_context_is_approximate(const QuernViewContext *context, guint64 approximate)
{
    for (guint i = 0; i < context->n_shown; i++)
        if (context->shown[i]->events & approximate)
            return TRUE;
    return FALSE;
}
