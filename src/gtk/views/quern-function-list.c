#include "gtk/views/quern-function-list.h"

#include "gtk/widgets/quern-table-view.h"
#include "present/quern-function-table.h"
#include "session/quern-outline.h"

struct _QuernFunctionList {
    GtkBox parent_instance;
    GtkSearchEntry *search_entry;
    GtkToggleButton *regex_button;
    GtkLabel *search_error;
    GtkMenuButton *group_button;
    QuernTableView *table_view;

    QuernSession *session;
    QuernWorker *worker;
    QuernViewContext requested; /* the scope of the last request */
    QuernOutline outline;
    gboolean must_reveal;   /* the selection, once the next table is there */
    guint toggled_position; /* of the row that the next table opens or closes */
};

G_DEFINE_FINAL_TYPE(QuernFunctionList, quern_function_list, GTK_TYPE_BOX)

enum {
    PROP_GROUPING = 1
};

static guint updated_signal;

static QuernFunctionTable *get_table(QuernFunctionList *self)
{
    return (QuernFunctionTable *)quern_table_view_get_table(self->table_view);
}

static QuernNameMatcher *get_filter(QuernFunctionList *self)
{
    return quern_session_get_matcher(self->session);
}

static QuernCosts *get_graph(QuernFunctionList *self)
{
    return get_table(self) ? quern_table_get_context(QUERN_TABLE(get_table(self)))->costs : NULL;
}

static void request_table(QuernFunctionList *self)
{
    const QuernViewContext *context =
        self->session ? quern_session_get_context(self->session) : NULL;
    quern_view_context_clear(&self->requested);
    if (!context) {
        quern_worker_cancel(self->worker);
        quern_table_view_set_table(self->table_view, NULL, NULL);
        g_signal_emit(self, updated_signal, 0);
        return;
    }
    quern_view_context_copy(&self->requested, context);
    quern_outline_request(&self->outline, self->worker, self->session,
                          quern_table_view_get_sort(self->table_view), get_table(self));
}

/* Leaves the highlight on a level or context of the selected function, if it is there. */
static guint show_selection(QuernFunctionList *self)
{
    QuernTable *table = QUERN_TABLE(get_table(self));
    if (!table)
        return QUERN_NONE;
    guint position = quern_session_find_in_table(self->session, table,
                                                 quern_table_view_get_selected(self->table_view));
    quern_table_view_set_selected(self->table_view, position);
    return position;
}

static void reveal_selection(QuernFunctionList *self)
{
    self->must_reveal = quern_worker_is_busy(self->worker);
    if (self->must_reveal || !get_table(self))
        return;
    guint position = show_selection(self);
    QuernViewContext side;
    guint32 function = quern_session_get_subject(self->session, &side);
    const QuernGroups *groups = quern_function_table_get_groups(get_table(self));
    if (position != QUERN_NONE) {
        quern_table_view_scroll_to(self->table_view, position);
    } else if (groups && !get_filter(self) && function != QUERN_NONE) {
        quern_outline_toggle_group(
            &self->outline, get_table(self),
            quern_function_table_find_group(get_table(self), side.costs, function));
        request_table(self);
        self->must_reveal = TRUE;
    }
}

static void take_table(gpointer table, gpointer owner)
{
    QuernFunctionList *self = owner;
    quern_table_view_set_table(self->table_view, table,
                               quern_function_table_explain_emptiness(table));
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
    const QuernViewContext *context = quern_session_get_context(self->session);
    /* What changed in its own code is the cause; inclusive cost only leads to it. */
    if (context && !context->comparison != !self->requested.comparison)
        quern_table_view_set_sort(
            self->table_view, (QuernSort){.column = context->comparison ? "self" : "inclusive"});
    else if (!context || !quern_view_context_equal(context, &self->requested))
        request_table(self);
    show_selection(self);
}

static void start_afresh(QuernFunctionList *self)
{
    g_hash_table_remove_all(self->outline.toggled_groups);
    g_ptr_array_set_size(self->outline.open_functions, 0);
    gtk_editable_set_text(GTK_EDITABLE(self->search_entry), "");
    quern_table_view_scroll_to(self->table_view, 0);
    self->must_reveal = FALSE;
}

static void select_row(QuernFunctionList *self, guint position)
{
    QuernTable *table = QUERN_TABLE(get_table(self));
    const QuernTableRow *row = quern_table_get_row(table, position);
    if (row->function != QUERN_NONE)
        quern_session_select(self->session, quern_table_get_graph(table, row), row->function);
}

static void toggle_row(QuernFunctionList *self, guint position)
{
    if (!quern_outline_toggle_row(&self->outline, get_table(self), position))
        return;
    if (position == quern_table_view_get_selected(self->table_view))
        self->toggled_position = position;
    request_table(self);
}

static void change_search(QuernFunctionList *self)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(self->search_entry));
    g_autoptr(GError) error = NULL;
    QuernNameMatcher *filter =
        *text
            ? quern_name_matcher_new(text, gtk_toggle_button_get_active(self->regex_button), &error)
            : NULL;
    gtk_label_set_text(self->search_error, error ? error->message : "");
    gtk_widget_set_visible(GTK_WIDGET(self->search_error), error != NULL);
    (error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->search_entry),
                                                                     "error");
    /* A half-typed expression leaves the rows as they are, and so does an entry that stays empty.
     */
    if (error || (!filter && !get_filter(self)))
        return;
    quern_session_take_matcher(self->session, filter);
    g_hash_table_remove_all(self->outline.toggled_groups);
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
    g_value_set_string(value, quern_grouping_names[QUERN_FUNCTION_LIST(object)->outline.grouping]);
}

static void quern_function_list_set_property(GObject *object, guint id, const GValue *value,
                                             GParamSpec *spec)
{
    static const char *const labels[] = {N_("Group"), N_("By Object"), N_("By File"),
                                         N_("By Class"), N_("By Cycle")};
    QuernFunctionList *self = QUERN_FUNCTION_LIST(object);
    self->outline.grouping =
        quern_grouping_from_name(g_value_get_string(value)) % QUERN_N_GROUPINGS;
    gtk_menu_button_set_label(self->group_button, _(labels[self->outline.grouping]));
    g_hash_table_remove_all(self->outline.toggled_groups);
    quern_table_view_scroll_to(self->table_view, 0);
    request_table(self);
    self->must_reveal = self->outline.grouping == QUERN_GROUP_NONE;
}

static void quern_function_list_dispose(GObject *object)
{
    QuernFunctionList *self = QUERN_FUNCTION_LIST(object);
    g_clear_pointer(&self->worker, quern_worker_free);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_FUNCTION_LIST);
    g_clear_object(&self->session);
    quern_view_context_clear(&self->requested);
    quern_outline_clear(&self->outline);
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
    quern_outline_init(&self->outline);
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
    return get_table(self) ? quern_function_table_describe_count(get_table(self)) : g_strdup("");
}
