#include "support.h"

#include "analysis/quern-lookup.h"
#include "load/quern-parser.h"

QuernProfile *try_parse(const char *text, GError **error)
{
    g_autoptr(QuernBuilder) builder = quern_builder_new(NULL);
    g_autoptr(QuernParser) parser = quern_parser_new(builder, "test.out");
    if (!quern_parser_feed(parser, text, strlen(text), NULL, error) ||
        !quern_parser_finish(parser, NULL, error))
        return NULL;
    return quern_builder_finish(builder);
}

QuernProfile *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    QuernProfile *profile = try_parse(text, &error);
    g_assert_no_error(error);
    return profile;
}

QuernProfile *load_sample(const char *name)
{
    g_autoptr(GError) error = NULL;
    const char *locations[] = {g_test_get_filename(G_TEST_DIST, "profiles", name, NULL), NULL};
    QuernProfile *profile = quern_load(&(QuernLoadRequest){.locations = locations}, NULL, &error);
    g_assert_no_error(error);
    return profile;
}

QuernGraph *graph_of(QuernProfile *profile)
{
    QuernGraph *graph = quern_graph_new(profile, NULL, FALSE);
    g_object_unref(profile);
    return graph;
}

guint32 row_of(const QuernGraph *graph, const char *name)
{
    g_autoptr(GArray) rows = quern_lookup_name(graph, name);
    if (rows->len != 1)
        g_error("%u rows are called %s", rows->len, name);
    guint32 row = g_array_index(rows, guint32, 0);
    g_assert_true(g_str_has_suffix(name, quern_graph_get_name(graph, row)));
    return row;
}

gint64 self_of(const QuernGraph *graph, const char *name)
{
    return quern_graph_get_self(graph, row_of(graph, name))[0];
}

gint64 inclusive_of(const QuernGraph *graph, const char *name)
{
    return quern_graph_get_inclusive(graph, row_of(graph, name))[0];
}

gint64 calls_of(const QuernGraph *graph, const char *name)
{
    return graph->calls[row_of(graph, name)];
}

gboolean is_approximate(const QuernGraph *graph, const char *name)
{
    return (graph->approximate[row_of(graph, name)] & 1) != 0;
}

QuernCall *call_of(const QuernGraph *graph, const char *caller, const char *callee)
{
    g_autoptr(GPtrArray) calls = quern_calls_list(graph, row_of(graph, caller), QUERN_CALLEES);
    guint i = 0;
    while (i < calls->len && ((QuernCall *)calls->pdata[i])->row != row_of(graph, callee))
        i++;
    g_assert_cmpuint(i, <, calls->len);
    return g_ptr_array_steal_index(calls, i);
}

QuernScope scope_of(QuernProfile *profile)
{
    g_autoptr(QuernGraph) graph = graph_of(profile);
    g_autoptr(QuernMeasures) measures = quern_measures_new(graph->profile, NULL);
    QuernScope scope;
    quern_scope_init(&scope, graph, measures);
    return scope;
}
