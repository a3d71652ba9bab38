#include "gtk/views/quern-tree-view.h"

#include "gtk/widgets/quern-crumbs.h"
#include "gtk/widgets/quern-table-view.h"
#include "present/quern-reach-table.h"
#include "present/quern-tree-table.h"
#include "session/quern-anchor.h"
#include "session/quern-requests.h"

/* In the order of the chooser. */
enum {
    TOP_DOWN,
    BOTTOM_UP,
    ALL_CALLEES,
    ALL_CALLERS,
};

struct _QuernTreeView {
    GtkBox parent_instance;
    GtkBox *crumbs;
    GtkDropDown *mode_chooser;
    GtkWidget *hot_button;
    QuernTableView *table_view;

    QuernSession *session;
    QuernWorker *worker;
    QuernAnchor anchor;
    QuernTreeQuery query; /* of the next table */
    gboolean has_new_subject;
    gboolean wants_focus; /* once there are rows */
};

G_DEFINE_FINAL_TYPE(QuernTreeView, quern_tree_view, GTK_TYPE_BOX)

static QuernTree *get_tree(QuernTreeView *self)
{
    QuernTable *table = quern_table_view_get_table(self->table_view);
    return QUERN_IS_TREE_TABLE(table) ? quern_tree_table_get_tree(QUERN_TREE_TABLE(table)) : NULL;
}

/* 0 if the row is no node. */
static guint64 get_id(QuernTreeView *self, guint position)
{
    QuernTable *table = quern_table_view_get_table(self->table_view);
    return get_tree(self) && position != QUERN_NONE
               ? quern_tree_get_node(get_tree(self), quern_table_get_row(table, position)->item)->id
               : 0;
}

static void show_table(QuernTreeView *self, QuernTable *table, const char *placeholder)
{
    quern_table_view_set_table(self->table_view, table, placeholder);
    quern_crumbs_fill(self->crumbs, get_tree(self), "tree.go-back");
    gtk_widget_set_sensitive(self->hot_button, get_tree(self) != NULL);
}

static void request_table(QuernTreeView *self)
{
    if (!self->session)
        return;
    const QuernViewContext *context = quern_session_get_context(self->session);
    guint mode = gtk_drop_down_get_selected(self->mode_chooser);
    self->query.kind =
        mode == TOP_DOWN || mode == ALL_CALLEES ? QUERN_FLOW_CALLEES : QUERN_FLOW_CALLERS;
    const char *absence = context ? quern_tree_explain_absence(context, self->query.kind) : NULL;
    if (!context || absence || !gtk_widget_get_mapped(GTK_WIDGET(self))) {
        quern_worker_cancel(self->worker);
        g_clear_object(&self->query.flow);
        show_table(self, NULL, absence);
        return;
    }
    self->query.root = quern_anchor_get_root(&self->anchor, self->session);
    if (mode >= ALL_CALLEES && self->query.root == QUERN_NONE)
        self->query.root = quern_session_get_selected(self->session);
    quern_request_paths(self->worker, context, &self->query,
                        mode >= ALL_CALLEES ? QUERN_PATHS_FLAT_TABLE : QUERN_PATHS_TREE_TABLE,
                        quern_table_view_get_sort(self->table_view));
}

static void take_tree(QuernTreeView *self, QuernTreeTable *table, guint64 highlighted)
{
    QuernTree *tree = quern_tree_table_get_tree(table);
    gboolean moves =
        self->query.opens_hot_path && !self->has_new_subject && tree->hot_end != QUERN_NONE;
    g_set_object(&self->query.flow, tree->flow);
    quern_tree_query_keep_hot_path(&self->query, tree);
    guint position = quern_tree_table_find(
        table, moves ? quern_tree_get_node(tree, tree->hot_end)->id : highlighted);
    quern_table_view_set_selected(self->table_view, position);
    if (moves)
        quern_table_view_scroll_to(self->table_view, position);
}

static void take_table(gpointer table, gpointer owner)
{
    QuernTreeView *self = owner;
    guint64 highlighted = get_id(self, quern_table_view_get_selected(self->table_view));
    show_table(self, table,
               self->query.kind == QUERN_FLOW_CALLERS
                   ? _("Nothing in the profile calls this function.")
                   : _("This function calls no other."));
    if (QUERN_IS_TREE_TABLE(table)) {
        take_tree(self, table, highlighted);
    } else {
        g_set_object(&self->query.flow, quern_reach_table_get_flow(table));
        quern_table_view_set_selected(
            self->table_view, quern_session_find_in_table(self->session, table, QUERN_NONE));
    }
    if (self->has_new_subject)
        quern_table_view_scroll_to(self->table_view, 0);
    if (self->wants_focus && quern_table_view_get_selected(self->table_view) == QUERN_NONE)
        quern_table_view_set_selected(self->table_view, 0);
    if (self->wants_focus)
        gtk_widget_grab_focus(GTK_WIDGET(self->table_view));
    self->has_new_subject = self->wants_focus = FALSE;
}

static void change_subject(QuernTreeView *self)
{
    g_array_set_size(self->query.open, 0);
    self->query.opens_hot_path = FALSE;
    self->has_new_subject = TRUE;
    request_table(self);
}

static void follow_navigation(QuernTreeView *self)
{
    if (quern_anchor_follow(&self->anchor))
        change_subject(self);
}

static void follow_session(QuernTreeView *self)
{
    QuernTable *table = quern_table_view_get_table(self->table_view);
    if (!self->anchor.is_selecting || !table ||
        !quern_view_context_equal(quern_table_get_context(table),
                                  quern_session_get_context(self->session)))
        request_table(self);
}

static void open_hot_path(QuernTreeView *self)
{
    self->query.opens_hot_path = TRUE;
    self->query.hot_path_start = get_id(self, quern_table_view_get_selected(self->table_view));
    request_table(self);
}

static gboolean press_key(QuernTreeView *self, guint key)
{
    gboolean is_star = key == GDK_KEY_asterisk || key == GDK_KEY_KP_Multiply;
    if (is_star && get_tree(self))
        open_hot_path(self);
    return is_star;
}

static void toggle_row(QuernTreeView *self, guint position)
{
    quern_tree_toggle_id(self->query.open, get_id(self, position));
    request_table(self);
}

static void select_row(QuernTreeView *self, guint position)
{
    g_autoptr(QuernTable) table = g_object_ref(quern_table_view_get_table(self->table_view));
    const QuernCosts *costs = quern_table_get_context(table)->costs;
    guint32 function = quern_table_get_row(table, position)->function;
    if (function != QUERN_NONE && costs == quern_session_get_context(self->session)->costs)
        quern_anchor_select(&self->anchor, self->session, costs, self->query.root, function);
}

static void activate_row(QuernTreeView *self, guint position)
{
    g_autoptr(QuernTable) table = g_object_ref(quern_table_view_get_table(self->table_view));
    guint32 function = quern_table_get_row(table, position)->function;
    if (function != QUERN_NONE)
        quern_session_select(self->session, quern_table_get_context(table)->costs, function);
}

static void go_back(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernTreeView *self = QUERN_TREE_VIEW(widget);
    if (g_variant_get_uint32(parameter) == QUERN_NONE)
        quern_anchor_hold(&self->anchor, NULL, QUERN_NONE);
    change_subject(self);
}

static gboolean quern_tree_view_grab_focus(GtkWidget *widget)
{
    QuernTreeView *self = QUERN_TREE_VIEW(widget);
    self->wants_focus = quern_worker_is_busy(self->worker);
    return gtk_widget_grab_focus(GTK_WIDGET(self->table_view));
}

static void quern_tree_view_dispose(GObject *object)
{
    QuernTreeView *self = QUERN_TREE_VIEW(object);
    g_clear_pointer(&self->worker, quern_worker_free);
    if (self->session)
        g_signal_handlers_disconnect_by_data(self->session, self);
    g_clear_object(&self->session);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_TREE_VIEW);
    quern_tree_query_clear(&self->query);
    quern_anchor_clear(&self->anchor);
    G_OBJECT_CLASS(quern_tree_view_parent_class)->dispose(object);
}

static void quern_tree_view_class_init(QuernTreeViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_tree_view_dispose;
    widget_class->grab_focus = quern_tree_view_grab_focus;
    g_type_ensure(QUERN_TYPE_TABLE_VIEW);
    gtk_widget_class_install_action(widget_class, "tree.go-back", "u", go_back);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-tree-view.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernTreeView, crumbs);
    gtk_widget_class_bind_template_child(widget_class, QuernTreeView, mode_chooser);
    gtk_widget_class_bind_template_child(widget_class, QuernTreeView, hot_button);
    gtk_widget_class_bind_template_child(widget_class, QuernTreeView, table_view);
    gtk_widget_class_bind_template_callback(widget_class, change_subject);
    gtk_widget_class_bind_template_callback(widget_class, request_table);
    gtk_widget_class_bind_template_callback(widget_class, open_hot_path);
    gtk_widget_class_bind_template_callback(widget_class, press_key);
    gtk_widget_class_bind_template_callback(widget_class, toggle_row);
    gtk_widget_class_bind_template_callback(widget_class, select_row);
    gtk_widget_class_bind_template_callback(widget_class, activate_row);
}

static void quern_tree_view_init(QuernTreeView *self)
{
    self->worker = quern_worker_new(take_table, self);
    self->query = (QuernTreeQuery){.open = g_array_new(FALSE, FALSE, sizeof(guint64)),
                                   .widens_entry_point = TRUE};
    gtk_widget_init_template(GTK_WIDGET(self));
    quern_table_view_set_sort(self->table_view, (QuernSort){.column = "cost"});
    g_signal_connect_after(self, "map", G_CALLBACK(request_table), NULL);
}

void quern_tree_view_set_session(QuernTreeView *self, QuernSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_swapped(session, "changed", G_CALLBACK(follow_session), self);
    g_signal_connect_swapped(session, "navigated", G_CALLBACK(follow_navigation), self);
    g_signal_connect_swapped(session, "replaced", G_CALLBACK(follow_navigation), self);
}
