/* The colours and the text of pictures, over cairo. */
#pragma once

#include "model/quern-name-matcher.h"

#include <pango/pangocairo.h>

typedef struct {
    double x;
    double y;
    double width;
    double height;
} QuernBox;

static inline gboolean quern_box_contains(QuernBox box, double x, double y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

static inline QuernBox quern_box_inset(QuernBox box, double by)
{
    return (QuernBox){box.x + by, box.y + by, MAX(box.width - 2 * by, 0),
                      MAX(box.height - 2 * by, 0)};
}

/* Colours are 0xRRGGBB. */
typedef struct {
    gboolean is_dark;
    guint32 paper;
    guint32 ink;
    guint32 accent;
    guint32 heat;
    guint32 match; /* of a search; its text is white */
    guint32 recursion;
} QuernPalette;

QuernPalette quern_palette_get(gboolean is_dark);

typedef enum {
    QUERN_TEXT_PLAIN = 0,
    QUERN_TEXT_BOLD = 1 << 0,
    QUERN_TEXT_SMALL = 1 << 1,
    QUERN_TEXT_CENTRED = 1 << 2,
    QUERN_TEXT_CODE = 1 << 3,
} QuernTextStyle;

/* For one thread. Text measures the same at every zoom, on every surface. */
typedef struct {
    cairo_t *cr; /* borrowed; NULL while it only measures */
    QuernPalette palette;
    gboolean has_high_contrast;      /* so no text is faint, and shapes have an outline */
    const QuernNameMatcher *matcher; /* borrowed: the names to light up, or NULL */
    /* If it is set, it gets each line of text in place of the surface. */
    void (*take_text)(cairo_t *cr, PangoLayout *layout, gpointer data);
    gpointer text_data;
    PangoContext *context;
    PangoFontDescription *font;
    double font_size;
    double line_height;
    GHashTable *layouts; /* shaping is most of the time that painting takes */
} QuernPainter;

QuernPainter *quern_painter_new(const char *font_family, double font_size, gboolean is_dark);
void quern_painter_free(QuernPainter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernPainter, quern_painter_free)

/* @strength of @color, and the rest of @base. */
guint32 quern_mix_colors(guint32 base, guint32 color, double strength);
/* The paper with up to @strength of @color: as much as leaves the ink readable. */
guint32 quern_palette_tint(const QuernPalette *self, guint32 color, double strength);
/* The fill for a change from -1 to 1. */
guint32 quern_palette_pick_change(const QuernPalette *self, double change, double strength);
void quern_painter_set_color(QuernPainter *self, guint32 color, double opacity);
gboolean quern_painter_can_see(QuernPainter *self, QuernBox box);
/* Adds a box with round corners to the path. */
void quern_painter_trace(QuernPainter *self, QuernBox box, double radius);
void quern_painter_fill(QuernPainter *self, QuernBox box, double radius, guint32 color);
/* Along the inside of @box. */
void quern_painter_outline(QuernPainter *self, QuernBox box, double radius, double width,
                           guint32 color);
/* Lays the stripes that mark an estimate over the current path. */
void quern_painter_stripe(QuernPainter *self);

double quern_painter_measure(QuernPainter *self, const char *text, QuernTextStyle style);
char *quern_painter_fit_name(QuernPainter *self, const char *label, double width,
                             QuernTextStyle style);
/* One line in the current colour, in the middle of the height of @box and cut to its width. */
void quern_painter_write(QuernPainter *self, const char *text, QuernBox box, QuernTextStyle style);
