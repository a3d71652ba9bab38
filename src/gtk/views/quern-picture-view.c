#include "gtk/views/quern-picture-view.h"

#include "base/quern-worker.h"
#include "gtk/widgets/quern-crumbs.h"
#include "gtk/widgets/quern-legend-view.h"
#include "gtk/widgets/quern-saving.h"
#include "present/quern-tree-words.h"
#include "session/quern-anchor.h"

struct _QuernPictureView {
    GtkBox parent_instance;
    GtkBox *crumbs;
    GtkWidget *spinner;
    GtkToggleButton *inverted_button;
    GtkDropDown *flow_chooser;
    GtkWidget *graph_tools;
    GtkSpinButton *callers_spin;
    GtkSpinButton *callees_spin;
    GtkSpinButton *percent_spin;
    GtkDropDown *direction_chooser;
    GtkScrolledWindow *scroller;
    QuernCanvas *canvas;
    GtkLabel *placeholder;
    QuernLegendView *legend;

    QuernSession *session;
    QuernWorker *worker;
    QuernPictureKind kind;
    QuernAnchor anchor;
    GArray *zoom;
    QuernPictureQuery *requested;
    gboolean has_new_subject;
};

G_DEFINE_FINAL_TYPE(QuernPictureView, quern_picture_view, GTK_TYPE_BOX)

static const QuernScene *get_scene(QuernPictureView *self)
{
    QuernPicture *picture = quern_canvas_get_picture(self->canvas);
    return picture ? quern_picture_get_scene(picture) : NULL;
}

static void show_marks(QuernPictureView *self)
{
    const QuernScene *scene = get_scene(self);
    QuernNameMatcher *filter = quern_session_get_matcher(self->session);
    quern_canvas_set_filter(self->canvas, filter);
    quern_canvas_set_selected(self->canvas, scene ? quern_session_find_selected(
                                                        self->session, scene->query->context.costs)
                                                  : QUERN_NONE);
}

static void show_legend(QuernPictureView *self)
{
    QuernPicture *picture = quern_canvas_get_picture(self->canvas);
    const QuernScene *scene = get_scene(self);
    quern_legend_view_set_legend(
        self->legend,
        picture ? quern_picture_make_legend(picture, quern_session_get_matcher(self->session))
                : quern_legend_new());
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->legend),
                                scene && scene->tree && quern_tree_has_estimates(scene->tree)
                                    ? quern_flow_explain_estimates(scene->tree->flow)
                                    : NULL);
    show_marks(self);
}

/* It keeps its room, since a request can come in the middle of a layout. */
static void show_busy(QuernPictureView *self, gboolean is_busy)
{
    gtk_widget_set_child_visible(self->spinner, is_busy);
    gtk_spinner_set_spinning(GTK_SPINNER(self->spinner), is_busy);
}

static void take_picture(gpointer picture, gpointer owner)
{
    QuernPictureView *self = owner;
    quern_canvas_set_picture(self->canvas, picture, self->has_new_subject || !get_scene(self));
    self->has_new_subject = FALSE;
    const QuernScene *scene = get_scene(self);
    const char *notice = scene ? scene->notice : NULL;
    gtk_label_set_text(self->placeholder, notice ? notice : "");
    gtk_widget_set_visible(GTK_WIDGET(self->placeholder), notice != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "picture.export", scene && !notice);
    gtk_widget_set_visible(GTK_WIDGET(self->flow_chooser),
                           self->kind == QUERN_PICTURE_TREEMAP && scene &&
                               quern_costs_has_calls(scene->query->context.costs));
    show_busy(self, FALSE);
    quern_crumbs_fill(self->crumbs, scene ? scene->tree : NULL, "picture.go-back");
    show_legend(self);
}

static gpointer make_picture(gpointer query)
{
    return quern_picture_new(query, g_cancellable_get_current());
}

static QuernPictureQuery *read_controls(QuernPictureView *self, const QuernViewContext *context)
{
    QuernPictureQuery query = quern_picture_query_make(self->kind);
    query.tree = (QuernTreeQuery){.kind = gtk_toggle_button_get_active(self->inverted_button)
                                              ? QUERN_FLOW_CALLERS
                                              : gtk_drop_down_get_selected(self->flow_chooser),
                                  .root = quern_anchor_get_root(&self->anchor, self->session),
                                  .widens_entry_point = TRUE,
                                  .zoom = self->zoom};
    query.depths[QUERN_CALLERS] = (guint)gtk_spin_button_get_value_as_int(self->callers_spin);
    query.depths[QUERN_CALLEES] = (guint)gtk_spin_button_get_value_as_int(self->callees_spin);
    query.min_share = gtk_spin_button_get_value(self->percent_spin) / 100;
    query.is_sideways = gtk_drop_down_get_selected(self->direction_chooser) == 1;
    quern_canvas_fit_query(self->canvas, &query);
    return quern_picture_query_copy(&query, context);
}

static void request_picture(QuernPictureView *self)
{
    if (!self->session)
        return;
    const QuernViewContext *context = quern_session_get_context(self->session);
    gboolean is_shown = gtk_widget_get_mapped(GTK_WIDGET(self));
    /* Out of sight, an old picture would keep its profile in memory. */
    if (!context ||
        (!is_shown && self->requested && self->requested->context.costs != context->costs)) {
        quern_worker_cancel(self->worker);
        g_clear_pointer(&self->requested, quern_picture_query_free);
        take_picture(NULL, self);
    }
    if (!context || !is_shown)
        return;
    g_autoptr(QuernPictureQuery) query = read_controls(self, context);
    show_marks(self);
    if (query->width <= 0 || query->height <= 0 ||
        (self->requested && quern_picture_query_equal(query, self->requested)))
        return;
    QuernPictureQuery *request = quern_picture_query_copy(query, context);
    if (get_scene(self) && get_scene(self)->tree)
        request->tree.flow = g_object_ref(get_scene(self)->tree->flow);
    quern_worker_run(self->worker, make_picture, request, (GDestroyNotify)quern_picture_query_free);
    show_busy(self, TRUE);
    g_clear_pointer(&self->requested, quern_picture_query_free);
    self->requested = g_steal_pointer(&query);
}

static void change_subject(QuernPictureView *self)
{
    g_array_set_size(self->zoom, 0);
    self->has_new_subject = TRUE;
    request_picture(self);
}

static void follow_navigation(QuernPictureView *self)
{
    if (quern_anchor_follow(&self->anchor))
        change_subject(self);
}

static void zoom_to(QuernPictureView *self, guint32 node)
{
    const QuernScene *scene = get_scene(self);
    if (!scene || !scene->tree)
        return;
    if (node == QUERN_NONE)
        quern_anchor_hold(&self->anchor, scene->query->context.costs, QUERN_NONE);
    g_array_unref(self->zoom);
    self->zoom = quern_tree_dup_path(scene->tree, node == QUERN_NONE ? 0 : node);
    self->has_new_subject = TRUE;
    request_picture(self);
}

static void go_back(GtkWidget *widget, const char *action, GVariant *parameter)
{
    zoom_to(QUERN_PICTURE_VIEW(widget), g_variant_get_uint32(parameter));
    gtk_widget_grab_focus(widget);
}

static void go_up(QuernPictureView *self)
{
    const QuernScene *scene = get_scene(self);
    if (scene && scene->tree)
        zoom_to(self, quern_tree_get_node(scene->tree, scene->tree->focus)->parent);
}

static void choose_shape(QuernPictureView *self, guint index)
{
    g_autoptr(QuernPicture) picture = g_object_ref(quern_canvas_get_picture(self->canvas));
    const QuernPictureQuery *query = quern_picture_get_scene(picture)->query;
    guint32 function = quern_picture_get_shape(picture, index)->function;
    if (function != QUERN_NONE)
        quern_anchor_select(&self->anchor, self->session, query->context.costs, query->tree.root,
                            function);
}

static void activate_shape(QuernPictureView *self, guint index)
{
    const QuernScene *scene = get_scene(self);
    const QuernShape *shape =
        quern_picture_get_shape(quern_canvas_get_picture(self->canvas), index);
    const QuernTreeNode *node = scene->tree ? quern_tree_get_node(scene->tree, shape->item) : NULL;
    if (node)
        zoom_to(self, node->kind == QUERN_TREE_REST ? node->parent : shape->item);
    else if (shape->function != QUERN_NONE)
        quern_session_select(self->session, scene->query->context.costs, shape->function);
}

static void zoom_canvas(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_canvas_zoom(QUERN_PICTURE_VIEW(widget)->canvas, g_variant_get_double(parameter));
}

static void export_picture(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_save_picture(widget, quern_canvas_get_picture(QUERN_PICTURE_VIEW(widget)->canvas));
}

static gboolean quern_picture_view_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(QUERN_PICTURE_VIEW(widget)->canvas));
}

static void quern_picture_view_dispose(GObject *object)
{
    QuernPictureView *self = QUERN_PICTURE_VIEW(object);
    g_clear_pointer(&self->worker, quern_worker_free);
    if (self->session)
        g_signal_handlers_disconnect_by_data(self->session, self);
    g_clear_object(&self->session);
    g_clear_pointer(&self->requested, quern_picture_query_free);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_PICTURE_VIEW);
    g_clear_pointer(&self->zoom, g_array_unref);
    quern_anchor_clear(&self->anchor);
    G_OBJECT_CLASS(quern_picture_view_parent_class)->dispose(object);
}

static void quern_picture_view_class_init(QuernPictureViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_picture_view_dispose;
    widget_class->grab_focus = quern_picture_view_grab_focus;
    g_type_ensure(QUERN_TYPE_CANVAS);
    g_type_ensure(QUERN_TYPE_LEGEND_VIEW);
    gtk_widget_class_install_action(widget_class, "picture.go-back", "u", go_back);
    gtk_widget_class_install_action(widget_class, "picture.zoom", "d", zoom_canvas);
    gtk_widget_class_install_action(widget_class, "picture.export", NULL, export_picture);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_s, GDK_CONTROL_MASK, "picture.export",
                                        NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-picture-view.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, crumbs);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, spinner);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, inverted_button);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, flow_chooser);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, graph_tools);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, callers_spin);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, callees_spin);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, percent_spin);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, direction_chooser);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, scroller);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, canvas);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, placeholder);
    gtk_widget_class_bind_template_child(widget_class, QuernPictureView, legend);
    gtk_widget_class_bind_template_callback(widget_class, change_subject);
    gtk_widget_class_bind_template_callback(widget_class, request_picture);
    gtk_widget_class_bind_template_callback(widget_class, choose_shape);
    gtk_widget_class_bind_template_callback(widget_class, activate_shape);
    gtk_widget_class_bind_template_callback(widget_class, go_up);
}

static void quern_picture_view_init(QuernPictureView *self)
{
    QuernPictureQuery standard = quern_picture_query_make(QUERN_PICTURE_GRAPH);
    self->worker = quern_worker_new(take_picture, self);
    self->zoom = g_array_new(FALSE, FALSE, sizeof(guint64));
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_spin_button_set_value(self->callers_spin, standard.depths[QUERN_CALLERS]);
    gtk_spin_button_set_value(self->callees_spin, standard.depths[QUERN_CALLEES]);
    gtk_spin_button_set_value(self->percent_spin, standard.min_share * 100);
    g_signal_connect_after(self, "map", G_CALLBACK(request_picture), NULL);
}

void quern_picture_view_set_up(QuernPictureView *self, QuernSession *session, QuernPictureKind kind)
{
    static const char *const names[] = {N_("Flame Graph"), N_("Treemap"), N_("Call Graph")};
    self->kind = kind;
    self->session = g_object_ref(session);
    gtk_widget_set_visible(GTK_WIDGET(self->inverted_button), kind == QUERN_PICTURE_FLAME);
    gtk_widget_set_visible(self->graph_tools, kind == QUERN_PICTURE_GRAPH);
    gtk_scrolled_window_set_policy(
        self->scroller, kind == QUERN_PICTURE_GRAPH ? GTK_POLICY_AUTOMATIC : GTK_POLICY_EXTERNAL,
        kind == QUERN_PICTURE_TREEMAP ? GTK_POLICY_EXTERNAL : GTK_POLICY_AUTOMATIC);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->canvas), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(names[kind]), -1);
    g_signal_connect_swapped(session, "changed", G_CALLBACK(request_picture), self);
    g_signal_connect_swapped(session, "navigated", G_CALLBACK(follow_navigation), self);
    g_signal_connect_swapped(session, "replaced", G_CALLBACK(follow_navigation), self);
    g_signal_connect_swapped(session, "searched", G_CALLBACK(show_legend), self);
}

void quern_picture_view_show_place(QuernPictureView *self, guint64 id)
{
    gtk_drop_down_set_selected(self->flow_chooser, QUERN_FLOW_PLACES);
    g_array_append_val(g_array_set_size(self->zoom, 0), id);
    request_picture(self);
}
