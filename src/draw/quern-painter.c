#include "draw/quern-painter.h"

#include "code/quern-name.h"
#include "present/quern-color.h"

#include <math.h>

enum {
    STRIPE_PERIOD = 9,
    MAX_KEPT_LAYOUTS = 4000,
    MAX_SHAPED_BYTES = 400,
};

#define SMALL 0.88
/* A fill stays this close to the paper, so that the ink can be read on it. */
#define MAX_BRIGHTNESS_STEP 0.31

QuernPalette quern_palette_get(gboolean is_dark)
{
    static const QuernPalette palettes[] = {
        {FALSE, 0xffffff, 0x241f31, 0x1c71d8, 0xff6b00, 0x9141ac, 0x813d9c},
        {TRUE, 0x1e1e1e, 0xffffff, 0x78aeed, 0xe85d00, 0x9141ac, 0xdc8add},
    };
    return palettes[is_dark ? 1 : 0];
}

QuernPainter *quern_painter_new(const char *font_family, double font_size, gboolean is_dark)
{
    QuernPainter *self = g_new0(QuernPainter, 1);
    self->palette = quern_palette_get(is_dark);
    self->context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(self->context, options);
    cairo_font_options_destroy(options);
    self->font = pango_font_description_new();
    pango_font_description_set_family(self->font, font_family);
    self->font_size = font_size;
    self->line_height = ceil(font_size * 1.3);
    self->layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    return self;
}

void quern_painter_free(QuernPainter *self)
{
    g_hash_table_unref(self->layouts);
    pango_font_description_free(self->font);
    g_object_unref(self->context);
    g_free(self);
}

guint32 quern_mix_colors(guint32 base, guint32 color, double strength)
{
    guint32 mixed = 0;
    for (guint shift = 0; shift < 24; shift += 8)
        mixed |= (guint32)round((base >> shift & 0xff) * (1 - strength) +
                                (color >> shift & 0xff) * strength)
                 << shift;
    return mixed;
}

static double get_brightness(guint32 color)
{
    return (0.3 * (color >> 16) + 0.59 * (color >> 8 & 0xff) + 0.11 * (color & 0xff)) / 255;
}

guint32 quern_palette_tint(const QuernPalette *self, guint32 color, double strength)
{
    double step = fabs(get_brightness(color) - get_brightness(self->paper));
    return quern_mix_colors(self->paper, color, MIN(strength, MAX_BRIGHTNESS_STEP / step));
}

guint32 quern_palette_pick_change(const QuernPalette *self, double change, double strength)
{
    return quern_mix_colors(quern_palette_tint(self, quern_color_of_change(0), 0.2 * strength),
                            quern_palette_tint(self, quern_color_of_change(change), 0.9 * strength),
                            sqrt(fabs(change)));
}

void quern_painter_set_color(QuernPainter *self, guint32 color, double opacity)
{
    cairo_set_source_rgba(self->cr, (color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0,
                          (color & 0xff) / 255.0,
                          self->has_high_contrast && opacity > 0.5 ? 1 : opacity);
}

gboolean quern_painter_can_see(QuernPainter *self, QuernBox box)
{
    double left;
    double top;
    double right;
    double bottom;
    cairo_clip_extents(self->cr, &left, &top, &right, &bottom);
    return box.x < right && box.x + box.width > left && box.y < bottom && box.y + box.height > top;
}

void quern_painter_trace(QuernPainter *self, QuernBox box, double radius)
{
    radius = MIN(radius, MIN(box.width, box.height) / 2);
    if (radius < 2) {
        cairo_rectangle(self->cr, box.x, box.y, box.width, box.height);
        return;
    }
    QuernBox inner = quern_box_inset(box, radius);
    cairo_new_sub_path(self->cr);
    cairo_arc(self->cr, inner.x + inner.width, inner.y, radius, -G_PI_2, 0);
    cairo_arc(self->cr, inner.x + inner.width, inner.y + inner.height, radius, 0, G_PI_2);
    cairo_arc(self->cr, inner.x, inner.y + inner.height, radius, G_PI_2, G_PI);
    cairo_arc(self->cr, inner.x, inner.y, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(self->cr);
}

void quern_painter_fill(QuernPainter *self, QuernBox box, double radius, guint32 color)
{
    quern_painter_set_color(self, color, 1);
    quern_painter_trace(self, box, radius);
    cairo_fill(self->cr);
}

void quern_painter_outline(QuernPainter *self, QuernBox box, double radius, double width,
                           guint32 color)
{
    quern_painter_set_color(self, color, 1);
    quern_painter_trace(self, quern_box_inset(box, width / 2), radius - width / 2);
    cairo_set_line_width(self->cr, width);
    cairo_stroke(self->cr);
}

/* A gradient, because clipping lines to hundreds of boxes takes ten times as long. */
void quern_painter_stripe(QuernPainter *self)
{
    static const double stops[][2] = {{0, 0}, {0.1, 1}, {0.4, 1}, {0.5, 0}, {1, 0}};
    guint32 paper = self->palette.paper;
    cairo_pattern_t *stripes =
        cairo_pattern_create_linear(0, 0, STRIPE_PERIOD / 2.0, STRIPE_PERIOD / 2.0);
    cairo_pattern_set_extend(stripes, CAIRO_EXTEND_REPEAT);
    for (gsize i = 0; i < G_N_ELEMENTS(stops); i++)
        cairo_pattern_add_color_stop_rgba(stripes, stops[i][0], (paper >> 16) / 255.0,
                                          (paper >> 8 & 0xff) / 255.0, (paper & 0xff) / 255.0,
                                          stops[i][1] * (self->palette.is_dark ? 0.3 : 0.4));
    cairo_set_source(self->cr, stripes);
    cairo_fill(self->cr);
    cairo_pattern_destroy(stripes);
}

/* Borrowed until the next call. A @width below 0 is no limit. */
static PangoLayout *shape(QuernPainter *self, const char *text, QuernTextStyle style, int width)
{
    char *key = g_strdup_printf("%u %d %s", (guint)style, width, text);
    PangoLayout *layout = g_hash_table_lookup(self->layouts, key);
    if (layout) {
        g_free(key);
        return layout;
    }
    if (g_hash_table_size(self->layouts) == MAX_KEPT_LAYOUTS)
        g_hash_table_remove_all(self->layouts);
    layout = pango_layout_new(self->context);
    g_hash_table_insert(self->layouts, key, layout);
    pango_font_description_set_weight(self->font, style & QUERN_TEXT_BOLD ? PANGO_WEIGHT_BOLD
                                                                          : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(
        self->font, self->font_size * (style & QUERN_TEXT_SMALL ? SMALL : 1) * PANGO_SCALE);
    PangoFontDescription *font = pango_font_description_copy(self->font);
    if (style & QUERN_TEXT_CODE)
        pango_font_description_set_family_static(font, "Monospace");
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_width(layout, width < 0 ? -1 : width * PANGO_SCALE);
    gboolean is_long = strlen(text) > MAX_SHAPED_BYTES;
    pango_layout_set_text(layout, text,
                          is_long ? (int)(g_utf8_prev_char(text + MAX_SHAPED_BYTES) - text) : -1);
    return layout;
}

double quern_painter_measure(QuernPainter *self, const char *text, QuernTextStyle style)
{
    int width;
    pango_layout_get_pixel_size(shape(self, text, style & ~(guint)QUERN_TEXT_CENTRED, -1), &width,
                                NULL);
    return width;
}

void quern_painter_write(QuernPainter *self, const char *text, QuernBox box, QuernTextStyle style)
{
    PangoLayout *layout = shape(self, text, style, (int)ceil(MAX(box.width, 0)));
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    double baseline = box.y + round(box.height / 2 + self->font_size * 0.34);
    cairo_move_to(self->cr,
                  round(box.x + (style & QUERN_TEXT_CENTRED ? (box.width - width) / 2 : 0)),
                  round(baseline));
    if (self->take_text)
        self->take_text(self->cr, layout, self->text_data);
    else
        pango_cairo_show_layout_line(self->cr, pango_layout_get_line_readonly(layout, 0));
    cairo_new_path(self->cr);
}

typedef struct {
    QuernPainter *painter;
    double width;
    QuernTextStyle style;
} Room;

static gboolean fits(const char *text, gpointer data)
{
    const Room *room = data;
    /* Most shapes are so narrow that their text need not be shaped to tell. */
    return (double)g_utf8_strlen(text, -1) * room->painter->font_size / 4 < room->width &&
           quern_painter_measure(room->painter, text, room->style) <= room->width;
}

char *quern_painter_fit_name(QuernPainter *self, const char *label, double width,
                             QuernTextStyle style)
{
    return quern_name_fit(label, fits, &(Room){self, width, style});
}
