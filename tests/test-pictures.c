/* The geometry of the pictures, as properties over real profiles. */
#include "draw/quern-picture-kinds.h"
#include "draw/quern-picture.h"
#include "draw/quern-squarify.h"
#include "support.h"

#include <math.h>

#define SLACK 1e-6

static const char *const samples[] = {"callgrind319-sqlite.out", "callgrind327-recs1.out",
                                      "xdebug32-plain.out", "yappi14.out", "gopprof-cpu.out"};

static double area_of(QuernBox box)
{
    return box.width * box.height;
}

static gboolean is_inside(QuernBox inner, QuernBox outer)
{
    return inner.x >= outer.x - SLACK && inner.y >= outer.y - SLACK &&
           inner.x + inner.width <= outer.x + outer.width + SLACK &&
           inner.y + inner.height <= outer.y + outer.height + SLACK;
}

static gboolean overlap(QuernBox a, QuernBox b)
{
    return MIN(a.x + a.width, b.x + b.width) - MAX(a.x, b.x) > SLACK &&
           MIN(a.y + a.height, b.y + b.height) - MAX(a.y, b.y) > SLACK;
}

static void test_squarify(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 300; round++) {
        double weights[40];
        QuernBox boxes[G_N_ELEMENTS(weights)];
        QuernBox room = {10, 20, g_rand_double_range(random, 20, 900),
                         g_rand_double_range(random, 20, 900)};
        guint n_weights = (guint)g_rand_int_range(random, 1, G_N_ELEMENTS(weights));
        double sum = 0;
        for (guint i = 0; i < n_weights; i++)
            sum += weights[i] =
                (i > 0 ? weights[i - 1] : 1e9) * g_rand_double_range(random, 0.3, 1);
        quern_squarify(room, weights, n_weights, boxes);
        for (guint i = 0; i < n_weights; i++) {
            g_assert_true(is_inside(boxes[i], room));
            g_assert_cmpfloat_with_epsilon(area_of(boxes[i]) / area_of(room), weights[i] / sum,
                                           SLACK);
            for (guint j = 0; j < i; j++)
                g_assert_false(overlap(boxes[i], boxes[j]));
        }
    }
    QuernBox squares[4];
    quern_squarify((QuernBox){0, 0, 100, 100}, (double[]){1, 1, 1, 1}, 4, squares);
    for (guint i = 0; i < 4; i++)
        g_assert_true(squares[i].width == 50 && squares[i].height == 50);
}

static double cost_of(const QuernScene *scene, const QuernShape *shape)
{
    const QuernTreeNode *node = quern_tree_get_node(scene->tree, shape->item);
    return shape->role == QUERN_SHAPE_OWN ? node->own : node->cost;
}

/* What is hit has the point, and is the shape or lies on it. */
static void check_hit(QuernPicture *picture, guint index)
{
    QuernBox box = quern_picture_get_shape(picture, index)->box;
    double x = box.x + box.width / 2;
    double y = box.y + box.height / 2;
    guint hit = quern_picture_find(picture, x, y);
    if (MIN(box.width, box.height) < 0.01)
        return;
    g_assert_cmpuint(hit, >=, index);
    g_assert_true(quern_box_contains(quern_picture_get_shape(picture, hit)->box, x, y));
    if (quern_picture_get_scene(picture)->query->kind != QUERN_PICTURE_TREEMAP)
        g_assert_cmpuint(hit, ==, index);
    while (hit > index && quern_picture_get_shape(picture, hit)->role != QUERN_SHAPE_LABEL)
        hit = quern_picture_get_shape(picture, hit)->parent;
    g_assert_cmpuint(hit, >=, index);
}

static void check_tree_picture(QuernPicture *picture)
{
    const QuernScene *scene = quern_picture_get_scene(picture);
    gboolean is_flame = scene->query->kind == QUERN_PICTURE_FLAME;
    const QuernShape *shape;
    for (guint i = 1; (shape = quern_picture_get_shape(picture, i)); i++) {
        const QuernShape *parent = quern_picture_get_shape(picture, shape->parent);
        const QuernShape *before;
        QuernBox room = parent->box;
        room.y += is_flame ? room.height : 0;
        check_hit(picture, i);
        g_assert_true(is_inside(shape->box, (QuernBox){0, 0, scene->width, scene->height}));
        if (shape->role == QUERN_SHAPE_LABEL)
            continue;
        g_assert_true(is_inside(shape->box, room));
        if (is_flame)
            g_assert_cmpfloat_with_epsilon(shape->box.width / room.width,
                                           cost_of(scene, shape) / cost_of(scene, parent), SLACK);
        for (guint j = i;
             (before = quern_picture_get_shape(picture, --j))->parent == shape->parent;) {
            if (before->role == QUERN_SHAPE_LABEL)
                break;
            g_assert_false(overlap(shape->box, before->box));
            g_assert_cmpfloat_with_epsilon(area_of(shape->box) / area_of(before->box) *
                                               cost_of(scene, before) / cost_of(scene, shape),
                                           1, 1e-4);
        }
    }
}

/* The costliest of some random rows, since most rows have next to nothing under them. */
static guint32 pick_root(const QuernCosts *costs, GRand *random)
{
    guint32 best = 0;
    for (guint i = 0; i < 12; i++) {
        guint32 row = (guint32)g_rand_int_range(random, 0, (int)costs->n_functions);
        best = i == 0 || quern_costs_get_inclusive(costs, row)[0] >
                             quern_costs_get_inclusive(costs, best)[0]
                   ? row
                   : best;
    }
    return best;
}

static void test_flames_and_treemaps(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    guint n_shapes = 0;
    for (gsize sample = 0; sample < G_N_ELEMENTS(samples); sample++) {
        g_auto(QuernViewContext) context = context_of(load_sample(samples[sample]));
        for (guint i = 0; i < 12; i++) {
            QuernPictureQuery query =
                quern_picture_query_make(i % 2 ? QUERN_PICTURE_FLAME : QUERN_PICTURE_TREEMAP);
            query.context = context;
            query.tree.kind = i % 3;
            query.tree.root = i < 6 ? QUERN_NONE : pick_root(context.costs, random);
            query.width = g_rand_int_range(random, 200, 1600);
            query.height = g_rand_int_range(random, 150, 1000);
            g_autoptr(QuernPicture) picture = quern_picture_new(&query, NULL);
            check_tree_picture(picture);
            n_shapes += quern_picture_get_scene(picture)->shapes->len;
        }
    }
    g_assert_cmpuint(n_shapes, >, 2000);
}

static void check_graph(QuernPicture *picture)
{
    const QuernScene *scene = quern_picture_get_scene(picture);
    guint counts[QUERN_SHAPE_MORE_CALLEES + 1] = {0};
    const QuernShape *shape;
    g_assert_null(scene->notice);
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++) {
        counts[shape->role]++;
        g_assert_true(is_inside(shape->box, (QuernBox){0, 0, scene->width, scene->height}));
        if (shape->role >= QUERN_SHAPE_MORE_CALLERS)
            continue;
        check_hit(picture, i);
        for (guint j = 0; j < i; j++)
            g_assert_false(overlap(shape->box, quern_picture_get_shape(picture, j)->box));
    }
    g_assert_cmpuint(counts[QUERN_SHAPE_NODE], <=, QUERN_MAX_NEIGHBOURS);
    g_assert_cmpuint(counts[QUERN_SHAPE_CALL], <=, QUERN_MAX_LINKS);
    g_assert_cmpuint(counts[QUERN_SHAPE_CALL] + 1, >=, counts[QUERN_SHAPE_NODE]);
}

static void test_call_graphs(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (gsize sample = 0; sample < G_N_ELEMENTS(samples); sample++) {
        g_auto(QuernViewContext) context = context_of(load_sample(samples[sample]));
        for (guint i = 0; i < 6; i++) {
            QuernPictureQuery query = quern_picture_query_make(QUERN_PICTURE_GRAPH);
            query.context = context;
            query.tree.root = i < 2 ? QUERN_NONE : pick_root(context.costs, random);
            query.is_sideways = i % 2 == 1;
            query.min_share = i % 3 * 0.01;
            query.depths[QUERN_CALLERS] = i;
            g_autoptr(QuernPicture) picture = quern_picture_new(&query, NULL);
            check_graph(picture);
        }
    }
}

static char *describe_role(QuernPicture *picture, QuernShapeRole role)
{
    GString *text = g_string_new(NULL);
    const QuernShape *shape;
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++) {
        g_autofree char *words = shape->role == role ? quern_picture_describe(picture, i) : NULL;
        if (words)
            g_string_append_printf(text, "[%s]", words);
    }
    return g_string_free(text, FALSE);
}

static void test_pruning_and_cancelling(void)
{
    g_auto(QuernViewContext) context = context_of(load_sample("shared-helper.out"));
    QuernPictureQuery query = quern_picture_query_make(QUERN_PICTURE_GRAPH);
    query.context = context;
    query.min_share = 0.3;
    query.depths[QUERN_CALLEES] = 2;
    g_autoptr(QuernPicture) picture = quern_picture_new(&query, NULL);
    assert_text(describe_role(picture, QUERN_SHAPE_CALL),
                "[main calls load\n70.0% in these calls (700)\n1 call][load calls copy\n60.0% in "
                "these calls (600)\n30 calls]");
    assert_text(
        describe_role(picture, QUERN_SHAPE_MORE_CALLEES),
        "[Callees that are not drawn:\nsave · 20.0%][Callees that are not drawn:\nmemcpy · 60.0%]");
    g_assert_cmpuint(quern_picture_step(picture, 0, 0, 1), ==, 1);
    g_assert_cmpuint(quern_picture_step(picture, 0, 0, -1), ==, 0);

    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_autoptr(QuernPicture) cancelled = quern_picture_new(&query, cancellable);
    assert_contains(quern_picture_get_scene(cancelled)->notice, "cancelled");
}

/* How many colours there are along the top of a frame, right of its text; and one of them. */
static guint count_colors(QuernPicture *picture, guint shape, gboolean is_dark,
                          QuernNameMatcher *filter, guint32 *color)
{
    QuernBox box = quern_picture_get_shape(picture, shape)->box;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 40, 1);
    g_autoptr(QuernPainter) painter = quern_painter_new("Sans", 13, is_dark);
    g_autoptr(GHashTable) colors = g_hash_table_new(NULL, NULL);
    painter->cr = cairo_create(image);
    painter->matcher = filter;
    cairo_translate(painter->cr, -round(box.x + box.width - 50), -box.y - 1);
    quern_picture_paint(picture, painter);
    cairo_destroy(painter->cr);
    cairo_surface_flush(image);
    for (guint i = 0; i < 40; i++) {
        *color = ((const guint32 *)(gpointer)cairo_image_surface_get_data(image))[i] & 0xffffff;
        g_hash_table_add(colors, GUINT_TO_POINTER(*color));
    }
    cairo_surface_destroy(image);
    return g_hash_table_size(colors);
}

static void test_looks(void)
{
    g_auto(QuernViewContext) context = context_of(load_sample("shared-helper.out"));
    QuernPictureQuery query = quern_picture_query_make(QUERN_PICTURE_FLAME);
    query.context = context;
    query.tree.root = function_of(context.costs, "main");
    g_autoptr(QuernPicture) picture = quern_picture_new(&query, NULL);
    g_autoptr(QuernNameMatcher) filter = quern_name_matcher_new("copy", FALSE, NULL);
    guint measured = quern_picture_step(picture, quern_picture_step(picture, 0, 0, 1), 0, 1);
    guint estimated = quern_picture_step(picture, measured, 0, 1);
    guint32 light;
    guint32 dark;
    guint32 lit;
    g_assert_cmpuint(count_colors(picture, estimated, FALSE, NULL, &light), >, 1);
    g_assert_cmpuint(count_colors(picture, measured, FALSE, NULL, &light), ==, 1);
    g_assert_cmpuint(count_colors(picture, measured, TRUE, NULL, &dark), ==, 1);
    g_assert_cmpuint(count_colors(picture, measured, FALSE, filter, &lit), ==, 1);
    g_assert_cmpuint(dark >> 8 & 0xff, <, light >> 8 & 0xff);
    g_assert_cmphex(lit, ==, quern_palette_get(FALSE).match);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pictures/squarify", test_squarify);
    g_test_add_func("/pictures/flames-and-treemaps", test_flames_and_treemaps);
    g_test_add_func("/pictures/call-graphs", test_call_graphs);
    g_test_add_func("/pictures/pruning-and-cancelling", test_pruning_and_cancelling);
    g_test_add_func("/pictures/looks", test_looks);
    return g_test_run();
}
