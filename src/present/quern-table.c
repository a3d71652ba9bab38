#include "present/quern-table.h"

#include "base/quern-text.h"

typedef struct {
    QuernViewContext context;
    GStringChunk *strings;
    GArray *columns;
    GArray *rows;
    gboolean is_outline;
    guint depth;
} QuernTablePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(QuernTable, quern_table, G_TYPE_OBJECT)

#define PRIVATE(self) ((QuernTablePrivate *)quern_table_get_instance_private(self))

static void quern_table_finalize(GObject *object)
{
    QuernTablePrivate *priv = PRIVATE(QUERN_TABLE(object));
    quern_view_context_clear(&priv->context);
    g_string_chunk_free(priv->strings);
    g_array_unref(priv->columns);
    g_array_unref(priv->rows);
    G_OBJECT_CLASS(quern_table_parent_class)->finalize(object);
}

static void quern_table_class_init(QuernTableClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_table_finalize;
}

static void quern_table_init(QuernTable *self)
{
    PRIVATE(self)->strings = g_string_chunk_new(1024);
    PRIVATE(self)->columns = g_array_new(FALSE, FALSE, sizeof(QuernColumn));
    PRIVATE(self)->rows = g_array_new(FALSE, FALSE, sizeof(QuernTableRow));
}

gpointer quern_table_new(GType type, const QuernViewContext *context)
{
    QuernTable *self = g_object_new(type, NULL);
    quern_view_context_copy(&PRIVATE(self)->context, context);
    return self;
}

const QuernViewContext *quern_table_get_context(QuernTable *self)
{
    return &PRIVATE(self)->context;
}

guint quern_table_get_n_columns(QuernTable *self)
{
    return PRIVATE(self)->columns->len;
}

const QuernColumn *quern_table_get_column(QuernTable *self, guint index)
{
    return &g_array_index(PRIVATE(self)->columns, QuernColumn, index);
}

guint quern_table_get_n_rows(QuernTable *self)
{
    return PRIVATE(self)->rows->len;
}

const QuernTableRow *quern_table_get_row(QuernTable *self, guint index)
{
    return &g_array_index(PRIVATE(self)->rows, QuernTableRow, index);
}

guint quern_table_get_depth(QuernTable *self)
{
    return PRIVATE(self)->depth;
}

gboolean quern_table_is_outline(QuernTable *self)
{
    return PRIVATE(self)->is_outline;
}

void quern_table_get_cell(QuernTable *self, guint row, guint column, QuernCell *cell)
{
    QuernTableClass *klass = QUERN_TABLE_GET_CLASS(self);
    klass->fill_cell(self, quern_table_get_row(self, row), quern_table_get_column(self, column),
                     cell);
    double largest = quern_table_get_column(self, column)->largest_change;
    cell->weight = cell->is_change && largest > 0 ? (double)cell->figure.value / largest : 0;
    if (klass->describe_cell)
        klass->describe_cell(self, quern_table_get_row(self, row),
                             quern_table_get_column(self, column), cell);
}

QuernCosts *quern_table_get_graph(QuernTable *self, const QuernTableRow *row)
{
    const QuernViewContext *context = &PRIVATE(self)->context;
    return row->flags & QUERN_TABLE_ROW_VANISHED ? context->comparison->sides[QUERN_OLD].costs
                                                 : context->costs;
}

guint quern_table_find_function(QuernTable *self, const QuernCosts *costs, guint32 function)
{
    const GArray *rows = PRIVATE(self)->rows;
    for (guint i = 0; function != QUERN_NONE && i < rows->len; i++) {
        const QuernTableRow *row = &g_array_index(rows, QuernTableRow, i);
        if (row->function == function && quern_table_get_graph(self, row) == costs)
            return i;
    }
    return QUERN_NONE;
}

static const char *keep(QuernTable *self, const char *text)
{
    return text ? g_string_chunk_insert(PRIVATE(self)->strings, text) : NULL;
}

void quern_table_add_column(QuernTable *self, QuernColumn column)
{
    column.id = g_intern_string(column.id);
    column.title = keep(self, column.title);
    column.tooltip = keep(self, column.tooltip);
    column.csv_name = keep(self, column.csv_name);
    g_array_append_val(PRIVATE(self)->columns, column);
}

void quern_table_add_cost_column(QuernTable *self, QuernColumn column, guint index)
{
    const QuernViewContext *context = quern_table_get_context(self);
    const QuernMeasure *measure = context->shown[index];
    g_autofree char *event = quern_text_printable(measure->name);
    g_autofree char *heading = quern_text_printable(quern_measure_get_heading(measure));
    g_autofree char *named_id = g_strdup_printf("%s %s", column.id, event);
    /* Translators: a column such as "Self", then an event such as "Ir" */
    g_autofree char *named_title = g_strdup_printf(C_("column", "%s %s"), column.title, heading);
    g_autofree char *tooltip = g_strdup_printf("%s: %s", measure->title, column.tooltip);
    column.id = index == 0 ? column.id : named_id;
    column.title = context->n_shown == 1 ? column.title : named_title;
    column.tooltip = tooltip;
    column.csv_name = named_id;
    column.measure = measure;
    if (measure->is_ratio)
        column.style = QUERN_COLUMN_NUMBER;
    quern_table_add_column(self, column);
}

void quern_table_add_rows(QuernTable *self, const QuernTableRow *rows, guint n_rows)
{
    g_array_append_vals(PRIVATE(self)->rows, rows, n_rows);
    for (guint i = 0; i < n_rows; i++) {
        PRIVATE(self)->is_outline |=
            rows[i].depth > 0 || rows[i].flags & QUERN_TABLE_ROW_EXPANDABLE;
        PRIVATE(self)->depth = MAX(PRIVATE(self)->depth, rows[i].depth);
    }
}

void quern_table_weigh_changes(QuernTable *self)
{
    for (guint i = 0; i < quern_table_get_n_columns(self); i++) {
        QuernColumn *column = &g_array_index(PRIVATE(self)->columns, QuernColumn, i);
        for (guint row = 0;
             column->style == QUERN_COLUMN_CHANGE && row < quern_table_get_n_rows(self); row++) {
            QuernCell cell = {0};
            QUERN_TABLE_GET_CLASS(self)->fill_cell(self, quern_table_get_row(self, row), column,
                                                   &cell);
            if (cell.is_change)
                column->largest_change =
                    MAX(column->largest_change, (double)quern_magnitude(cell.figure.value));
        }
    }
}

typedef struct {
    gboolean is_blank; /* sorts last in either direction */
    gint64 number;
    double fraction;
    const char *text;
    const char *second_text;
    QuernTableRow row;
} SortKey;

static SortKey make_key(const QuernCell *cell, QuernTableRow row)
{
    SortKey key = {.row = row, .text = cell->text, .second_text = cell->object};
    if (cell->kind == QUERN_CELL_LOCATION) {
        key.text = quern_path_get_name(cell->text ? cell->text : cell->object ? cell->object : "");
        key.is_blank = *key.text == '\0';
    } else if (cell->kind == QUERN_CELL_EMPTY || cell->kind == QUERN_CELL_RECURSIVE) {
        key.is_blank = TRUE;
    } else if (cell->kind == QUERN_CELL_AVERAGE || (cell->measure && cell->measure->is_ratio)) {
        key.is_blank = cell->figure.divisor == 0;
        key.fraction = key.is_blank ? 0 : (double)cell->figure.value / (double)cell->figure.divisor;
    } else if (cell->is_change) {
        key.number = (gint64)MIN(quern_magnitude(cell->figure.value), G_MAXINT64);
    } else {
        key.number = cell->figure.value;
    }
    return key;
}

static int compare_texts(const char *a, const char *b)
{
    return a == b ? 0 : g_ascii_strcasecmp(a ? a : "", b ? b : "");
}

/* The sort is stable, so equal rows keep the order of the file. */
static int compare_keys(gconstpointer a_data, gconstpointer b_data, gpointer ascending)
{
    const SortKey *a = a_data;
    const SortKey *b = b_data;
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
    const QuernColumn *column = NULL;
    for (guint i = 0; sort.column && i < quern_table_get_n_columns(self); i++)
        if (g_strcmp0(quern_table_get_column(self, i)->id, sort.column) == 0)
            column = quern_table_get_column(self, i);
    if (!column || n_rows < 2)
        return;

    QuernTableClass *klass = QUERN_TABLE_GET_CLASS(self);
    g_autofree SortKey *keys = g_new(SortKey, n_rows);
    for (guint i = 0; i < n_rows; i++) {
        QuernCell cell = {0};
        klass->fill_cell(self, &rows[i], column, &cell);
        keys[i] = make_key(&cell, rows[i]);
    }
    g_qsort_with_data(keys, (int)n_rows, sizeof(SortKey), compare_keys,
                      GINT_TO_POINTER(sort.ascending));
    for (guint i = 0; i < n_rows; i++)
        rows[i] = keys[i].row;
}

void quern_table_add_items(QuernTable *self, guint n_items, const guint32 *functions,
                           QuernSort sort)
{
    g_autofree QuernTableRow *rows = g_new(QuernTableRow, n_items + 1);
    for (guint i = 0; i < n_items; i++)
        rows[i] = (QuernTableRow){.item = i, .function = functions ? functions[i] : QUERN_NONE};
    quern_table_sort_rows(self, rows, n_items, sort);
    quern_table_add_rows(self, rows, n_items);
}

gboolean quern_table_row_has_plain_name(QuernTable *self, const QuernTableRow *row)
{
    return row->function != QUERN_NONE && !(row->flags & QUERN_TABLE_ROW_DETAIL) &&
           !quern_table_get_graph(self, row)->split;
}
