#include "present/quern-reach-table.h"

#include "present/quern-function-columns.h"
#include "present/quern-tree-words.h"

enum {
    FIELD_COST = QUERN_N_FUNCTION_FIELDS,
    FIELD_SELF,
    FIELD_DISTANCE,
    FIELD_ESTIMATED,
};

struct _QuernReachTable {
    QuernTable parent_instance;
    QuernFlow *flow;
    QuernReach *rows;
};

G_DEFINE_FINAL_TYPE(QuernReachTable, quern_reach_table, QUERN_TYPE_TABLE)

static void fill_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    QuernReachTable *self = (QuernReachTable *)table;
    const QuernViewContext *context = quern_table_get_context(table);
    const QuernReach *reach = &self->rows[row->function];
    if (column->field == FIELD_COST)
        quern_cell_set_flow_cost(cell, context, self->flow, column->measure, reach->cost,
                                 reach->is_estimated);
    else if (column->field == FIELD_SELF)
        quern_cell_set_flow_cost(cell, context, self->flow, column->measure, reach->own,
                                 reach->is_own_estimated);
    else if (column->field == FIELD_DISTANCE)
        quern_cell_set_number(cell, QUERN_CELL_COUNT, reach->distance);
    else if (column->field == FIELD_ESTIMATED)
        quern_cell_set_truth(cell, reach->is_estimated);
    else
        quern_function_columns_fill(context->costs, row->function, column->field, cell);
}

static void quern_reach_table_finalize(GObject *object)
{
    g_object_unref(QUERN_REACH_TABLE(object)->flow);
    g_free(QUERN_REACH_TABLE(object)->rows);
    G_OBJECT_CLASS(quern_reach_table_parent_class)->finalize(object);
}

static void quern_reach_table_class_init(QuernReachTableClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_reach_table_finalize;
    QUERN_TABLE_CLASS(klass)->fill_cell = fill_cell;
}

static void quern_reach_table_init(QuernReachTable *self)
{
}

static void add_columns(QuernTable *table, gboolean goes_up)
{
    quern_function_columns_add_exported(table);
    quern_table_add_cost_column(
        table,
        (QuernColumn){.id = "cost",
                      .title = _("Cost"),
                      .tooltip = goes_up ? _("the part of the selected function’s cost that came "
                                             "through this caller")
                                         : _("the part of the selected function’s cost that went "
                                             "to this function and its callees"),
                      .style = QUERN_COLUMN_SHARE,
                      .field = FIELD_COST},
        0);
    if (!goes_up)
        quern_table_add_cost_column(
            table,
            (QuernColumn){.id = "self",
                          .title = _("Self"),
                          .tooltip = _("the part of the selected function’s cost that went to this "
                                       "function’s own code"),
                          .style = QUERN_COLUMN_SHARE,
                          .field = FIELD_SELF},
            0);
    quern_table_add_column(
        table, (QuernColumn){.id = "distance",
                             .title = _("Distance"),
                             .csv_name = "distance",
                             .tooltip = _("The fewest calls that lead from one function to the "
                                          "other; 1 is a direct call"),
                             .style = QUERN_COLUMN_SERIAL,
                             .field = FIELD_DISTANCE});
    quern_function_columns_add_name(table, goes_up ? _("Caller") : _("Callee"),
                                    _("Long names are shortened; point at one to see all of it"));
    quern_function_columns_add_location(table);
    quern_table_add_column(table, (QuernColumn){.csv_name = "estimated", .field = FIELD_ESTIMATED});
}

QuernReachTable *quern_reach_table_new(const QuernViewContext *context, QuernFlow *flow,
                                       guint32 function, QuernSort sort)
{
    QuernReachTable *self = quern_table_new(QUERN_TYPE_REACH_TABLE, context);
    self->flow = g_object_ref(flow);
    self->rows = quern_reach_measure(flow, function);
    add_columns(&self->parent_instance, flow->kind == QUERN_FLOW_CALLERS);
    g_autofree guint32 *functions = g_new(guint32, context->costs->n_rows + 1);
    guint n_functions = 0;
    for (guint32 row = 0; row < context->costs->n_rows; row++)
        if (row != function && self->rows[row].distance != QUERN_NONE)
            functions[n_functions++] = row;
    quern_table_add_items(&self->parent_instance, n_functions, functions, sort);
    return self;
}

QuernFlow *quern_reach_table_get_flow(QuernReachTable *self)
{
    return self->flow;
}
