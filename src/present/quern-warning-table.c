#include "present/quern-warning-table.h"

enum {
    FIELD_FILE,
    FIELD_LINE,
    FIELD_COUNT,
    FIELD_CAUSE,
};

struct _QuernWarningTable {
    QuernTable parent_instance;
};

G_DEFINE_FINAL_TYPE(QuernWarningTable, quern_warning_table, QUERN_TYPE_TABLE)

static void fill_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    const QuernWarning *warning =
        &quern_table_get_context(table)->costs->profile->warnings[row->item];
    if (column->field == FIELD_FILE)
        quern_cell_set_text(cell, QUERN_CELL_LOCATION, warning->source);
    else if (column->field == FIELD_LINE)
        quern_cell_set_number(cell, warning->line > 0 ? QUERN_CELL_NUMBER : QUERN_CELL_EMPTY,
                              (gint64)warning->line);
    else if (column->field == FIELD_COUNT)
        quern_cell_set_number(cell, QUERN_CELL_COUNT, (gint64)warning->count);
    else
        quern_cell_set_text(cell, QUERN_CELL_TEXT, warning->message);
}

static void quern_warning_table_class_init(QuernWarningTableClass *klass)
{
    QUERN_TABLE_CLASS(klass)->fill_cell = fill_cell;
}

static void quern_warning_table_init(QuernWarningTable *self)
{
}

QuernWarningTable *quern_warning_table_new(const QuernViewContext *context, QuernSort sort)
{
    QuernWarningTable *self = quern_table_new(QUERN_TYPE_WARNING_TABLE, context);
    const QuernColumn columns[] = {
        {.id = "file",
         .title = _("File"),
         .csv_name = "file",
         .style = QUERN_COLUMN_TEXT,
         .field = FIELD_FILE,
         .tooltip = _("The file that has the fault")},
        {.id = "line",
         .title = _("Line"),
         .csv_name = "line",
         .style = QUERN_COLUMN_NUMBER,
         .field = FIELD_LINE,
         .tooltip = _("Where the fault first occurs")},
        {.id = "count",
         .title = _("Times"),
         .csv_name = "count",
         .style = QUERN_COLUMN_NUMBER,
         .field = FIELD_COUNT,
         .tooltip = _("How often this kind of fault occurs in the file")},
        {.id = "cause",
         .title = _("Cause"),
         .csv_name = "message",
         .style = QUERN_COLUMN_NAME,
         .field = FIELD_CAUSE,
         .tooltip = _("What is wrong, and what was done about it")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        quern_table_add_column(&self->parent_instance, columns[i]);
    quern_table_add_items(&self->parent_instance, context->costs->profile->n_warnings, NULL, sort);
    return self;
}
