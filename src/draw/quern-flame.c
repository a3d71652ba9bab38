#include "draw/quern-flame.h"

#include "draw/quern-tree-paint.h"
#include "present/quern-tree-words.h"

#include <math.h>

enum {
    MIN_WIDTH = 2,
    PADDING = 4,
    RADIUS = 3,
};

struct _QuernFlame {
    QuernPicture parent_instance;
};

G_DEFINE_FINAL_TYPE(QuernFlame, quern_flame, QUERN_TYPE_PICTURE)

static void lay_out(QuernPicture *self, QuernScene *scene, QuernPainter *painter,
                    GCancellable *cancellable)
{
    scene->width = scene->query->width;
    if (!quern_scene_grow_tree(scene, MIN_WIDTH / scene->width))
        return;
    const QuernTree *tree = scene->tree;
    double row_height = painter->line_height + PADDING;
    double scale = scene->width / quern_tree_get_node(tree, tree->focus)->cost;
    quern_scene_add_node(scene, 0, QUERN_NONE, (QuernBox){0, 0, scene->width, row_height});
    for (guint parent = 0; parent < scene->shapes->len; parent++) {
        QuernShape shape = *quern_picture_get_shape(self, parent);
        const QuernTreeNode *node = quern_tree_get_node(tree, shape.item);
        QuernBox box = {shape.box.x, shape.box.y + row_height, 0, row_height};
        scene->height = box.y;
        for (guint32 child = node->first_child; child < node->first_child + node->n_children;
             child++) {
            box.x += box.width + quern_tree_get_node(tree, child)->gap * scale;
            box.width = MIN(quern_tree_get_node(tree, child)->cost * scale, scene->width);
            if (box.width >= MIN_WIDTH / 2.0)
                quern_scene_add_node(scene, child, parent, box);
        }
    }
}

/* On whole pixels, with a gap to the next frame. */
static QuernBox get_frame(const QuernShape *shape)
{
    double left = round(shape->box.x);
    double width = round(shape->box.x + shape->box.width) - left;
    return (QuernBox){left, shape->box.y, width > 1 ? width - 1 : width, shape->box.height - 1};
}

static void paint(QuernPicture *self, QuernPainter *painter)
{
    const QuernTree *tree = quern_picture_get_scene(self)->tree;
    g_autoptr(GPtrArray) visible = g_ptr_array_new();
    const QuernShape *shape;
    for (guint i = 0; (shape = quern_picture_get_shape(self, i)); i++) {
        if (!quern_painter_can_see(painter, shape->box))
            continue;
        g_ptr_array_add(visible, (gpointer)shape);
        quern_painter_fill(
            painter, get_frame(shape), shape->box.width > 8 ? RADIUS : 0,
            quern_tree_pick_fill(tree, shape, painter, shape->item < tree->focus ? 0.25 : 0.6));
    }
    for (guint i = 0; i < visible->len; i++) {
        shape = visible->pdata[i];
        if (quern_tree_get_node(tree, shape->item)->is_estimated)
            quern_painter_trace(painter, get_frame(shape), 0);
    }
    quern_painter_stripe(painter);
    for (guint i = 0; i < visible->len; i++) {
        shape = visible->pdata[i];
        QuernBox box = get_frame(shape);
        if (box.width > painter->font_size * 2.5)
            quern_tree_write_line(
                tree, shape->item, painter,
                (QuernBox){box.x + PADDING, box.y, box.width - PADDING - 2, box.height},
                shape->item == tree->focus ? QUERN_TEXT_BOLD : QUERN_TEXT_SMALL);
    }
}

static void fill_legend(QuernPicture *self, QuernLegend *legend)
{
    quern_legend_add(legend, QUERN_SWATCH_NONE, 0,
                     quern_tree_explain_flame(quern_picture_get_scene(self)->tree));
}

static void quern_flame_class_init(QuernFlameClass *klass)
{
    QuernPictureClass *picture_class = QUERN_PICTURE_CLASS(klass);
    picture_class->lay_out = lay_out;
    picture_class->paint = paint;
    picture_class->fill_legend = fill_legend;
    picture_class->corner_radius = RADIUS;
}

static void quern_flame_init(QuernFlame *self)
{
}
