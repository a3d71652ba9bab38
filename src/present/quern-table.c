#include "present/quern-table.h"

#include "base/quern-object.h"
#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"

static void clear(QuernTable *self)
{
    if (self->kind->free_data)
        self->kind->free_data(self->data);
    quern_view_context_clear(&self->context);
    g_string_chunk_free(self->strings);
    g_array_unref(self->columns);
    g_array_unref(self->rows);
}

QUERN_DEFINE_PLAIN_TYPE(QuernTable, quern_table, clear)

QuernTable *quern_table_new(const QuernTableKind *kind, const QuernViewContext *context,
                            gpointer data)
{
    QuernTable *self = g_object_new(QUERN_TYPE_TABLE, NULL);
    if (context)
        quern_view_context_copy(&self->context, context);
    self->kind = kind;
    self->data = data;
    self->strings = g_string_chunk_new(1024);
    self->columns = g_array_new(FALSE, FALSE, sizeof(QuernColumn));
    self->rows = g_array_new(FALSE, FALSE, sizeof(QuernTableRow));
    return self;
}

gboolean quern_table_is_comparing(const QuernTable *self)
{
    return self->context.costs && self->context.shown[0]->old;
}

void quern_cell_set_function(QuernCell *cell, const QuernCosts *costs, guint32 function, int field)
{
    g_return_if_fail(function < costs->n_functions && field < QUERN_N_FUNCTION_FIELDS);
    const QuernFunction *names = quern_costs_get_function(costs, function);
    if (field == QUERN_FIELD_NAME)
        *cell = (QuernCell){.kind = QUERN_CELL_NAME,
                            .text = names->label,
                            .spelling = names->name,
                            .names = quern_costs_get_names(costs, function)};
    else if (field == QUERN_FIELD_LOCATION)
        *cell = (QuernCell){.kind = QUERN_CELL_LOCATION,
                            .text = quern_function_get_source(names),
                            .object = names->object};
    else if (field >= QUERN_FIELD_STATUS)
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            (field == QUERN_FIELD_STATUS ? quern_name_status
                                                         : quern_describe_status)(costs, function));
    else
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            field == QUERN_FIELD_FILE ? names->file : names->object);
}

static gboolean is_plain_function(const QuernTableRow *row)
{
    return row->function != QUERN_NONE && !(row->flags & QUERN_TABLE_ROW_DETAIL);
}

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    if (column->field < QUERN_N_FUNCTION_FIELDS && is_plain_function(row))
        quern_cell_set_function(cell, self->context.costs, row->function, column->field);
    else
        self->kind->fill_cell(self, row, column, cell);
    if (column->shows_side && cell->is_change)
        *cell = (QuernCell){
            .kind = cell->kind, .measure = cell->measure, .figure = cell->sides[column->side]};
}

static void describe_name(const QuernTable *self, guint32 function, QuernCell *cell)
{
    const QuernCosts *costs = self->context.costs;
    const QuernFunction *merged = quern_costs_get_merged(costs, function);
    cell->mark = quern_describe_status(costs, function);
    cell->detail = quern_table_is_comparing(self) ? quern_describe_location(merged, FALSE) : NULL;
    cell->remark = quern_describe_origin(costs, function);
}

void quern_table_get_cell(QuernTable *self, guint row, guint column, QuernCell *cell)
{
    g_return_if_fail(row < self->rows->len && column < self->columns->len);
    const QuernTableRow *its_row = quern_table_get_row(self, row);
    const QuernColumn *its_column = quern_table_get_column(self, column);
    fill_cell(self, its_row, its_column, cell);
    if (cell->is_change && !cell->is_noise && its_column->largest_change > 0)
        cell->weight = (double)cell->figure.value / its_column->largest_change;
    if (its_column->field == QUERN_FIELD_NAME && is_plain_function(its_row))
        describe_name(self, its_row->function, cell);
    if (self->kind->describe_cell)
        self->kind->describe_cell(self, its_row, its_column, cell);
    if (cell->figure.approximate && self->context.costs &&
        quern_describe_cut_sides(self->context.costs))
        cell->note = quern_describe_cut_sides(self->context.costs);
}

guint quern_table_find_function(const QuernTable *self, guint32 function)
{
    for (guint i = 0; function != QUERN_NONE && i < self->rows->len; i++)
        if (quern_table_get_row(self, i)->function == function)
            return i;
    return QUERN_NONE;
}

gboolean quern_table_row_has_plain_name(const QuernTable *self, const QuernTableRow *row)
{
    return is_plain_function(row) && !self->context.costs->origins;
}

static const char *keep(QuernTable *self, const char *text)
{
    return text ? g_string_chunk_insert(self->strings, text) : NULL;
}

void quern_table_add_column(QuernTable *self, QuernColumn column)
{
    g_return_if_fail(QUERN_IS_TABLE(self));
    column.id = g_intern_string(column.id);
    column.title = keep(self, column.title);
    column.tooltip = keep(self, column.tooltip);
    column.csv_name = keep(self, column.csv_name);
    g_array_append_val(self->columns, column);
}

void quern_table_add_field(QuernTable *self, const char *csv_name, int field)
{
    g_return_if_fail(QUERN_IS_TABLE(self));
    quern_table_add_column(self, (QuernColumn){.csv_name = csv_name, .field = field});
}

/* @event follows the title, and may be NULL. */
static void add_changes(QuernTable *self, QuernColumn column, const char *event,
                        gboolean shows_sides)
{
    static const char *const aspects[] = {"old", "new", "change"};
    /* Translators: a column such as "Self" */
    const char *formats[] = {C_("column", "Old %s"), C_("column", "New %s"), C_("column", "%s ±")};
    for (guint aspect = 0; aspect < G_N_ELEMENTS(aspects); aspect++) {
        gboolean is_side = aspect < QUERN_N_SIDES;
        g_autofree char *csv_name = g_strjoin(" ", aspects[aspect], column.csv_name, NULL);
        g_autofree char *title = column.title && (shows_sides || !is_side)
                                     ? g_strdup_printf(formats[aspect], column.title)
                                     : NULL;
        g_autofree char *named_title = title ? g_strjoin(" ", title, event, NULL) : NULL;
        quern_table_add_column(
            self, (QuernColumn){
                      .id = is_side ? csv_name : column.id,
                      .title = named_title,
                      .tooltip = _("The change, its percentage of the old figure, and old → new"),
                      .csv_name = csv_name,
                      .style = is_side ? QUERN_COLUMN_NUMBER : QUERN_COLUMN_CHANGE,
                      .field = column.field,
                      .measure = column.measure,
                      .shows_side = is_side,
                      .side = aspect});
    }
}

void quern_table_add_figures(QuernTable *self, QuernColumn column, gboolean shows_sides)
{
    g_return_if_fail(QUERN_IS_TABLE(self));
    column.csv_name = column.id;
    if (quern_table_is_comparing(self))
        add_changes(self, column, NULL, shows_sides);
    else
        quern_table_add_column(self, column);
}

void quern_table_add_costs(QuernTable *self, QuernColumn column, guint index, gboolean shows_sides)
{
    g_return_if_fail(index < self->context.n_shown);
    const QuernMeasure *measure = column.measure = self->context.shown[index];
    gboolean names_event = self->context.n_shown > 1;
    g_autofree char *event = quern_text_printable(measure->name);
    g_autofree char *heading = quern_text_printable(quern_measure_get_heading(measure));
    g_autofree char *named_id = g_strdup_printf("%s %s", column.id, event);
    column.id = index == 0 ? column.id : named_id;
    column.csv_name = named_id;
    if (measure->old) {
        add_changes(self, column, names_event ? heading : NULL, shows_sides);
        return;
    }
    /* Translators: a column such as "Self", then an event such as "Ir" */
    g_autofree char *named_title = g_strdup_printf(C_("column", "%s %s"), column.title, heading);
    g_autofree char *tooltip = g_strdup_printf("%s: %s", measure->title, column.tooltip);
    column.title = names_event ? named_title : column.title;
    column.tooltip = tooltip;
    column.style = index == 0 && !measure->is_ratio ? QUERN_COLUMN_SHARE : QUERN_COLUMN_NUMBER;
    quern_table_add_column(self, column);
}

void quern_table_add_identity(QuernTable *self)
{
    g_return_if_fail(QUERN_IS_TABLE(self));
    quern_table_add_field(self, "name", QUERN_FIELD_NAME);
    quern_table_add_field(self, "file", QUERN_FIELD_FILE);
    quern_table_add_field(self, "object", QUERN_FIELD_OBJECT);
}

void quern_table_add_name(QuernTable *self, const char *title, const char *tooltip)
{
    g_return_if_fail(QUERN_IS_TABLE(self));
    quern_table_add_column(self, (QuernColumn){"name", title, tooltip, .style = QUERN_COLUMN_NAME,
                                               .field = QUERN_FIELD_NAME});
}

void quern_table_add_location(QuernTable *self, gboolean always)
{
    g_return_if_fail(QUERN_IS_TABLE(self));
    if (always || !quern_table_is_comparing(self))
        quern_table_add_column(
            self, (QuernColumn){"location", _("Location"),
                                _("The function’s source file, and its program or library"),
                                .style = QUERN_COLUMN_TEXT, .field = QUERN_FIELD_LOCATION});
}

void quern_table_add_rows(QuernTable *self, const QuernTableRow *rows, guint n_rows)
{
    g_return_if_fail(QUERN_IS_TABLE(self));
    g_array_append_vals(self->rows, rows, n_rows);
    for (guint i = 0; i < n_rows; i++) {
        self->is_outline |= rows[i].depth > 0 || rows[i].flags & QUERN_TABLE_ROW_EXPANDABLE;
        self->depth = MAX(self->depth, rows[i].depth);
    }
}

/* The bar of a change is drawn against the largest in its column. */
QuernTable *quern_table_finish(QuernTable *self)
{
    g_return_val_if_fail(QUERN_IS_TABLE(self), NULL);
    for (guint i = 0; i < self->columns->len; i++) {
        QuernColumn *column = &g_array_index(self->columns, QuernColumn, i);
        for (guint row = 0; column->style == QUERN_COLUMN_CHANGE && row < self->rows->len; row++) {
            QuernCell cell = {0};
            fill_cell(self, quern_table_get_row(self, row), column, &cell);
            if (cell.is_change)
                column->largest_change =
                    MAX(column->largest_change, (double)quern_magnitude(cell.figure.value));
        }
    }
    return self;
}

typedef struct {
    gboolean is_blank; /* sorts last in either direction */
    gint64 number;
    double fraction;
    const char *text;
    const char *second_text;
    QuernTableRow row;
} Ranked;

static Ranked rank(const QuernCell *cell, QuernTableRow row)
{
    Ranked ranked = {.row = row, .text = cell->text, .second_text = cell->object};
    if (cell->kind == QUERN_CELL_LOCATION) {
        ranked.text = quern_path_get_name(cell->text     ? cell->text
                                          : cell->object ? cell->object
                                                         : "");
        ranked.is_blank = *ranked.text == '\0';
    } else if (cell->kind == QUERN_CELL_EMPTY || cell->kind == QUERN_CELL_RECURSIVE) {
        ranked.is_blank = TRUE;
    } else if (cell->kind == QUERN_CELL_AVERAGE || (cell->measure && cell->measure->is_ratio)) {
        ranked.is_blank = cell->figure.divisor == 0;
        ranked.fraction =
            ranked.is_blank ? 0 : (double)cell->figure.value / (double)cell->figure.divisor;
        ranked.fraction = cell->is_change ? ABS(ranked.fraction) : ranked.fraction;
    } else if (cell->is_change) {
        ranked.number = (gint64)MIN(quern_magnitude(cell->figure.value), G_MAXINT64);
    } else {
        ranked.number = cell->figure.value;
    }
    return ranked;
}

static int compare_texts(const char *a, const char *b)
{
    return a == b ? 0 : g_ascii_strcasecmp(a ? a : "", b ? b : "");
}

/* The sort is stable, so equal rows keep the order of the file. */
static int compare_ranked(gconstpointer a_data, gconstpointer b_data, gpointer ascending)
{
    const Ranked *a = a_data;
    const Ranked *b = b_data;
    if (a->is_blank != b->is_blank)
        return a->is_blank - b->is_blank;
    int order = a->number != b->number ? QUERN_COMPARE(a->number, b->number)
                                       : QUERN_COMPARE(a->fraction, b->fraction);
    if (order == 0)
        order = compare_texts(a->text, b->text);
    if (order == 0)
        order = compare_texts(a->second_text, b->second_text);
    return ascending ? order : -order;
}

QuernSort quern_sort_choose(QuernSort sort, const QuernColumn *column)
{
    return (QuernSort){column->id, column->id == sort.column
                                       ? !sort.ascending
                                       : column->style <= QUERN_COLUMN_SERIAL};
}

void quern_table_sort_rows(QuernTable *self, QuernTableRow *rows, guint n_rows, QuernSort sort)
{
    g_return_if_fail(QUERN_IS_TABLE(self));
    const QuernColumn *column = NULL;
    for (guint i = 0; sort.column && i < quern_table_get_n_columns(self); i++)
        if (g_strcmp0(quern_table_get_column(self, i)->id, sort.column) == 0)
            column = quern_table_get_column(self, i);
    if (!column || n_rows < 2 || quern_is_cancelled())
        return;

    g_autofree Ranked *ranked = g_new(Ranked, n_rows);
    for (guint i = 0; i < n_rows; i++) {
        QuernCell cell = {0};
        fill_cell(self, &rows[i], column, &cell);
        ranked[i] = rank(&cell, rows[i]);
    }
    g_qsort_with_data(ranked, (int)n_rows, sizeof(Ranked), compare_ranked,
                      GINT_TO_POINTER(sort.ascending));
    for (guint i = 0; i < n_rows; i++)
        rows[i] = ranked[i].row;
}

QuernTable *quern_table_fill(QuernTable *self, guint n_items, const guint32 *functions,
                             QuernSort sort)
{
    g_return_val_if_fail(QUERN_IS_TABLE(self), NULL);
    g_autofree QuernTableRow *rows = g_new(QuernTableRow, n_items + 1);
    for (guint i = 0; i < n_items; i++)
        rows[i] = (QuernTableRow){.item = i, .function = functions ? functions[i] : QUERN_NONE};
    quern_table_sort_rows(self, rows, n_items, sort);
    quern_table_add_rows(self, rows, n_items);
    return quern_table_finish(self);
}
