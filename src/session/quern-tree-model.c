#include "session/quern-tree-model.h"

#include "present/quern-describe.h"
#include "present/quern-indirect-table.h"
#include "present/quern-tree-table.h"

struct _QuernTreeModel {
    QuernTableModel parent_instance;
    QuernTreeMode mode;
    QuernTreeQuery query; /* what is open */
    guint64 cursor_id;    /* outlasts the table */
};

G_DEFINE_FINAL_TYPE(QuernTreeModel, quern_tree_model, QUERN_TYPE_TABLE_MODEL)

typedef struct {
    QuernTableRequest table;
    QuernTreeQuery query;
    gboolean is_flat;
} Request;

static QuernTree *get_tree(QuernTable *table)
{
    return table ? quern_tree_table_get_tree(table) : NULL;
}

/* 0 if the row is no node. */
static guint64 get_id(QuernTableModel *self, const QuernTableRow *row)
{
    const QuernTree *tree = get_tree(quern_table_model_get_table(self));
    return tree && row ? quern_tree_get_node(tree, row->item)->id : 0;
}

/* A list needs a function. */
static guint32 get_root(QuernTreeModel *self)
{
    guint32 root = quern_view_model_get_root(QUERN_VIEW_MODEL(self));
    return root == QUERN_NONE && self->mode & QUERN_TREE_MODE_FLAT
               ? quern_session_get_selected(quern_view_model_get_session(QUERN_VIEW_MODEL(self)))
               : root;
}

static const char *fill_request(QuernViewModel *view, gpointer data)
{
    QuernTreeModel *self = QUERN_TREE_MODEL(view);
    QuernTable *old = quern_view_model_get_content(view);
    Request *request = data;
    QUERN_VIEW_MODEL_CLASS(quern_tree_model_parent_class)->fill_request(view, data);
    quern_tree_query_copy(&request->query, &self->query);
    request->query.kind = self->mode & QUERN_TREE_MODE_UP ? QUERN_FLOW_CALLERS : QUERN_FLOW_CALLEES;
    request->query.folding = quern_session_get_folding(quern_view_model_get_session(view));
    request->query.root = get_root(self);
    request->is_flat = (self->mode & QUERN_TREE_MODE_FLAT) != 0;
    if (old)
        request->query.flow =
            g_object_ref(get_tree(old) ? get_tree(old)->flow : quern_indirect_table_get_flow(old));
    return quern_tree_explain_absence(&request->table.view.context, request->query.kind);
}

static void clear_request(gpointer request)
{
    quern_tree_query_clear(&((Request *)request)->query);
}

static gpointer make(gconstpointer data)
{
    const Request *request = data;
    return (request->is_flat ? quern_indirect_table_new : quern_tree_table_new)(
        &request->table.view.context, &request->query, request->table.sort);
}

static const char *explain_emptiness(QuernViewModel *self, gpointer table)
{
    return QUERN_TREE_MODEL(self)->mode & QUERN_TREE_MODE_UP
               ? _("Nothing in the profile calls this function.")
               : _("This function calls no other.");
}

static void start_over(QuernViewModel *view)
{
    QuernTreeModel *self = QUERN_TREE_MODEL(view);
    g_array_set_size(self->query.open, 0);
    self->query.opens_hot_path = FALSE;
    self->cursor_id = 0;
}

static void place_in_tree(QuernTreeModel *self, const QuernTree *tree)
{
    QuernTableModel *model = QUERN_TABLE_MODEL(self);
    gboolean keeps_cursor = quern_table_model_keeps_cursor(model);
    gboolean is_hot = self->query.opens_hot_path && tree->hot_end != QUERN_NONE;
    guint row = quern_tree_table_find(quern_table_model_get_table(model),
                                      is_hot ? quern_tree_get_node(tree, tree->hot_end)->id
                                             : self->cursor_id);
    quern_tree_query_keep_hot_path(&self->query, tree);
    quern_table_model_put_cursor(model, row == QUERN_NONE && keeps_cursor ? 0 : row);
    if (is_hot && keeps_cursor && row != QUERN_NONE)
        quern_table_model_move_cursor(model, row);
    else if (is_hot)
        quern_table_model_reveal(model, row);
}

static void place_cursor(QuernTableModel *model, QuernTable *old)
{
    QuernTable *table = quern_table_model_get_table(model);
    QuernSession *session = quern_view_model_get_session(QUERN_VIEW_MODEL(model));
    if (get_tree(table))
        place_in_tree(QUERN_TREE_MODEL(model), get_tree(table));
    else if (!quern_table_model_keeps_cursor(model))
        quern_table_model_put_cursor(model,
                                     quern_session_find_in_table(session, table, QUERN_NONE));
}

static void note_cursor(QuernTableModel *model)
{
    QUERN_TREE_MODEL(model)->cursor_id =
        get_id(model, quern_table_model_get_row(model, quern_table_model_get_cursor(model)));
}

static void select_row(QuernTableModel *model, const QuernTableRow *row)
{
    quern_view_model_select_within(QUERN_VIEW_MODEL(model), get_root(QUERN_TREE_MODEL(model)),
                                   quern_table_model_get_costs(model), row->function);
}

static void toggle_row(QuernTableModel *model, const QuernTableRow *row)
{
    quern_tree_toggle_id(QUERN_TREE_MODEL(model)->query.open, get_id(model, row));
    quern_view_model_invalidate(QUERN_VIEW_MODEL(model));
}

static void quern_tree_model_finalize(GObject *object)
{
    quern_tree_query_clear(&QUERN_TREE_MODEL(object)->query);
    G_OBJECT_CLASS(quern_tree_model_parent_class)->finalize(object);
}

static void quern_tree_model_class_init(QuernTreeModelClass *klass)
{
    QuernViewModelClass *view_class = QUERN_VIEW_MODEL_CLASS(klass);
    QuernTableModelClass *table_class = QUERN_TABLE_MODEL_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_tree_model_finalize;
    view_class->shows_paths = TRUE;
    view_class->request_size = sizeof(Request);
    view_class->fill_request = fill_request;
    view_class->clear_request = clear_request;
    view_class->make = make;
    view_class->explain_emptiness = explain_emptiness;
    view_class->start_over = start_over;
    table_class->first_sort = "cost";
    table_class->starts_at_top = TRUE;
    table_class->place_cursor = place_cursor;
    table_class->select_row = select_row;
    table_class->toggle_row = toggle_row;
}

static void quern_tree_model_init(QuernTreeModel *self)
{
    self->query = (QuernTreeQuery){.open = g_array_new(FALSE, FALSE, sizeof(guint64)),
                                   .widens_entry_point = TRUE,
                                   .by_thread = TRUE};
    g_signal_connect(self, "cursor-moved", G_CALLBACK(note_cursor), NULL);
}

QuernTreeMode quern_tree_model_get_mode(QuernTreeModel *self)
{
    return self->mode;
}

void quern_tree_model_set_mode(QuernTreeModel *self, QuernTreeMode mode)
{
    g_return_if_fail(QUERN_IS_TREE_MODEL(self));
    g_return_if_fail(mode <= (QUERN_TREE_MODE_UP | QUERN_TREE_MODE_FLAT));

    self->mode = mode;
    quern_view_model_start_over(QUERN_VIEW_MODEL(self));
}

QuernTree *quern_tree_model_get_tree(QuernTreeModel *self)
{
    g_return_val_if_fail(QUERN_IS_TREE_MODEL(self), NULL);
    return get_tree(quern_table_model_get_table(QUERN_TABLE_MODEL(self)));
}

void quern_tree_model_open_hot_path(QuernTreeModel *self)
{
    g_return_if_fail(QUERN_IS_TREE_MODEL(self));
    if (!quern_tree_model_get_tree(self))
        return;
    self->query.opens_hot_path = TRUE;
    self->query.hot_path_start = self->cursor_id;
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
}
