#include "present/quern-tree-table.h"

#include "model/quern-tree-union.h"
#include "present/quern-tree-words.h"

enum {
    FIELD_SELF = QUERN_N_FUNCTION_FIELDS + QUERN_QUANTITY_SELF,
    FIELD_COST,
    FIELD_CALLS,
    FIELD_DEPTH,
    FIELD_KIND,
    FIELD_ESTIMATED,
};

/* The data is an array of the tree in each event that has columns. @measure may be NULL. */
static QuernTree *find_tree(const QuernTable *self, const QuernMeasure *measure)
{
    QuernTree **trees = (QuernTree **)((GPtrArray *)self->data)->pdata;
    while (measure && (*trees)->context.shown[0] != measure)
        trees++;
    return *trees;
}

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    const QuernTree *tree = find_tree(self, column->measure);
    const QuernTreeNode *node = quern_tree_get_node(tree, row->item);
    if (column->field == FIELD_COST ||
        (column->field == FIELD_SELF && node->kind == QUERN_TREE_FUNCTION))
        quern_cell_set_figure(
            cell, &self->context, column->measure,
            quern_tree_get_figure(tree, row->item, (QuernQuantity)(column->field - FIELD_SELF)));
    else if (column->field == FIELD_CALLS && quern_tree_counts_calls(tree, row->item))
        quern_cell_set_calls(cell, quern_tree_get_figure(tree, row->item, QUERN_QUANTITY_CALLS));
    else if (column->field == FIELD_DEPTH)
        quern_cell_set_number(cell, QUERN_CELL_NUMBER, node->depth);
    else if (column->field == FIELD_KIND)
        quern_cell_set_text(cell, QUERN_CELL_TEXT, quern_tree_kind_names[node->kind]);
    else if (column->field == FIELD_ESTIMATED)
        quern_cell_set_truth(cell, quern_tree_is_estimated(tree, row->item));
}

static void describe_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    if (row->function == QUERN_NONE && column->field == QUERN_FIELD_NAME)
        cell->label = quern_tree_dup_label(find_tree(self, NULL), row->item);
    if (cell->figure.approximate)
        cell->note = quern_tree_explain_estimate(find_tree(self, NULL), row->item);
}

static const QuernTableKind kind = {fill_cell, describe_cell, (GDestroyNotify)g_ptr_array_unref};

static void add_columns(QuernTable *self, QuernTree *tree)
{
    const QuernViewContext *context = &self->context;
    gboolean goes_up = tree->flow->kind == QUERN_FLOW_CALLERS;
    QuernColumn cost = {
        "cost", _("Cost"),
        goes_up ? _("the cost that came through this chain of callers")
                : _("the cost of the function and its callees, when it is reached along this path"),
        .field = FIELD_COST};
    quern_table_add_identity(self);
    quern_table_add_field(self, "depth", FIELD_DEPTH);
    for (guint i = 0; i < context->n_shown; i++) {
        if (context->shown[i]->is_ratio)
            continue;
        g_ptr_array_add(self->data, quern_tree_measure(tree, context->shown[i]));
        quern_table_add_costs(self, cost, i, FALSE);
        if (!goes_up && i == 0)
            quern_table_add_costs(
                self,
                (QuernColumn){"self", _("Self"),
                              _("the cost of the function’s own code along this path"),
                              .field = FIELD_SELF},
                i, FALSE);
    }
    if (!goes_up && context->costs->profile->has_call_counts)
        quern_table_add_figures(self,
                                (QuernColumn){"calls", _("Calls"),
                                              _("How often the function was called along this "
                                                "path. It is blank where the path is estimated."),
                                              .style = QUERN_COLUMN_NUMBER, .field = FIELD_CALLS},
                                FALSE);
    quern_table_add_name(self, _("Function"),
                         goes_up ? _("Under each function are its callers")
                                 : _("Under each function are those that it calls"));
    quern_table_add_location(self, FALSE);
    quern_table_add_field(self, "estimated", FIELD_ESTIMATED);
    quern_table_add_field(self, "kind", FIELD_KIND);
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

/* For a node that is no function. */
static gboolean is_worth_a_row(const QuernTree *tree, guint32 node, double min_cost)
{
    if (!tree->old_nodes)
        return quern_tree_get_node(tree, node)->cost >= min_cost;
    guint64 size =
        quern_figure_get_size(quern_tree_get_figure(tree, node, QUERN_QUANTITY_INCLUSIVE));
    return (double)size >= MAX(min_cost, 1);
}

static void add_rows(QuernTable *self, const QuernTree *tree, QuernSort sort, double min_cost)
{
    g_autofree QuernTableRow *stack = g_new(QuernTableRow, tree->nodes->len);
    g_autofree QuernTableRow *children = g_new(QuernTableRow, tree->nodes->len);
    stack[0] = make_row(tree, 0);
    for (guint n_waiting = 1; n_waiting > 0;) {
        quern_table_add_rows(self, &stack[--n_waiting], 1);
        const QuernTreeNode *node = quern_tree_get_node(tree, stack[n_waiting].item);
        guint n_sorted = 0;
        for (guint32 i = 0; i < node->n_children; i++) {
            children[i] = make_row(tree, node->first_child + i);
            n_sorted += children[i].function != QUERN_NONE;
        }
        quern_table_sort_rows(self, children, n_sorted, sort);
        for (guint32 i = node->n_children; i-- > 0;)
            if (i < n_sorted || is_worth_a_row(tree, children[i].item, min_cost))
                stack[n_waiting++] = children[i];
    }
}

QuernTable *quern_tree_table_new(const QuernViewContext *context, const QuernTreeQuery *query,
                                 QuernSort sort)
{
    g_autoptr(QuernTree) tree = quern_tree_new_of_both_sides(context, query);
    QuernTable *self =
        quern_table_new(&kind, context, g_ptr_array_new_with_free_func(g_object_unref));
    self->footnote = quern_flow_get_caveat(tree->flow);
    add_columns(self, tree);
    add_rows(self, tree, sort, quern_tree_get_node(tree, 0)->cost * query->min_share);
    return quern_table_finish(self);
}

QuernTree *quern_tree_table_get_tree(const QuernTable *self)
{
    return self->kind == &kind ? find_tree(self, NULL) : NULL;
}

guint quern_tree_table_find(const QuernTable *self, guint64 id)
{
    const QuernTree *tree = quern_tree_table_get_tree(self);
    for (guint i = 0; i < quern_table_get_n_rows(self); i++)
        if (quern_tree_get_node(tree, quern_table_get_row(self, i)->item)->id == id)
            return i;
    return QUERN_NONE;
}
