#include "gtk/quern-function-list.h"

#include "analysis/quern-describe.h"
#include "analysis/quern-format.h"
#include "analysis/quern-function-table.h"
#include "gtk/quern-table-view.h"
#include "gtk/quern-worker.h"

struct _QuernFunctionList {
    GtkBox parent_instance;
    GtkSearchEntry *search_entry;
    GtkToggleButton *regex_button;
    GtkLabel *search_error;
    GtkMenuButton *group_button;
    QuernTableView *table_view;

    QuernSession *session;
    QuernWorker *worker;
    QuernScope requested; /* the scope of the last request */
    QuernGrouping grouping;
    GHashTable *toggled_groups;
    GPtrArray *open_functions;
    gboolean must_reveal;   /* the selection, once the next table is there */
    guint toggled_position; /* of the row that the next table opens or closes */
};

G_DEFINE_FINAL_TYPE(QuernFunctionList, quern_function_list, GTK_TYPE_BOX)

enum {
    PROP_GROUPING = 1
};

static guint updated_signal;

typedef struct {
    QuernScope scope;
    QuernFunctionQuery query;
} Request;

static GHashTable *new_name_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void free_request(gpointer data)
{
    Request *request = data;
    quern_scope_clear(&request->scope);
    g_clear_pointer(&request->query.filter, quern_filter_unref);
    g_hash_table_unref(request->query.toggled_groups);
    g_ptr_array_unref(request->query.open_functions);
    g_clear_object(&request->query.split_graph);
    g_free(request);
}

static gpointer make_table(gpointer data)
{
    Request *request = data;
    return quern_function_table_new(&request->scope, &request->query);
}

static QuernFunctionTable *get_table(QuernFunctionList *self)
{
    return (QuernFunctionTable *)quern_table_view_get_table(self->table_view);
}

static QuernFilter *get_filter(QuernFunctionList *self)
{
    return quern_session_get_filter(self->session);
}

static QuernGraph *get_graph(QuernFunctionList *self)
{
    return get_table(self) ? quern_table_get_scope(QUERN_TABLE(get_table(self)))->graph : NULL;
}

static void copy_name(gpointer name, gpointer value, gpointer set)
{
    g_hash_table_add(set, g_strdup(name));
}

static gpointer copy_key(gconstpointer key, gpointer unused)
{
    return quern_key_copy(key);
}

static void request_table(QuernFunctionList *self)
{
    const QuernScope *scope = self->session ? quern_session_get_scope(self->session) : NULL;
    quern_scope_clear(&self->requested);
    if (!scope) {
        quern_worker_cancel(self->worker);
        quern_table_view_set_table(self->table_view, NULL, NULL);
        g_signal_emit(self, updated_signal, 0);
        return;
    }
    Request *request = g_new(Request, 1);
    quern_scope_copy(&self->requested, scope);
    quern_scope_copy(&request->scope, scope);
    request->query = (QuernFunctionQuery){
        .sort = quern_table_view_get_sort(self->table_view),
        .filter = get_filter(self) ? quern_filter_ref(get_filter(self)) : NULL,
        .grouping = self->grouping,
        .toggled_groups = new_name_set(),
        .open_functions = g_ptr_array_copy(self->open_functions, copy_key, NULL),
    };
    g_hash_table_foreach(self->toggled_groups, copy_name, request->query.toggled_groups);
    if (get_graph(self) == scope->graph)
        g_set_object(&request->query.split_graph,
                     quern_function_table_get_split_graph(get_table(self)));
    quern_worker_run(self->worker, make_table, request, free_request);
}

/* Leaves the highlight on a level or context of the selected function, if it is there. */
static guint show_selection(QuernFunctionList *self)
{
    QuernTable *table = QUERN_TABLE(get_table(self));
    if (!table)
        return QUERN_NONE;
    guint32 function = quern_session_find_selected(self->session, get_graph(self));
    guint position = quern_table_view_get_selected(self->table_view);
    if (position == QUERN_NONE || function == QUERN_NONE ||
        quern_table_get_row(table, position)->function != function)
        position = quern_table_find_function(table, function);
    quern_table_view_set_selected(self->table_view, position);
    return position;
}

static void toggle_group(QuernFunctionList *self, guint32 group)
{
    const char *name = quern_function_table_get_groups(get_table(self))->groups[group].name;
    if (!g_hash_table_remove(self->toggled_groups, name ? name : ""))
        g_hash_table_add(self->toggled_groups, g_strdup(name ? name : ""));
}

static void reveal_selection(QuernFunctionList *self)
{
    self->must_reveal = quern_worker_is_busy(self->worker);
    if (self->must_reveal || !get_table(self))
        return;
    guint position = show_selection(self);
    guint32 function = quern_session_find_selected(self->session, get_graph(self));
    const QuernGroups *groups = quern_function_table_get_groups(get_table(self));
    if (position != QUERN_NONE) {
        quern_table_view_scroll_to(self->table_view, position);
    } else if (groups && !get_filter(self) && function != QUERN_NONE) {
        toggle_group(self, groups->group_of_row[function]);
        request_table(self);
        self->must_reveal = TRUE;
    }
}

static void take_table(gpointer table, gpointer owner)
{
    QuernFunctionList *self = owner;
    const QuernGraph *graph = quern_table_get_scope(table)->graph;
    quern_table_view_set_table(self->table_view, table,
                               graph->n_present > 0
                                   ? _("No function matches the search.")
                                   : _("There are no costs in the chosen parts of this profile."));
    quern_table_view_set_selected(self->table_view, QUERN_NONE);
    show_selection(self);
    if (self->toggled_position != QUERN_NONE)
        quern_table_view_set_selected(self->table_view, self->toggled_position);
    self->toggled_position = QUERN_NONE;
    if (self->must_reveal)
        reveal_selection(self);
    g_signal_emit(self, updated_signal, 0);
}

static void follow_session(QuernFunctionList *self)
{
    const QuernScope *scope = quern_session_get_scope(self->session);
    if (!scope || !quern_scope_equal(scope, &self->requested))
        request_table(self);
    show_selection(self);
}

static void start_afresh(QuernFunctionList *self)
{
    g_hash_table_remove_all(self->toggled_groups);
    g_ptr_array_set_size(self->open_functions, 0);
    gtk_editable_set_text(GTK_EDITABLE(self->search_entry), "");
    quern_table_view_scroll_to(self->table_view, 0);
    self->must_reveal = FALSE;
}

static void select_row(QuernFunctionList *self, guint position)
{
    guint32 function = quern_table_get_row(QUERN_TABLE(get_table(self)), position)->function;
    if (function != QUERN_NONE)
        quern_session_select(self->session, get_graph(self), function);
}

static void toggle_function(QuernFunctionList *self, guint32 function)
{
    for (guint i = 0; i < self->open_functions->len; i++) {
        if (quern_key_find(self->open_functions->pdata[i], get_graph(self)) == function) {
            g_ptr_array_remove_index_fast(self->open_functions, i);
            return;
        }
    }
    g_ptr_array_add(self->open_functions, quern_key_new(get_graph(self), function));
}

static void toggle_row(QuernFunctionList *self, guint position)
{
    const QuernTableRow *row = quern_table_get_row(QUERN_TABLE(get_table(self)), position);
    if (!(row->flags & QUERN_TABLE_ROW_EXPANDABLE))
        return;
    if (row->flags & QUERN_TABLE_ROW_HEADING)
        toggle_group(self, row->item);
    else
        toggle_function(self, row->function);
    if (position == quern_table_view_get_selected(self->table_view))
        self->toggled_position = position;
    request_table(self);
}

static void change_search(QuernFunctionList *self)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(self->search_entry));
    g_autoptr(GError) error = NULL;
    QuernFilter *filter =
        *text ? quern_filter_new(text, gtk_toggle_button_get_active(self->regex_button), &error)
              : NULL;
    gtk_label_set_text(self->search_error, error ? error->message : "");
    gtk_widget_set_visible(GTK_WIDGET(self->search_error), error != NULL);
    (error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->search_entry),
                                                                     "error");
    /* A half-typed expression leaves the rows as they are. */
    if (error)
        return;
    quern_session_take_filter(self->session, filter);
    g_hash_table_remove_all(self->toggled_groups);
    quern_table_view_scroll_to(self->table_view, 0);
    request_table(self);
    self->must_reveal = filter == NULL;
}

static void stop_search(QuernFunctionList *self)
{
    gtk_editable_set_text(GTK_EDITABLE(self->search_entry), "");
    gtk_widget_grab_focus(GTK_WIDGET(self->table_view));
}

static void enter_list(QuernFunctionList *self)
{
    QuernTable *table = QUERN_TABLE(get_table(self));
    for (guint i = 0; table && i < quern_table_get_n_rows(table); i++) {
        if (quern_table_get_row(table, i)->function != QUERN_NONE) {
            if (get_filter(self) || quern_table_view_get_selected(self->table_view) == QUERN_NONE)
                select_row(self, i);
            break;
        }
    }
    gtk_widget_grab_focus(GTK_WIDGET(self->table_view));
}

static gboolean press_key_in_search(QuernFunctionList *self, guint key)
{
    if (key == GDK_KEY_Down)
        enter_list(self);
    return key == GDK_KEY_Down;
}

static void quern_function_list_get_property(GObject *object, guint id, GValue *value,
                                             GParamSpec *spec)
{
    g_value_set_string(value, quern_grouping_names[QUERN_FUNCTION_LIST(object)->grouping]);
}

static void quern_function_list_set_property(GObject *object, guint id, const GValue *value,
                                             GParamSpec *spec)
{
    static const char *const labels[] = {N_("Group"), N_("By Object"), N_("By File"),
                                         N_("By Class"), N_("By Cycle")};
    QuernFunctionList *self = QUERN_FUNCTION_LIST(object);
    self->grouping = quern_grouping_from_name(g_value_get_string(value)) % QUERN_N_GROUPINGS;
    gtk_menu_button_set_label(self->group_button, _(labels[self->grouping]));
    g_hash_table_remove_all(self->toggled_groups);
    quern_table_view_scroll_to(self->table_view, 0);
    request_table(self);
    self->must_reveal = self->grouping == QUERN_GROUP_NONE;
}

static void quern_function_list_dispose(GObject *object)
{
    QuernFunctionList *self = QUERN_FUNCTION_LIST(object);
    g_clear_pointer(&self->worker, quern_worker_free);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_FUNCTION_LIST);
    g_clear_object(&self->session);
    quern_scope_clear(&self->requested);
    g_clear_pointer(&self->toggled_groups, g_hash_table_unref);
    g_clear_pointer(&self->open_functions, g_ptr_array_unref);
    G_OBJECT_CLASS(quern_function_list_parent_class)->dispose(object);
}

static void quern_function_list_class_init(QuernFunctionListClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->get_property = quern_function_list_get_property;
    object_class->set_property = quern_function_list_set_property;
    object_class->dispose = quern_function_list_dispose;
    g_object_class_install_property(
        object_class, PROP_GROUPING,
        g_param_spec_string("grouping", NULL, NULL, "none", G_PARAM_READWRITE));
    updated_signal = g_signal_new("updated", QUERN_TYPE_FUNCTION_LIST, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);

    g_type_ensure(QUERN_TYPE_TABLE_VIEW);
    gtk_widget_class_install_property_action(widget_class, "functions.group", "grouping");
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-function-list.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionList, search_entry);
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionList, regex_button);
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionList, search_error);
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionList, group_button);
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionList, table_view);
    gtk_widget_class_bind_template_callback(widget_class, change_search);
    gtk_widget_class_bind_template_callback(widget_class, stop_search);
    gtk_widget_class_bind_template_callback(widget_class, enter_list);
    gtk_widget_class_bind_template_callback(widget_class, press_key_in_search);
    gtk_widget_class_bind_template_callback(widget_class, request_table);
    gtk_widget_class_bind_template_callback(widget_class, select_row);
    gtk_widget_class_bind_template_callback(widget_class, toggle_row);
}

static void quern_function_list_init(QuernFunctionList *self)
{
    self->worker = quern_worker_new(take_table, self);
    self->toggled_groups = new_name_set();
    self->open_functions = g_ptr_array_new_with_free_func((GDestroyNotify)quern_key_free);
    self->toggled_position = QUERN_NONE;
    gtk_widget_init_template(GTK_WIDGET(self));
    quern_table_view_set_sort(self->table_view, (QuernSort){.column = "inclusive"});
}

void quern_function_list_set_session(QuernFunctionList *self, QuernSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "changed", G_CALLBACK(follow_session), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "replaced", G_CALLBACK(start_afresh), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "navigated", G_CALLBACK(reveal_selection), self,
                            G_CONNECT_SWAPPED);
}

void quern_function_list_focus_search(QuernFunctionList *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->search_entry));
    gtk_editable_select_region(GTK_EDITABLE(self->search_entry), 0, -1);
}

QuernProfile *quern_function_list_get_profile(QuernFunctionList *self)
{
    return get_graph(self) ? get_graph(self)->profile : NULL;
}

char *quern_function_list_dup_count(QuernFunctionList *self)
{
    if (!get_table(self))
        return g_strdup("");
    g_autofree char *all = quern_describe_row_count(get_graph(self));
    guint n_matches = quern_function_table_get_n_matches(get_table(self));
    if (n_matches == get_graph(self)->n_present)
        return g_steal_pointer(&all);
    g_autofree char *matches = quern_format_integer(n_matches);
    /* Translators: a number, then a count such as "1,207 functions" */
    return g_strdup_printf(C_("search", "%s of %s"), matches, all);
}
