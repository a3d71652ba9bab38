#include "session/quern-requests.h"

#include "present/quern-call-table.h"
#include "present/quern-event-table.h"
#include "present/quern-part-table.h"
#include "present/quern-reach-table.h"
#include "present/quern-tree-table.h"

typedef struct {
    QuernViewContext context;
    guint32 function;
    guint kind;
    QuernSort sort;
    QuernTreeQuery tree;
    QuernFinder *finder;
    QuernListingOptions options;
} Request;

static Request *new_request(const QuernViewContext *context, guint32 function, guint kind,
                            QuernSort sort)
{
    Request *request = g_new(Request, 1);
    *request = (Request){.function = function, .kind = kind, .sort = sort};
    quern_view_context_copy(&request->context, context);
    return request;
}

static void free_request(gpointer data)
{
    Request *request = data;
    quern_view_context_clear(&request->context);
    quern_tree_query_clear(&request->tree);
    g_clear_object(&request->finder);
    g_free(request);
}

static QuernCosts *make_side(const QuernCostsQuery *query, QuernProfile *profile)
{
    const GArray *choice = query->chosen_parts;
    g_autofree gboolean *chosen = g_new(gboolean, profile->n_parts);
    for (guint part = 0; part < profile->n_parts; part++)
        chosen[part] = profile->n_parts != query->profile->n_parts || part >= choice->len ||
                       g_array_index(choice, gboolean, part);
    return quern_costs_new(profile, chosen, query->split);
}

static gpointer make_costs(gpointer data)
{
    const QuernCostsQuery *query = data;
    g_autoptr(QuernCosts) costs = make_side(query, query->profile);
    if (!query->old)
        return g_steal_pointer(&costs);
    g_autoptr(QuernCosts) old = make_side(query, query->old);
    g_autoptr(QuernMeasures) old_measures = quern_measures_new(query->old, query->formulas);
    g_autoptr(QuernMeasures) measures = quern_measures_new(query->profile, query->formulas);
    return quern_comparison_new(&(QuernViewContext){.costs = old, .measures = old_measures},
                                &(QuernViewContext){.costs = costs, .measures = measures});
}

static void free_graph_query(gpointer data)
{
    QuernCostsQuery *query = data;
    g_object_unref(query->profile);
    g_clear_object(&query->old);
    g_array_unref(query->chosen_parts);
    g_clear_pointer(&query->formulas, g_variant_unref);
    g_free(query);
}

void quern_request_costs(QuernWorker *worker, const QuernCostsQuery *query)
{
    QuernCostsQuery copy = {g_object_ref(query->profile),
                            query->old ? g_object_ref(query->old) : NULL,
                            g_array_copy(query->chosen_parts), query->split,
                            query->formulas ? g_variant_ref(query->formulas) : NULL};
    quern_worker_run(worker, make_costs, g_memdup2(&copy, sizeof copy), free_graph_query);
}

static gpointer make_detail(gpointer data)
{
    const Request *request = data;
    if (request->kind == QUERN_DETAIL_EVENTS)
        return quern_event_table_new(&request->context, request->function, request->sort);
    if (request->kind == QUERN_DETAIL_PARTS)
        return quern_part_table_new(&request->context, request->function, request->sort);
    return quern_call_table_new(
        &request->context, request->function,
        request->kind == QUERN_DETAIL_CALLERS ? QUERN_CALLERS : QUERN_CALLEES, request->sort);
}

void quern_request_detail(QuernWorker *worker, const QuernViewContext *context, guint32 function,
                          QuernDetail detail, QuernSort sort)
{
    quern_worker_run(worker, make_detail, new_request(context, function, detail, sort),
                     free_request);
}

static gpointer make_paths(gpointer data)
{
    const Request *request = data;
    if (request->kind == QUERN_PATHS_TREE)
        return quern_tree_new(&request->context, &request->tree);
    if (request->kind == QUERN_PATHS_TREE_TABLE)
        return quern_tree_table_new(&request->context, &request->tree, request->sort);
    g_autoptr(QuernFlow) flow = quern_tree_query_ref_flow(&request->tree, &request->context);
    return quern_reach_table_new(&request->context, flow, request->function, request->sort);
}

void quern_request_paths(QuernWorker *worker, const QuernViewContext *context,
                         const QuernTreeQuery *query, QuernPathsForm form, QuernSort sort)
{
    Request *request = new_request(context, query->root, form, sort);
    quern_tree_query_copy(&request->tree, query);
    quern_worker_run(worker, make_paths, request, free_request);
}

static gpointer make_listing(gpointer data)
{
    const Request *request = data;
    return (request->kind ? quern_listing_of_assembly : quern_listing_of_source)(
        &request->context, request->function, request->finder, &request->options);
}

void quern_request_listing(QuernWorker *worker, const QuernViewContext *context, guint32 function,
                           QuernFinder *finder, const QuernListingOptions *options,
                           gboolean is_assembly)
{
    Request *request = new_request(context, function, is_assembly ? 1 : 0, (QuernSort){0});
    request->finder = g_object_ref(finder);
    request->options = *options;
    quern_worker_run(worker, make_listing, request, free_request);
}
