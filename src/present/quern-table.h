/* An immutable table over a profile, or a folder of them. Every front end shows any table with the
 * same code, and any table can be sorted and written as CSV. Rows are indices; cells are filled
 * when asked for. */
#pragma once

#include "present/quern-cell.h"
#include "present/quern-rivals.h"

#define QUERN_TYPE_TABLE (quern_table_get_type())
G_DECLARE_FINAL_TYPE(QuernTable, quern_table, QUERN, TABLE, GObject)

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
    int field; /* its kind's own */
    const QuernMeasure *measure;
    gboolean shows_side; /* of a figure that is compared, and not its change */
    QuernSide side;
    double largest_change;
    const char *widest;        /* static; as wide as its cells get, if its style is too narrow */
    const QuernRivals *rivals; /* by which its labels are to be cut; or NULL */
} QuernColumn;

typedef enum {
    QUERN_TABLE_ROW_EXPANDABLE = 1 << 0,
    QUERN_TABLE_ROW_EXPANDED = 1 << 1,
    QUERN_TABLE_ROW_HEADING = 1 << 2,
    QUERN_TABLE_ROW_DETAIL = 1 << 3, /* a part of the row above */
} QuernTableRowFlags;

typedef struct {
    guint32 item;     /* its kind's own */
    guint32 function; /* that it leads to, or QUERN_NONE */
    guint8 depth;
    guint8 flags;
} QuernTableRow;

typedef struct {
    const char *column; /* an interned id, or NULL for the table's own order */
    gboolean ascending;
} QuernSort;

/* Another column starts with its largest figures, or from A; the same one turns round. */
QuernSort quern_sort_choose(QuernSort sort, const QuernColumn *column);

/* What makes a table the list of functions, or of calls, or of anything else. */
typedef struct {
    /* For the kind's own fields, and for all those of a row that is no plain function. */
    void (*fill_cell)(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell);
    /* Optional: adds what is costly to make, and that sorting does not need. */
    void (*describe_cell)(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell);
    GDestroyNotify free_data; /* optional */
} QuernTableKind;

struct _QuernTable {
    GObject parent_instance;
    QuernViewContext context; /* all zero if its rows are not of one profile */
    const char *emptiness;    /* why there would be no rows; may be NULL */
    const char *footnote;     /* what a reader must know of its rows; or NULL */
    guint depth;              /* of its deepest row */
    gboolean is_outline;      /* some row has or can open rows under it */

    const QuernTableKind *kind;
    gpointer data; /* the kind's own */
    GStringChunk *strings;
    GArray *columns;
    GArray *rows;
};

static inline guint quern_table_get_n_columns(const QuernTable *self)
{
    return self->columns->len;
}

static inline const QuernColumn *quern_table_get_column(const QuernTable *self, guint index)
{
    return &g_array_index(self->columns, QuernColumn, index);
}

static inline guint quern_table_get_n_rows(const QuernTable *self)
{
    return self->rows->len;
}

static inline const QuernTableRow *quern_table_get_row(const QuernTable *self, guint index)
{
    return &g_array_index(self->rows, QuernTableRow, index);
}

/* @cell must be clear, and is valid as long as the table. */
void quern_table_get_cell(QuernTable *self, guint row, guint column, QuernCell *cell);
/* The first row that leads to @function, or QUERN_NONE. */
guint quern_table_find_function(const QuernTable *self, guint32 function);
gboolean quern_table_is_comparing(const QuernTable *self);
/* Whether the row is named by a function alone, with no level or callers. */
gboolean quern_table_row_has_plain_name(const QuernTable *self, const QuernTableRow *row);

/* The rest is for the kinds, while they make a table. */

/* The fields that say which function a row is. A kind numbers its own from the last. */
enum {
    QUERN_FIELD_NAME,
    QUERN_FIELD_LOCATION,
    QUERN_FIELD_FILE,
    QUERN_FIELD_OBJECT,
    QUERN_FIELD_STATUS, /* in a comparison, for scripts */
    QUERN_FIELD_MARK,   /* the same for readers */
    QUERN_N_FUNCTION_FIELDS,
};

/* Takes @data. @context may be NULL. */
QuernTable *quern_table_new(const QuernTableKind *kind, const QuernViewContext *context,
                            gpointer data);
/* Copies the strings. */
void quern_table_add_column(QuernTable *self, QuernColumn column);
/* One that is only exported. */
void quern_table_add_field(QuernTable *self, const char *csv_name, int field);
/* A column of figures; in a comparison that of their changes, and one for each side, which is
 * exported and with @shows_sides also shown. */
void quern_table_add_figures(QuernTable *self, QuernColumn column, gboolean shows_sides);
/* The same for the @index-th event that is shown. It is named after the event where that is needed.
 */
void quern_table_add_costs(QuernTable *self, QuernColumn column, guint index, gboolean shows_sides);
/* A function's name, file and object, with which CSV starts. */
void quern_table_add_identity(QuernTable *self);
/* @tooltip may be NULL. */
void quern_table_add_name(QuernTable *self, const char *title, const char *tooltip);
/* In a comparison a name has its location under it, so there is this column only with @always. */
void quern_table_add_location(QuernTable *self, gboolean always);
void quern_cell_set_function(QuernCell *cell, const QuernCosts *costs, guint32 function, int field);

void quern_table_add_rows(QuernTable *self, const QuernTableRow *rows, guint n_rows);
void quern_table_sort_rows(QuernTable *self, QuernTableRow *rows, guint n_rows, QuernSort sort);
/* Returns the table, once all rows are there. */
QuernTable *quern_table_finish(QuernTable *self);
/* Adds and sorts rows for the items from 0 on, and finishes. @functions is by item, or NULL. */
QuernTable *quern_table_fill(QuernTable *self, guint n_items, const guint32 *functions,
                             QuernSort sort);
