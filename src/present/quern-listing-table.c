#include "present/quern-listing-table.h"

#include "base/quern-text.h"
#include "present/quern-format.h"

enum {
    FIELD_FUNCTION = QUERN_N_FUNCTION_FIELDS,
    FIELD_FILE,
    FIELD_LINE,
    FIELD_ADDRESS,
    FIELD_TEXT,
    FIELD_SELF,
    FIELD_REMOVED,
    FIELD_PLACE,
    FIELD_CODE,
    FIELD_COST, /* and on, for each event that is shown */
};

static void set_code(QuernCell *cell, char *text)
{
    *cell = (QuernCell){.kind = QUERN_CELL_CODE, .label = text};
}

static char *dup_code(const QuernListing *listing, guint row)
{
    g_autofree char *arrows = quern_listing_dup_arrows(listing, row);
    g_autofree char *code = quern_listing_dup_code(listing, row);
    return g_strconcat(arrows, code, NULL);
}

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    static const gint64 nothing[QUERN_MAX_SLOTS];
    const QuernListing *listing = self->data;
    const QuernListingRow *item = quern_listing_get_row(listing, row->item);
    switch (column->field) {
    case FIELD_FUNCTION:
        quern_cell_set_function(cell, self->context.costs, listing->function, QUERN_FIELD_NAME);
        break;
    case FIELD_FILE:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            quern_costs_get_path(self->context.costs, item->at.file));
        break;
    case FIELD_LINE:
        quern_cell_set_number(cell, QUERN_CELL_NUMBER, (guint)item->at.line);
        break;
    case FIELD_ADDRESS:
    case FIELD_PLACE:
        if (listing->is_assembly || column->field == FIELD_PLACE)
            set_code(cell, quern_listing_dup_place(listing, row->item));
        break;
    case FIELD_TEXT:
        set_code(cell, quern_text_printable_code(item->text ? item->text : ""));
        break;
    case FIELD_SELF:
        quern_cell_set_cost(cell, NULL, column->measure, item->cost ? item->cost->vector : nothing);
        /* Lines that are not tied to the old side have no change. */
        if (cell->is_change && !listing->has_changes &&
            !(column->shows_side && column->side == QUERN_NEW))
            quern_cell_clear(cell);
        break;
    case FIELD_REMOVED:
        quern_cell_set_truth(cell, item->kind == QUERN_LISTING_REMOVED);
        break;
    case FIELD_CODE:
        set_code(cell, dup_code(listing, row->item));
        break;
    default:
        quern_listing_get_cost(listing, row->item, (guint)(column->field - FIELD_COST), cell);
    }
}

QuernTable *quern_listing_table_new(const QuernViewContext *context, const QuernListing *listing,
                                    gboolean only_code)
{
    static const QuernTableKind kind = {fill_cell, NULL, NULL};
    static const char *const fields[] = {"function", "file", "line", "address", "text"};
    QuernTable *self = quern_table_new(&kind, context, (gpointer)listing);
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++)
        quern_table_add_field(self, fields[i], FIELD_FUNCTION + (int)i);
    for (guint i = 0; i < context->n_shown; i++) {
        const QuernMeasure *measure = context->shown[i];
        g_autofree char *event = quern_text_printable(measure->name);
        g_autofree char *csv_name = g_strconcat("self ", event, NULL);
        g_autofree char *title = quern_text_printable(quern_measure_get_heading(measure));
        if (measure->old)
            quern_table_add_costs(self, (QuernColumn){"self", .field = FIELD_SELF}, i, FALSE);
        else
            quern_table_add_column(
                self, (QuernColumn){.csv_name = csv_name, .field = FIELD_SELF, .measure = measure});
        quern_table_add_column(self, (QuernColumn){.title = title,
                                                   .style = QUERN_COLUMN_SHARE,
                                                   .field = FIELD_COST + (int)i});
    }
    if (listing && listing->has_changes)
        quern_table_add_column(self, (QuernColumn){.title = _("Change"),
                                                   .style = QUERN_COLUMN_SHARE,
                                                   .field = FIELD_COST + (int)context->n_shown});
    if (context->shown[0]->old)
        quern_table_add_field(self, "removed", FIELD_REMOVED);
    quern_table_add_column(
        self,
        (QuernColumn){.title = listing && listing->is_assembly && !listing->is_text ? _("Address")
                                                                                    : _("Line"),
                      .style = QUERN_COLUMN_SERIAL,
                      .field = FIELD_PLACE});
    quern_table_add_column(
        self, (QuernColumn){.title = "", .style = QUERN_COLUMN_TEXT, .field = FIELD_CODE});
    for (guint i = 0; listing && i < listing->rows->len; i++)
        if (!only_code || quern_listing_row_is_code(quern_listing_get_row(listing, i)))
            quern_table_add_rows(self, &(QuernTableRow){.item = i, .function = QUERN_NONE}, 1);
    return quern_table_finish(self);
}
