/* The pointer and the keys on a canvas. */
#include "gtk/widgets/quern-canvas-private.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-menus.h"

#include <math.h>

#define ZOOM_STEP 1.25
enum {
    SCROLL_MARGIN = 12
};

static guint find_shape(QuernCanvas *self, double x, double y)
{
    if (!self->picture || quern_box_contains(quern_canvas_get_map(self), x, y))
        return QUERN_NONE;
    QuernBox unit = quern_canvas_locate(self, (QuernBox){0, 0, 1, 1});
    return quern_picture_find(self->picture, (x - unit.x) / unit.width, (y - unit.y) / unit.height);
}

static const QuernShape *get_focused(QuernCanvas *self)
{
    return self->picture ? quern_picture_get_shape(self->picture, self->marks.focused) : NULL;
}

void quern_canvas_set_focused(QuernCanvas *self, guint shape)
{
    self->marks.focused = shape;
    g_autofree char *text = get_focused(self) ? quern_picture_describe(self->picture, shape) : NULL;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text ? text : "", -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void show_menu(QuernCanvas *self, double x, double y)
{
    const QuernShape *shape = get_focused(self);
    if (!shape || shape->function == QUERN_NONE)
        return;
    g_autoptr(GMenu) model = quern_function_menu_new(
        GTK_WIDGET(self), quern_picture_get_scene(self->picture)->query->context.costs,
        shape->function);
    quern_pop_up_menu(&self->menu, GTK_WIDGET(self), model, x, y);
}

static void press(QuernCanvas *self, int n_presses, double x, double y, GtkGesture *gesture)
{
    guint shape = find_shape(self, x, y);
    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (shape == QUERN_NONE)
        return;
    quern_canvas_set_focused(self, shape);
    if (gdk_event_triggers_context_menu(
            gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture)))) {
        show_menu(self, x, y);
        gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    }
}

static void release(QuernCanvas *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
    guint shape = find_shape(self, x, y);
    if (shape != QUERN_NONE && n_presses <= 2 &&
        gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_PRIMARY)
        g_signal_emit_by_name(self, n_presses == 1 ? "shape-chosen" : "shape-activated", shape);
}

static void drag(QuernCanvas *self, double dx, double dy, GtkGesture *gesture)
{
    QuernBox map = quern_canvas_get_map(self);
    if (self->drags_map && map.width > 0) {
        double scale = quern_picture_get_scene(self->picture)->width / map.width;
        quern_canvas_centre(self, (self->drag_start[0] + dx - map.x) * scale,
                            (self->drag_start[1] + dy - map.y) * scale);
    } else if (gtk_drag_check_threshold(GTK_WIDGET(self), 0, 0, (int)dx, (int)dy)) {
        gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
        gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
        gtk_adjustment_set_value(self->adjustments[0], self->drag_start[0] - dx);
        gtk_adjustment_set_value(self->adjustments[1], self->drag_start[1] - dy);
    }
}

static void begin_drag(QuernCanvas *self, double x, double y, GtkGesture *gesture)
{
    self->drags_map = quern_box_contains(quern_canvas_get_map(self), x, y);
    self->drag_start[0] = self->drags_map ? x : gtk_adjustment_get_value(self->adjustments[0]);
    self->drag_start[1] = self->drags_map ? y : gtk_adjustment_get_value(self->adjustments[1]);
    drag(self, 0, 0, gesture);
}

static void end_drag(GtkWidget *widget)
{
    gtk_widget_set_cursor(widget, NULL);
}

static void hover(QuernCanvas *self, guint shape)
{
    if (shape != self->marks.hovered)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->marks.hovered = shape;
}

static void move_pointer(QuernCanvas *self, double x, double y)
{
    self->pointer[0] = x;
    self->pointer[1] = y;
    hover(self, find_shape(self, x, y));
}

static void lose_pointer(QuernCanvas *self)
{
    hover(self, QUERN_NONE);
}

static gboolean scroll(QuernCanvas *self, double dx, double dy, GtkEventController *controller)
{
    if (!(gtk_event_controller_get_current_event_state(controller) & GDK_CONTROL_MASK))
        return GDK_EVENT_PROPAGATE;
    quern_canvas_zoom_at(self, self->zoom * pow(ZOOM_STEP, -CLAMP(dy, -1, 1)), self->pointer[0],
                         self->pointer[1]);
    return GDK_EVENT_STOP;
}

static void begin_pinch(QuernCanvas *self)
{
    self->pinch_start = self->zoom;
}

static void pinch(QuernCanvas *self, double scale)
{
    quern_canvas_zoom_at(self, self->pinch_start * scale, self->pointer[0], self->pointer[1]);
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                              GtkTooltip *tooltip)
{
    QuernCanvas *self = QUERN_CANVAS(widget);
    guint shape = find_shape(self, x, y);
    if (shape == QUERN_NONE)
        return FALSE;
    g_autofree char *text = quern_picture_describe(self->picture, shape);
    /* GTK puts a tooltip beside this area, which for a whole tile would be far away. */
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 8, y - 8, 16, 20});
    return quern_tooltip_set_text(tooltip, text);
}

static void step(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernCanvas *self = QUERN_CANVAS(widget);
    int dx;
    int dy;
    g_variant_get(parameter, "(ii)", &dx, &dy);
    if (!get_focused(self))
        return;
    quern_canvas_set_focused(self, quern_picture_step(self->picture, self->marks.focused, dx, dy));
    QuernBox box = get_focused(self)->box;
    box = quern_box_inset((QuernBox){box.x * self->zoom, box.y * self->zoom, box.width * self->zoom,
                                     box.height * self->zoom},
                          -SCROLL_MARGIN);
    gtk_adjustment_clamp_page(self->adjustments[0], box.x, box.x + box.width);
    gtk_adjustment_clamp_page(self->adjustments[1], box.y, box.y + box.height);
    gtk_window_set_focus_visible(GTK_WINDOW(gtk_widget_get_root(widget)), TRUE);
    g_signal_emit_by_name(self, "shape-chosen", self->marks.focused);
}

static void act_on_focus(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernCanvas *self = QUERN_CANVAS(widget);
    const QuernShape *shape = get_focused(self);
    if (!shape)
        return;
    const QuernCosts *costs = quern_picture_get_scene(self->picture)->query->context.costs;
    QuernBox box = quern_canvas_locate(self, shape->box);
    if (g_str_equal(action, "canvas.activate"))
        g_signal_emit_by_name(self, "shape-activated", self->marks.focused);
    else if (g_str_equal(action, "canvas.menu"))
        show_menu(self, box.x + MIN(box.width / 2, 40), box.y + MIN(box.height, 20));
    else if (shape->function != QUERN_NONE)
        quern_copy_function_name(widget, quern_costs_get_name(costs, shape->function));
}

static void go_up(GtkWidget *widget, const char *action, GVariant *parameter)
{
    g_signal_emit_by_name(widget, "went-up");
}

static void zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_canvas_zoom(QUERN_CANVAS(widget), g_variant_get_double(parameter));
}

void quern_canvas_install_input(GtkWidgetClass *widget_class)
{
    static const struct {
        guint key;
        int dx;
        int dy;
    } arrows[] = {
        {GDK_KEY_Left, -1, 0}, {GDK_KEY_Right, 1, 0}, {GDK_KEY_Up, 0, -1}, {GDK_KEY_Down, 0, 1}};
    static const struct {
        guint key;
        double factor;
    } zooms[] = {{GDK_KEY_plus, ZOOM_STEP},
                 {GDK_KEY_equal, ZOOM_STEP},
                 {GDK_KEY_KP_Add, ZOOM_STEP},
                 {GDK_KEY_minus, 1 / ZOOM_STEP},
                 {GDK_KEY_KP_Subtract, 1 / ZOOM_STEP},
                 {GDK_KEY_0, 0}};
    widget_class->query_tooltip = query_tooltip;
    gtk_widget_class_install_action(widget_class, "canvas.step", "(ii)", step);
    gtk_widget_class_install_action(widget_class, "canvas.activate", NULL, act_on_focus);
    gtk_widget_class_install_action(widget_class, "canvas.menu", NULL, act_on_focus);
    gtk_widget_class_install_action(widget_class, "canvas.copy-name", NULL, act_on_focus);
    gtk_widget_class_install_action(widget_class, "canvas.go-up", NULL, go_up);
    gtk_widget_class_install_action(widget_class, "canvas.zoom", "d", zoom);
    for (gsize i = 0; i < G_N_ELEMENTS(arrows); i++)
        gtk_widget_class_add_binding_action(widget_class, arrows[i].key, 0, "canvas.step", "(ii)",
                                            arrows[i].dx, arrows[i].dy);
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(zooms); i++)
        gtk_widget_class_add_binding_action(widget_class, zooms[i / 2].key,
                                            i % 2 ? GDK_CONTROL_MASK : 0, "canvas.zoom", "d",
                                            zooms[i / 2].factor);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, 0, "canvas.activate", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_KP_Enter, 0, "canvas.activate", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "canvas.go-up", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_BackSpace, 0, "canvas.go-up", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK,
                                        "canvas.copy-name", NULL);
    quern_bind_menu_keys(widget_class, "canvas.menu");
}

void quern_canvas_add_controllers(QuernCanvas *self)
{
    gpointer clicks = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
    gpointer drags = gtk_gesture_drag_new();
    gpointer motion = gtk_event_controller_motion_new();
    gpointer wheel = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
    gpointer pinches = gtk_gesture_zoom_new();
    g_signal_connect_swapped(clicks, "pressed", G_CALLBACK(press), self);
    g_signal_connect_swapped(clicks, "released", G_CALLBACK(release), self);
    g_signal_connect_swapped(drags, "drag-begin", G_CALLBACK(begin_drag), self);
    g_signal_connect_swapped(drags, "drag-update", G_CALLBACK(drag), self);
    g_signal_connect_swapped(drags, "drag-end", G_CALLBACK(end_drag), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(move_pointer), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(lose_pointer), self);
    g_signal_connect_swapped(wheel, "scroll", G_CALLBACK(scroll), self);
    g_signal_connect_swapped(pinches, "begin", G_CALLBACK(begin_pinch), self);
    g_signal_connect_swapped(pinches, "scale-changed", G_CALLBACK(pinch), self);
    gpointer controllers[] = {clicks, drags, motion, wheel, pinches};
    for (gsize i = 0; i < G_N_ELEMENTS(controllers); i++)
        gtk_widget_add_controller(GTK_WIDGET(self), controllers[i]);
}
