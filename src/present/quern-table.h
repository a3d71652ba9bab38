/* An immutable table over a profile. Every front end shows any table with the same code, and any
 * table can be sorted and written as CSV. Rows are indices; cells are filled when asked for. */
#pragma once

#include "present/quern-cell.h"

#define QUERN_TYPE_TABLE (quern_table_get_type())
G_DECLARE_DERIVABLE_TYPE(QuernTable, quern_table, QUERN, TABLE, GObject)

typedef enum {
    QUERN_COLUMN_NAME, /* takes the spare room */
    QUERN_COLUMN_TEXT,
    QUERN_COLUMN_SERIAL, /* a small number that identifies the row */
    QUERN_COLUMN_NUMBER,
    QUERN_COLUMN_SHARE,  /* bar, percent and value */
    QUERN_COLUMN_CHANGE, /* the same of a change, and its two sides */
} QuernColumnStyle;

typedef struct {
    const char *id;       /* what a sort order names it by */
    const char *title;    /* NULL if it is only exported */
    const char *tooltip;  /* may be NULL */
    const char *csv_name; /* NULL if it is only shown */
    QuernColumnStyle style;
    int field; /* the subclass's own */
    const QuernMeasure *measure;
    const QuernCommonEvent *event; /* of a cost that is compared */
    gboolean shows_side;           /* and not the change */
    QuernSide side;
    double largest_change;
} QuernColumn;

typedef enum {
    QUERN_TABLE_ROW_EXPANDABLE = 1 << 0,
    QUERN_TABLE_ROW_EXPANDED = 1 << 1,
    QUERN_TABLE_ROW_HEADING = 1 << 2,
    QUERN_TABLE_ROW_DETAIL = 1 << 3,   /* a part of the row above */
    QUERN_TABLE_ROW_VANISHED = 1 << 4, /* its function is a row of the old profile */
} QuernTableRowFlags;

typedef struct {
    guint32 item;     /* the subclass's own */
    guint32 function; /* the graph's row that it leads to, or QUERN_NONE */
    guint8 depth;
    guint8 flags;
} QuernTableRow;

typedef struct {
    const char *column; /* an interned id, or NULL for the table's own order */
    gboolean ascending;
} QuernSort;

/* Another column starts with its largest figures, or from A; the same one turns round. */
QuernSort quern_sort_choose(QuernSort sort, const QuernColumn *column);

struct _QuernTableClass {
    GObjectClass parent_class;
    void (*fill_cell)(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell);
    /* Optional: adds what is costly to make, and that sorting does not need. */
    void (*describe_cell)(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell);
};

const QuernViewContext *quern_table_get_context(QuernTable *self);
guint quern_table_get_n_columns(QuernTable *self);
const QuernColumn *quern_table_get_column(QuernTable *self, guint index);
guint quern_table_get_n_rows(QuernTable *self);
const QuernTableRow *quern_table_get_row(QuernTable *self, guint index);
/* @cell must be clear, and is valid as long as the table. */
void quern_table_get_cell(QuernTable *self, guint row, guint column, QuernCell *cell);
/* The graph that the function of @row belongs to. */
QuernCosts *quern_table_get_graph(QuernTable *self, const QuernTableRow *row);
/* The first row that leads to this row of @graph, or QUERN_NONE. */
guint quern_table_find_function(QuernTable *self, const QuernCosts *costs, guint32 function);
/* That of its deepest row. */
guint quern_table_get_depth(QuernTable *self);
/* Whether any row has or can open rows under it. */
gboolean quern_table_is_outline(QuernTable *self);
/* Whether the row is named by a function alone, with no level or callers. */
gboolean quern_table_row_has_plain_name(QuernTable *self, const QuernTableRow *row);

/* For subclasses, while they build the table. */
gpointer quern_table_new(GType type, const QuernViewContext *context);
/* Copies the strings. */
void quern_table_add_column(QuernTable *self, QuernColumn column);
/* A column for the scope's @index-th event. It is named after the event where that is needed. */
void quern_table_add_cost_column(QuernTable *self, QuernColumn column, guint index);
void quern_table_add_rows(QuernTable *self, const QuernTableRow *rows, guint n_rows);
void quern_table_sort_rows(QuernTable *self, QuernTableRow *rows, guint n_rows, QuernSort sort);
/* For the bars of changes, once all rows are there. */
void quern_table_weigh_changes(QuernTable *self);
/* Adds and sorts rows for the items from 0 on. @functions is by item, or NULL. */
void quern_table_add_items(QuernTable *self, guint n_items, const guint32 *functions,
                           QuernSort sort);
