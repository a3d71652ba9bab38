#include "present/quern-tree-table.h"

#include "present/quern-describe.h"
#include "present/quern-function-columns.h"
#include "present/quern-tree-words.h"

enum {
    FIELD_COST = QUERN_N_FUNCTION_FIELDS,
    FIELD_SELF,
    FIELD_CALLS,
    FIELD_DEPTH,
    FIELD_KIND,
    FIELD_ESTIMATED,
};

struct _QuernTreeTable {
    QuernTable parent_instance;
    QuernTree *tree;
    GHashTable *nodes_by_measure;
};

G_DEFINE_FINAL_TYPE(QuernTreeTable, quern_tree_table, QUERN_TYPE_TABLE)

static void fill_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    QuernTreeTable *self = (QuernTreeTable *)table;
    const QuernViewContext *context = quern_table_get_context(table);
    const GArray *nodes = column->measure
                              ? g_hash_table_lookup(self->nodes_by_measure, column->measure)
                              : self->tree->nodes;
    const QuernTreeNode *node = &g_array_index(nodes, QuernTreeNode, row->item);
    switch (column->field) {
    case FIELD_COST:
        quern_cell_set_flow_cost(cell, context, self->tree->flow, column->measure, node->cost,
                                 node->is_estimated);
        break;
    case FIELD_SELF:
        if (node->kind == QUERN_TREE_FUNCTION)
            quern_cell_set_flow_cost(cell, context, self->tree->flow, column->measure, node->own,
                                     node->is_own_estimated);
        break;
    case FIELD_CALLS:
        if (quern_tree_counts_calls(self->tree, row->item))
            quern_cell_set_number(cell, QUERN_CELL_CALLS,
                                  quern_flow_make_figure(node->calls, FALSE).value);
        break;
    case FIELD_DEPTH:
        quern_cell_set_number(cell, QUERN_CELL_NUMBER, node->depth);
        break;
    case FIELD_KIND:
        quern_cell_set_text(cell, QUERN_CELL_TEXT, quern_tree_kind_names[node->kind]);
        break;
    case FIELD_ESTIMATED:
        quern_cell_set_truth(cell, node->is_estimated);
        break;
    default:
        if (row->function != QUERN_NONE)
            quern_function_columns_fill(context->costs, row->function, column->field, cell);
    }
}

static void describe_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    QuernTree *tree = ((QuernTreeTable *)table)->tree;
    if (row->function != QUERN_NONE)
        quern_function_columns_describe(tree->context.costs, row->function, column->field, cell);
    else if (column->field == QUERN_FIELD_NAME)
        cell->label = quern_tree_dup_label(tree, row->item);
    if (cell->figure.approximate)
        cell->note = quern_tree_explain_estimate(tree, row->item);
}

static void quern_tree_table_finalize(GObject *object)
{
    g_object_unref(QUERN_TREE_TABLE(object)->tree);
    g_hash_table_unref(QUERN_TREE_TABLE(object)->nodes_by_measure);
    G_OBJECT_CLASS(quern_tree_table_parent_class)->finalize(object);
}

static void quern_tree_table_class_init(QuernTreeTableClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_tree_table_finalize;
    QUERN_TABLE_CLASS(klass)->fill_cell = fill_cell;
    QUERN_TABLE_CLASS(klass)->describe_cell = describe_cell;
}

static void quern_tree_table_init(QuernTreeTable *self)
{
    self->nodes_by_measure = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

static void add_cost_columns(QuernTreeTable *self, guint index)
{
    QuernTable *table = &self->parent_instance;
    const QuernMeasure *measure = quern_table_get_context(table)->shown[index];
    gboolean goes_up = self->tree->flow->kind == QUERN_FLOW_CALLERS;
    if (measure->is_ratio)
        return;
    g_hash_table_insert(self->nodes_by_measure, (gpointer)measure,
                        quern_tree_measure(self->tree, measure));
    quern_table_add_cost_column(
        table,
        (QuernColumn){.id = "cost",
                      .title = _("Cost"),
                      .tooltip = goes_up ? _("the cost that came through this chain of callers")
                                         : _("the cost of the function and its callees, when it is "
                                             "reached along this path"),
                      .style = index == 0 ? QUERN_COLUMN_SHARE : QUERN_COLUMN_NUMBER,
                      .field = FIELD_COST},
        index);
    if (!goes_up && index == 0)
        quern_table_add_cost_column(
            table,
            (QuernColumn){.id = "self",
                          .title = _("Self"),
                          .tooltip = _("the cost of the function’s own code along this path"),
                          .style = QUERN_COLUMN_SHARE,
                          .field = FIELD_SELF},
            index);
}

static void add_columns(QuernTreeTable *self)
{
    QuernTable *table = &self->parent_instance;
    const QuernViewContext *context = quern_table_get_context(table);
    gboolean goes_up = self->tree->flow->kind == QUERN_FLOW_CALLERS;
    quern_function_columns_add_exported(table);
    quern_table_add_column(table, (QuernColumn){.csv_name = "depth", .field = FIELD_DEPTH});
    for (guint i = 0; i < context->n_shown; i++)
        add_cost_columns(self, i);
    if (!goes_up && quern_profile_counts_calls(context->costs->profile))
        quern_table_add_column(
            table, (QuernColumn){.id = "calls",
                                 .title = _("Calls"),
                                 .csv_name = "calls",
                                 .tooltip = _("How often the function was called along this path. "
                                              "It is blank where the path is estimated."),
                                 .style = QUERN_COLUMN_NUMBER,
                                 .field = FIELD_CALLS});
    quern_function_columns_add_name(table, _("Function"),
                                    goes_up ? _("Under each function are its callers")
                                            : _("Under each function are those that it calls"));
    quern_function_columns_add_location(table);
    quern_table_add_column(table, (QuernColumn){.csv_name = "estimated", .field = FIELD_ESTIMATED});
    quern_table_add_column(table, (QuernColumn){.csv_name = "kind", .field = FIELD_KIND});
}

static QuernTableRow make_row(const QuernTree *tree, guint32 index)
{
    const QuernTreeNode *node = quern_tree_get_node(tree, index);
    guint flags = node->kind == QUERN_TREE_REST ? QUERN_TABLE_ROW_DETAIL : 0;
    if (node->can_open && index > 0)
        flags |= QUERN_TABLE_ROW_EXPANDABLE | (node->n_children > 0 ? QUERN_TABLE_ROW_EXPANDED : 0);
    return (QuernTableRow){index, quern_tree_get_function(tree, index), (guint8)node->depth,
                           (guint8)flags};
}

static void add_rows(QuernTreeTable *self, QuernSort sort, double min_cost)
{
    QuernTable *table = &self->parent_instance;
    g_autofree QuernTableRow *stack = g_new(QuernTableRow, self->tree->nodes->len);
    g_autofree QuernTableRow *children = g_new(QuernTableRow, self->tree->nodes->len);
    stack[0] = make_row(self->tree, 0);
    for (guint n_waiting = 1; n_waiting > 0;) {
        quern_table_add_rows(table, &stack[--n_waiting], 1);
        const QuernTreeNode *node = quern_tree_get_node(self->tree, stack[n_waiting].item);
        guint n_sorted = 0;
        for (guint32 i = 0; i < node->n_children; i++) {
            children[i] = make_row(self->tree, node->first_child + i);
            n_sorted += children[i].function != QUERN_NONE;
        }
        quern_table_sort_rows(table, children, n_sorted, sort);
        for (guint32 i = node->n_children; i-- > 0;)
            if (i < n_sorted || quern_tree_get_node(self->tree, children[i].item)->cost >= min_cost)
                stack[n_waiting++] = children[i];
    }
}

QuernTreeTable *quern_tree_table_new(const QuernViewContext *context, const QuernTreeQuery *query,
                                     QuernSort sort)
{
    QuernTreeTable *self = quern_table_new(QUERN_TYPE_TREE_TABLE, context);
    self->tree = quern_tree_new(context, query);
    add_columns(self);
    add_rows(self, sort, quern_tree_get_node(self->tree, 0)->cost * query->min_share);
    return self;
}

QuernTree *quern_tree_table_get_tree(QuernTreeTable *self)
{
    return self->tree;
}

guint quern_tree_table_find(QuernTreeTable *self, guint64 id)
{
    QuernTable *table = &self->parent_instance;
    for (guint i = 0; i < quern_table_get_n_rows(table); i++)
        if (quern_tree_get_node(self->tree, quern_table_get_row(table, i)->item)->id == id)
            return i;
    return QUERN_NONE;
}
