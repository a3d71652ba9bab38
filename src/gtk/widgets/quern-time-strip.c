#include "gtk/widgets/quern-time-strip.h"

#include "gtk/widgets/quern-widget.h"
#include "present/quern-sample-words.h"
#include "session/quern-activity-model.h"

#include <math.h>

enum {
    MAX_TRACKS = 5,
    MARGIN = 12,
    PADDING = 4,
    LABEL_LINES = 7, /* its width, in heights of a line */
    TICK_LINES = 6,  /* the least room for a time, in the same */
    LEAST_DRAG = 4,
};

struct _QuernTimeStrip {
    GtkWidget parent_instance;
    QuernViewModel *model;
    gboolean is_dragging;
    double drag[2]; /* its ends, as shares of the run */
};

G_DEFINE_FINAL_TYPE(QuernTimeStrip, quern_time_strip, GTK_TYPE_WIDGET)

typedef struct {
    GtkSnapshot *snapshot;
    PangoLayout *text;
    GdkRGBA ink;
    GdkRGBA accent;
    graphene_rect_t room; /* of the tracks */
} Painter;

static const QuernActivity *get_activity(const QuernTimeStrip *self)
{
    return self->model ? quern_view_model_get_content(self->model) : NULL;
}

static int measure_line(QuernTimeStrip *self)
{
    g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
    int height;
    pango_layout_get_pixel_size(text, NULL, &height);
    return height;
}

/* The times take a line above it, and the tracks share a spare one. */
static graphene_rect_t find_room(QuernTimeStrip *self)
{
    int line = measure_line(self);
    int left = MARGIN + LABEL_LINES * line;
    guint n_lines = get_activity(self) ? get_activity(self)->tracks->len + 1 : 0;
    return GRAPHENE_RECT_INIT((float)left, (float)(line + PADDING),
                              (float)MAX(gtk_widget_get_width(GTK_WIDGET(self)) - left - MARGIN, 1),
                              (float)((int)n_lines * line));
}

static void quern_time_strip_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                     int *minimum, int *natural, int *minimum_baseline,
                                     int *natural_baseline)
{
    graphene_rect_t room = find_room(QUERN_TIME_STRIP(widget));
    *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL
                              ? (int)(room.origin.y + room.size.height) + PADDING
                              : 2 * (int)room.origin.x;
}

static GdkRGBA fade(GdkRGBA color, float alpha)
{
    color.alpha *= alpha;
    return color;
}

static void fill(const Painter *self, GdkRGBA color, double x, double y, double width,
                 double height)
{
    gtk_snapshot_append_color(self->snapshot, &color,
                              &GRAPHENE_RECT_INIT((float)x, (float)y, (float)width, (float)height));
}

static void write_text(const Painter *self, const char *text, GdkRGBA color, double x, double y)
{
    pango_layout_set_text(self->text, text, -1);
    gtk_snapshot_save(self->snapshot);
    gtk_snapshot_translate(self->snapshot, &GRAPHENE_POINT_INIT((float)round(x), (float)round(y)));
    gtk_snapshot_append_layout(self->snapshot, self->text, &color);
    gtk_snapshot_restore(self->snapshot);
}

static double find_x(const Painter *self, double share)
{
    return round((double)self->room.origin.x + share * (double)self->room.size.width);
}

/* One, two or five times a power of ten apart. */
static void paint_times(const Painter *self, gint64 duration, int line)
{
    double least = MAX((double)duration * TICK_LINES * line / (double)self->room.size.width, 1);
    double unit = pow(10, floor(log10(least)));
    gint64 step = llround(unit * (least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10));
    for (gint64 time = 0; time <= duration; time += step) {
        double x = find_x(self, (double)time / (double)duration);
        g_autofree char *words = quern_format_moment(time, step);
        fill(self, fade(self->ink, 0.15F), x, PADDING, 1, line + (double)self->room.size.height);
        if (x + 3 * line < find_x(self, 1))
            write_text(self, words, fade(self->ink, 0.6F), x + PADDING, PADDING / 2.0);
    }
}

static void paint_track(const Painter *self, const QuernActivity *activity, guint index, int line)
{
    const QuernTrack *track = &g_array_index(activity->tracks, QuernTrack, index);
    double height = (double)self->room.size.height / activity->tracks->len;
    double bottom = (double)self->room.origin.y + (index + 1) * height;
    g_autofree char *label = quern_activity_dup_label(activity, index);
    write_text(self, label, fade(self->ink, 0.8F), MARGIN, bottom - (height + line) / 2);
    fill(self, fade(self->ink, 0.1F), find_x(self, 0), bottom - 1, (double)self->room.size.width,
         1);
    for (guint moment = 0; moment < activity->n_moments; moment++) {
        double x = find_x(self, (double)moment / activity->n_moments);
        double width = find_x(self, (moment + 1.0) / activity->n_moments) - x;
        double all = ceil((double)track->levels[moment] * (height - 2));
        double own = ceil((double)track->function_levels[moment] * (height - 2));
        fill(self, fade(self->ink, 0.25F), x, bottom - all, width, all - own);
        fill(self, fade(self->accent, 0.75F), x, bottom - own, width, own);
    }
}

static void paint_selection(QuernTimeStrip *self, const Painter *painter, GdkRGBA paper)
{
    double from = CLAMP(MIN(self->drag[0], self->drag[1]), 0, 1);
    double to = CLAMP(MAX(self->drag[0], self->drag[1]), 0, 1);
    if (!self->is_dragging)
        quern_activity_model_get_selection(QUERN_ACTIVITY_MODEL(self->model), &from, &to);
    if (to - from == 1)
        return;
    double left = find_x(painter, from);
    double right = find_x(painter, to);
    double top = (double)painter->room.origin.y;
    double height = (double)painter->room.size.height;
    fill(painter, fade(paper, 0.65F), find_x(painter, 0), top, left - find_x(painter, 0), height);
    fill(painter, fade(paper, 0.65F), right, top, find_x(painter, 1) - right, height);
    fill(painter, fade(painter->accent, 0.12F), left, 0, right - left, top + height + PADDING);
    fill(painter, painter->accent, left - 1, 0, 2, top + height + PADDING);
    fill(painter, painter->accent, right - 1, 0, 2, top + height + PADDING);
}

static void quern_time_strip_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    QuernTimeStrip *self = QUERN_TIME_STRIP(widget);
    const QuernActivity *activity = get_activity(self);
    if (!activity)
        return;
    GtkStyleContext *style = gtk_widget_get_style_context(widget);
    g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(widget, NULL);
    Painter painter = {snapshot, text, .room = find_room(self)};
    GdkRGBA paper;
    int line = measure_line(self);
    gtk_style_context_get_color(style, &painter.ink);
    gtk_style_context_lookup_color(style, "accent_color", &painter.accent);
    gtk_style_context_lookup_color(style, "view_bg_color", &paper);
    pango_layout_set_width(text, (LABEL_LINES * line - PADDING) * PANGO_SCALE);
    pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_MIDDLE);
    paint_times(&painter, activity->duration, line);
    for (guint i = 0; i < activity->tracks->len; i++)
        paint_track(&painter, activity, i, line);
    paint_selection(self, &painter, paper);
}

static void update_drag(QuernTimeStrip *self, double offset, double unused, GtkGestureDrag *gesture)
{
    graphene_rect_t room = find_room(self);
    double start;
    gtk_gesture_drag_get_start_point(gesture, &start, NULL);
    self->is_dragging |= ABS(offset) >= LEAST_DRAG;
    self->drag[0] = (start - (double)room.origin.x) / (double)room.size.width;
    self->drag[1] = self->drag[0] + offset / (double)room.size.width;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* A plain click goes back to all of the run. */
static void end_drag(QuernTimeStrip *self, double offset, double unused, GtkGestureDrag *gesture)
{
    update_drag(self, offset, unused, gesture);
    gboolean is_span = self->is_dragging && MAX(self->drag[0], self->drag[1]) > 0;
    self->is_dragging = FALSE;
    quern_activity_model_select(QUERN_ACTIVITY_MODEL(self->model), is_span ? self->drag[0] : 0,
                                is_span ? self->drag[1] : 1);
}

static void take_step(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernActivityModel *model = QUERN_ACTIVITY_MODEL(QUERN_TIME_STRIP(widget)->model);
    if (parameter)
        quern_activity_model_step(model, g_variant_get_uint32(parameter));
    else
        quern_activity_model_select(model, 0, 1);
}

static void quern_time_strip_dispose(GObject *object)
{
    g_clear_object(&QUERN_TIME_STRIP(object)->model);
    G_OBJECT_CLASS(quern_time_strip_parent_class)->dispose(object);
}

static void quern_time_strip_class_init(QuernTimeStripClass *klass)
{
    static const guint keys[] = {[QUERN_SPAN_EARLIER] = GDK_KEY_Left,
                                 [QUERN_SPAN_LATER] = GDK_KEY_Right,
                                 [QUERN_SPAN_NARROWER] = GDK_KEY_plus,
                                 [QUERN_SPAN_WIDER] = GDK_KEY_minus};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_time_strip_dispose;
    widget_class->measure = quern_time_strip_measure;
    widget_class->snapshot = quern_time_strip_snapshot;
    gtk_widget_class_set_css_name(widget_class, "timestrip");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_install_action(widget_class, "time.step", "u", take_step);
    gtk_widget_class_install_action(widget_class, "time.clear", NULL, take_step);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "time.clear", NULL);
    for (guint step = 0; step < G_N_ELEMENTS(keys); step++)
        gtk_widget_class_add_binding_action(widget_class, keys[step], 0, "time.step", "u", step);
}

static void quern_time_strip_init(QuernTimeStrip *self)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(update_drag), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(end_drag), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
    g_object_set(self, "visible", FALSE, "focusable", TRUE, "tooltip-text",
                 _("When each thread was at work; the selected function is in colour.\n"
                   "Drag to count only a span of time, and click to count all of it."),
                 NULL);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "text");
    quern_widget_set_label(self, _("Activity Over Time"));
}

static void show(QuernTimeStrip *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), get_activity(self) != NULL);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

void quern_time_strip_set_session(QuernTimeStrip *self, QuernSession *session)
{
    g_return_if_fail(!self->model);
    self->model = quern_view_model_new(QUERN_TYPE_ACTIVITY_MODEL, MAX_TRACKS, session);
    quern_view_model_set_shown(self->model, TRUE);
    quern_follow(self, self->model, "changed", show);
    quern_follow(self, session, "pruned", gtk_widget_queue_draw);
}
