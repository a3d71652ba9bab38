#include "gtk/widgets/quern-scroll-keeper.h"

enum {
    STEADY_FRAMES = 6,
    MAX_FRAMES = 90, /* for a position that the content no longer has */
};

typedef struct {
    QuernViewModel *model;
    double x;
    double y;
    guint n_frames; /* since the content came */
    guint n_steady;
    guint tick;
    guint last_put;
    gboolean is_holding;
} Keeper;

static Keeper *get_keeper(gpointer view)
{
    return g_object_get_data(view, "scroll-keeper");
}

static void hold(GtkWidget *view);

static void let_go(GtkWidget *view)
{
    Keeper *self = get_keeper(view);
    if (self->tick)
        gtk_widget_remove_tick_callback(view, self->tick);
    g_clear_handle_id(&self->last_put, g_source_remove);
    if (self->is_holding && gtk_widget_get_frame_clock(view))
        g_signal_handlers_disconnect_by_func(gtk_widget_get_frame_clock(view), hold, view);
    *self = (Keeper){.model = self->model, .x = self->x, .y = self->y};
}

/* Returns whether it was there already. */
static gboolean put(GtkAdjustment *adjustment, double value)
{
    gboolean is_there = ABS(gtk_adjustment_get_value(adjustment) - value) < 1;
    if (!is_there)
        gtk_adjustment_set_value(adjustment, value);
    return is_there;
}

/* A view scrolls to its start at idle, and slow frames leave it no idle time until they stop. */
static gboolean put_after_the_view(gpointer view)
{
    Keeper *self = get_keeper(view);
    put(gtk_scrollable_get_hadjustment(view), self->x);
    put(gtk_scrollable_get_vadjustment(view), self->y);
    self->last_put = 0;
    return G_SOURCE_REMOVE;
}

/* Only just after a frame does a list know where its rows are. */
static void hold(GtkWidget *view)
{
    Keeper *self = get_keeper(view);
    QuernSession *session = quern_view_model_get_session(self->model);
    if (quern_view_model_is_busy(self->model) || quern_session_is_busy(session)) {
        self->n_frames = self->n_steady = 0;
        return;
    }
    gboolean is_across = put(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(view)), self->x);
    gboolean is_down = put(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view)), self->y);
    self->n_steady = is_across && is_down ? self->n_steady + 1 : 0;
    if (!quern_session_get_inline_progress(session) &&
        (self->n_steady >= STEADY_FRAMES || ++self->n_frames >= MAX_FRAMES)) {
        let_go(view);
        self->last_put = g_idle_add_full(G_PRIORITY_LOW, put_after_the_view, view, NULL);
    }
}

/* It goes on, so that frames keep coming. */
static gboolean await_frames(GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
    Keeper *self = data;
    if (!self->is_holding && gtk_widget_get_mapped(view)) {
        self->is_holding = TRUE;
        quern_follow(view, clock, "after-paint", hold);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean watch_input(GtkWidget *view, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    if (type == GDK_SCROLL || type == GDK_BUTTON_PRESS || type == GDK_KEY_PRESS ||
        type == GDK_TOUCH_BEGIN)
        let_go(view);
    return GDK_EVENT_PROPAGATE;
}

static Keeper *attach(GtkScrollable *view, QuernViewModel *model)
{
    Keeper *self = g_new0(Keeper, 1);
    gpointer input = g_object_new(GTK_TYPE_EVENT_CONTROLLER_LEGACY, "propagation-phase",
                                  GTK_PHASE_CAPTURE, NULL);
    g_object_set_data_full(G_OBJECT(view), "scroll-keeper", self, g_free);
    g_signal_connect(view, "unmap", G_CALLBACK(let_go), NULL);
    quern_follow(view, input, "event", watch_input);
    gtk_widget_add_controller(gtk_widget_get_parent(GTK_WIDGET(view)), input);
    quern_follow(view, quern_view_model_get_session(model), "navigated", let_go);
    quern_follow(view, quern_view_model_get_session(model), "replaced", let_go);
    return self;
}

void quern_scroll_keeper_hold(GtkScrollable *view, QuernViewModel *model, double x, double y)
{
    g_return_if_fail(GTK_IS_SCROLLABLE(view));
    Keeper *self = get_keeper(view) ? get_keeper(view) : attach(view, model);
    let_go(GTK_WIDGET(view));
    *self =
        (Keeper){model, x, y,
                 .tick = gtk_widget_add_tick_callback(GTK_WIDGET(view), await_frames, self, NULL)};
}
