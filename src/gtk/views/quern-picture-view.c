#include "gtk/views/quern-picture-view.h"

#include "gtk/widgets/quern-canvas.h"
#include "gtk/widgets/quern-crumbs.h"
#include "gtk/widgets/quern-fold-button.h"
#include "gtk/widgets/quern-legend-view.h"
#include "gtk/widgets/quern-saving.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-tree-words.h"

struct _QuernPictureView {
    QuernView parent_instance;
    GtkBox *crumbs;
    GtkWidget *spinner;
    GtkToggleButton *fold_button;
    GtkWidget *stacks_button;
    GtkToggleButton *time_button;
    GtkToggleButton *inverted_button;
    GtkDropDown *flow_chooser;
    GtkWidget *graph_tools;
    GtkWidget *options_button;
    GtkSpinButton *callers_spin;
    GtkSpinButton *callees_spin;
    GtkSpinButton *percent_spin;
    GtkDropDown *direction_chooser;
    GtkScrolledWindow *scroller;
    QuernCanvas *canvas;
    GtkLabel *placeholder;
    QuernLegendView *legend;
};

QUERN_DEFINE_SUBCLASS(QuernPictureView, quern_picture_view, QUERN_TYPE_VIEW)

static void show_legend(QuernPictureView *self)
{
    QuernPicture *picture = quern_canvas_get_picture(self->canvas);
    const QuernTree *tree = quern_picture_model_get_tree(quern_view_get_model(self));
    const QuernNameMatcher *matcher = quern_session_get_matcher(quern_view_get_session(self));
    quern_legend_view_set_legend(self->legend, picture ? quern_picture_make_legend(picture, matcher)
                                                       : quern_legend_new());
    gtk_widget_set_visible(self->stacks_button, tree && quern_tree_would_gain_by_stacks(tree));
    gtk_widget_set_tooltip_text(
        GTK_WIDGET(self->legend),
        tree && quern_tree_has_estimates(tree) ? quern_flow_explain_estimates(tree->flow) : NULL);
}

static void show_controls(QuernPictureView *self)
{
    const QuernPictureQuery *query = quern_picture_model_get_query(quern_view_get_model(self));
    const QuernViewContext *context = quern_session_get_context(quern_view_get_session(self));
    gboolean is_treemap = query->kind == QUERN_PICTURE_TREEMAP;
    gboolean is_busy = quern_view_model_is_busy(quern_view_get_model(self));
    if (is_treemap)
        gtk_drop_down_set_selected(self->flow_chooser, query->tree.kind);
    gtk_widget_set_visible(GTK_WIDGET(self->flow_chooser),
                           is_treemap && context && context->costs->has_calls);
    gtk_widget_set_visible(GTK_WIDGET(self->time_button),
                           quern_picture_model_has_order(quern_view_get_model(self)));
    /* It keeps its room, or the canvas would be resized by its own request. */
    gtk_widget_set_child_visible(self->spinner, is_busy);
    gtk_spinner_set_spinning(GTK_SPINNER(self->spinner), is_busy);
}

static void show(QuernView *view, gboolean is_new)
{
    QuernPictureView *self = QUERN_PICTURE_VIEW(view);
    const char *emptiness = quern_view_model_get_emptiness(quern_view_get_model(self));
    quern_label_show(self->placeholder, emptiness);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "picture.export",
                                  quern_canvas_get_picture(self->canvas) && !emptiness);
    quern_crumbs_fill(self->crumbs, quern_picture_model_get_tree(quern_view_get_model(self)),
                      "picture.go-back");
    quern_fold_button_show(self->fold_button,
                           quern_picture_model_get_tree(quern_view_get_model(self)));
    show_controls(self);
    show_legend(self);
}

static void choose_flow(QuernPictureView *self)
{
    quern_picture_model_set_flow(quern_view_get_model(self),
                                 gtk_toggle_button_get_active(self->inverted_button)
                                     ? QUERN_FLOW_CALLERS
                                     : gtk_drop_down_get_selected(self->flow_chooser));
}

static void choose_order(QuernPictureView *self)
{
    quern_picture_model_set_by_time(quern_view_get_model(self),
                                    gtk_toggle_button_get_active(self->time_button));
}

static void choose_detail(QuernPictureView *self)
{
    quern_picture_model_set_detail(quern_view_get_model(self),
                                   (guint)gtk_spin_button_get_value_as_int(self->callers_spin),
                                   (guint)gtk_spin_button_get_value_as_int(self->callees_spin),
                                   gtk_spin_button_get_value(self->percent_spin) / 100,
                                   gtk_drop_down_get_selected(self->direction_chooser) == 1);
}

static void go_back(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_picture_model_zoom_to(quern_view_get_model(widget), g_variant_get_uint32(parameter));
    gtk_widget_grab_focus(widget);
}

static void zoom_canvas(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_canvas_zoom(QUERN_PICTURE_VIEW(widget)->canvas, g_variant_get_double(parameter));
}

static void export_picture(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_save_picture(widget, quern_canvas_get_picture(QUERN_PICTURE_VIEW(widget)->canvas));
}

static GtkWidget *set_up(QuernView *view, const QuernViewInfo *info)
{
    QuernPictureView *self = QUERN_PICTURE_VIEW(view);
    QuernPictureKind kind = info->variant;
    QuernPictureQuery standard = quern_picture_query_make(kind);
    quern_canvas_set_model(self->canvas, quern_view_get_model(self));
    gtk_spin_button_set_value(self->callers_spin, standard.depths[QUERN_CALLERS]);
    gtk_spin_button_set_value(self->callees_spin, standard.depths[QUERN_CALLEES]);
    gtk_spin_button_set_value(self->percent_spin, standard.min_share * 100);
    gtk_widget_set_visible(GTK_WIDGET(self->inverted_button), kind == QUERN_PICTURE_FLAME);
    gtk_widget_set_visible(self->graph_tools, quern_picture_kind_is_graph(kind));
    gtk_widget_set_visible(self->options_button, kind == QUERN_PICTURE_GRAPH);
    gtk_scrolled_window_set_policy(
        self->scroller,
        quern_picture_kind_is_graph(kind) ? GTK_POLICY_AUTOMATIC : GTK_POLICY_EXTERNAL,
        kind == QUERN_PICTURE_TREEMAP ? GTK_POLICY_EXTERNAL : GTK_POLICY_AUTOMATIC);
    quern_fold_button_set_up(self->fold_button, quern_view_get_session(self));
    quern_widget_set_label(self->canvas, _(info->title));
    quern_follow(self, quern_view_get_model(self), "started", show_controls);
    quern_follow(self, quern_view_get_session(self), "searched", show_legend);
    return GTK_WIDGET(self->canvas);
}

static void quern_picture_view_class_init(QuernPictureViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    QUERN_VIEW_CLASS(klass)->set_up = set_up;
    QUERN_VIEW_CLASS(klass)->show = show;
    g_type_ensure(QUERN_TYPE_CANVAS);
    g_type_ensure(QUERN_TYPE_LEGEND_VIEW);
    gtk_widget_class_install_action(widget_class, "picture.go-back", "u", go_back);
    gtk_widget_class_install_action(widget_class, "picture.zoom", "d", zoom_canvas);
    gtk_widget_class_install_action(widget_class, "picture.export", NULL, export_picture);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_s, GDK_CONTROL_MASK, "picture.export",
                                        NULL);

    QUERN_SET_TEMPLATE("picture-view");
    QUERN_BIND_CHILDREN(QuernPictureView, crumbs, spinner, fold_button, inverted_button,
                        flow_chooser);
    QUERN_BIND_CHILDREN(QuernPictureView, graph_tools, callers_spin, callees_spin, percent_spin);
    QUERN_BIND_CHILDREN(QuernPictureView, direction_chooser, scroller, canvas, placeholder, legend);
    QUERN_BIND_CHILDREN(QuernPictureView, options_button, time_button, stacks_button);
    QUERN_BIND_CALLBACKS(choose_flow, choose_order, choose_detail);
}
