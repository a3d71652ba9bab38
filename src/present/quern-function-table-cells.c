#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-function-table-private.h"

static QuernFigures get_figures(QuernFunctionTable *self, const QuernTableRow *row)
{
    return row->flags & QUERN_TABLE_ROW_HEADING
               ? quern_groups_get_figures(self->groups, row->item)
               : quern_costs_get_figures(quern_function_table_get_row_graph(self, row), row->item);
}

void quern_function_table_get_sides(QuernFunctionTable *self, const QuernTableRow *row,
                                    QuernFigures sides[QUERN_N_SIDES])
{
    QuernTable *table = &self->parent_instance;
    if (row->flags & QUERN_TABLE_ROW_HEADING) {
        sides[QUERN_OLD] = quern_groups_get_figures(self->old_groups, row->item);
        sides[QUERN_NEW] = quern_groups_get_figures(self->groups, row->item);
    } else {
        quern_comparison_get_figures(quern_table_get_context(table)->comparison,
                                     quern_table_get_pair(table, row), sides);
    }
}

static void fill_change(QuernFunctionTable *self, const QuernTableRow *row,
                        const QuernColumn *column, QuernCell *cell)
{
    QuernFigures sides[QUERN_N_SIDES];
    quern_function_table_get_sides(self, row, sides);
    if (column->field == QUERN_LIST_FIELD_APPROXIMATE)
        quern_cell_set_truth(cell, quern_view_context_is_change_approximate(
                                       quern_table_get_context(&self->parent_instance), sides));
    else
        quern_change_columns_fill(column, sides,
                                  (QuernQuantity)(column->field - QUERN_LIST_FIELD_SELF), cell);
}

void quern_function_table_fill_cell(QuernTable *table, const QuernTableRow *row,
                                    const QuernColumn *column, QuernCell *cell)
{
    QuernFunctionTable *self = (QuernFunctionTable *)table;
    const QuernViewContext *context = quern_table_get_context(table);
    gboolean is_group = row->flags & QUERN_TABLE_ROW_HEADING;
    if (context->comparison && column->field >= QUERN_LIST_FIELD_SELF &&
        column->field <= QUERN_LIST_FIELD_APPROXIMATE) {
        fill_change(self, row, column, cell);
        return;
    }
    QuernFigures figures = get_figures(self, row);
    switch (column->field) {
    case QUERN_LIST_FIELD_INCLUSIVE:
        quern_cell_set_cost(cell, context, column->measure, figures.inclusive, figures.approximate);
        break;
    case QUERN_LIST_FIELD_SELF:
        quern_cell_set_cost(cell, context, column->measure, figures.self, 0);
        break;
    case QUERN_LIST_FIELD_CALLS:
        quern_cell_set_number(cell, QUERN_CELL_CALLS, figures.calls);
        break;
    case QUERN_LIST_FIELD_APPROXIMATE:
        quern_cell_set_truth(cell, quern_view_context_is_approximate(context, figures.approximate));
        break;
    case QUERN_LIST_FIELD_KIND:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            is_group                              ? "group"
                            : row->flags & QUERN_TABLE_ROW_DETAIL ? "variant"
                                                                  : "function");
        break;
    default:
        if (!is_group && column->field >= QUERN_FIELD_STATUS)
            quern_change_columns_fill_status(table, row, column->field, cell);
        else if (!is_group)
            quern_function_columns_fill(quern_function_table_get_row_graph(self, row), row->item,
                                        column->field, cell);
        else if (column->field == QUERN_FIELD_NAME)
            quern_cell_set_text(cell, QUERN_CELL_TEXT, self->groups->groups[row->item].name);
    }
}

static void describe_group(QuernFunctionTable *self, guint32 group, int field, QuernCell *cell)
{
    guint32 n_members = self->groups->groups[group].n_members;
    if (field == QUERN_FIELD_NAME) {
        cell->label = quern_groups_dup_label(self->groups, group);
    } else if (field == QUERN_FIELD_LOCATION) {
        g_autofree char *count = quern_format_integer(n_members);
        cell->label = g_strdup_printf(ngettext("%s function", "%s functions", n_members), count);
    } else if (field == QUERN_LIST_FIELD_CALLS) {
        cell->note = _("Only calls from outside the group count.");
    } else if (cell->figure.approximate) {
        cell->note = _("Approximate: calls leave this group and come back, and the profile does "
                       "not say how much is then counted twice.");
    }
}

void quern_function_table_describe_cell(QuernTable *table, const QuernTableRow *row,
                                        const QuernColumn *column, QuernCell *cell)
{
    QuernFunctionTable *self = (QuernFunctionTable *)table;
    if (row->flags & QUERN_TABLE_ROW_HEADING) {
        describe_group(self, row->item, column->field, cell);
        return;
    }
    const QuernCosts *costs = quern_function_table_get_row_graph(self, row);
    quern_function_columns_describe(costs, row->item, column->field, cell);
    quern_change_columns_describe(table, row, column->field, cell);
    if (cell->figure.approximate && !cell->note)
        cell->note = quern_describe_approximation(costs, row->item);
    if (!(row->flags & QUERN_TABLE_ROW_DETAIL))
        return;
    const QuernVariant *variant = &costs->profile->variants[row->item];
    if (column->field == QUERN_FIELD_NAME)
        cell->label = quern_describe_variant(costs, variant);
    else if (column->field == QUERN_FIELD_LOCATION)
        quern_cell_clear(cell);
    else if (column->field == QUERN_LIST_FIELD_INCLUSIVE && variant->level > 1)
        cell->remark =
            g_strdup(_("This lies inside the outermost calls, and is not added to them."));
}
