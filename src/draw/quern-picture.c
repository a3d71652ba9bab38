#include "draw/quern-picture.h"

#include "present/quern-tree-words.h"

#include <math.h>

enum {
    GREY = 0x9a9996
};

typedef QuernScene QuernPicturePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(QuernPicture, quern_picture, G_TYPE_OBJECT)

static void quern_picture_finalize(GObject *object)
{
    QuernScene *scene = quern_picture_get_instance_private(QUERN_PICTURE(object));
    quern_picture_query_free(scene->query);
    g_clear_object(&scene->tree);
    g_free(scene->notice);
    g_array_unref(scene->shapes);
    G_OBJECT_CLASS(quern_picture_parent_class)->finalize(object);
}

static void quern_picture_class_init(QuernPictureClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_picture_finalize;
}

static void quern_picture_init(QuernPicture *self)
{
}

QuernPicture *quern_picture_lay_out(GType type, const QuernPictureQuery *query,
                                    GCancellable *cancellable)
{
    g_return_val_if_fail(g_type_is_a(type, QUERN_TYPE_PICTURE), NULL);
    QuernPicture *self = g_object_new(type, NULL);
    QuernScene *scene = quern_picture_get_instance_private(self);
    scene->query = quern_picture_query_copy(query, &query->context);
    scene->shapes = g_array_new(FALSE, FALSE, sizeof(QuernShape));
    scene->notice = g_strdup(quern_picture_query_explain_absence(scene->query));
    g_autoptr(QuernPainter) painter =
        quern_painter_new(query->font_family, query->font_size, FALSE);
    if (!scene->notice)
        QUERN_PICTURE_GET_CLASS(self)->lay_out(self, scene, painter, cancellable);
    g_clear_object(&scene->query->tree.flow);
    if (!scene->notice && scene->shapes->len == 0)
        scene->notice = g_strdup(_("There is no cost here in this event."));
    return self;
}

const QuernScene *quern_picture_get_scene(QuernPicture *self)
{
    g_return_val_if_fail(QUERN_IS_PICTURE(self), NULL);
    return quern_picture_get_instance_private(self);
}

const QuernShape *quern_picture_get_shape(QuernPicture *self, guint shape)
{
    g_return_val_if_fail(QUERN_IS_PICTURE(self), NULL);
    const GArray *shapes = quern_picture_get_scene(self)->shapes;
    return shape < shapes->len ? &g_array_index(shapes, QuernShape, shape) : NULL;
}

void quern_picture_paint(QuernPicture *self, QuernPainter *painter)
{
    g_return_if_fail(QUERN_IS_PICTURE(self));
    const QuernPictureClass *klass = QUERN_PICTURE_GET_CLASS(self);
    const QuernShape *shape;
    if (quern_picture_get_scene(self)->notice)
        return;
    klass->paint(self, painter);
    for (guint i = 0; painter->has_high_contrast && (shape = quern_picture_get_shape(self, i)); i++)
        if (shape->role == QUERN_SHAPE_NODE && quern_painter_can_see(painter, shape->box))
            quern_painter_outline(painter, shape->box, klass->corner_radius, 0.75,
                                  painter->palette.ink);
}

void quern_picture_paint_marks(QuernPicture *self, QuernPainter *painter, QuernMarks marks)
{
    g_return_if_fail(QUERN_IS_PICTURE(self));
    QuernPictureClass *klass = QUERN_PICTURE_GET_CLASS(self);
    const QuernShape *hovered = quern_picture_get_shape(self, marks.hovered);
    const QuernShape *focused = quern_picture_get_shape(self, marks.focused);
    const QuernShape *shape;
    if (quern_picture_get_scene(self)->notice)
        return;
    for (guint i = 0; marks.selected != QUERN_NONE && (shape = quern_picture_get_shape(self, i));
         i++)
        if (klass->has_line ? klass->has_line(self, shape, marks.line)
                            : shape->function == marks.selected && shape->role == QUERN_SHAPE_NODE)
            quern_painter_outline(painter, shape->box, klass->corner_radius, 1.5,
                                  painter->palette.ink);
    if (hovered) {
        quern_painter_set_color(painter, painter->palette.ink, 0.1);
        quern_painter_trace(painter, hovered->box, klass->corner_radius);
        cairo_fill(painter->cr);
    }
    if (focused)
        quern_painter_outline(painter, focused->box, klass->corner_radius, 2.5,
                              painter->palette.accent);
    if (klass->paint_over)
        klass->paint_over(self, painter, hovered ? hovered : focused);
}

static void add_tree_legend(const QuernScene *scene, const QuernNameMatcher *matcher,
                            QuernLegend *legend)
{
    const QuernTree *tree = scene->tree;
    if (tree->old_nodes) {
        quern_legend_add_changes(legend);
        quern_legend_add(legend, QUERN_SWATCH_NONE, 0,
                         _("What vanished is drawn once the sides are swapped."));
    } else {
        quern_legend_add_families(legend, tree);
    }
    if (tree->is_folded)
        quern_legend_add(legend, QUERN_SWATCH_NONE, 0, _("Recursion is folded."));
    if (quern_tree_has_estimates(tree))
        quern_legend_add(legend, QUERN_SWATCH_STRIPED, GREY, _("Estimated (≈)"));
    else
        quern_legend_add(legend, QUERN_SWATCH_NONE, 0, _("All measured"));
    g_autofree char *matches = matcher ? quern_tree_describe_matches(tree, matcher) : NULL;
    if (matches)
        quern_legend_add(legend, QUERN_SWATCH_MATCH, 0, matches);
    if (quern_flow_get_caveat(tree->flow))
        quern_legend_add(legend, QUERN_SWATCH_NONE, 0, quern_flow_get_caveat(tree->flow));
}

QuernLegend *quern_picture_make_legend(QuernPicture *self, const QuernNameMatcher *matcher)
{
    g_return_val_if_fail(QUERN_IS_PICTURE(self), NULL);
    const QuernScene *scene = quern_picture_get_scene(self);
    QuernLegend *legend = quern_legend_new();
    if (scene->notice)
        return legend;
    QUERN_PICTURE_GET_CLASS(self)->fill_legend(self, legend);
    if (scene->tree)
        add_tree_legend(scene, matcher, legend);
    return legend;
}

gboolean quern_picture_get_line(QuernPicture *self, guint shape, QuernMarkedLine *line)
{
    g_return_val_if_fail(quern_picture_get_shape(self, shape), FALSE);
    QuernPictureClass *klass = QUERN_PICTURE_GET_CLASS(self);
    if (klass->get_line)
        *line = klass->get_line(self, quern_picture_get_shape(self, shape));
    return klass->get_line != NULL;
}

guint quern_picture_find_line(QuernPicture *self, QuernMarkedLine line)
{
    g_return_val_if_fail(QUERN_IS_PICTURE(self), QUERN_NONE);
    QuernPictureClass *klass = QUERN_PICTURE_GET_CLASS(self);
    const QuernShape *shape;
    for (guint i = 0; klass->has_line && (shape = quern_picture_get_shape(self, i)); i++)
        if (klass->has_line(self, shape, line))
            return i;
    return QUERN_NONE;
}

guint quern_picture_find(QuernPicture *self, double x, double y)
{
    g_return_val_if_fail(QUERN_IS_PICTURE(self), 0);
    for (guint i = quern_picture_get_scene(self)->shapes->len; i-- > 0;)
        if (quern_box_contains(quern_picture_get_shape(self, i)->box, x, y))
            return i;
    return QUERN_NONE;
}

/* The shapes of a tree come level by level, and from left to right. */
static guint step_in_tree(QuernPicture *self, guint from, int dx, int dy)
{
    const QuernTree *tree = quern_picture_get_scene(self)->tree;
    const QuernShape *shape = quern_picture_get_shape(self, from);
    const QuernShape *other;
    if (dy < 0)
        return shape->parent == QUERN_NONE ? from : shape->parent;
    for (guint i = dx < 0 ? from - 1 : from + 1; (other = quern_picture_get_shape(self, i));
         i = dx < 0 ? i - 1 : i + 1) {
        if (other->role != QUERN_SHAPE_NODE || (dy > 0 && other->parent != from))
            continue;
        return dy > 0 || quern_tree_get_node(tree, other->item)->depth ==
                             quern_tree_get_node(tree, shape->item)->depth
                   ? i
                   : from;
    }
    return from;
}

static guint step_to_nearest(QuernPicture *self, guint from, int dx, int dy)
{
    QuernBox start = quern_picture_get_shape(self, from)->box;
    const QuernShape *other;
    guint nearest = from;
    double least = INFINITY;
    for (guint i = 0; (other = quern_picture_get_shape(self, i)); i++) {
        double x = other->box.x + other->box.width / 2 - start.x - start.width / 2;
        double y = other->box.y + other->box.height / 2 - start.y - start.height / 2;
        double ahead = x * dx + y * dy;
        double distance = ahead + fabs(x * dy + y * dx) * (dx ? 8 : 0.5);
        if (other->role == QUERN_SHAPE_NODE && ahead > start.height / 2 && distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

guint quern_picture_step(QuernPicture *self, guint shape, int dx, int dy)
{
    g_return_val_if_fail(QUERN_IS_PICTURE(self), 0);
    return (quern_picture_get_scene(self)->tree ? step_in_tree : step_to_nearest)(self, shape, dx,
                                                                                  dy);
}

char *quern_picture_describe(QuernPicture *self, guint shape)
{
    g_return_val_if_fail(QUERN_IS_PICTURE(self), NULL);
    const QuernTree *tree = quern_picture_get_scene(self)->tree;
    const QuernShape *found = quern_picture_get_shape(self, shape);
    return tree ? quern_tree_describe_node(tree, found->item)
                : QUERN_PICTURE_GET_CLASS(self)->describe(self, found);
}
