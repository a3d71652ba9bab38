/* A view whose content is a QuernTable, with a sort order and a cursor.
 *
 * Signals: "cursor-moved", also after each new table; "revealed", with a row to bring into sight.
 */
#pragma once

#include "session/quern-view-model.h"

#define QUERN_TYPE_TABLE_MODEL (quern_table_model_get_type())
G_DECLARE_DERIVABLE_TYPE(QuernTableModel, quern_table_model, QUERN, TABLE_MODEL, QuernViewModel)

typedef struct {
    QuernViewRequest view;
    QuernSort sort;
} QuernTableRequest;

typedef enum {
    QUERN_CHECK_NONE, /* the table has no check marks */
    QUERN_CHECK_OFF,
    QUERN_CHECK_ON,
    QUERN_CHECK_FIRST, /* on, and it leads the others */
} QuernCheck;

/* All are optional. A subclass that has a fill_request() chains up to it. */
struct _QuernTableModelClass {
    QuernViewModelClass parent_class;
    const char *first_sort;
    gboolean starts_at_top; /* for each new root */

    /* For a new table. The cursor is still a row of @old, which may be NULL. */
    void (*place_cursor)(QuernTableModel *self, QuernTable *old);
    void (*sorted)(QuernTableModel *self);
    QuernCheck (*get_check)(QuernTableModel *self, const QuernTableRow *row);
    /* These are the user's doing. Activating a row goes to its function, unless it is replaced. */
    void (*select_row)(QuernTableModel *self, const QuernTableRow *row);
    void (*activate_row)(QuernTableModel *self, const QuernTableRow *row);
    void (*toggle_row)(QuernTableModel *self, const QuernTableRow *row);
    void (*check_row)(QuernTableModel *self, const QuernTableRow *row);
};

/* May be NULL. */
QuernTable *quern_table_model_get_table(QuernTableModel *self);
/* Those of the table, which must be there. */
QuernCosts *quern_table_model_get_costs(QuernTableModel *self);
/* NULL if there is no such row. */
const QuernTableRow *quern_table_model_get_row(QuernTableModel *self, guint row);

QuernSort quern_table_model_get_sort(QuernTableModel *self);
void quern_table_model_set_sort(QuernTableModel *self, QuernSort sort);
/* As a click on a title does. An id that the table lacks is passed over. */
void quern_table_model_sort_by(QuernTableModel *self, const char *column_id);

/* For a front end that is worked by its cursor: that is then always on a row, and what it comes to
 * is selected. Otherwise it is a highlight, which may be QUERN_NONE. */
void quern_table_model_keep_cursor(QuernTableModel *self);
gboolean quern_table_model_keeps_cursor(QuernTableModel *self);
guint quern_table_model_get_cursor(QuernTableModel *self);
/* Selects nothing. A row past the end counts as QUERN_NONE. */
void quern_table_model_put_cursor(QuernTableModel *self, guint row);
void quern_table_model_reveal(QuernTableModel *self, guint row);

/* Each takes a row that is there. */
QuernCheck quern_table_model_get_check(QuernTableModel *self, guint row);
void quern_table_model_move_cursor(QuernTableModel *self, guint row);
void quern_table_model_activate_row(QuernTableModel *self, guint row);
void quern_table_model_toggle_row(QuernTableModel *self, guint row);
void quern_table_model_check_row(QuernTableModel *self, guint row);
