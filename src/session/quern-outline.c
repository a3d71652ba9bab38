#include "session/quern-outline.h"

typedef struct {
    QuernViewContext context;
    QuernFunctionQuery query;
} Request;

static GHashTable *new_name_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void quern_outline_init(QuernOutline *self)
{
    self->toggled_groups = new_name_set();
    self->open_functions = g_ptr_array_new_with_free_func((GDestroyNotify)quern_function_ref_free);
}

void quern_outline_clear(QuernOutline *self)
{
    g_clear_pointer(&self->toggled_groups, g_hash_table_unref);
    g_clear_pointer(&self->open_functions, g_ptr_array_unref);
}

void quern_outline_toggle_group(QuernOutline *self, QuernFunctionTable *table, guint32 group)
{
    const char *name = quern_function_table_get_groups(table)->groups[group].name;
    if (!g_hash_table_remove(self->toggled_groups, name ? name : ""))
        g_hash_table_add(self->toggled_groups, g_strdup(name ? name : ""));
}

static void toggle_function(QuernOutline *self, const QuernCosts *costs, guint32 function)
{
    for (guint i = 0; i < self->open_functions->len; i++) {
        if (quern_function_ref_find(self->open_functions->pdata[i], costs) == function) {
            g_ptr_array_remove_index_fast(self->open_functions, i);
            return;
        }
    }
    g_ptr_array_add(self->open_functions, quern_function_ref_new(costs, function));
}

gboolean quern_outline_toggle_row(QuernOutline *self, QuernFunctionTable *table, guint position)
{
    const QuernTableRow *row = quern_table_get_row(QUERN_TABLE(table), position);
    if (!(row->flags & QUERN_TABLE_ROW_EXPANDABLE))
        return FALSE;
    if (row->flags & QUERN_TABLE_ROW_HEADING)
        quern_outline_toggle_group(self, table, row->item);
    else
        toggle_function(self, quern_table_get_context(QUERN_TABLE(table))->costs, row->function);
    return TRUE;
}

static void free_request(gpointer data)
{
    Request *request = data;
    quern_view_context_clear(&request->context);
    g_clear_pointer(&request->query.filter, quern_name_matcher_unref);
    g_hash_table_unref(request->query.toggled_groups);
    g_ptr_array_unref(request->query.open_functions);
    g_clear_object(&request->query.split_graph);
    g_free(request);
}

static gpointer make_table(gpointer data)
{
    Request *request = data;
    return quern_function_table_new(&request->context, &request->query);
}

static void copy_name(gpointer name, gpointer value, gpointer set)
{
    g_hash_table_add(set, g_strdup(name));
}

static gpointer copy_key(gconstpointer key, gpointer unused)
{
    return quern_function_ref_copy(key);
}

void quern_outline_request(const QuernOutline *self, QuernWorker *worker, QuernSession *session,
                           QuernSort sort, QuernFunctionTable *old)
{
    QuernNameMatcher *filter = quern_session_get_matcher(session);
    Request *request = g_new(Request, 1);
    quern_view_context_copy(&request->context, quern_session_get_context(session));
    request->query = (QuernFunctionQuery){
        .sort = sort,
        .filter = filter ? quern_name_matcher_ref(filter) : NULL,
        .grouping = self->grouping,
        .toggled_groups = new_name_set(),
        .open_functions = g_ptr_array_copy(self->open_functions, copy_key, NULL),
    };
    g_hash_table_foreach(self->toggled_groups, copy_name, request->query.toggled_groups);
    if (old && quern_table_get_context(QUERN_TABLE(old))->costs == request->context.costs)
        g_set_object(&request->query.split_graph, quern_function_table_get_split_graph(old));
    quern_worker_run(worker, make_table, request, free_request);
}
