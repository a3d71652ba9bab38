#include "gtk/panes/quern-pane-area.h"

#include "gtk/panes/quern-function-header.h"
#include "gtk/panes/quern-tab-bar.h"
#include "gtk/views/quern-code-view.h"
#include "gtk/views/quern-detail-view.h"
#include "gtk/views/quern-function-list.h"
#include "gtk/views/quern-overview-view.h"
#include "gtk/views/quern-picture-view.h"
#include "gtk/views/quern-tree-view.h"
#include "gtk/widgets/quern-widget.h"

enum {
    AMPLE = 1 << 24, /* pixels, for a plan that is to say only what there is */
    DRAG_THRESHOLD = 12,
};

typedef struct {
    QuernPlannedDivider divider; /* if it has a split */
    const QuernViewInfo *view;
    const QuernViewInfo *target; /* where that would land, or NULL */
    QuernPaneEdge edge;
    QuernArea room;
} Drag;

/* A view is never taken out, so it keeps its focus, its scrolling and its work when it moves. */
struct _QuernPaneArea {
    GtkWidget parent_instance;
    QuernPaneLayout *layout;
    GtkWidget *frames[QUERN_N_VIEWS];
    QuernTabBar *bars[QUERN_N_VIEWS]; /* these two are made when they are needed */
    GtkWidget *lines[QUERN_N_VIEWS];
    GtkWidget *heading;
    GtkWidget *drop_mark;
    QuernPanePlan plan;
    Drag drag;
};

G_DEFINE_FINAL_TYPE(QuernPaneArea, quern_pane_area, GTK_TYPE_WIDGET)

static int measure(gpointer widget, GtkOrientation orientation, int for_size)
{
    int least;
    gtk_widget_measure(widget, orientation, for_size, &least, NULL, NULL, NULL);
    return least;
}

static void place(gpointer widget, QuernArea area)
{
    if (!widget || !gtk_widget_get_visible(widget))
        return;
    int width = MAX(area.width, measure(widget, GTK_ORIENTATION_HORIZONTAL, -1));
    int height = MAX(area.height, measure(widget, GTK_ORIENTATION_VERTICAL, width));
    gtk_widget_size_allocate(widget, &(GtkAllocation){area.x, area.y, width, height}, -1);
}

static void ask_for_nothing(GtkWidget *frame, GtkOrientation orientation, int for_size, int *least,
                            int *natural, int *least_baseline, int *natural_baseline)
{
    *least = *natural = 0;
}

static void fill_frame(GtkWidget *frame, int width, int height, int baseline)
{
    place(gtk_widget_get_first_child(frame), (QuernArea){0, 0, width, height});
}

/* A frame cuts off what its pane is too small for. */
static GtkWidget *add_framed(QuernPaneArea *self, gpointer child)
{
    GtkWidget *frame =
        g_object_new(ADW_TYPE_BIN, "child", child, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    gtk_widget_set_layout_manager(frame, gtk_custom_layout_new(NULL, ask_for_nothing, fill_frame));
    gtk_widget_insert_before(frame, GTK_WIDGET(self), self->drop_mark);
    return frame;
}

static void quern_pane_area_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    QuernPaneArea *self = QUERN_PANE_AREA(widget);
    const QuernPanePlan *plan = &self->plan;
    int bar_height = 1;
    for (guint i = 0; i < QUERN_N_VIEWS && self->bars[i]; i++)
        bar_height = MAX(bar_height, measure(self->bars[i], GTK_ORIENTATION_VERTICAL, -1));
    quern_pane_plan_init(
        &self->plan, self->layout, width, height, bar_height,
        measure(gtk_widget_get_first_child(self->heading), GTK_ORIENTATION_VERTICAL, -1));
    for (guint i = 0; i < plan->n_panes; i++) {
        place(gtk_widget_get_parent(GTK_WIDGET(self->bars[i])), plan->panes[i].bar);
        place(self->frames[plan->panes[i].front - quern_views], plan->panes[i].body);
    }
    for (guint i = 0; i < plan->n_dividers; i++)
        place(self->lines[i], plan->dividers[i].line);
    place(self->heading, plan->heading);
    place(self->drop_mark, self->drag.room);
}

static void follow_layout(QuernPaneArea *self)
{
    QuernPanePlan plan;
    QuernViewSet in_sight = quern_pane_layout_list_in_sight(self->layout);
    quern_pane_plan_init(&plan, self->layout, AMPLE, AMPLE, 1, 1);
    for (guint i = 0; i < QUERN_N_VIEWS; i++) {
        if (i < plan.n_panes && !self->bars[i])
            add_framed(self, self->bars[i] = quern_tab_bar_new(self->layout));
        if (i < plan.n_dividers && !self->lines[i])
            gtk_widget_set_parent(self->lines[i] = gtk_separator_new(GTK_ORIENTATION_HORIZONTAL),
                                  GTK_WIDGET(self));
        if (i < plan.n_panes)
            quern_tab_bar_show(self->bars[i], &plan.panes[i]);
        if (self->bars[i])
            gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->bars[i])),
                                   plan.panes[i].bar.height > 0);
        if (self->lines[i])
            gtk_widget_set_visible(self->lines[i], i < plan.n_dividers);
        gtk_widget_set_visible(self->frames[i], (in_sight >> i & 1) != 0);
    }
    gtk_widget_set_visible(self->heading, plan.heading.height > 0);
    /* The old plan may name regions that are gone. */
    self->plan.n_dividers = self->plan.n_panes = 0;
    self->drag.divider.split = NULL;
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

static void quern_pane_area_set_focus_child(GtkWidget *widget, GtkWidget *child)
{
    QuernPaneArea *self = QUERN_PANE_AREA(widget);
    GTK_WIDGET_CLASS(quern_pane_area_parent_class)->set_focus_child(widget, child);
    for (guint i = 0; child && self->layout && i < QUERN_N_VIEWS; i++)
        if (child == self->frames[i] && gtk_widget_get_visible(child) &&
            quern_pane_layout_get_active(self->layout) != &quern_views[i])
            quern_pane_layout_show(self->layout, &quern_views[i]);
}

static gboolean quern_pane_area_grab_focus(GtkWidget *widget)
{
    QuernPaneArea *self = QUERN_PANE_AREA(widget);
    return gtk_widget_grab_focus(
        GTK_WIDGET(quern_pane_area_get_view(self, quern_pane_layout_get_active(self->layout))));
}

static void show_grip(QuernPaneArea *self, double x, double y)
{
    const QuernPlannedDivider *divider = quern_pane_plan_find_divider(&self->plan, (int)x, (int)y);
    if (!self->drag.divider.split)
        gtk_widget_set_cursor_from_name(GTK_WIDGET(self), !divider ? NULL
                                                          : divider->split->is_stacked
                                                              ? "row-resize"
                                                              : "col-resize");
}

static void begin_drag(QuernPaneArea *self, double x, double y, GtkGesture *gesture)
{
    const QuernPlannedDivider *divider = quern_pane_plan_find_divider(&self->plan, (int)x, (int)y);
    GdkSurface *surface = gdk_event_get_surface(
        gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture)));
    gboolean is_in_menu =
        surface != gtk_native_get_surface(gtk_widget_get_native(GTK_WIDGET(self)));
    self->drag = (Drag){
        .view = quern_tab_bar_find_view(gtk_widget_pick(GTK_WIDGET(self), x, y, GTK_PICK_DEFAULT))};
    if (is_in_menu || (!divider && !self->drag.view)) {
        self->drag.view = NULL;
        gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_DENIED);
    } else if (divider) {
        self->drag = (Drag){.divider = *divider};
        gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    }
}

static void continue_drag(QuernPaneArea *self, double across, double down, GtkGestureDrag *gesture)
{
    Drag *drag = &self->drag;
    double start_x;
    double start_y;
    gtk_gesture_drag_get_start_point(gesture, &start_x, &start_y);
    int x = (int)(start_x + across);
    int y = (int)(start_y + down);
    QuernRegion *split = drag->divider.split;
    if (split) {
        quern_pane_layout_set_share(self->layout, split,
                                    quern_planned_divider_measure(&drag->divider, x, y));
        drag->divider.split = split;
    } else if (drag->view && (drag->target || ABS(across) + ABS(down) > DRAG_THRESHOLD)) {
        const QuernPlannedPane *pane =
            quern_pane_plan_find_drop(&self->plan, x, y, &drag->edge, &drag->room);
        drag->target = pane && pane->tabs != quern_view_set_of(drag->view) ? pane->front : NULL;
        gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
        gtk_widget_set_visible(self->drop_mark, drag->target != NULL);
        gtk_widget_queue_allocate(GTK_WIDGET(self));
    }
}

static void end_drag(QuernPaneArea *self)
{
    Drag drag = self->drag;
    self->drag = (Drag){0};
    gtk_widget_hide(self->drop_mark);
    if (drag.target && quern_pane_layout_move(self->layout, drag.view, drag.target, drag.edge))
        gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void quern_pane_area_dispose(GObject *object)
{
    QuernPaneArea *self = QUERN_PANE_AREA(object);
    if (self->layout)
        g_signal_handlers_disconnect_by_data(self->layout, self);
    g_clear_object(&self->layout);
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self)));)
        gtk_widget_unparent(child);
    G_OBJECT_CLASS(quern_pane_area_parent_class)->dispose(object);
}

static void quern_pane_area_class_init(QuernPaneAreaClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_pane_area_dispose;
    GTK_WIDGET_CLASS(klass)->size_allocate = quern_pane_area_size_allocate;
    GTK_WIDGET_CLASS(klass)->set_focus_child = quern_pane_area_set_focus_child;
    GTK_WIDGET_CLASS(klass)->grab_focus = quern_pane_area_grab_focus;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "panes");
}

static void quern_pane_area_init(QuernPaneArea *self)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    gpointer drags =
        g_object_new(GTK_TYPE_GESTURE_DRAG, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
    quern_follow(self, motion, "motion", show_grip);
    quern_follow(self, drags, "drag-begin", begin_drag);
    quern_follow(self, drags, "drag-update", continue_drag);
    quern_follow(self, drags, "drag-end", end_drag);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), drags);
    self->layout = quern_pane_layout_new();
    self->drop_mark = g_object_new(ADW_TYPE_BIN, "name", "drop-mark", "visible", FALSE,
                                   "can-target", FALSE, NULL);
    gtk_widget_set_parent(self->drop_mark, GTK_WIDGET(self));
}

static void offer_views(QuernPaneArea *self, QuernSession *session)
{
    if (self->layout)
        quern_pane_layout_set_offered(self->layout, quern_views_list_offered(session));
}

void quern_pane_area_set_session(QuernPaneArea *self, QuernSession *session)
{
    g_return_if_fail(!self->heading);

    const GType drawings[QUERN_N_CONTENTS] = {
        [QUERN_CONTENT_FUNCTIONS] = QUERN_TYPE_FUNCTION_LIST,
        [QUERN_CONTENT_TABLE] = QUERN_TYPE_DETAIL_VIEW,
        [QUERN_CONTENT_PARTS] = QUERN_TYPE_DETAIL_VIEW,
        [QUERN_CONTENT_TREE] = QUERN_TYPE_TREE_VIEW,
        [QUERN_CONTENT_PICTURE] = QUERN_TYPE_PICTURE_VIEW,
        [QUERN_CONTENT_LISTING] = QUERN_TYPE_CODE_VIEW,
        [QUERN_CONTENT_OVERVIEW] = QUERN_TYPE_OVERVIEW_VIEW,
    };
    self->heading = add_framed(self, quern_function_header_new(session));
    for (guint i = 0; i < QUERN_N_VIEWS; i++)
        self->frames[i] = add_framed(
            self, quern_view_new(drawings[quern_views[i].content], &quern_views[i], session));
    quern_follow(self, self->layout, "changed", follow_layout);
    quern_follow(self, session, "changed", offer_views);
    follow_layout(self);
}

QuernPaneLayout *quern_pane_area_get_layout(QuernPaneArea *self)
{
    g_return_val_if_fail(QUERN_IS_PANE_AREA(self), NULL);
    return self->layout;
}

QuernView *quern_pane_area_get_view(QuernPaneArea *self, const QuernViewInfo *view)
{
    g_return_val_if_fail(QUERN_IS_PANE_AREA(self), NULL);
    return QUERN_VIEW(gtk_widget_get_first_child(self->frames[view - quern_views]));
}

void quern_pane_area_go_to(QuernPaneArea *self, const QuernViewInfo *view)
{
    g_return_if_fail(QUERN_IS_PANE_AREA(self));
    if (quern_pane_layout_show(self->layout, view))
        gtk_widget_grab_focus(GTK_WIDGET(self));
}
