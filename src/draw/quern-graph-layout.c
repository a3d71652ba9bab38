#include "draw/quern-graph-layout.h"

#include "draw/quern-dot.h"

#include <math.h>

enum {
    MARGIN = 14,
    LOOP_LENGTH = 18,
    LOOP_PADDING = 10,
};

/* A route is an array of these: a start, then cubic curves. */
typedef struct {
    double x;
    double y;
} Point;

typedef struct {
    QuernScene *scene;
    guint n_nodes;
    const QuernGraphEdge *edges;
    guint n_edges;
} Graph;

static QuernShape *get_shape(const QuernScene *scene, guint shape)
{
    return &g_array_index(scene->shapes, QuernShape, shape);
}

/* The label of an edge to itself lies beside its node, in the same box of dot's. */
static double measure_loop(const Graph *self, guint node)
{
    QuernScene *scene = self->scene;
    for (guint i = 0; i < self->n_edges; i++) {
        if (self->edges[i].from == node && self->edges[i].to == node) {
            QuernBox label = get_shape(scene, self->n_nodes + i)->box;
            return LOOP_LENGTH + (scene->query->is_sideways ? label.height : label.width);
        }
    }
    return 0;
}

/* Each label is a box in the middle of its edge, so it is plain which edge it belongs to. dot sees
 * no cycle: the edge that closes one is turned round. */
static GVariant *make_request(const Graph *self)
{
    QuernScene *scene = self->scene;
    gboolean is_sideways = scene->query->is_sideways;
    g_auto(GVariantBuilder) boxes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(dd)"));
    g_auto(GVariantBuilder) edges = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(uuu)"));
    for (guint i = 0; i < self->n_nodes; i++) {
        QuernBox box = get_shape(scene, i)->box;
        double room = 2 * measure_loop(self, i);
        g_variant_builder_add(&boxes, "(dd)", box.width + (is_sideways ? 0 : room),
                              box.height + (is_sideways ? room + LOOP_PADDING : 0));
    }
    for (guint i = 0, label = self->n_nodes; i < self->n_edges; i++) {
        const QuernGraphEdge *edge = &self->edges[i];
        QuernBox box = get_shape(scene, self->n_nodes + i)->box;
        gboolean is_back = edge->goes_back;
        guint weight = 1 + (guint)(edge->weight * 8);
        if (edge->from == edge->to)
            continue;
        g_variant_builder_add(&boxes, "(dd)", box.width, box.height);
        g_variant_builder_add(&edges, "(uuu)", is_back ? edge->to : edge->from, label, weight);
        g_variant_builder_add(&edges, "(uuu)", label++, is_back ? edge->from : edge->to, weight);
    }
    return g_variant_new(QUERN_DOT_LAYOUT_REQUEST, is_sideways, &boxes, &edges);
}

static Point get_point(GVariant *points, gsize index)
{
    Point point;
    g_variant_get_child(points, index, "(dd)", &point.x, &point.y);
    return (Point){point.x + MARGIN, point.y + MARGIN};
}

static void place(QuernBox *box, Point middle)
{
    box->x = round(middle.x - box->width / 2);
    box->y = round(middle.y - box->height / 2);
}

static void append_curves(GArray *route, GVariant *routes, gsize index)
{
    g_autoptr(GVariant) points = g_variant_get_child_value(routes, index);
    for (gsize i = 0; i < g_variant_n_children(points); i++) {
        Point point = get_point(points, i);
        /* A straight curve under the label joins the two halves. */
        for (guint copy = i == 0 && route->len > 0 ? 3 : 1; copy > 0; copy--)
            g_array_append_val(route, point);
    }
}

/* dot ends an edge at the box that it was given, which may be wider than the node. */
static void attach(Point *end, QuernBox box)
{
    end->x = CLAMP(end->x, box.x, box.x + box.width);
    end->y = CLAMP(end->y, box.y, box.y + box.height);
}

static GArray *read_route(const QuernScene *scene, const QuernGraphEdge *edge, GVariant *routes,
                          gsize first)
{
    GArray *route = g_array_new(FALSE, FALSE, sizeof(Point));
    append_curves(route, routes, first);
    append_curves(route, routes, first + 1);
    Point *points = (gpointer)route->data;
    for (guint i = 0; edge->goes_back && i < route->len / 2; i++) {
        Point point = points[i];
        points[i] = points[route->len - 1 - i];
        points[route->len - 1 - i] = point;
    }
    attach(&points[0], get_shape(scene, edge->from)->box);
    attach(&points[route->len - 1], get_shape(scene, edge->to)->box);
    return route;
}

static GArray *make_loop(QuernBox node, QuernBox *label, gboolean is_sideways)
{
    Point along = {is_sideways ? 0 : 1, is_sideways ? 1 : 0};
    Point base = is_sideways ? (Point){node.x + node.width / 4, node.y + node.height}
                             : (Point){node.x + node.width, node.y + node.height / 2};
    static const double steps[][2] = {{0, -12}, {1.3, -16}, {1.3, 12}, {0, 12}};
    GArray *route = g_array_new(FALSE, FALSE, sizeof(Point));
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        double out = steps[i][0] * LOOP_LENGTH;
        g_array_append_vals(route,
                            &(Point){base.x + out * along.x + steps[i][1] * along.y,
                                     base.y + out * along.y + steps[i][1] * along.x},
                            1);
    }
    place(label, (Point){base.x + (LOOP_LENGTH + 3 + label->width / 2) * along.x,
                         base.y + (LOOP_LENGTH + 3 + label->height / 2) * along.y});
    return route;
}

static void take_layout(const Graph *self, GVariant *reply, GPtrArray *all)
{
    QuernScene *scene = self->scene;
    g_autoptr(GVariant) middles = NULL;
    g_autoptr(GVariant) routes = NULL;
    g_variant_get(reply, "(dd**)", &scene->width, &scene->height, &middles, &routes);
    scene->width = ceil(scene->width) + 2 * MARGIN;
    scene->height = ceil(scene->height) + 2 * MARGIN;
    for (guint i = 0; i < self->n_nodes; i++)
        place(&get_shape(scene, i)->box, get_point(middles, i));
    for (gsize i = 0, n_routed = 0; i < self->n_edges; i++) {
        const QuernGraphEdge *edge = &self->edges[i];
        QuernBox *label = &get_shape(scene, self->n_nodes + (guint)i)->box;
        if (edge->from == edge->to) {
            g_ptr_array_add(all, make_loop(get_shape(scene, edge->from)->box, label,
                                           scene->query->is_sideways));
            continue;
        }
        place(label, get_point(middles, self->n_nodes + n_routed));
        g_ptr_array_add(all, read_route(scene, edge, routes, 2 * n_routed++));
    }
}

GPtrArray *quern_graph_lay_out(QuernScene *scene, const QuernGraphEdge *edges, guint n_edges,
                               GCancellable *cancellable, GError **error)
{
    g_return_val_if_fail(n_edges <= scene->shapes->len, NULL);
    Graph self = {scene, scene->shapes->len - n_edges, edges, n_edges};
    g_autoptr(GVariant) reply = quern_dot_lay_out(make_request(&self), cancellable, error);
    GPtrArray *routes =
        reply ? g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref) : NULL;
    if (reply)
        take_layout(&self, reply, routes);
    return routes;
}

void quern_route_paint(const GArray *route, QuernPainter *painter, double width, gboolean is_dashed,
                       guint32 color)
{
    cairo_t *cr = painter->cr;
    const Point *points = (gconstpointer)route->data;
    double head = 7 + width;
    const double dashes[] = {4 + width, 2 + width / 2};
    Point tip = points[route->len - 1];
    Point from = points[route->len - 3];
    double angle = atan2(tip.y - from.y, tip.x - from.x);
    Point base = {tip.x - cos(angle) * (head - 1), tip.y - sin(angle) * (head - 1)};

    cairo_save(cr);
    quern_painter_set_color(painter, color, 1);
    cairo_set_line_width(cr, width);
    cairo_set_dash(cr, dashes, is_dashed ? 2 : 0, 0);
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
