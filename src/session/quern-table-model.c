#include "session/quern-table-model.h"

typedef struct {
    QuernSort sort;
    guint cursor;
    gboolean keeps_cursor;
    QuernTable *cursor_table; /* the one that the cursor was placed in */
} QuernTableModelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(QuernTableModel, quern_table_model, QUERN_TYPE_VIEW_MODEL)

#define PRIVATE(self) ((QuernTableModelPrivate *)quern_table_model_get_instance_private(self))

static const char *fill_request(QuernViewModel *self, gpointer request)
{
    ((QuernTableRequest *)request)->sort = PRIVATE(QUERN_TABLE_MODEL(self))->sort;
    return NULL;
}

static const char *explain_emptiness(QuernViewModel *self, gpointer table)
{
    return QUERN_TABLE(table)->emptiness;
}

static void take_table(QuernViewModel *view, gboolean is_new)
{
    QuernTableModel *self = QUERN_TABLE_MODEL(view);
    const QuernTableModelClass *klass = QUERN_TABLE_MODEL_GET_CLASS(self);
    QuernTableModelPrivate *priv = PRIVATE(self);
    g_autoptr(QuernTable) old = g_steal_pointer(&priv->cursor_table);
    if (!g_set_object(&priv->cursor_table, quern_table_model_get_table(self)))
        return;
    if (is_new && klass->starts_at_top)
        priv->cursor = priv->keeps_cursor ? 0 : QUERN_NONE;
    if (klass->place_cursor)
        klass->place_cursor(self, is_new ? NULL : old);
    quern_table_model_put_cursor(self, priv->cursor);
    if (is_new && klass->starts_at_top)
        quern_table_model_reveal(self, 0);
}

static void go_to_function(QuernTableModel *self, const QuernTableRow *row)
{
    if (row->function != QUERN_NONE)
        quern_session_select(quern_view_model_get_session(QUERN_VIEW_MODEL(self)),
                             quern_table_model_get_costs(self), row->function);
}

static void quern_table_model_constructed(GObject *object)
{
    PRIVATE(QUERN_TABLE_MODEL(object))->sort.column =
        g_intern_string(QUERN_TABLE_MODEL_GET_CLASS(object)->first_sort);
    G_OBJECT_CLASS(quern_table_model_parent_class)->constructed(object);
}

static void quern_table_model_finalize(GObject *object)
{
    g_clear_object(&PRIVATE(QUERN_TABLE_MODEL(object))->cursor_table);
    G_OBJECT_CLASS(quern_table_model_parent_class)->finalize(object);
}

static void quern_table_model_class_init(QuernTableModelClass *klass)
{
    G_OBJECT_CLASS(klass)->constructed = quern_table_model_constructed;
    G_OBJECT_CLASS(klass)->finalize = quern_table_model_finalize;
    klass->parent_class.request_size = sizeof(QuernTableRequest);
    klass->parent_class.fill_request = fill_request;
    klass->parent_class.explain_emptiness = explain_emptiness;
    klass->parent_class.changed = take_table;
    klass->activate_row = go_to_function;
    quern_add_signal(klass, "cursor-moved", G_TYPE_NONE);
    quern_add_signal(klass, "revealed", G_TYPE_UINT);
}

static void quern_table_model_init(QuernTableModel *self)
{
    PRIVATE(self)->cursor = QUERN_NONE;
}

QuernTable *quern_table_model_get_table(QuernTableModel *self)
{
    g_return_val_if_fail(QUERN_IS_TABLE_MODEL(self), NULL);
    return quern_view_model_get_content(QUERN_VIEW_MODEL(self));
}

QuernCosts *quern_table_model_get_costs(QuernTableModel *self)
{
    g_return_val_if_fail(quern_table_model_get_table(self), NULL);

    return quern_table_model_get_table(self)->context.costs;
}

const QuernTableRow *quern_table_model_get_row(QuernTableModel *self, guint row)
{
    g_return_val_if_fail(QUERN_IS_TABLE_MODEL(self), NULL);
    QuernTable *table = quern_table_model_get_table(self);
    return table && row < quern_table_get_n_rows(table) ? quern_table_get_row(table, row) : NULL;
}

QuernSort quern_table_model_get_sort(QuernTableModel *self)
{
    return PRIVATE(self)->sort;
}

void quern_table_model_set_sort(QuernTableModel *self, QuernSort sort)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(self));
    PRIVATE(self)->sort = (QuernSort){g_intern_string(sort.column), sort.ascending};
    if (!PRIVATE(self)->keeps_cursor)
        quern_table_model_reveal(self, 0);
    if (QUERN_TABLE_MODEL_GET_CLASS(self)->sorted)
        QUERN_TABLE_MODEL_GET_CLASS(self)->sorted(self);
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
}

void quern_table_model_sort_by(QuernTableModel *self, const char *column_id)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(self));
    QuernTable *table = quern_table_model_get_table(self);
    for (guint i = 0; table && i < quern_table_get_n_columns(table); i++) {
        const QuernColumn *column = quern_table_get_column(table, i);
        if (g_strcmp0(column->id, column_id) == 0) {
            quern_table_model_set_sort(self, quern_sort_choose(PRIVATE(self)->sort, column));
            return;
        }
    }
}

void quern_table_model_keep_cursor(QuernTableModel *self)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(self));
    PRIVATE(self)->keeps_cursor = TRUE;
    PRIVATE(self)->cursor = 0;
}

gboolean quern_table_model_keeps_cursor(QuernTableModel *self)
{
    g_return_val_if_fail(QUERN_IS_TABLE_MODEL(self), FALSE);
    return PRIVATE(self)->keeps_cursor;
}

guint quern_table_model_get_cursor(QuernTableModel *self)
{
    g_return_val_if_fail(QUERN_IS_TABLE_MODEL(self), 0);
    return PRIVATE(self)->cursor;
}

void quern_table_model_put_cursor(QuernTableModel *self, guint row)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(self));
    QuernTableModelPrivate *priv = PRIVATE(self);
    QuernTable *table = quern_table_model_get_table(self);
    guint n_rows = table ? quern_table_get_n_rows(table) : 0;
    if (!priv->keeps_cursor)
        priv->cursor = row < n_rows ? row : QUERN_NONE;
    else if (row != QUERN_NONE)
        priv->cursor = MIN(row, MAX(n_rows, 1) - 1);
    g_signal_emit_by_name(self, "cursor-moved");
}

void quern_table_model_reveal(QuernTableModel *self, guint row)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(self));
    if (quern_table_model_get_row(self, row))
        g_signal_emit_by_name(self, "revealed", row);
}

QuernCheck quern_table_model_get_check(QuernTableModel *self, guint row)
{
    g_return_val_if_fail(quern_table_model_get_row(self, row), QUERN_CHECK_NONE);

    const QuernTableModelClass *klass = QUERN_TABLE_MODEL_GET_CLASS(self);
    return klass->get_check ? klass->get_check(self, quern_table_model_get_row(self, row))
                            : QUERN_CHECK_NONE;
}

static void act(QuernTableModel *self, void (*func)(QuernTableModel *, const QuernTableRow *),
                guint row)
{
    g_return_if_fail(quern_table_model_get_row(self, row));

    /* What follows from the action may let go of the table. */
    g_autoptr(QuernTable) table = g_object_ref(quern_table_model_get_table(self));
    if (func)
        func(self, quern_table_get_row(table, row));
}

void quern_table_model_move_cursor(QuernTableModel *self, guint row)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(self));
    quern_table_model_put_cursor(self, row);
    act(self, QUERN_TABLE_MODEL_GET_CLASS(self)->select_row, row);
}

void quern_table_model_activate_row(QuernTableModel *self, guint row)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(self));
    act(self, QUERN_TABLE_MODEL_GET_CLASS(self)->activate_row, row);
}

void quern_table_model_toggle_row(QuernTableModel *self, guint row)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(self));
    act(self, QUERN_TABLE_MODEL_GET_CLASS(self)->toggle_row, row);
}

void quern_table_model_check_row(QuernTableModel *self, guint row)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(self));
    quern_table_model_put_cursor(self, row);
    act(self, QUERN_TABLE_MODEL_GET_CLASS(self)->check_row, row);
}
