#include "draw/quern-call-graph.h"

#include "draw/quern-call-graph-words.h"
#include "draw/quern-dot.h"
#include "draw/quern-graph-layout.h"
#include "model/quern-lookup.h"
#include "present/quern-color.h"
#include "present/quern-heading.h"

#include <math.h>

enum {
    MAX_TEXT_WIDTH_IN_EMS = 19,
    NODE_RADIUS = 8,
    NODE_PADDING = 10,
    DOT_WIDTH = 14, /* of the function's colour, before its name */
};

/* Shape N is member N. The labels of the links follow in their order, then the counts of what is
 * pruned. */
struct _QuernCallGraph {
    QuernPicture parent_instance;
    QuernNeighbours *neighbours;
    GPtrArray *routes; /* by link */
};

G_DEFINE_FINAL_TYPE(QuernCallGraph, quern_call_graph, QUERN_TYPE_PICTURE)

static QuernNeighbours *find_neighbours(const QuernPictureQuery *query)
{
    guint32 root = query->tree.root != QUERN_NONE ? query->tree.root
                                                  : quern_lookup_entry_point(query->context.costs);
    return quern_neighbours_new(
        &query->context,
        &(QuernNeighbourQuery){root, {query->depths[0], query->depths[1]}, query->min_share});
}

static QuernShape *get_shape(const QuernScene *scene, guint shape)
{
    return &g_array_index(scene->shapes, QuernShape, shape);
}

/* As large as its text, and not yet in its place. */
static QuernBox *add_shape(QuernCallGraph *self, QuernScene *scene, QuernPainter *painter,
                           QuernShapeRole role, guint item)
{
    gboolean is_node = role == QUERN_SHAPE_NODE;
    QuernShape shape = {.role = role,
                        .item = item,
                        .function = role == QUERN_SHAPE_CALL
                                        ? QUERN_NONE
                                        : self->neighbours->members[item].function,
                        .parent = QUERN_NONE};
    g_auto(GStrv) lines =
        quern_call_graph_list_lines(&scene->query->context, self->neighbours, &shape);
    for (guint i = 0; lines[i]; i++) {
        gboolean is_name = is_node && i == 0;
        double width =
            quern_painter_measure(painter, lines[i], is_name ? QUERN_TEXT_BOLD : QUERN_TEXT_SMALL);
        shape.box.width = MAX(shape.box.width, width + (is_name ? DOT_WIDTH : 0));
        shape.box.height += painter->line_height - (is_node ? 0 : 2);
    }
    shape.box.width = MIN(shape.box.width, round(painter->font_size * MAX_TEXT_WIDTH_IN_EMS)) +
                      (is_node ? 2 * NODE_PADDING : NODE_PADDING);
    shape.box.height += is_node ? 2 * NODE_PADDING - 2 : role == QUERN_SHAPE_CALL ? 2 : 0;
    g_array_append_val(scene->shapes, shape);
    return &get_shape(scene, scene->shapes->len - 1)->box;
}

/* On the edge of the node, on the side that leads away from the root. */
static void add_pruned_counts(QuernCallGraph *self, QuernScene *scene, QuernPainter *painter)
{
    for (guint i = 0; i < self->neighbours->n_members; i++) {
        for (QuernDirection direction = QUERN_CALLERS; direction <= QUERN_CALLEES; direction++) {
            gboolean is_above = direction == QUERN_CALLERS;
            int level = self->neighbours->members[i].level;
            g_autoptr(GPtrArray) pruned =
                quern_neighbours_list_pruned(self->neighbours, i, direction);
            if (pruned->len == 0 || (is_above ? level > 0 : level < 0))
                continue;
            QuernBox node = get_shape(scene, i)->box;
            QuernBox *box =
                add_shape(self, scene, painter,
                          is_above ? QUERN_SHAPE_MORE_CALLERS : QUERN_SHAPE_MORE_CALLEES, i);
            box->x = round(node.x + node.width - box->width + 3);
            box->y = round((is_above ? node.y - 1 : node.y + node.height + 1) - box->height / 2);
        }
    }
}

static void lay_out(QuernPicture *picture, QuernScene *scene, QuernPainter *painter,
                    GCancellable *cancellable)
{
    QuernCallGraph *self = QUERN_CALL_GRAPH(picture);
    self->neighbours = find_neighbours(scene->query);
    for (guint i = 0; i < self->neighbours->n_members; i++)
        add_shape(self, scene, painter, QUERN_SHAPE_NODE, i);
    for (guint i = 0; i < self->neighbours->n_links; i++)
        add_shape(self, scene, painter, QUERN_SHAPE_CALL, i);
    g_autoptr(GError) error = NULL;
    g_autofree QuernGraphEdge *edges = g_new(QuernGraphEdge, self->neighbours->n_links + 1);
    for (guint i = 0; i < self->neighbours->n_links; i++) {
        const QuernLink *link = &self->neighbours->links[i];
        edges[i] = (QuernGraphEdge){link->caller, link->callee, link->weight, link->closes_cycle};
    }
    self->routes =
        quern_graph_lay_out(scene, edges, self->neighbours->n_links, cancellable, &error);
    if (!self->routes) {
        scene->notice = g_strdup_printf(_("Cannot lay out the call graph: %s"), error->message);
        g_array_set_size(scene->shapes, 0);
        return;
    }
    add_pruned_counts(self, scene, painter);
}

static guint32 pick_fill(const QuernPalette *palette, const QuernViewContext *context,
                         const QuernNeighbour *member)
{
    if (context->shown[0]->old)
        return quern_palette_pick_change(palette, member->change, 1);
    return quern_mix_colors(palette->paper, palette->heat, 0.07 + 0.62 * pow(member->heat, 0.6));
}

static guint32 pick_stroke(const QuernPalette *palette, const QuernLink *link)
{
    if (quern_link_is_recursive(link))
        return palette->recursion;
    return quern_mix_colors(
        quern_mix_colors(palette->paper, palette->ink, 0.38 + 0.22 * link->weight),
        quern_color_of_change(link->change), sqrt(fabs(link->change)));
}

static double get_width(const QuernLink *link)
{
    return link->call->recursive ? 1.5 : 1 + 5 * pow(link->weight, 0.7);
}

static void paint_route(QuernPainter *painter, const GArray *route, const QuernLink *link,
                        guint32 color)
{
    quern_route_paint(route, painter, get_width(link), quern_link_is_recursive(link), color);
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
    gboolean is_match = painter->matcher && quern_name_matcher_matches_function(
                                                painter->matcher, context->costs, member->function);
    guint32 fill = is_match ? palette->match : pick_fill(palette, context, member);
    quern_painter_fill(painter, box, NODE_RADIUS, fill);
    quern_painter_outline(painter, box, NODE_RADIUS, 1, quern_mix_colors(fill, palette->ink, 0.22));
    QuernBox line = {box.x + NODE_PADDING, box.y + NODE_PADDING - 2, box.width - 2 * NODE_PADDING,
                     painter->line_height};
    QuernBox dot = {line.x - 1, line.y + line.height / 2 - 5, 10, 10};
    quern_painter_fill(painter, dot, 5, palette->paper);
    quern_painter_fill(
        painter, quern_box_inset(dot, 1), 4,
        quern_color_of_function(quern_costs_get_function(context->costs, member->function)));
    quern_painter_set_color(painter, is_match ? 0xffffff : palette->ink, 1);
    g_autofree char *name =
        quern_painter_fit_name(painter, lines[0], line.width - DOT_WIDTH + 0.5, QUERN_TEXT_BOLD);
    quern_painter_write(painter, name,
                        (QuernBox){line.x + DOT_WIDTH, line.y, line.width - DOT_WIDTH, line.height},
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
    quern_painter_fill(painter, shape->box, NODE_RADIUS,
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

static void paint(QuernPicture *picture, QuernPainter *painter)
{
    QuernCallGraph *self = QUERN_CALL_GRAPH(picture);
    const QuernShape *shape;
    for (guint i = self->routes->len; i-- > 0;) {
        const QuernLink *link = &self->neighbours->links[i];
        paint_route(painter, self->routes->pdata[i], link, pick_stroke(&painter->palette, link));
    }
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++)
        paint_shape(self, painter, shape, FALSE);
}

static void paint_over(QuernPicture *picture, QuernPainter *painter, const QuernShape *shape)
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

static char *describe(QuernPicture *picture, const QuernShape *shape)
{
    return quern_call_graph_describe(&quern_picture_get_scene(picture)->query->context,
                                     QUERN_CALL_GRAPH(picture)->neighbours, shape);
}

static void fill_legend(QuernPicture *picture, QuernLegend *legend)
{
    quern_call_graph_fill_legend(&quern_picture_get_scene(picture)->query->context,
                                 QUERN_CALL_GRAPH(picture)->neighbours, legend);
}

static char *join_lines(const QuernViewContext *context, const QuernNeighbours *neighbours,
                        QuernShapeRole role, guint item)
{
    g_auto(GStrv) lines =
        quern_call_graph_list_lines(context, neighbours, &(QuernShape){.role = role, .item = item});
    return g_strjoinv("\n", lines);
}

GBytes *quern_call_graph_write_dot(const QuernPictureQuery *query, GError **error)
{
    g_autoptr(QuernNeighbours) neighbours = find_neighbours(query);
    QuernPalette palette = quern_palette_get(FALSE);
    g_auto(GVariantBuilder) nodes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(su)"));
    g_auto(GVariantBuilder) edges = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(uusudb)"));
    for (guint i = 0; i < neighbours->n_members; i++) {
        g_autofree char *label = join_lines(&query->context, neighbours, QUERN_SHAPE_NODE, i);
        g_variant_builder_add(&nodes, "(su)", label,
                              pick_fill(&palette, &query->context, &neighbours->members[i]));
    }
    for (guint i = 0; i < neighbours->n_links; i++) {
        const QuernLink *link = &neighbours->links[i];
        g_autofree char *label = join_lines(&query->context, neighbours, QUERN_SHAPE_CALL, i);
        g_variant_builder_add(&edges, "(uusudb)", link->caller, link->callee, label,
                              pick_stroke(&palette, link), get_width(link),
                              quern_link_is_recursive(link));
    }
    g_auto(GStrv) lines = quern_heading_list_lines(&query->context, TRUE);
    g_autofree char *heading = g_strjoinv("\n", lines);
    return quern_dot_write(
        g_variant_new(QUERN_DOT_TEXT_REQUEST, query->is_sideways, &nodes, &edges, heading), NULL,
        error);
}

static void quern_call_graph_finalize(GObject *object)
{
    QuernCallGraph *self = QUERN_CALL_GRAPH(object);
    g_clear_pointer(&self->neighbours, quern_neighbours_free);
    g_clear_pointer(&self->routes, g_ptr_array_unref);
    G_OBJECT_CLASS(quern_call_graph_parent_class)->finalize(object);
}

static void quern_call_graph_class_init(QuernCallGraphClass *klass)
{
    QuernPictureClass *picture_class = QUERN_PICTURE_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_call_graph_finalize;
    picture_class->lay_out = lay_out;
    picture_class->paint = paint;
    picture_class->paint_over = paint_over;
    picture_class->describe = describe;
    picture_class->fill_legend = fill_legend;
    picture_class->corner_radius = NODE_RADIUS;
}

static void quern_call_graph_init(QuernCallGraph *self)
{
}
