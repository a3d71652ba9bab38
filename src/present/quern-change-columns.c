#include "present/quern-change-columns.h"

#include "base/quern-text.h"
#include "present/quern-change-words.h"
#include "present/quern-describe.h"
#include "present/quern-function-columns.h"

void quern_change_columns_add(QuernTable *table, const char *id, const char *const titles[3],
                              int field, guint index)
{
    static const char *const aspects[] = {"old", "new", "change"};
    const QuernViewContext *context = quern_table_get_context(table);
    const QuernCommonEvent *event =
        index == QUERN_NONE ? NULL : quern_view_context_get_event(context, index);
    g_autofree char *name = event ? quern_text_printable(event->common->name) : NULL;
    g_autofree char *heading = event && context->n_shown > 1
                                   ? quern_text_printable(quern_measure_get_heading(event->common))
                                   : NULL;
    for (guint aspect = 0; aspect < G_N_ELEMENTS(aspects); aspect++) {
        gboolean is_side = aspect < QUERN_N_SIDES;
        g_autofree char *csv_name = g_strjoin(" ", aspects[aspect], id, name, NULL);
        g_autofree char *title =
            titles[aspect] ? g_strjoin(" ", titles[aspect], heading, NULL) : NULL;
        quern_table_add_column(
            table, (QuernColumn){
                       .id = !is_side && (index == 0 || !event) ? id : csv_name,
                       .title = title,
                       .tooltip = _("The change, its percentage of the old figure, and old → new"),
                       .csv_name = csv_name,
                       .style = is_side ? QUERN_COLUMN_NUMBER : QUERN_COLUMN_CHANGE,
                       .field = field,
                       .measure = event ? event->common : NULL,
                       .event = event ? event : quern_view_context_get_event(context, 0),
                       .shows_side = is_side,
                       .side = aspect});
    }
}

void quern_change_columns_fill(const QuernColumn *column, const QuernFigures sides[QUERN_N_SIDES],
                               QuernQuantity quantity, QuernCell *cell)
{
    QuernChange change = quern_change_measure(sides, quantity, column->event);
    quern_cell_set_change(cell, column->measure, &change);
    if (column->shows_side)
        *cell = (QuernCell){
            .kind = cell->kind, .measure = cell->measure, .figure = change.sides[column->side]};
    if (cell->figure.approximate)
        cell->note = quern_describe_cut_sides(column->event->is_cut);
}

QuernRowPair quern_table_get_pair(QuernTable *table, const QuernTableRow *row)
{
    return quern_comparison_get_pair(quern_table_get_context(table)->comparison,
                                     row->flags & QUERN_TABLE_ROW_VANISHED ? QUERN_OLD : QUERN_NEW,
                                     row->function);
}

void quern_change_columns_fill_status(QuernTable *table, const QuernTableRow *row, int field,
                                      QuernCell *cell)
{
    QuernRowPair pair = quern_table_get_pair(table, row);
    quern_cell_set_text(cell, QUERN_CELL_TEXT,
                        field == QUERN_FIELD_STATUS ? quern_row_pair_get_status(pair)
                                                    : quern_row_pair_get_mark(pair));
}

void quern_change_columns_describe(QuernTable *table, const QuernTableRow *row, int field,
                                   QuernCell *cell)
{
    if (field != QUERN_FIELD_NAME || !quern_table_get_context(table)->comparison)
        return;
    cell->mark = quern_row_pair_get_mark(quern_table_get_pair(table, row));
    cell->detail = quern_describe_location(
        quern_costs_get_function(quern_table_get_graph(table, row), row->function), FALSE);
}

gboolean quern_view_context_is_change_approximate(const QuernViewContext *context,
                                                  const QuernFigures sides[QUERN_N_SIDES])
{
    for (guint i = 0; i < context->n_shown; i++)
        if (quern_change_measure(sides, QUERN_QUANTITY_INCLUSIVE,
                                 quern_view_context_get_event(context, i))
                .difference.approximate)
            return TRUE;
    return FALSE;
}

gboolean quern_view_context_has_change(const QuernViewContext *context,
                                       const QuernFigures sides[QUERN_N_SIDES])
{
    for (guint i = 0; i < context->n_shown; i++)
        for (QuernQuantity quantity = 0; quantity < QUERN_N_QUANTITIES; quantity++)
            if (quern_change_measure(sides, quantity, quern_view_context_get_event(context, i))
                    .difference.value != 0)
                return TRUE;
    return FALSE;
}
