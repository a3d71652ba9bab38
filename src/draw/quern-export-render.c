/* A picture on a page, with its title and legend. */
#include "draw/quern-export-render.h"

#include "draw/quern-call-graph.h"
#include "draw/quern-flow-graph.h"
#include "draw/quern-picture-kinds.h"
#include "draw/quern-svg.h"
#include "present/quern-heading.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

enum {
    MARGIN = 16,
    MIN_WIDTH = 760,
    PNG_SCALE = 2,
    MAX_PNG_SIDE = 12000,
};

typedef struct {
    QuernPicture *picture;
    QuernPainter *painter;
    QuernLegend *legend;
    GStrv heading;
    GString *svg_elements; /* NULL in other formats */
    double width;          /* inside the margins */
    double heading_height;
} Page;

static cairo_status_t append_bytes(void *output, const unsigned char *bytes, unsigned int length)
{
    g_string_append_len(output, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *make_surface(QuernExportFormat format, double width, double height,
                                     GString *output)
{
    if (format == QUERN_EXPORT_PDF)
        return cairo_pdf_surface_create_for_stream(append_bytes, output, width, height);
    if (format == QUERN_EXPORT_SVG) {
        cairo_surface_t *svg =
            cairo_svg_surface_create_for_stream(append_bytes, output, width, height);
        cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PX);
        return svg;
    }
    double scale = MIN(PNG_SCALE, MAX_PNG_SIDE / MAX(width, height));
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)ceil(width * scale), (int)ceil(height * scale));
    cairo_surface_set_device_scale(image, scale, scale);
    return image;
}

static QuernTextStyle get_heading_style(guint line)
{
    return line == 0 ? QUERN_TEXT_BOLD : QUERN_TEXT_SMALL;
}

/* The title may be cut, but not the figures. */
static double measure_heading(QuernPainter *painter, GStrv heading)
{
    double width = 0;
    for (guint i = 1; heading[i]; i++)
        width = MAX(width, quern_painter_measure(painter, heading[i], get_heading_style(i)));
    return width;
}

static void paint_heading(const Page *page)
{
    QuernBox line = {0, 0, page->width, page->painter->line_height};
    for (guint i = 0; page->heading[i]; i++) {
        quern_painter_set_color(page->painter, page->painter->palette.ink, i == 0 ? 1 : 0.75);
        quern_painter_write(page->painter, page->heading[i], line, get_heading_style(i));
        line.y += line.height;
    }
}

static void paint_page(const Page *page, cairo_surface_t *surface)
{
    const QuernScene *scene = quern_picture_get_scene(page->picture);
    QuernPainter *painter = page->painter;
    cairo_t *cr = painter->cr = cairo_create(surface);
    quern_painter_set_color(painter, painter->palette.paper, 1);
    cairo_paint(cr);
    cairo_translate(cr, MARGIN, MARGIN);
    paint_heading(page);
    cairo_translate(cr, 0, page->heading_height);
    cairo_save(cr);
    cairo_translate(cr, round((page->width - scene->width) / 2), 0);
    quern_picture_paint(page->picture, painter);
    if (page->svg_elements)
        quern_svg_add_tooltips(cr, page->picture, page->svg_elements);
    cairo_restore(cr);
    cairo_translate(cr, 0, scene->height + MARGIN);
    quern_legend_paint(page->legend, painter, page->width);
    cairo_destroy(cr);
}

GBytes *quern_export_render(const QuernPictureQuery *query, QuernExportFormat format,
                            GError **error)
{
    if (format == QUERN_EXPORT_DOT)
        return (query->kind == QUERN_PICTURE_GRAPH ? quern_call_graph_write_dot
                                                   : quern_flow_graph_write_dot)(query, error);
    g_autoptr(QuernPicture) picture = quern_picture_new(query, NULL);
    const QuernScene *scene = quern_picture_get_scene(picture);
    if (scene->notice) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, scene->notice);
        return NULL;
    }
    g_autoptr(QuernPainter) painter =
        quern_painter_new(query->font_family, query->font_size, FALSE);
    g_autoptr(QuernLegend) legend = quern_picture_make_legend(picture, NULL);
    g_auto(GStrv) heading = quern_heading_list_lines(&query->context, FALSE);
    g_autoptr(GString) svg_elements = format == QUERN_EXPORT_SVG ? g_string_new(NULL) : NULL;
    double least_width = MAX(measure_heading(painter, heading), MIN_WIDTH);
    Page page = {picture,
                 painter,
                 legend,
                 heading,
                 svg_elements,
                 MAX(scene->width, least_width),
                 g_strv_length(heading) * painter->line_height + MARGIN};
    painter->take_text = svg_elements ? quern_svg_add_text : NULL;
    painter->text_data = svg_elements;
    double height = page.heading_height + scene->height +
                    quern_legend_paint(legend, painter, page.width) + 3 * MARGIN;

    g_autoptr(GString) output = g_string_new(NULL);
    cairo_surface_t *surface = make_surface(format, page.width + 2 * MARGIN, height, output);
    paint_page(&page, surface);
    cairo_status_t status = format == QUERN_EXPORT_PNG
                                ? cairo_surface_write_to_png_stream(surface, append_bytes, output)
                                : CAIRO_STATUS_SUCCESS;
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status == CAIRO_STATUS_SUCCESS && svg_elements)
        quern_svg_insert(output, svg_elements);
    if (status == CAIRO_STATUS_SUCCESS)
        return g_string_free_to_bytes(g_steal_pointer(&output));
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, cairo_status_to_string(status));
    return NULL;
}
