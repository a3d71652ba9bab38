#include "gtk/widgets/quern-canvas-private.h"

#include <math.h>

#define MIN_ZOOM 0.1
#define MAX_ZOOM 4
/* Below this, a graph opens too large for the view rather than too small to read. */
#define MIN_FIRST_ZOOM 0.72

G_DEFINE_FINAL_TYPE_WITH_CODE(QuernCanvas, quern_canvas, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

enum {
    PROP_HADJUSTMENT = 1,
    PROP_VADJUSTMENT,
    PROP_HSCROLL_POLICY,
    PROP_VSCROLL_POLICY,
};

static double get_extent(QuernCanvas *self, GtkOrientation orientation)
{
    if (!self->picture)
        return 0;
    const QuernScene *scene = quern_picture_get_scene(self->picture);
    return (orientation == GTK_ORIENTATION_HORIZONTAL ? scene->width : scene->height) * self->zoom +
           2 * QUERN_CANVAS_INSET;
}

/* Where the picture's top left corner is in the widget. */
static double get_origin(QuernCanvas *self, GtkOrientation orientation)
{
    double spare =
        gtk_widget_get_size(GTK_WIDGET(self), orientation) - get_extent(self, orientation);
    return round(QUERN_CANVAS_INSET + (spare > 0 && quern_canvas_is_free(self) ? spare / 2 : 0) -
                 gtk_adjustment_get_value(self->adjustments[orientation]));
}

QuernBox quern_canvas_locate(QuernCanvas *self, QuernBox box)
{
    return (QuernBox){get_origin(self, GTK_ORIENTATION_HORIZONTAL) + box.x * self->zoom,
                      get_origin(self, GTK_ORIENTATION_VERTICAL) + box.y * self->zoom,
                      box.width * self->zoom, box.height * self->zoom};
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
    quern_canvas_repaint(self);
}

static void align(QuernCanvas *self, GtkOrientation axis, double in_picture, double in_widget)
{
    gtk_adjustment_set_value(self->adjustments[axis],
                             in_picture * self->zoom + QUERN_CANVAS_INSET - in_widget);
}

void quern_canvas_centre(QuernCanvas *self, double x, double y)
{
    align(self, GTK_ORIENTATION_HORIZONTAL, x, gtk_widget_get_width(GTK_WIDGET(self)) / 2.0);
    align(self, GTK_ORIENTATION_VERTICAL, y, gtk_widget_get_height(GTK_WIDGET(self)) / 2.0);
}

void quern_canvas_zoom_at(QuernCanvas *self, double zoom, double x, double y)
{
    if (!quern_canvas_is_free(self))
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
    double width = gtk_widget_get_width(GTK_WIDGET(self)) - 2 * QUERN_CANVAS_INSET;
    double height = gtk_widget_get_height(GTK_WIDGET(self)) - 2 * QUERN_CANVAS_INSET;
    return MIN(1, MIN(width / MAX(scene->width, 1), height / MAX(scene->height, 1)));
}

void quern_canvas_zoom(QuernCanvas *self, double factor)
{
    if (self->picture)
        quern_canvas_zoom_at(self, factor > 0 ? self->zoom * factor : get_fitting_zoom(self),
                             gtk_widget_get_width(GTK_WIDGET(self)) / 2.0,
                             gtk_widget_get_height(GTK_WIDGET(self)) / 2.0);
}

/* What a function calls lies after it, so it starts near the top or the left. */
static void place_start(QuernCanvas *self)
{
    const QuernScene *scene = quern_picture_get_scene(self->picture);
    const QuernShape *start = quern_picture_get_shape(self->picture, scene->start);
    self->must_place = FALSE;
    self->zoom = self->first_zoom =
        quern_canvas_is_free(self) ? MAX(get_fitting_zoom(self), MIN_FIRST_ZOOM) : 1;
    update_adjustments(self);
    if (!start)
        return;
    GtkOrientation axis =
        scene->query->is_sideways ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL;
    quern_canvas_centre(self, start->box.x + start->box.width / 2,
                        start->box.y + start->box.height / 2);
    align(self, axis, scene->query->is_sideways ? start->box.x : start->box.y,
          gtk_widget_get_size(GTK_WIDGET(self), axis) / 3.0);
}

/* The same node of another tree, or the same function in another graph. */
static guint find_again(QuernPicture *old, guint shape, QuernPicture *picture)
{
    const QuernShape *wanted = old ? quern_picture_get_shape(old, shape) : NULL;
    const QuernTree *tree = quern_picture_get_scene(picture)->tree;
    const QuernTree *old_tree = old ? quern_picture_get_scene(old)->tree : NULL;
    const QuernShape *other;
    for (guint i = 0; wanted && (other = quern_picture_get_shape(picture, i)); i++)
        if (tree && old_tree ? quern_tree_get_node(tree, other->item)->id ==
                                   quern_tree_get_node(old_tree, wanted->item)->id
                             : other->function == wanted->function)
            return i;
    return quern_picture_get_scene(picture)->start;
}

void quern_canvas_set_picture(QuernCanvas *self, QuernPicture *picture, gboolean is_new_subject)
{
    guint focused =
        picture ? find_again(is_new_subject ? NULL : self->picture, self->marks.focused, picture)
                : QUERN_NONE;
    g_set_object(&self->picture, picture);
    self->marks.hovered = QUERN_NONE;
    self->must_place = picture && (self->must_place || is_new_subject);
    quern_canvas_set_focused(self, focused);
    quern_canvas_repaint(self);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

QuernPicture *quern_canvas_get_picture(QuernCanvas *self)
{
    return self->picture;
}

void quern_canvas_set_filter(QuernCanvas *self, QuernNameMatcher *filter)
{
    if (filter == self->filter)
        return;
    g_clear_pointer(&self->filter, quern_name_matcher_unref);
    self->filter = filter ? quern_name_matcher_ref(filter) : NULL;
    quern_canvas_repaint(self);
}

void quern_canvas_set_selected(QuernCanvas *self, guint32 row)
{
    self->marks.selected = row;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void quern_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    QuernCanvas *self = QUERN_CANVAS(widget);
    gboolean is_resized = width != gtk_adjustment_get_page_size(self->adjustments[0]) ||
                          height != gtk_adjustment_get_page_size(self->adjustments[1]);
    if (self->must_place ||
        (is_resized && quern_canvas_is_free(self) && self->zoom == self->first_zoom))
        place_start(self);
    update_adjustments(self);
    if (self->menu)
        gtk_popover_present(GTK_POPOVER(self->menu));
    g_signal_emit_by_name(self, "restyled");
}

static void forget_style(QuernCanvas *self)
{
    g_clear_pointer(&self->painter, quern_painter_free);
    quern_canvas_repaint(self);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void set_adjustment(QuernCanvas *self, GtkOrientation axis, GtkAdjustment *adjustment)
{
    if (self->adjustments[axis])
        g_signal_handlers_disconnect_by_data(self->adjustments[axis], self);
    g_clear_object(&self->adjustments[axis]);
    self->adjustments[axis] =
        g_object_ref_sink(adjustment ? adjustment : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(self->adjustments[axis], "value-changed",
                            G_CALLBACK(quern_canvas_repaint), self, G_CONNECT_SWAPPED);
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
    g_clear_object(&self->picture);
    G_OBJECT_CLASS(quern_canvas_parent_class)->dispose(object);
}

static void quern_canvas_finalize(GObject *object)
{
    QuernCanvas *self = QUERN_CANVAS(object);
    g_clear_object(&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
    g_clear_object(&self->adjustments[GTK_ORIENTATION_VERTICAL]);
    g_clear_pointer(&self->filter, quern_name_matcher_unref);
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
    g_signal_new("shape-chosen", QUERN_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_UINT);
    g_signal_new("shape-activated", QUERN_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_UINT);
    g_signal_new("went-up", QUERN_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("restyled", QUERN_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    quern_canvas_install_input(widget_class);
}

static void quern_canvas_init(QuernCanvas *self)
{
    self->zoom = 1;
    self->marks = (QuernMarks){QUERN_NONE, QUERN_NONE, QUERN_NONE};
    g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                 NULL);
    quern_canvas_add_controllers(self);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(quern_canvas_repaint), NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(forget_style), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(gtk_settings_get_default(), "notify::gtk-font-name",
                            G_CALLBACK(forget_style), self, G_CONNECT_SWAPPED);
}
