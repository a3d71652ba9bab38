#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"
#include "present/quern-tree-table.h"
#include "present/quern-tree-words.h"

/* A tree's nodes in each event that JSON has. */
typedef struct {
    QuernTable *table;
    GPtrArray *measures;
    GPtrArray *nodes;
} Figures;

static json_t *make_costs(const Figures *figures, guint32 index, gboolean is_own)
{
    json_t *amounts = json_object();
    for (guint i = 0; i < figures->measures->len; i++) {
        const QuernMeasure *measure = figures->measures->pdata[i];
        const QuernTreeNode *node =
            &g_array_index((GArray *)figures->nodes->pdata[i], QuernTreeNode, index);
        quern_json_set_by_event(
            amounts, measure->name,
            json_integer(quern_flow_make_figure(is_own ? node->own : node->cost, FALSE).value));
    }
    return amounts;
}

static json_t *make_node(guint row, gpointer data)
{
    const Figures *figures = data;
    const QuernTree *tree = quern_tree_table_get_tree(QUERN_TREE_TABLE(figures->table));
    guint32 index = quern_table_get_row(figures->table, row)->item;
    const QuernTreeNode *node = quern_tree_get_node(tree, index);
    QuernFunction names = quern_tree_get_names(tree, index);
    return json_pack("{so so so so ss sI so so so sb sb}", "name", quern_json_text(names.name),
                     "label", quern_json_text(names.label), "file", quern_json_text(names.file),
                     "object", quern_json_text(names.object), "kind",
                     quern_tree_kind_names[node->kind], "depth", (json_int_t)node->depth, "calls",
                     quern_tree_counts_calls(tree, index)
                         ? json_integer(quern_flow_make_figure(node->calls, FALSE).value)
                         : json_null(),
                     "cost", make_costs(figures, index, FALSE), "self",
                     make_costs(figures, index, TRUE), "estimated", node->is_estimated,
                     "self_estimated", node->is_own_estimated);
}

static void write_tree_json(QuernTable *table)
{
    const QuernViewContext *context = quern_table_get_context(table);
    g_autoptr(GPtrArray) measures = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < context->costs->n_events + context->n_shown; i++) {
        const QuernMeasure *measure = i < context->costs->n_events
                                          ? quern_measures_get(context->measures, i)
                                          : context->shown[i - context->costs->n_events];
        if (measure->is_ratio || g_ptr_array_find(measures, measure, NULL))
            continue;
        g_ptr_array_add(measures, (gpointer)measure);
        g_ptr_array_add(
            nodes, quern_tree_measure(quern_tree_table_get_tree(QUERN_TREE_TABLE(table)), measure));
    }
    quern_json_begin(context, NULL);
    quern_json_add_list("tree", quern_table_get_n_rows(table), make_node,
                        &(Figures){table, measures, nodes});
    quern_json_end();
}

static void write_text(QuernTable *table, const QuernFlow *flow)
{
    g_autofree char *base = quern_describe_base(quern_table_get_context(table));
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
    if (quern_costs_has_calls(context->costs))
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

    g_autoptr(QuernTreeTable) table = quern_tree_table_new(context, &query, (QuernSort){0});
    if (options->format == QUERN_FORMAT_JSON)
        write_tree_json(QUERN_TABLE(table));
    else if (options->format == QUERN_FORMAT_CSV)
        quern_print_csv(QUERN_TABLE(table), G_MAXUINT, TRUE);
    else
        write_text(QUERN_TABLE(table), quern_tree_table_get_tree(table)->flow);
    return QUERN_EXIT_DONE;
}
