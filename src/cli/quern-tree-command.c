#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"
#include "present/quern-tree-table.h"
#include "present/quern-tree-words.h"

typedef struct {
    QuernTable *table;
    GPtrArray *trees; /* its tree, in each event that JSON has */
} Figures;

static json_t *make_side(const Figures *figures, guint32 node, QuernQuantity quantity,
                         QuernSide side)
{
    json_t *amounts = json_object();
    for (guint i = 0; i < figures->trees->len; i++) {
        const QuernTree *tree = figures->trees->pdata[i];
        QuernFigure figure =
            quern_figure_get_side(quern_tree_get_figure(tree, node, quantity), side);
        quern_json_set_by_event(amounts, tree->context.shown[0]->name, json_integer(figure.value));
    }
    return amounts;
}

static json_t *make_costs(const Figures *figures, guint32 node, QuernQuantity quantity)
{
    json_t *new = make_side(figures, node, quantity, QUERN_NEW);
    return quern_table_is_comparing(figures->table)
               ? quern_json_sides(make_side(figures, node, quantity, QUERN_OLD), new)
               : new;
}

static json_t *make_node(guint row, gpointer data)
{
    const Figures *figures = data;
    const QuernTree *tree = quern_tree_table_get_tree(figures->table);
    guint32 index = quern_table_get_row(figures->table, row)->item;
    const QuernTreeNode *node = quern_tree_get_node(tree, index);
    QuernFunction names = quern_tree_get_names(tree, index);
    return json_pack("{so so so so ss sI so so so sb sb}", "name", quern_json_text(names.name),
                     "label", quern_json_text(names.label), "file", quern_json_text(names.file),
                     "object", quern_json_text(names.object), "kind",
                     quern_tree_kind_names[node->kind], "depth", (json_int_t)node->depth, "calls",
                     quern_tree_counts_calls(tree, index) ? quern_json_count(quern_tree_get_figure(
                                                                tree, index, QUERN_QUANTITY_CALLS))
                                                          : json_null(),
                     "cost", make_costs(figures, index, QUERN_QUANTITY_INCLUSIVE), "self",
                     make_costs(figures, index, QUERN_QUANTITY_SELF), "estimated",
                     quern_tree_is_estimated(tree, index), "self_estimated",
                     quern_tree_is_own_estimated(tree, index));
}

static void write_tree_json(QuernTable *table)
{
    const QuernViewContext *context = &table->context;
    g_autoptr(GPtrArray) measures = quern_json_list_measures(context);
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < measures->len; i++)
        if (!((const QuernMeasure *)measures->pdata[i])->is_ratio)
            g_ptr_array_add(
                trees, quern_tree_measure(quern_tree_table_get_tree(table), measures->pdata[i]));
    quern_json_begin(context, NULL);
    quern_json_add_list("tree", quern_table_get_n_rows(table), make_node, &(Figures){table, trees});
    quern_json_end();
}

static void write_text(QuernTable *table, const QuernFlow *flow)
{
    g_autofree char *base = quern_describe_base(&table->context);
    quern_print("%s\n\n", base);
    quern_print_table_with_note(table, G_MAXUINT, quern_flow_explain_estimates(flow));
    if (quern_flow_get_caveat(flow))
        quern_print("%s\n", quern_flow_get_caveat(flow));
}

/* A profile without calls is no mistake of the user's, so it gets an empty result. */
static QuernExit report_absence(const QuernOptions *options, const QuernViewContext *context,
                                const char *absence)
{
    quern_complain("%s", absence);
    if (context->costs->has_calls)
        return QUERN_EXIT_USAGE;
    if (options->format == QUERN_FORMAT_JSON) {
        quern_json_begin(context, NULL);
        quern_json_add_list("tree", 0, make_node, NULL);
        quern_json_end();
    }
    return QUERN_EXIT_DONE;
}

QuernExit quern_run_tree(const QuernOptions *options, QuernViewContext *context)
{
    QuernTreeQuery query = options->picture.tree;
    QuernExit status = quern_cli_find_subject(options, context, &query.root);
    const char *absence = quern_tree_explain_absence(context, query.kind);
    if (status != QUERN_EXIT_DONE)
        return status;
    if (absence)
        return report_absence(options, context, absence);

    g_autoptr(QuernTable) table = quern_tree_table_new(context, &query, (QuernSort){0});
    if (options->format == QUERN_FORMAT_JSON)
        write_tree_json(table);
    else if (options->format == QUERN_FORMAT_CSV)
        quern_print_csv(table, G_MAXUINT, TRUE);
    else
        write_text(table, quern_tree_table_get_tree(table)->flow);
    return QUERN_EXIT_DONE;
}
