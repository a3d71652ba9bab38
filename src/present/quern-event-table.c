#include "present/quern-event-table.h"

#include "present/quern-describe.h"
#include "present/quern-format.h"

enum {
    FIELD_TITLE = QUERN_N_FUNCTION_FIELDS,
    FIELD_NAME,
    FIELD_INCLUSIVE,
    FIELD_SELF,
    FIELD_TOTAL,
    FIELD_MEANING,
    FIELD_FORMULA,
    FIELD_APPROXIMATE,
};

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    guint32 function = GPOINTER_TO_UINT(self->data);
    const QuernCosts *costs = self->context.costs;
    const QuernMeasure *measure = quern_measures_get(self->context.measures, row->item);
    switch (column->field) {
    case FIELD_TITLE:
    case FIELD_NAME:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            column->field == FIELD_NAME ? measure->name : measure->title);
        break;
    case FIELD_INCLUSIVE:
        quern_cell_set_cost(cell, &self->context, measure,
                            quern_costs_get_inclusive(costs, function));
        if (cell->figure.approximate)
            cell->note = quern_describe_approximation(costs, function);
        break;
    case FIELD_SELF:
        quern_cell_set_cost(cell, &self->context, measure, quern_costs_get_self(costs, function));
        break;
    case FIELD_TOTAL:
        quern_cell_set_cost(cell, NULL, measure, costs->totals);
        break;
    case FIELD_APPROXIMATE:
        quern_cell_set_truth(
            cell,
            quern_measure_apply(measure, quern_costs_get_inclusive(costs, function)).approximate);
        break;
    default:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            measure->formula || column->field == FIELD_FORMULA
                                ? measure->formula
                                : measure->explanation);
    }
}

static void describe_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    if (column->field == FIELD_TITLE)
        cell->remark =
            quern_measure_describe(quern_measures_get(self->context.measures, row->item));
}

QuernTable *quern_event_table_new(const QuernViewContext *context, guint32 function, QuernSort sort)
{
    static const QuernTableKind kind = {fill_cell, describe_cell, NULL};
    gboolean of_function = function != QUERN_NONE;
    g_return_val_if_fail(!of_function || function < context->costs->n_functions, NULL);
    QuernTable *self = quern_table_new(&kind, context, GUINT_TO_POINTER(function));
    quern_table_add_field(self, "event", FIELD_NAME);
    quern_table_add_column(self,
                           (QuernColumn){"title", _("Event"), _("What was counted or measured"),
                                         .style = QUERN_COLUMN_NAME, .field = FIELD_TITLE});
    if (of_function) {
        quern_table_add_figures(
            self,
            (QuernColumn){"inclusive", _("Inclusive"), _("In the function and all that it calls"),
                          .style = QUERN_COLUMN_SHARE, .field = FIELD_INCLUSIVE},
            FALSE);
        quern_table_add_figures(self,
                                (QuernColumn){"self", _("Self"), _("In the function’s own code"),
                                              .style = QUERN_COLUMN_SHARE, .field = FIELD_SELF},
                                FALSE);
    }
    quern_table_add_figures(self,
                            (QuernColumn){"total", _("Total"),
                                          _("In all functions of the chosen parts"),
                                          .style = QUERN_COLUMN_NUMBER, .field = FIELD_TOTAL},
                            FALSE);
    if (!of_function) {
        quern_table_add_column(self,
                               (QuernColumn){"name", _("Short Name"),
                                             _("The name in formulas and on the command line"),
                                             .style = QUERN_COLUMN_TEXT, .field = FIELD_NAME});
        quern_table_add_column(self,
                               (QuernColumn){"meaning", _("Meaning"), .style = QUERN_COLUMN_TEXT,
                                             .field = FIELD_MEANING});
    }
    quern_table_add_field(self, "formula", FIELD_FORMULA);
    if (of_function)
        quern_table_add_field(self, "approximate", FIELD_APPROXIMATE);
    return quern_table_fill(self, quern_measures_get_count(context->measures), NULL, sort);
}
