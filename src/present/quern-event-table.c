#include "present/quern-event-table.h"

#include "present/quern-describe.h"
#include "present/quern-function-columns.h"

enum {
    FIELD_TITLE,
    FIELD_NAME,
    FIELD_INCLUSIVE,
    FIELD_SELF,
    FIELD_TOTAL,
    FIELD_MEANING,
    FIELD_FORMULA,
    FIELD_APPROXIMATE,
};

struct _QuernEventTable {
    QuernTable parent_instance;
    guint32 function;
};

G_DEFINE_FINAL_TYPE(QuernEventTable, quern_event_table, QUERN_TYPE_TABLE)

static void fill_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    guint32 function = ((QuernEventTable *)table)->function;
    const QuernViewContext *context = quern_table_get_context(table);
    const QuernCosts *costs = context->costs;
    const QuernMeasure *measure = quern_measures_get(context->measures, row->item);
    switch (column->field) {
    case FIELD_TITLE:
        quern_cell_set_text(cell, QUERN_CELL_TEXT, measure->title);
        break;
    case FIELD_NAME:
        quern_cell_set_text(cell, QUERN_CELL_TEXT, measure->name);
        break;
    case FIELD_INCLUSIVE:
        quern_cell_set_cost(cell, context, measure, quern_costs_get_inclusive(costs, function),
                            costs->approximate[function]);
        if (cell->figure.approximate)
            cell->note = quern_describe_approximation(costs, function);
        break;
    case FIELD_SELF:
        quern_cell_set_cost(cell, context, measure, quern_costs_get_self(costs, function), 0);
        break;
    case FIELD_TOTAL:
        *cell = (QuernCell){.kind = QUERN_CELL_COST,
                            .measure = measure,
                            .figure = quern_measure_apply(measure, costs->totals, 0)};
        break;
    case FIELD_APPROXIMATE:
        quern_cell_set_truth(cell, (costs->approximate[function] & measure->events) != 0);
        break;
    default:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            measure->formula || column->field == FIELD_FORMULA
                                ? measure->formula
                                : measure->explanation);
    }
}

static void describe_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    if (column->field == FIELD_TITLE)
        cell->remark = quern_measure_describe(
            quern_measures_get(quern_table_get_context(table)->measures, row->item));
}

static void quern_event_table_class_init(QuernEventTableClass *klass)
{
    QUERN_TABLE_CLASS(klass)->fill_cell = fill_cell;
    QUERN_TABLE_CLASS(klass)->describe_cell = describe_cell;
}

static void quern_event_table_init(QuernEventTable *self)
{
}

QuernEventTable *quern_event_table_new(const QuernViewContext *context, guint32 function,
                                       QuernSort sort)
{
    QuernEventTable *self = quern_table_new(QUERN_TYPE_EVENT_TABLE, context);
    self->function = function;
    gboolean of_function = function != QUERN_NONE;
    const struct {
        gboolean is_wanted;
        QuernColumn column;
    } columns[] = {
        {TRUE, {.csv_name = "event", .field = FIELD_NAME}},
        {TRUE,
         {.id = "title",
          .title = _("Event"),
          .tooltip = _("What was counted or measured"),
          .style = QUERN_COLUMN_NAME,
          .field = FIELD_TITLE}},
        {of_function,
         {.id = "inclusive",
          .title = _("Inclusive"),
          .csv_name = "inclusive",
          .style = QUERN_COLUMN_SHARE,
          .field = FIELD_INCLUSIVE,
          .tooltip = _("In the function and all that it calls")}},
        {of_function,
         {.id = "self",
          .title = _("Self"),
          .csv_name = "self",
          .style = QUERN_COLUMN_SHARE,
          .field = FIELD_SELF,
          .tooltip = _("In the function’s own code")}},
        {TRUE,
         {.id = "total",
          .title = _("Total"),
          .csv_name = "total",
          .style = QUERN_COLUMN_NUMBER,
          .field = FIELD_TOTAL,
          .tooltip = _("In all functions of the chosen parts")}},
        {!of_function,
         {.id = "name",
          .title = _("Short Name"),
          .tooltip = _("The name in formulas and on the command line"),
          .style = QUERN_COLUMN_TEXT,
          .field = FIELD_NAME}},
        {!of_function,
         {.id = "meaning",
          .title = _("Meaning"),
          .style = QUERN_COLUMN_TEXT,
          .field = FIELD_MEANING}},
        {TRUE, {.csv_name = "formula", .field = FIELD_FORMULA}},
        {of_function, {.csv_name = "approximate", .field = FIELD_APPROXIMATE}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        if (columns[i].is_wanted)
            quern_table_add_column(&self->parent_instance, columns[i].column);
    quern_table_add_items(&self->parent_instance, quern_measures_get_count(context->measures), NULL,
                          sort);
    return self;
}
