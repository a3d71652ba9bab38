#include "present/quern-indirect-table.h"

#include "model/quern-flow-builder.h"
#include "model/quern-indirect-costs.h"
#include "present/quern-tree-words.h"

enum {
    FIELD_COST = QUERN_N_FUNCTION_FIELDS,
    FIELD_SELF,
    FIELD_DISTANCE,
    FIELD_ESTIMATED,
};

typedef struct {
    QuernFlow *flow;
    QuernIndirectCost *sides[QUERN_N_SIDES]; /* NULL for one that lacks the root */
} Indirect;

static void free_indirect(gpointer data)
{
    Indirect *self = data;
    g_object_unref(self->flow);
    g_free(self->sides[QUERN_OLD]);
    g_free(self->sides[QUERN_NEW]);
    g_free(self);
}

static QuernIndirectCost get_side(const QuernTable *self, QuernSide side, guint32 function)
{
    const QuernIndirectCost *all = ((const Indirect *)self->data)->sides[side];
    guint32 own = all ? quern_costs_find_on_side(self->context.costs, side, function) : QUERN_NONE;
    return own == QUERN_NONE ? (QuernIndirectCost){.distance = QUERN_NONE} : all[own];
}

static guint32 get_distance(const QuernTable *self, guint32 function)
{
    return MIN(get_side(self, QUERN_OLD, function).distance,
               get_side(self, QUERN_NEW, function).distance);
}

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    QuernFigure figures[QUERN_N_SIDES];
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        QuernIndirectCost cost = get_side(self, side, row->function);
        figures[side] = column->field == FIELD_SELF
                            ? quern_flow_make_figure(cost.own, cost.is_own_estimated)
                            : quern_flow_make_figure(cost.cost, cost.is_estimated);
    }
    if (column->field == FIELD_DISTANCE) {
        quern_cell_set_number(cell, QUERN_CELL_COUNT, get_distance(self, row->function));
    } else if (column->field == FIELD_ESTIMATED) {
        quern_cell_set_truth(cell,
                             figures[QUERN_OLD].approximate || figures[QUERN_NEW].approximate);
    } else {
        quern_cell_set_figure(
            cell, &self->context, column->measure,
            quern_measure_join(column->measure, figures[QUERN_OLD], figures[QUERN_NEW]));
        if (cell->figure.approximate)
            cell->note = quern_flow_explain_estimates(quern_indirect_table_get_flow(self));
    }
}

static const QuernTableKind kind = {fill_cell, NULL, free_indirect};

static void add_columns(QuernTable *self, gboolean goes_up)
{
    quern_table_add_identity(self);
    quern_table_add_costs(
        self,
        (QuernColumn){
            "cost", _("Cost"),
            goes_up ? _("the part of the selected function’s cost that came through this caller")
                    : _("the part of the selected function’s cost that went to this function and "
                        "its callees"),
            .field = FIELD_COST},
        0, FALSE);
    if (!goes_up)
        quern_table_add_costs(
            self,
            (QuernColumn){
                "self", _("Self"),
                _("the part of the selected function’s cost that went to this function’s own code"),
                .field = FIELD_SELF},
            0, FALSE);
    quern_table_add_column(
        self,
        (QuernColumn){
            "distance", _("Distance"),
            _("The fewest calls that lead from one function to the other; 1 is a direct call"),
            "distance", QUERN_COLUMN_SERIAL, .field = FIELD_DISTANCE});
    quern_table_add_name(self, goes_up ? _("Caller") : _("Callee"),
                         _("Long names are shortened; point at one to see all of it"));
    quern_table_add_location(self, FALSE);
    quern_table_add_field(self, "estimated", FIELD_ESTIMATED);
}

QuernTable *quern_indirect_table_new(const QuernViewContext *context, const QuernTreeQuery *query,
                                     QuernSort sort)
{
    g_return_val_if_fail(query->kind != QUERN_FLOW_GROUPS, NULL);
    const QuernCosts *costs = context->costs;
    Indirect *indirect = g_new0(Indirect, 1);
    indirect->flow = quern_tree_query_ref_flow(query, context);
    for (QuernSide side = context->shown[0]->old ? QUERN_OLD : QUERN_NEW; side < QUERN_N_SIDES;
         side++) {
        g_autoptr(QuernFlow) flow =
            side == QUERN_NEW ? g_object_ref(indirect->flow)
                              : quern_flow_new(context, context->shown[0], side, query->kind);
        guint32 root = query->root == QUERN_NONE
                           ? QUERN_NONE
                           : quern_costs_find_on_side(costs, side, query->root);
        if (root != QUERN_NONE || query->root == QUERN_NONE)
            indirect->sides[side] = quern_indirect_costs_measure(flow, root);
    }
    QuernTable *self = quern_table_new(&kind, context, indirect);
    add_columns(self, query->kind == QUERN_FLOW_CALLERS);
    g_autofree guint32 *functions = g_new(guint32, costs->n_functions + 1);
    guint n_functions = 0;
    for (guint32 function = 0; function < costs->n_functions; function++)
        if (function != query->root && get_distance(self, function) != QUERN_NONE)
            functions[n_functions++] = function;
    return quern_table_fill(self, n_functions, functions, sort);
}

QuernFlow *quern_indirect_table_get_flow(const QuernTable *self)
{
    g_return_val_if_fail(self->kind == &kind, NULL);
    return ((const Indirect *)self->data)->flow;
}
