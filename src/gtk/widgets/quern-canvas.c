#include "gtk/widgets/quern-canvas.h"

#include "draw/quern-picture-kinds.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-menus.h"
#include "gtk/widgets/quern-shape-agents.h"
#include "gtk/widgets/quern-widget.h"

#include <math.h>

#define MIN_ZOOM 0.1
#define MAX_ZOOM 4
/* Below this, a graph opens too large for the view rather than too small to read. */
#define MIN_FIRST_ZOOM 0.72
#define FONT_SCALE 0.9
#define ZOOM_STEP 1.25
enum {
    INSET = 6,
    MAP_WIDTH = 132,
    MAP_HEIGHT = 96,
    MAP_MARGIN = 14,
    SCROLL_MARGIN = 12,
};

struct _QuernCanvas {
    GtkWidget parent_instance;
    GtkAdjustment *adjustments[2]; /* by GtkOrientation */
    GtkWidget *menu;

    QuernPictureModel *model;
    QuernPicture *picture;
    QuernNameMatcher *matcher;
    QuernMarks marks; /* its focus is shown only while the keyboard is in use */
    double zoom;
    double first_zoom;   /* until the user zooms, a graph is fitted again at each new size */
    gboolean must_place; /* a new subject, once there is a size */

    QuernPainter *painter;
    GdkTexture *base; /* the picture as it is in view; only the marks are painted each time */

    double drag_start[2];
    gboolean drags_map;
    double pointer[2];
    double pinch_start;
};

G_DEFINE_FINAL_TYPE_WITH_CODE(QuernCanvas, quern_canvas, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

enum {
    PROP_HADJUSTMENT = 1,
    PROP_VADJUSTMENT,
    PROP_HSCROLL_POLICY,
    PROP_VSCROLL_POLICY,
};

static gboolean is_free(QuernCanvas *self)
{
    return self->picture &&
           quern_picture_kind_is_graph(quern_picture_get_scene(self->picture)->query->kind);
}

static void repaint(QuernCanvas *self)
{
    g_clear_object(&self->base);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static double get_extent(QuernCanvas *self, GtkOrientation orientation)
{
    if (!self->picture)
        return 0;
    const QuernScene *scene = quern_picture_get_scene(self->picture);
    return (orientation == GTK_ORIENTATION_HORIZONTAL ? scene->width : scene->height) * self->zoom +
           2 * INSET;
}

/* Where the picture's top left corner is in the widget. */
static double get_origin(QuernCanvas *self, GtkOrientation orientation)
{
    double spare =
        gtk_widget_get_size(GTK_WIDGET(self), orientation) - get_extent(self, orientation);
    return round(INSET + (spare > 0 && is_free(self) ? spare / 2 : 0) -
                 gtk_adjustment_get_value(self->adjustments[orientation]));
}

QuernBox quern_canvas_locate(QuernCanvas *self, QuernBox box)
{
    return (QuernBox){get_origin(self, GTK_ORIENTATION_HORIZONTAL) + box.x * self->zoom,
                      get_origin(self, GTK_ORIENTATION_VERTICAL) + box.y * self->zoom,
                      box.width * self->zoom, box.height * self->zoom};
}

static void follow_scrolling(QuernCanvas *self)
{
    repaint(self);
    if (self->picture)
        quern_shape_agents_place(GTK_WIDGET(self),
                                 quern_canvas_locate(self, (QuernBox){0, 0, 1, 1}));
}

static void update_adjustments(QuernCanvas *self)
{
    for (GtkOrientation axis = GTK_ORIENTATION_HORIZONTAL; axis <= GTK_ORIENTATION_VERTICAL;
         axis++) {
        double size = gtk_widget_get_size(GTK_WIDGET(self), axis);
        gtk_adjustment_configure(
            self->adjustments[axis], gtk_adjustment_get_value(self->adjustments[axis]), 0,
            MAX(size, floor(get_extent(self, axis))), size / 10, size * 0.9, size);
    }
    repaint(self);
}

static void align(QuernCanvas *self, GtkOrientation axis, double in_picture, double in_widget)
{
    gtk_adjustment_set_value(self->adjustments[axis], in_picture * self->zoom + INSET - in_widget);
}

/* Puts a point of the picture in the middle of the view. */
static void centre(QuernCanvas *self, double x, double y)
{
    align(self, GTK_ORIENTATION_HORIZONTAL, x, gtk_widget_get_width(GTK_WIDGET(self)) / 2.0);
    align(self, GTK_ORIENTATION_VERTICAL, y, gtk_widget_get_height(GTK_WIDGET(self)) / 2.0);
}

static void zoom_at(QuernCanvas *self, double zoom, double x, double y)
{
    if (!is_free(self))
        return;
    QuernBox unit = quern_canvas_locate(self, (QuernBox){0, 0, 1, 1});
    self->zoom = CLAMP(zoom, MIN_ZOOM, MAX_ZOOM);
    update_adjustments(self);
    align(self, GTK_ORIENTATION_HORIZONTAL, (x - unit.x) / unit.width, x);
    align(self, GTK_ORIENTATION_VERTICAL, (y - unit.y) / unit.height, y);
}

static double get_fitting_zoom(QuernCanvas *self)
{
    const QuernScene *scene = quern_picture_get_scene(self->picture);
    double width = gtk_widget_get_width(GTK_WIDGET(self)) - 2 * INSET;
    double height = gtk_widget_get_height(GTK_WIDGET(self)) - 2 * INSET;
    return MIN(1, MIN(width / MAX(scene->width, 1), height / MAX(scene->height, 1)));
}

void quern_canvas_zoom(QuernCanvas *self, double factor)
{
    g_return_if_fail(factor >= 0);

    if (self->picture)
        zoom_at(self, factor > 0 ? self->zoom * factor : get_fitting_zoom(self),
                gtk_widget_get_width(GTK_WIDGET(self)) / 2.0,
                gtk_widget_get_height(GTK_WIDGET(self)) / 2.0);
}

/* What a function calls lies after it, so it starts near the top or the left. */
static void place_start(QuernCanvas *self)
{
    const QuernScene *scene = quern_picture_get_scene(self->picture);
    guint marked = quern_picture_find_line(self->picture, self->marks.line);
    const QuernShape *start =
        quern_picture_get_shape(self->picture, marked == QUERN_NONE ? scene->start : marked);
    self->must_place = FALSE;
    self->zoom = self->first_zoom = is_free(self) ? MAX(get_fitting_zoom(self), MIN_FIRST_ZOOM) : 1;
    update_adjustments(self);
    if (!start)
        return;
    GtkOrientation axis =
        scene->query->is_sideways ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL;
    centre(self, start->box.x + start->box.width / 2, start->box.y + start->box.height / 2);
    align(self, axis, scene->query->is_sideways ? start->box.x : start->box.y,
          gtk_widget_get_size(GTK_WIDGET(self), axis) / 3.0);
}

static void read_font(GtkWidget *widget, const char **family, double *size)
{
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(widget));
    *family = g_intern_string(pango_font_description_get_family(font));
    /* GTK's style gives every widget a size in pixels. */
    *size = pango_font_description_get_size(font) * FONT_SCALE / PANGO_SCALE;
}

QuernPainter *quern_painter_new_for_widget(GtkWidget *widget)
{
    const char *family;
    double size;
    read_font(widget, &family, &size);
    QuernPainter *painter = quern_painter_new(
        family, size, adw_style_manager_get_dark(adw_style_manager_get_default()));
    painter->has_high_contrast = quern_wants_high_contrast();
    return painter;
}

static void report_room(QuernCanvas *self)
{
    QuernPictureQuery room = *quern_picture_model_get_query(self->model);
    read_font(GTK_WIDGET(self), &room.font_family, &room.font_size);
    if (!quern_picture_kind_is_graph(room.kind))
        room.width = gtk_widget_get_width(GTK_WIDGET(self)) - 2 * INSET;
    if (room.kind == QUERN_PICTURE_TREEMAP)
        room.height = gtk_widget_get_height(GTK_WIDGET(self)) - 2 * INSET;
    quern_picture_model_set_room(self->model, &room);
}

/* Empty while all of the picture is in view. */
static QuernBox get_map(QuernCanvas *self)
{
    if (!is_free(self))
        return (QuernBox){0};
    const QuernScene *scene = quern_picture_get_scene(self->picture);
    int width = gtk_widget_get_width(GTK_WIDGET(self));
    int height = gtk_widget_get_height(GTK_WIDGET(self));
    if (scene->width * self->zoom <= width && scene->height * self->zoom <= height)
        return (QuernBox){0};
    double scale = MIN(MAP_WIDTH / scene->width, MAP_HEIGHT / scene->height);
    QuernBox map = {.width = round(scene->width * scale), .height = round(scene->height * scale)};
    map.x = width - MAP_MARGIN - map.width;
    map.y = height - MAP_MARGIN - map.height;
    return map;
}

static void paint_map(QuernCanvas *self, QuernBox map)
{
    QuernPainter *painter = self->painter;
    const QuernPalette *palette = &painter->palette;
    double scale = map.width / quern_picture_get_scene(self->picture)->width;
    QuernBox unit = quern_canvas_locate(self, (QuernBox){0, 0, 1, 1});
    guint start = quern_picture_get_scene(self->picture)->start;
    const QuernShape *shape;
    quern_painter_fill(painter, quern_box_inset(map, -4), 6,
                       quern_mix_colors(palette->paper, palette->ink, 0.05));
    quern_painter_outline(painter, quern_box_inset(map, -4), 6, 1,
                          quern_mix_colors(palette->paper, palette->ink, 0.2));
    for (guint i = 0; (shape = quern_picture_get_shape(self->picture, i)); i++)
        if (shape->role == QUERN_SHAPE_NODE)
            quern_painter_fill(
                painter,
                (QuernBox){map.x + shape->box.x * scale, map.y + shape->box.y * scale,
                           shape->box.width * scale, shape->box.height * scale},
                0,
                quern_mix_colors(palette->paper, i == start ? palette->heat : palette->ink,
                                 i == start ? 1 : 0.35));
    scale /= self->zoom;
    QuernBox view = {map.x + MAX(-unit.x, 0) * scale, map.y + MAX(-unit.y, 0) * scale,
                     gtk_widget_get_width(GTK_WIDGET(self)) * scale,
                     gtk_widget_get_height(GTK_WIDGET(self)) * scale};
    view.width = MIN(view.width, map.x + map.width - view.x);
    view.height = MIN(view.height, map.y + map.height - view.y);
    quern_painter_outline(painter, quern_box_inset(view, -1), 3, 1.5, palette->accent);
}

static void enter_picture(QuernCanvas *self, cairo_t *cr)
{
    QuernBox unit = quern_canvas_locate(self, (QuernBox){0, 0, 1, 1});
    self->painter->cr = cr;
    cairo_rectangle(cr, 0, 0, gtk_widget_get_width(GTK_WIDGET(self)),
                    gtk_widget_get_height(GTK_WIDGET(self)));
    cairo_clip(cr);
    cairo_translate(cr, unit.x, unit.y);
    cairo_scale(cr, unit.width, unit.height);
}

static GdkTexture *render_base(QuernCanvas *self)
{
    int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    int width = gtk_widget_get_width(GTK_WIDGET(self)) * scale;
    int height = gtk_widget_get_height(GTK_WIDGET(self)) * scale;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    cairo_surface_set_device_scale(image, scale, scale);
    cairo_t *cr = cairo_create(image);
    enter_picture(self, cr);
    quern_picture_paint(self->picture, self->painter);
    cairo_destroy(cr);
    cairo_surface_flush(image);
    gsize stride = (gsize)cairo_image_surface_get_stride(image);
    g_autoptr(GBytes) pixels =
        g_bytes_new_with_free_func(cairo_image_surface_get_data(image), stride * (gsize)height,
                                   (GDestroyNotify)cairo_surface_destroy, image);
    return gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, pixels, stride);
}

static void quern_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    QuernCanvas *self = QUERN_CANVAS(widget);
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(widget),
                                                (float)gtk_widget_get_height(widget));
    if (!self->picture || graphene_rect_get_area(&bounds) == 0)
        return;
    if (!self->painter)
        self->painter = quern_painter_new_for_widget(widget);
    self->painter->matcher = self->matcher;
    if (!self->base)
        self->base = render_base(self);
    gtk_snapshot_append_texture(snapshot, self->base, &bounds);

    QuernMarks marks = self->marks;
    marks.focused = gtk_widget_has_visible_focus(widget) ? marks.focused : QUERN_NONE;
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &bounds);
    cairo_save(cr);
    enter_picture(self, cr);
    quern_picture_paint_marks(self->picture, self->painter, marks);
    cairo_restore(cr);
    QuernBox map = get_map(self);
    if (map.width > 0)
        paint_map(self, map);
    cairo_destroy(cr);
}

static guint find_shape(QuernCanvas *self, double x, double y)
{
    if (!self->picture || quern_box_contains(get_map(self), x, y))
        return QUERN_NONE;
    QuernBox unit = quern_canvas_locate(self, (QuernBox){0, 0, 1, 1});
    return quern_picture_find(self->picture, (x - unit.x) / unit.width, (y - unit.y) / unit.height);
}

static const QuernShape *get_focused(QuernCanvas *self)
{
    return self->picture ? quern_picture_get_shape(self->picture, self->marks.focused) : NULL;
}

static void set_focused(QuernCanvas *self, guint shape)
{
    self->marks.focused = shape;
    g_autofree char *text = get_focused(self) ? quern_picture_describe(self->picture, shape) : NULL;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text ? text : "", -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static QuernSession *get_session(QuernCanvas *self)
{
    return quern_view_model_get_session(QUERN_VIEW_MODEL(self->model));
}

static const QuernCosts *get_costs(QuernCanvas *self)
{
    return quern_picture_get_scene(self->picture)->query->context.costs;
}

static void choose_shape(QuernCanvas *self, guint shape)
{
    if (quern_picture_get_line(self->picture, shape, &self->marks.line))
        quern_session_mark_line(get_session(self), self->marks.line);
    else
        quern_picture_model_select(self->model, get_costs(self),
                                   quern_picture_get_shape(self->picture, shape)->function);
}

static void activate_shape(QuernCanvas *self, guint index)
{
    const QuernShape *shape = quern_picture_get_shape(self->picture, index);
    if (quern_picture_model_get_tree(self->model))
        quern_picture_model_zoom_to(self->model, shape->item);
    else if (shape->function != QUERN_NONE)
        quern_session_select(get_session(self), get_costs(self), shape->function);
    else if (quern_picture_get_line(self->picture, index, &self->marks.line)) {
        quern_session_mark_line(get_session(self), self->marks.line);
        gtk_widget_activate_action(GTK_WIDGET(self), "win.show-view", "s", "assembly");
    }
}

static void show_menu(QuernCanvas *self, double x, double y)
{
    const QuernShape *shape = get_focused(self);
    if (!shape || shape->function == QUERN_NONE)
        return;
    g_autoptr(GMenu) model = quern_function_menu_new(GTK_WIDGET(self), get_session(self),
                                                     get_costs(self), shape->function);
    quern_pop_up_menu(&self->menu, GTK_WIDGET(self), model, x, y);
}

static void press(QuernCanvas *self, int n_presses, double x, double y, GtkGesture *gesture)
{
    guint shape = find_shape(self, x, y);
    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (shape == QUERN_NONE)
        return;
    set_focused(self, shape);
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
        (n_presses == 1 ? choose_shape : activate_shape)(self, shape);
}

static void drag(QuernCanvas *self, double dx, double dy, GtkGesture *gesture)
{
    QuernBox map = get_map(self);
    if (self->drags_map && map.width > 0) {
        double scale = quern_picture_get_scene(self->picture)->width / map.width;
        centre(self, (self->drag_start[0] + dx - map.x) * scale,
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
    self->drags_map = quern_box_contains(get_map(self), x, y);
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
    zoom_at(self, self->zoom * pow(ZOOM_STEP, -CLAMP(dy, -1, 1)), self->pointer[0],
            self->pointer[1]);
    return GDK_EVENT_STOP;
}

static void begin_pinch(QuernCanvas *self)
{
    self->pinch_start = self->zoom;
}

static void pinch(QuernCanvas *self, double scale)
{
    zoom_at(self, self->pinch_start * scale, self->pointer[0], self->pointer[1]);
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
    set_focused(self, quern_picture_step(self->picture, self->marks.focused, dx, dy));
    QuernBox box = get_focused(self)->box;
    box = quern_box_inset((QuernBox){box.x * self->zoom, box.y * self->zoom, box.width * self->zoom,
                                     box.height * self->zoom},
                          -SCROLL_MARGIN);
    gtk_adjustment_clamp_page(self->adjustments[0], box.x, box.x + box.width);
    gtk_adjustment_clamp_page(self->adjustments[1], box.y, box.y + box.height);
    gtk_window_set_focus_visible(GTK_WINDOW(gtk_widget_get_root(widget)), TRUE);
    choose_shape(self, self->marks.focused);
}

static void act_on_focus(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernCanvas *self = QUERN_CANVAS(widget);
    const QuernShape *shape = get_focused(self);
    if (!shape)
        return;
    QuernBox box = quern_canvas_locate(self, shape->box);
    if (g_str_equal(action, "canvas.activate"))
        activate_shape(self, self->marks.focused);
    else if (g_str_equal(action, "canvas.menu"))
        show_menu(self, box.x + MIN(box.width / 2, 40), box.y + MIN(box.height, 20));
    else if (shape->function != QUERN_NONE)
        quern_copy_function_name(widget, quern_costs_get_name(get_costs(self), shape->function));
}

static void act_on_shape(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernCanvas *self = QUERN_CANVAS(widget);
    set_focused(self, g_variant_get_uint32(parameter));
    if (get_focused(self))
        (g_str_equal(action, "canvas.open") ? activate_shape : choose_shape)(self,
                                                                             self->marks.focused);
}

static void go_up(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_picture_model_zoom_out(QUERN_CANVAS(widget)->model);
}

static void zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_canvas_zoom(QUERN_CANVAS(widget), g_variant_get_double(parameter));
}

static void install_input(GtkWidgetClass *widget_class)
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
    gtk_widget_class_install_action(widget_class, "canvas.select", "u", act_on_shape);
    gtk_widget_class_install_action(widget_class, "canvas.open", "u", act_on_shape);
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

static void add_controllers(QuernCanvas *self)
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

/* The same node of another tree, or the same function in another call graph. */
static guint find_again(QuernPicture *old, guint shape, QuernPicture *picture)
{
    const QuernShape *wanted = old ? quern_picture_get_shape(old, shape) : NULL;
    const QuernTree *tree = quern_picture_get_scene(picture)->tree;
    const QuernTree *old_tree = old ? quern_picture_get_scene(old)->tree : NULL;
    const QuernShape *other;
    for (guint i = 0; wanted && (other = quern_picture_get_shape(picture, i)); i++)
        if (tree && old_tree ? quern_tree_get_node(tree, other->item)->id ==
                                   quern_tree_get_node(old_tree, wanted->item)->id
            : wanted->function == QUERN_NONE
                ? other->role == wanted->role && other->item == wanted->item
                : other->function == wanted->function)
            return i;
    return quern_picture_get_scene(picture)->start;
}

static void show_marks(QuernCanvas *self)
{
    QuernNameMatcher *matcher = quern_session_get_matcher(get_session(self));
    self->marks.selected = self->picture
                               ? quern_session_find_selected(get_session(self), get_costs(self))
                               : QUERN_NONE;
    self->marks.line = quern_session_get_marked_line(get_session(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
    if (matcher == self->matcher)
        return;
    g_clear_pointer(&self->matcher, quern_name_matcher_unref);
    self->matcher = matcher ? quern_name_matcher_ref(matcher) : NULL;
    repaint(self);
}

/* A line that was picked in another view comes into sight. */
static void follow_mark(QuernCanvas *self)
{
    QuernMarkedLine line = quern_session_get_marked_line(get_session(self));
    gboolean is_new = memcmp(&line, &self->marks.line, sizeof line) != 0;
    guint shape =
        self->picture && is_new ? quern_picture_find_line(self->picture, line) : QUERN_NONE;
    show_marks(self);
    if (shape == QUERN_NONE)
        return;
    QuernBox box = quern_picture_get_shape(self->picture, shape)->box;
    set_focused(self, shape);
    centre(self, box.x + box.width / 2, box.y + box.height / 2);
}

static void show_picture(QuernCanvas *self, gboolean is_new)
{
    QuernPicture *picture = quern_view_model_get_content(QUERN_VIEW_MODEL(self->model));
    guint focused = picture
                        ? find_again(is_new ? NULL : self->picture, self->marks.focused, picture)
                        : QUERN_NONE;
    self->must_place = picture && (self->must_place || is_new || !self->picture);
    g_set_object(&self->picture, picture);
    quern_shape_agents_update(GTK_WIDGET(self), picture);
    self->marks.hovered = QUERN_NONE;
    set_focused(self, focused);
    show_marks(self);
    repaint(self);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static gpointer lay_out(const QuernPictureQuery *query)
{
    return quern_picture_new(query, g_cancellable_get_current());
}

static QuernTree *get_tree(gpointer picture)
{
    return quern_picture_get_scene(picture)->tree;
}

static const char *explain_emptiness(gpointer picture)
{
    return quern_picture_get_scene(picture)->notice;
}

void quern_canvas_set_model(QuernCanvas *self, QuernPictureModel *model)
{
    static const QuernMedium medium = {lay_out, get_tree, explain_emptiness};
    g_return_if_fail(QUERN_IS_PICTURE_MODEL(model) && !self->model);

    self->model = g_object_ref(model);
    quern_picture_model_set_medium(model, &medium);
    quern_follow(self, model, "changed", show_picture);
    quern_follow(self, get_session(self), "changed", show_marks);
    quern_follow(self, get_session(self), "searched", show_marks);
    quern_follow(self, get_session(self), "marked", follow_mark);
    g_signal_connect(self, "map", G_CALLBACK(report_room), NULL);
}

QuernPicture *quern_canvas_get_picture(QuernCanvas *self)
{
    g_return_val_if_fail(QUERN_IS_CANVAS(self), NULL);
    return self->picture;
}

static void quern_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    QuernCanvas *self = QUERN_CANVAS(widget);
    gboolean is_resized = width != gtk_adjustment_get_page_size(self->adjustments[0]) ||
                          height != gtk_adjustment_get_page_size(self->adjustments[1]);
    if (self->must_place || (is_resized && is_free(self) && self->zoom == self->first_zoom))
        place_start(self);
    update_adjustments(self);
    quern_shape_agents_place(widget, quern_canvas_locate(self, (QuernBox){0, 0, 1, 1}));
    if (self->menu)
        gtk_popover_present(GTK_POPOVER(self->menu));
    report_room(self);
}

static void forget_style(QuernCanvas *self)
{
    g_clear_pointer(&self->painter, quern_painter_free);
    repaint(self);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void set_adjustment(QuernCanvas *self, GtkOrientation axis, GtkAdjustment *adjustment)
{
    if (self->adjustments[axis])
        g_signal_handlers_disconnect_by_data(self->adjustments[axis], self);
    g_clear_object(&self->adjustments[axis]);
    self->adjustments[axis] =
        g_object_ref_sink(adjustment ? adjustment : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    quern_follow(self, self->adjustments[axis], "value-changed", follow_scrolling);
}

static void quern_canvas_set_property(GObject *object, guint id, const GValue *value,
                                      GParamSpec *spec)
{
    if (id <= PROP_VADJUSTMENT)
        set_adjustment(QUERN_CANVAS(object), id - PROP_HADJUSTMENT, g_value_get_object(value));
}

static void quern_canvas_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id <= PROP_VADJUSTMENT)
        g_value_set_object(value, QUERN_CANVAS(object)->adjustments[id - PROP_HADJUSTMENT]);
    else
        g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void quern_canvas_dispose(GObject *object)
{
    QuernCanvas *self = QUERN_CANVAS(object);
    g_clear_pointer(&self->menu, gtk_widget_unparent);
    quern_shape_agents_update(GTK_WIDGET(self), NULL);
    g_clear_object(&self->picture);
    g_clear_object(&self->model);
    G_OBJECT_CLASS(quern_canvas_parent_class)->dispose(object);
}

static void quern_canvas_finalize(GObject *object)
{
    QuernCanvas *self = QUERN_CANVAS(object);
    g_clear_object(&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
    g_clear_object(&self->adjustments[GTK_ORIENTATION_VERTICAL]);
    g_clear_pointer(&self->matcher, quern_name_matcher_unref);
    g_clear_pointer(&self->painter, quern_painter_free);
    g_clear_object(&self->base);
    G_OBJECT_CLASS(quern_canvas_parent_class)->finalize(object);
}

static void quern_canvas_class_init(QuernCanvasClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->set_property = quern_canvas_set_property;
    object_class->get_property = quern_canvas_get_property;
    object_class->dispose = quern_canvas_dispose;
    object_class->finalize = quern_canvas_finalize;
    widget_class->size_allocate = quern_canvas_size_allocate;
    widget_class->snapshot = quern_canvas_snapshot;
    g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
    g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
    g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
    g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    install_input(widget_class);
}

static void quern_canvas_init(QuernCanvas *self)
{
    self->zoom = 1;
    self->marks = (QuernMarks){QUERN_NONE, QUERN_NONE, .focused = QUERN_NONE};
    g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                 NULL);
    add_controllers(self);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(repaint), NULL);
    quern_follow(self, adw_style_manager_get_default(), "notify::dark", forget_style);
    quern_follow(self, adw_style_manager_get_default(), "notify::high-contrast", forget_style);
    quern_follow(self, gtk_settings_get_default(), "notify::gtk-font-name", forget_style);
    quern_follow(self, gtk_settings_get_default(), "notify::gtk-xft-dpi", forget_style);
}
