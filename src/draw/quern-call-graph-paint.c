#include "draw/quern-call-graph-private.h"
#include "present/quern-color.h"

#include <math.h>

guint32 quern_call_graph_pick_fill(const QuernPalette *palette, const QuernViewContext *context,
                                   const QuernNeighbour *member)
{
    if (context->comparison)
        return quern_palette_pick_change(palette, member->change, 1);
    return quern_mix_colors(palette->paper, palette->heat, 0.07 + 0.62 * pow(member->heat, 0.6));
}

guint32 quern_call_graph_pick_stroke(const QuernPalette *palette, const QuernLink *link)
{
    return quern_link_is_recursive(link)
               ? palette->recursion
               : quern_mix_colors(palette->paper, palette->ink, 0.38 + 0.22 * link->weight);
}

double quern_call_graph_get_width(const QuernLink *link)
{
    return link->call->recursive ? 1.5 : 1 + 5 * pow(link->weight, 0.7);
}

static void paint_route(QuernPainter *painter, const GArray *route, const QuernLink *link,
                        guint32 color)
{
    cairo_t *cr = painter->cr;
    const QuernPoint *points = (gconstpointer)route->data;
    double width = quern_call_graph_get_width(link);
    double head = 7 + width;
    const double dashes[] = {4 + width, 2 + width / 2};
    QuernPoint tip = points[route->len - 1];
    QuernPoint from = points[route->len - 3];
    double angle = atan2(tip.y - from.y, tip.x - from.x);
    QuernPoint base = {tip.x - cos(angle) * (head - 1), tip.y - sin(angle) * (head - 1)};

    cairo_save(cr);
    quern_painter_set_color(painter, color, 1);
    cairo_set_line_width(cr, width);
    cairo_set_dash(cr, dashes, quern_link_is_recursive(link) ? 2 : 0, 0);
    cairo_move_to(cr, points[0].x, points[0].y);
    for (guint i = 1; i + 5 < route->len; i += 3)
        cairo_curve_to(cr, points[i].x, points[i].y, points[i + 1].x, points[i + 1].y,
                       points[i + 2].x, points[i + 2].y);
    cairo_curve_to(cr, from.x, from.y, (from.x + base.x) / 2, (from.y + base.y) / 2, base.x,
                   base.y);
    cairo_stroke(cr);
    cairo_translate(cr, tip.x, tip.y);
    cairo_rotate(cr, angle);
    cairo_move_to(cr, 0, 0);
    cairo_line_to(cr, -head, head * 0.5);
    cairo_line_to(cr, -head, -head * 0.5);
    cairo_fill(cr);
    cairo_restore(cr);
}

static void write_lines(QuernPainter *painter, char **lines, QuernBox line)
{
    for (; *lines; lines++) {
        quern_painter_write(painter, *lines, line, QUERN_TEXT_SMALL | QUERN_TEXT_CENTRED);
        line.y += line.height;
    }
}

static void paint_node(QuernPainter *painter, const QuernViewContext *context,
                       const QuernNeighbour *member, QuernBox box, char **lines)
{
    const QuernPalette *palette = &painter->palette;
    gboolean is_match = painter->filter && quern_name_matcher_matches_row(
                                               painter->filter, context->costs, member->row);
    guint32 fill = is_match ? palette->match : quern_call_graph_pick_fill(palette, context, member);
    quern_painter_fill(painter, box, QUERN_NODE_RADIUS, fill);
    quern_painter_outline(painter, box, QUERN_NODE_RADIUS, 1,
                          quern_mix_colors(fill, palette->ink, 0.22));
    QuernBox line = {box.x + QUERN_NODE_PADDING, box.y + QUERN_NODE_PADDING - 2,
                     box.width - 2 * QUERN_NODE_PADDING, painter->line_height};
    QuernBox dot = {line.x - 1, line.y + line.height / 2 - 5, 10, 10};
    quern_painter_fill(painter, dot, 5, palette->paper);
    quern_painter_fill(
        painter, quern_box_inset(dot, 1), 4,
        quern_color_of_function(quern_costs_get_function(context->costs, member->row)));
    quern_painter_set_color(painter, is_match ? 0xffffff : palette->ink, 1);
    g_autofree char *name = quern_painter_fit_name(
        painter, lines[0], line.width - QUERN_DOT_WIDTH + 0.5, QUERN_TEXT_BOLD);
    quern_painter_write(
        painter, name,
        (QuernBox){line.x + QUERN_DOT_WIDTH, line.y, line.width - QUERN_DOT_WIDTH, line.height},
        QUERN_TEXT_BOLD);
    line.y += line.height;
    quern_painter_write(painter, lines[1], line, QUERN_TEXT_SMALL);
}

static void paint_shape(QuernCallGraph *self, QuernPainter *painter, const QuernShape *shape,
                        gboolean is_lit)
{
    const QuernViewContext *context =
        &quern_picture_get_scene(&self->parent_instance)->query->context;
    const QuernPalette *palette = &painter->palette;
    if (!quern_painter_can_see(painter, shape->box))
        return;
    g_auto(GStrv) lines = quern_call_graph_list_lines(context, self->neighbours, shape);
    if (shape->role == QUERN_SHAPE_NODE) {
        paint_node(painter, context, &self->neighbours->members[shape->item], shape->box, lines);
        return;
    }
    gboolean is_call = shape->role == QUERN_SHAPE_CALL;
    gboolean is_recursive =
        is_call && quern_link_is_recursive(&self->neighbours->links[shape->item]);
    quern_painter_fill(painter, shape->box, QUERN_NODE_RADIUS,
                       quern_mix_colors(palette->paper, palette->ink, is_call ? 0 : 0.1));
    quern_painter_set_color(painter,
                            is_lit         ? palette->accent
                            : is_recursive ? palette->recursion
                                           : palette->ink,
                            is_lit || is_recursive ? 1 : 0.8);
    write_lines(painter, lines,
                (QuernBox){shape->box.x, shape->box.y + (is_call ? 1 : 0), shape->box.width,
                           painter->line_height - 2});
}

void quern_call_graph_paint(QuernPicture *picture, QuernPainter *painter)
{
    QuernCallGraph *self = QUERN_CALL_GRAPH(picture);
    const QuernShape *shape;
    for (guint i = self->routes->len; i-- > 0;) {
        const QuernLink *link = &self->neighbours->links[i];
        paint_route(painter, self->routes->pdata[i], link,
                    quern_call_graph_pick_stroke(&painter->palette, link));
    }
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++)
        paint_shape(self, painter, shape, FALSE);
}

void quern_call_graph_paint_over(QuernPicture *picture, QuernPainter *painter,
                                 const QuernShape *shape)
{
    QuernCallGraph *self = QUERN_CALL_GRAPH(picture);
    const QuernNeighbours *neighbours = self->neighbours;
    for (guint i = 0; shape && i < neighbours->n_links; i++) {
        const QuernLink *link = &neighbours->links[i];
        if (shape->role == QUERN_SHAPE_CALL
                ? i != shape->item
                : link->caller != shape->item && link->callee != shape->item)
            continue;
        paint_route(painter, self->routes->pdata[i], link, painter->palette.accent);
        paint_shape(self, painter, quern_picture_get_shape(picture, neighbours->n_members + i),
                    TRUE);
    }
    for (guint i = neighbours->n_members + neighbours->n_links;
         (shape = quern_picture_get_shape(picture, i)); i++)
        paint_shape(self, painter, shape, FALSE);
}
