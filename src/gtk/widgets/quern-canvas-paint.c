/* What a canvas draws: the picture, its marks, and the map of a call graph. */
#include "gtk/widgets/quern-canvas-private.h"

#include <math.h>

#define FONT_SCALE 0.9
enum {
    MAP_WIDTH = 132,
    MAP_HEIGHT = 96,
    MAP_MARGIN = 14,
};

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
    return quern_painter_new(family, size,
                             adw_style_manager_get_dark(adw_style_manager_get_default()));
}

void quern_canvas_fit_query(QuernCanvas *self, QuernPictureQuery *query)
{
    read_font(GTK_WIDGET(self), &query->font_family, &query->font_size);
    if (query->kind != QUERN_PICTURE_GRAPH)
        query->width = gtk_widget_get_width(GTK_WIDGET(self)) - 2 * QUERN_CANVAS_INSET;
    if (query->kind == QUERN_PICTURE_TREEMAP)
        query->height = gtk_widget_get_height(GTK_WIDGET(self)) - 2 * QUERN_CANVAS_INSET;
}

void quern_canvas_repaint(QuernCanvas *self)
{
    g_clear_object(&self->base);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

QuernBox quern_canvas_get_map(QuernCanvas *self)
{
    if (!quern_canvas_is_free(self))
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
                quern_mix_colors(palette->paper, i == 0 ? palette->heat : palette->ink,
                                 i == 0 ? 1 : 0.35));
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

void quern_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    QuernCanvas *self = QUERN_CANVAS(widget);
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(widget),
                                                (float)gtk_widget_get_height(widget));
    if (!self->picture || graphene_rect_get_area(&bounds) == 0)
        return;
    if (!self->painter)
        self->painter = quern_painter_new_for_widget(widget);
    self->painter->filter = self->filter;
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
    QuernBox map = quern_canvas_get_map(self);
    if (map.width > 0)
        paint_map(self, map);
    cairo_destroy(cr);
}
