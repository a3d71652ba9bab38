#include "draw/quern-treemap.h"

#include "analysis/quern-tree-words.h"
#include "draw/quern-squarify.h"
#include "draw/quern-tree-paint.h"

#include <math.h>

enum {
    MARGIN = 3,
    RADIUS = 4,
    MIN_AREA = 140,
};

struct _QuernTreemap {
    QuernPicture parent_instance;
    GArray *is_divided; /* a gboolean for each shape */
};

G_DEFINE_FINAL_TYPE(QuernTreemap, quern_treemap, QUERN_TYPE_PICTURE)

/* Inside a node's frame and under its label. Empty if that would be too small to be of use. */
static QuernBox get_room(QuernBox box, const QuernPainter *painter)
{
    double header = painter->line_height + 1;
    QuernBox room = {box.x + MARGIN, box.y + header, box.width - 2 * MARGIN,
                     box.height - header - MARGIN};
    return room.width >= painter->font_size * 4.5 && room.height >= header * 1.5 ? room
                                                                                 : (QuernBox){0};
}

/* Its children in their order, with its own cost in its place among them. */
static void list_pieces(const QuernTree *tree, guint32 index, GArray *items, GArray *weights)
{
    const QuernTreeNode *node = quern_tree_get_node(tree, index);
    guint own_place = 0;
    for (guint32 i = node->first_child; i < node->first_child + node->n_children; i++) {
        const QuernTreeNode *child = quern_tree_get_node(tree, i);
        if (child->cost > 0) {
            g_array_append_val(items, i);
            g_array_append_vals(weights, &child->cost, 1);
            own_place += child->kind != QUERN_TREE_REST && child->cost > node->own;
        }
    }
    if (node->own > 0 && items->len > 0) {
        g_array_insert_val(items, own_place, index);
        g_array_insert_vals(weights, own_place, &node->own, 1);
    }
}

static gboolean divide(QuernScene *scene, guint parent, const QuernPainter *painter)
{
    QuernShape shape = g_array_index(scene->shapes, QuernShape, parent);
    QuernBox room = get_room(shape.box, painter);
    if (shape.role != QUERN_SHAPE_NODE || room.width == 0)
        return FALSE;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(double));
    list_pieces(scene->tree, shape.item, items, weights);
    g_autofree QuernBox *boxes = g_new(QuernBox, items->len + 1);
    quern_squarify(room, (gpointer)weights->data, weights->len, boxes);
    for (guint i = 0; i < items->len; i++) {
        guint32 item = g_array_index(items, guint32, i);
        if (item == shape.item)
            g_array_append_vals(
                scene->shapes,
                &(QuernShape){boxes[i], QUERN_SHAPE_OWN, item, shape.function, parent}, 1);
        else
            quern_scene_add_node(scene, item, parent, boxes[i]);
    }
    return items->len > 0;
}

static void lay_out(QuernPicture *picture, QuernScene *scene, QuernPainter *painter,
                    GCancellable *cancellable)
{
    QuernTreemap *self = QUERN_TREEMAP(picture);
    scene->width = scene->query->width;
    scene->height = scene->query->height;
    if (!quern_scene_grow_tree(scene, MIN_AREA / (scene->width * scene->height)))
        return;
    quern_scene_add_node(scene, scene->tree->focus, QUERN_NONE,
                         (QuernBox){0, 0, scene->width, scene->height});
    for (guint i = 0; i < scene->shapes->len; i++) {
        gboolean is_divided = divide(scene, i, painter);
        g_array_append_val(self->is_divided, is_divided);
    }
}

/* On whole pixels, with a gap to its neighbours. */
static QuernBox get_tile(const QuernShape *shape)
{
    double left = round(shape->box.x);
    double top = round(shape->box.y);
    return (QuernBox){left, top, MAX(round(shape->box.x + shape->box.width) - left - 1, 0),
                      MAX(round(shape->box.y + shape->box.height) - top - 1, 0)};
}

static void write_leaf(const QuernTree *tree, const QuernShape *shape, QuernPainter *painter,
                       QuernBox line)
{
    const QuernTreeNode *node = quern_tree_get_node(tree, shape->item);
    gboolean is_own = shape->role == QUERN_SHAPE_OWN;
    g_autofree char *label =
        is_own ? g_strdup(quern_tree_get_own_label(tree)) : quern_tree_dup_label(tree, shape->item);
    g_autofree char *share = is_own ? quern_tree_dup_share(tree, node->own, node->is_own_estimated)
                                    : quern_tree_dup_share(tree, node->cost, node->is_estimated);
    quern_tree_set_ink(tree, shape->item, painter, is_own ? 0.8 : 1);
    quern_painter_write(painter, label, line, QUERN_TEXT_SMALL);
    line.y += line.height - 3;
    quern_tree_set_ink(tree, shape->item, painter, 0.72);
    if (shape->box.height > line.height * 2 &&
        quern_painter_measure(painter, share, QUERN_TEXT_SMALL) <= line.width)
        quern_painter_write(painter, share, line, QUERN_TEXT_SMALL);
}

static void paint_tile(QuernTreemap *self, guint index, QuernPainter *painter)
{
    const QuernTree *tree = quern_picture_get_scene(&self->parent_instance)->tree;
    const QuernShape *shape = quern_picture_get_shape(&self->parent_instance, index);
    const QuernTreeNode *node = quern_tree_get_node(tree, shape->item);
    gboolean is_divided = g_array_index(self->is_divided, gboolean, index);
    gboolean ends_here = shape->role == QUERN_SHAPE_OWN || node->own > node->cost * 0.99;
    QuernBox tile = get_tile(shape);
    double radius = MIN(tile.width, tile.height) > 12 ? RADIUS : 0;
    guint32 fill = quern_tree_pick_fill(tree, shape->item, painter,
                                        is_divided  ? 0.13 + 0.09 * (node->depth % 2)
                                        : ends_here ? 0.68
                                                    : 0.34);
    quern_painter_fill(painter, tile, radius, fill);
    if (is_divided)
        quern_painter_outline(painter, tile, radius, 1,
                              quern_tree_pick_fill(tree, shape->item, painter, 0.6));
}

static void paint(QuernPicture *picture, QuernPainter *painter)
{
    QuernTreemap *self = QUERN_TREEMAP(picture);
    const QuernScene *scene = quern_picture_get_scene(picture);
    const QuernShape *shape;
    for (guint i = 0; i < scene->shapes->len; i++)
        paint_tile(self, i, painter);
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++) {
        const QuernTreeNode *node = quern_tree_get_node(scene->tree, shape->item);
        const QuernShape *parent = quern_picture_get_shape(picture, shape->parent);
        gboolean is_covered =
            parent && quern_tree_get_node(scene->tree, parent->item)->is_estimated;
        if (!is_covered &&
            (shape->role == QUERN_SHAPE_OWN ? node->is_own_estimated : node->is_estimated))
            quern_painter_trace(painter, get_tile(shape), 0);
    }
    quern_painter_stripe(painter);
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++) {
        QuernBox tile = get_tile(shape);
        QuernBox line = {tile.x + MARGIN + 1, tile.y, tile.width - MARGIN - 3,
                         painter->line_height + 1};
        if (g_array_index(self->is_divided, gboolean, i))
            quern_tree_write_line(scene->tree, shape->item, painter, line,
                                  QUERN_TEXT_BOLD | QUERN_TEXT_SMALL);
        else if (line.width > painter->font_size * 2.2 && tile.height >= line.height - 2)
            write_leaf(scene->tree, shape, painter, line);
    }
}

static void fill_legend(QuernPicture *self, QuernLegend *legend)
{
    static const char *const words[QUERN_N_FLOW_KINDS][2] = {
        {N_("Own code"), N_("Holds the functions that it calls")},
        {N_("Has no caller"), N_("Holds its callers")},
        {N_("A function’s own code"), N_("A file, program or library")},
    };
    const QuernTree *tree = quern_picture_get_scene(self)->tree;
    const QuernTreeNode *focus = quern_tree_get_node(tree, tree->focus);
    guint32 color = quern_tree_get_color(tree, focus->kind == QUERN_TREE_WHOLE ? focus->first_child
                                                                               : tree->focus);
    quern_legend_add(legend, QUERN_SWATCH_NONE, 0, _("Larger costs more."));
    quern_legend_add(legend, QUERN_SWATCH_SOLID, color, _(words[tree->flow->kind][0]));
    quern_legend_add(legend, QUERN_SWATCH_PALE, color, _(words[tree->flow->kind][1]));
}

static void quern_treemap_finalize(GObject *object)
{
    g_array_unref(QUERN_TREEMAP(object)->is_divided);
    G_OBJECT_CLASS(quern_treemap_parent_class)->finalize(object);
}

static void quern_treemap_class_init(QuernTreemapClass *klass)
{
    QuernPictureClass *picture_class = QUERN_PICTURE_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_treemap_finalize;
    picture_class->lay_out = lay_out;
    picture_class->paint = paint;
    picture_class->fill_legend = fill_legend;
    picture_class->corner_radius = RADIUS;
}

static void quern_treemap_init(QuernTreemap *self)
{
    self->is_divided = g_array_new(FALSE, FALSE, sizeof(gboolean));
}
