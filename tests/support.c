#include "support.h"

#include "import/callgrind/quern-parser.h"
#include "model/quern-lookup.h"

QuernProfile *try_parse(const char *text, GError **error)
{
    g_autoptr(QuernBuilder) builder = quern_builder_new(NULL);
    const QuernImporter *importer = &quern_callgrind_importer;
    gpointer parser = importer->start(builder, "test.out", 0);
    gboolean is_read = importer->feed(parser, text, strlen(text), NULL, error) &&
                       importer->finish(parser, NULL, error);
    importer->free(parser);
    return is_read ? quern_builder_finish(builder) : NULL;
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

QuernCosts *costs_of(QuernProfile *profile)
{
    QuernCosts *costs = quern_transforms_apply(NULL, profile);
    g_object_unref(profile);
    return costs;
}

guint32 function_of(const QuernCosts *costs, const char *name)
{
    g_autoptr(GArray) rows = quern_lookup_name(costs, name);
    if (rows->len != 1)
        g_error("%u rows are called %s", rows->len, name);
    guint32 row = g_array_index(rows, guint32, 0);
    g_assert_true(g_str_has_suffix(name, quern_costs_get_name(costs, row)));
    return row;
}

gint64 self_of(const QuernCosts *costs, const char *name)
{
    return quern_costs_get_self(costs, function_of(costs, name))[QUERN_SLOT_EVENTS];
}

gint64 inclusive_of(const QuernCosts *costs, const char *name)
{
    return quern_costs_get_inclusive(costs, function_of(costs, name))[QUERN_SLOT_EVENTS];
}

gint64 calls_of(const QuernCosts *costs, const char *name)
{
    return quern_costs_get_inclusive(costs, function_of(costs, name))[QUERN_SLOT_CALLS];
}

gboolean is_approximate(const QuernCosts *costs, const char *name)
{
    return (quern_costs_get_inclusive(costs, function_of(costs, name))[QUERN_SLOT_MARKS] & 1) != 0;
}

QuernCall *call_of(QuernCosts *costs, const char *caller, const char *callee)
{
    g_autoptr(GPtrArray) calls = quern_calls_list(costs, function_of(costs, caller), QUERN_CALLEES);
    guint i = 0;
    while (i < calls->len && ((QuernCall *)calls->pdata[i])->function != function_of(costs, callee))
        i++;
    g_assert_cmpuint(i, <, calls->len);
    return g_ptr_array_steal_index(calls, i);
}

QuernViewContext context_after(QuernProfile *profile, const GArray *steps)
{
    g_autoptr(QuernCosts) costs = quern_transforms_apply(steps, profile);
    g_autoptr(QuernMeasures) measures = quern_measures_new(costs, NULL);
    QuernViewContext context;
    quern_view_context_init(&context, measures, NULL);
    g_object_unref(profile);
    return context;
}

QuernViewContext context_of(QuernProfile *profile)
{
    return context_after(profile, NULL);
}
