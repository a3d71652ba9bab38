#include "gtk/quern-row-model.h"

struct _QuernRowModel {
    GObject parent_instance;
    QuernTable *table;
    guint n_items;
};

static guint replaced_signal;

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
    g_clear_object(&QUERN_ROW_MODEL(object)->table);
    G_OBJECT_CLASS(quern_row_model_parent_class)->finalize(object);
}

static void quern_row_model_class_init(QuernRowModelClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_row_model_finalize;
    replaced_signal = g_signal_new("replaced", QUERN_TYPE_ROW_MODEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void quern_row_model_init(QuernRowModel *self)
{
}

void quern_row_model_set_table(QuernRowModel *self, QuernTable *table)
{
    guint n_before = self->n_items;
    g_set_object(&self->table, table);
    self->n_items = table ? quern_table_get_n_rows(table) : 0;
    guint n_kept = MIN(n_before, self->n_items);
    g_signal_emit(self, replaced_signal, 0);
    if (n_before != self->n_items)
        g_list_model_items_changed(G_LIST_MODEL(self), n_kept, n_before - n_kept,
                                   self->n_items - n_kept);
}

QuernTable *quern_row_model_get_table(QuernRowModel *self)
{
    return self->table;
}

const QuernTableRow *quern_row_model_get_row(QuernRowModel *self, guint position)
{
    return position < self->n_items ? quern_table_get_row(self->table, position) : NULL;
}
