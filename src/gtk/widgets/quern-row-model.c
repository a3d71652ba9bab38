#include "gtk/widgets/quern-row-model.h"

#include "gtk/widgets/quern-widget.h"

/* A list view makes widgets for some 200 rows at once, which would stall the window. So a list that
 * was shorter gets a screenful, and then a few at a time. */
enum {
    FIRST_ROWS = 28,
    ROWS_PER_STEP = 10,
    ROWS_WITH_WIDGETS = 210,
    STEP_WHILE_LOADING_MS = 60,
};

struct _QuernRowModel {
    GObject parent_instance;
    QuernTable *table;
    guint n_items;
    guint growth_source;
};

static GType get_item_type(GListModel *model)
{
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
    return QUERN_ROW_MODEL(model)->n_items;
}

static gpointer get_item(GListModel *model, guint position)
{
    return position < get_n_items(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(QuernRowModel, quern_row_model, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void quern_row_model_finalize(GObject *object)
{
    g_clear_handle_id(&QUERN_ROW_MODEL(object)->growth_source, g_source_remove);
    g_clear_object(&QUERN_ROW_MODEL(object)->table);
    G_OBJECT_CLASS(quern_row_model_parent_class)->finalize(object);
}

static void quern_row_model_class_init(QuernRowModelClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_row_model_finalize;
    quern_add_signal(klass, "replaced", G_TYPE_NONE);
}

static void quern_row_model_init(QuernRowModel *self)
{
}

static guint count_rows(const QuernRowModel *self)
{
    return self->table ? quern_table_get_n_rows(self->table) : 0;
}

static void resize(QuernRowModel *self, guint n_items)
{
    guint n_before = self->n_items;
    self->n_items = MIN(n_items < ROWS_WITH_WIDGETS ? n_items : G_MAXUINT, count_rows(self));
    guint n_kept = MIN(n_before, self->n_items);
    if (n_before != self->n_items)
        g_list_model_items_changed(G_LIST_MODEL(self), n_kept, n_before - n_kept,
                                   self->n_items - n_kept);
}

static gboolean grow(gpointer data)
{
    QuernRowModel *self = data;
    resize(self, self->n_items + ROWS_PER_STEP);
    if (self->n_items == count_rows(self))
        self->growth_source = 0;
    return self->growth_source != 0;
}

void quern_row_model_set_table(QuernRowModel *self, QuernTable *table)
{
    g_return_if_fail(QUERN_IS_ROW_MODEL(self));
    g_set_object(&self->table, table);
    g_signal_emit_by_name(self, "replaced");
    resize(self, MAX(self->n_items, FIRST_ROWS));
    g_clear_handle_id(&self->growth_source, g_source_remove);
    if (self->n_items == count_rows(self))
        return;
    /* Rows out of sight should not take the processor from a load. */
    gboolean is_loading = table->context.costs && table->context.costs->profile->partial;
    self->growth_source = g_timeout_add_full(
        G_PRIORITY_DEFAULT_IDLE, is_loading ? STEP_WHILE_LOADING_MS : 0, grow, self, NULL);
}

void quern_row_model_reach(QuernRowModel *self, guint position)
{
    g_return_if_fail(QUERN_IS_ROW_MODEL(self));
    if (position >= self->n_items && position < count_rows(self))
        resize(self, position + ROWS_PER_STEP);
}

QuernTable *quern_row_model_get_table(QuernRowModel *self)
{
    g_return_val_if_fail(QUERN_IS_ROW_MODEL(self), NULL);
    return self->table;
}

const QuernTableRow *quern_row_model_get_row(QuernRowModel *self, guint position)
{
    g_return_val_if_fail(QUERN_IS_ROW_MODEL(self), NULL);
    return position < count_rows(self) ? quern_table_get_row(self->table, position) : NULL;
}
