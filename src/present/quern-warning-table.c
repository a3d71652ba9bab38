#include "present/quern-warning-table.h"

enum {
    FIELD_FILE = QUERN_N_FUNCTION_FIELDS,
    FIELD_LINE,
    FIELD_COUNT,
    FIELD_CAUSE,
};

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    const QuernWarning *warning = &self->context.costs->profile->warnings[row->item];
    if (column->field == FIELD_FILE)
        quern_cell_set_text(cell, QUERN_CELL_LOCATION, warning->file);
    else if (column->field == FIELD_LINE)
        quern_cell_set_number(cell, warning->line > 0 ? QUERN_CELL_NUMBER : QUERN_CELL_EMPTY,
                              (gint64)warning->line);
    else if (column->field == FIELD_COUNT)
        quern_cell_set_number(cell, QUERN_CELL_COUNT, (gint64)warning->count);
    else
        quern_cell_set_text(cell, QUERN_CELL_TEXT, warning->message);
}

QuernTable *quern_warning_table_new(const QuernViewContext *context, QuernSort sort)
{
    static const QuernTableKind kind = {fill_cell, NULL, NULL};
    QuernTable *self = quern_table_new(&kind, context, NULL);
    const QuernColumn columns[] = {
        {"file", _("File"), _("The file that has the fault"), "file", QUERN_COLUMN_TEXT,
         .field = FIELD_FILE},
        {"line", _("Line"), _("Where the fault first occurs"), "line", QUERN_COLUMN_NUMBER,
         .field = FIELD_LINE},
        {"count", _("Times"), _("How often this kind of fault occurs in the file"), "count",
         QUERN_COLUMN_NUMBER, .field = FIELD_COUNT},
        {"cause", _("Cause"), _("What is wrong, and what was done about it"), "message",
         QUERN_COLUMN_NAME, .field = FIELD_CAUSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        quern_table_add_column(self, columns[i]);
    return quern_table_fill(self, context->costs->profile->n_warnings, NULL, sort);
}
