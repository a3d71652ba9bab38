#include "session/quern-requests.h"

#include "analysis/quern-call-table.h"
#include "analysis/quern-event-table.h"
#include "analysis/quern-part-table.h"
#include "analysis/quern-reach-table.h"
#include "analysis/quern-tree-table.h"

typedef struct {
    QuernScope scope;
    guint32 function;
    guint kind;
    QuernSort sort;
    QuernTreeQuery tree;
    QuernFinder *finder;
    QuernListingOptions options;
} Request;

static Request *new_request(const QuernScope *scope, guint32 function, guint kind, QuernSort sort)
{
    Request *request = g_new(Request, 1);
    *request = (Request){.function = function, .kind = kind, .sort = sort};
    quern_scope_copy(&request->scope, scope);
    return request;
}

static void free_request(gpointer data)
{
    Request *request = data;
    quern_scope_clear(&request->scope);
    quern_tree_query_clear(&request->tree);
    g_clear_object(&request->finder);
    g_free(request);
}

static QuernGraph *make_side(const QuernGraphQuery *query, QuernProfile *profile)
{
    const GArray *choice = query->chosen_parts;
    g_autofree gboolean *chosen = g_new(gboolean, profile->n_parts);
    for (guint part = 0; part < profile->n_parts; part++)
        chosen[part] = profile->n_parts != query->profile->n_parts || part >= choice->len ||
                       g_array_index(choice, gboolean, part);
    return quern_graph_new(profile, chosen, query->split);
}

static gpointer make_graph(gpointer data)
{
    const QuernGraphQuery *query = data;
    g_autoptr(QuernGraph) graph = make_side(query, query->profile);
    if (!query->old)
        return g_steal_pointer(&graph);
    g_autoptr(QuernGraph) old = make_side(query, query->old);
    g_autoptr(QuernMeasures) old_measures = quern_measures_new(query->old, query->formulas);
    g_autoptr(QuernMeasures) measures = quern_measures_new(query->profile, query->formulas);
    return quern_comparison_new(&(QuernScope){.graph = old, .measures = old_measures},
                                &(QuernScope){.graph = graph, .measures = measures});
}

static void free_graph_query(gpointer data)
{
    QuernGraphQuery *query = data;
    g_object_unref(query->profile);
    g_clear_object(&query->old);
    g_array_unref(query->chosen_parts);
    g_clear_pointer(&query->formulas, g_variant_unref);
    g_free(query);
}

void quern_request_graph(QuernWorker *worker, const QuernGraphQuery *query)
{
    QuernGraphQuery copy = {g_object_ref(query->profile),
                            query->old ? g_object_ref(query->old) : NULL,
                            g_array_copy(query->chosen_parts), query->split,
                            query->formulas ? g_variant_ref(query->formulas) : NULL};
    quern_worker_run(worker, make_graph, g_memdup2(&copy, sizeof copy), free_graph_query);
}

static gpointer make_detail(gpointer data)
{
    const Request *request = data;
    if (request->kind == QUERN_DETAIL_EVENTS)
        return quern_event_table_new(&request->scope, request->function, request->sort);
    if (request->kind == QUERN_DETAIL_PARTS)
        return quern_part_table_new(&request->scope, request->function, request->sort);
    return quern_call_table_new(
        &request->scope, request->function,
        request->kind == QUERN_DETAIL_CALLERS ? QUERN_CALLERS : QUERN_CALLEES, request->sort);
}

void quern_request_detail(QuernWorker *worker, const QuernScope *scope, guint32 function,
                          QuernDetail detail, QuernSort sort)
{
    quern_worker_run(worker, make_detail, new_request(scope, function, detail, sort), free_request);
}

static gpointer make_paths(gpointer data)
{
    const Request *request = data;
    if (request->kind == QUERN_PATHS_TREE)
        return quern_tree_new(&request->scope, &request->tree);
    if (request->kind == QUERN_PATHS_TREE_TABLE)
        return quern_tree_table_new(&request->scope, &request->tree, request->sort);
    g_autoptr(QuernFlow) flow = quern_tree_query_ref_flow(&request->tree, &request->scope);
    return quern_reach_table_new(&request->scope, flow, request->function, request->sort);
}

void quern_request_paths(QuernWorker *worker, const QuernScope *scope, const QuernTreeQuery *query,
                         QuernPathsForm form, QuernSort sort)
{
    Request *request = new_request(scope, query->root, form, sort);
    quern_tree_query_copy(&request->tree, query);
    quern_worker_run(worker, make_paths, request, free_request);
}

static gpointer make_listing(gpointer data)
{
    const Request *request = data;
    return (request->kind ? quern_listing_of_assembly : quern_listing_of_source)(
        &request->scope, request->function, request->finder, &request->options);
}

void quern_request_listing(QuernWorker *worker, const QuernScope *scope, guint32 function,
                           QuernFinder *finder, const QuernListingOptions *options,
                           gboolean is_assembly)
{
    Request *request = new_request(scope, function, is_assembly ? 1 : 0, (QuernSort){0});
    request->finder = g_object_ref(finder);
    request->options = *options;
    quern_worker_run(worker, make_listing, request, free_request);
}
