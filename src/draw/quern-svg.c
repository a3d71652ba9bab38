#include "draw/quern-svg.h"

#include <math.h>

static void append_number(GString *elements, const char *name, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(elements, " %s=\"%s\"", name,
                           g_ascii_formatd(text, sizeof text, "%.6g", value));
}

static char *dup_visible_text(PangoLayout *layout)
{
    const char *text = pango_layout_get_text(layout);
    for (const GSList *run = pango_layout_get_line_readonly(layout, 0)->runs; run;
         run = run->next) {
        const PangoItem *item = ((const PangoGlyphItem *)run->data)->item;
        if (item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS)
            return g_strdup_printf("%.*s…", item->offset, text);
    }
    return g_strdup(text);
}

void quern_svg_add_text(cairo_t *cr, PangoLayout *layout, gpointer elements)
{
    const PangoFontDescription *font = pango_layout_get_font_description(layout);
    g_autofree char *visible = dup_visible_text(layout);
    g_autofree char *text = g_markup_escape_text(visible, -1);
    double x;
    double y;
    double ink[4];
    int width;
    if (!*text)
        return;
    cairo_get_current_point(cr, &x, &y);
    cairo_user_to_device(cr, &x, &y);
    cairo_pattern_get_rgba(cairo_get_source(cr), &ink[0], &ink[1], &ink[2], &ink[3]);
    pango_layout_get_size(layout, &width, NULL);
    g_string_append(elements, "<text");
    append_number(elements, "x", x);
    append_number(elements, "y", y);
    /* So it stays in its shape whatever font the viewer has. */
    append_number(elements, "textLength", pango_units_to_double(width));
    append_number(elements, "font-size",
                  pango_units_to_double(pango_font_description_get_size(font)));
    append_number(elements, "fill-opacity", ink[3]);
    g_string_append_printf(elements,
                           " lengthAdjust=\"spacingAndGlyphs\" font-family=\"%s\" "
                           "font-weight=\"%d\" fill=\"#%02lx%02lx%02lx\">%s</text>\n",
                           g_str_equal(pango_font_description_get_family(font), "Monospace")
                               ? "monospace"
                               : "Cantarell, sans-serif",
                           (int)pango_font_description_get_weight(font), lround(ink[0] * 255),
                           lround(ink[1] * 255), lround(ink[2] * 255), text);
}

void quern_svg_add_tooltips(cairo_t *cr, QuernPicture *picture, GString *elements)
{
    const QuernShape *shape;
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++) {
        g_autofree char *description = quern_picture_describe(picture, i);
        g_autofree char *title = g_markup_escape_text(description, -1);
        QuernBox box = shape->box;
        cairo_user_to_device(cr, &box.x, &box.y);
        g_string_append(elements, "<rect fill-opacity=\"0\"");
        append_number(elements, "x", box.x);
        append_number(elements, "y", box.y);
        append_number(elements, "width", box.width);
        append_number(elements, "height", box.height);
        g_string_append_printf(elements, "><title>%s</title></rect>\n", title);
    }
}

void quern_svg_insert(GString *document, const GString *elements)
{
    const char *end = g_strrstr(document->str, "</svg>");
    g_return_if_fail(end);
    g_autofree char *group =
        g_strconcat("<g xml:space=\"preserve\">\n", elements->str, "</g>\n", NULL);
    g_string_insert(document, end - document->str, group);
}
