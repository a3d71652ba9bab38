#include "draw/quern-treemap.h"

#include "draw/quern-squarify.h"
#include "draw/quern-tree-paint.h"
#include "present/quern-tree-words.h"

#include <math.h>

enum {
    MARGIN = 3,
    RADIUS = 4,
    MIN_AREA = 140,
    CHAIN_GAP = 18,
};

/* A child with this share of its parent is named in the same heading, so that a long chain of calls
 * does not fill the map with headings. */
#define CHAIN_SHARE 0.75
#define HEADING_STYLE (QUERN_TEXT_BOLD | QUERN_TEXT_SMALL)

typedef struct {
    gboolean is_divided;
    QuernBox label;     /* of a divided one */
    double heading_end; /* of the line that has the label */
} Tile;

struct _QuernTreemap {
    QuernPicture parent_instance;
    GArray *tiles; /* one for each shape */
};

G_DEFINE_FINAL_TYPE(QuernTreemap, quern_treemap, QUERN_TYPE_PICTURE)

static Tile *get_tile(const QuernTreemap *self, guint shape)
{
    return &g_array_index(self->tiles, Tile, shape);
}

static double measure_label(const QuernTree *tree, guint32 index, QuernPainter *painter)
{
    g_autofree char *label = quern_tree_dup_label(tree, index);
    g_autofree char *share = quern_tree_dup_figure(tree, index, FALSE);
    return quern_painter_measure(painter, label, HEADING_STYLE) + QUERN_LABEL_GAP +
           quern_painter_measure(painter, share, QUERN_TEXT_SMALL);
}

/* Places a node's label, and returns the room that is left for its pieces. That is empty if it
 * would be too small to be of use. */
static QuernBox place_label(QuernTreemap *self, const QuernTree *tree, const QuernShape *shape,
                            QuernPainter *painter, Tile *tile)
{
    const QuernTreeNode *node = quern_tree_get_node(tree, shape->item);
    QuernBox box = shape->box;
    double header = painter->line_height + 1;
    if (node->n_children == 0 || box.width < painter->font_size * 5 || box.height < header * 1.5)
        return (QuernBox){0};
    double width = measure_label(tree, shape->item, painter);
    if (shape->parent != QUERN_NONE &&
        node->cost >= quern_tree_get_node(tree, node->parent)->cost * CHAIN_SHARE) {
        const Tile *outer = get_tile(self, shape->parent);
        *tile = (Tile){.label = {outer->label.x + outer->label.width + CHAIN_GAP, outer->label.y,
                                 width, header},
                       .heading_end = outer->heading_end};
        if (tile->label.x + width <= tile->heading_end)
            return box;
    }
    QuernBox room = {box.x + MARGIN, box.y + header, box.width - 2 * MARGIN,
                     box.height - header - MARGIN};
    *tile = (Tile){.label = {round(room.x) + 1, round(box.y), MIN(width, room.width - 1), header},
                   .heading_end = room.x + room.width};
    return room.height >= header * 1.5 ? room : (QuernBox){0};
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

static Tile divide(QuernTreemap *self, QuernScene *scene, guint parent, QuernPainter *painter)
{
    QuernShape shape = g_array_index(scene->shapes, QuernShape, parent);
    Tile tile = {0};
    QuernBox room = shape.role == QUERN_SHAPE_NODE
                        ? place_label(self, scene->tree, &shape, painter, &tile)
                        : (QuernBox){0};
    if (room.width == 0)
        return tile;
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
    tile.is_divided = items->len > 0;
    if (tile.is_divided && tile.label.y + 1 < shape.box.y)
        g_array_append_vals(
            scene->shapes,
            &(QuernShape){tile.label, QUERN_SHAPE_LABEL, shape.item, shape.function, shape.parent},
            1);
    return tile;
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
        Tile tile = divide(self, scene, i, painter);
        g_array_append_val(self->tiles, tile);
    }
}

/* On whole pixels, with a gap to its neighbours. */
static QuernBox get_face(const QuernShape *shape)
{
    double left = round(shape->box.x);
    double top = round(shape->box.y);
    return (QuernBox){left, top, MAX(round(shape->box.x + shape->box.width) - left - 1, 0),
                      MAX(round(shape->box.y + shape->box.height) - top - 1, 0)};
}

static void write_leaf(const QuernTree *tree, const QuernShape *shape, QuernPainter *painter,
                       QuernBox line)
{
    gboolean is_own = shape->role == QUERN_SHAPE_OWN;
    g_autofree char *label =
        is_own ? g_strdup(quern_tree_get_own_label(tree))
               : quern_tree_fit_label(tree, shape->item, painter, line.width, QUERN_TEXT_SMALL);
    g_autofree char *share = quern_tree_dup_figure(tree, shape->item, is_own);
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
    gboolean is_divided = get_tile(self, index)->is_divided;
    gboolean ends_here = shape->role == QUERN_SHAPE_OWN || node->own > node->cost * 0.99;
    QuernBox tile = get_face(shape);
    /* Square corners are many times quicker to paint. */
    double radius = MIN(tile.width, tile.height) > 30 ? RADIUS : 0;
    guint32 fill = quern_tree_pick_fill(tree, shape, painter,
                                        is_divided  ? 0.13 + 0.09 * (node->depth % 2)
                                        : ends_here ? 0.78
                                                    : 0.34);
    quern_painter_fill(painter, tile, radius,
                       quern_mix_colors(quern_tree_pick_fill(tree, shape, painter, 0.7),
                                        painter->palette.ink, 0.1));
    quern_painter_fill(painter, quern_box_inset(tile, 1), radius - 1, fill);
}

static void paint(QuernPicture *picture, QuernPainter *painter)
{
    QuernTreemap *self = QUERN_TREEMAP(picture);
    const QuernScene *scene = quern_picture_get_scene(picture);
    const QuernShape *shape;
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++)
        if (shape->role != QUERN_SHAPE_LABEL)
            paint_tile(self, i, painter);
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++) {
        const QuernTreeNode *node = quern_tree_get_node(scene->tree, shape->item);
        const QuernShape *parent = quern_picture_get_shape(picture, shape->parent);
        gboolean is_covered =
            parent && quern_tree_get_node(scene->tree, parent->item)->is_estimated;
        if (!is_covered && shape->role != QUERN_SHAPE_LABEL &&
            (shape->role == QUERN_SHAPE_OWN ? node->is_own_estimated : node->is_estimated))
            quern_painter_trace(painter, get_face(shape), 0);
    }
    quern_painter_stripe(painter);
    for (guint i = 0; (shape = quern_picture_get_shape(picture, i)); i++) {
        QuernBox tile = get_face(shape);
        QuernBox line = {tile.x + MARGIN + 1, tile.y, tile.width - MARGIN - 3,
                         painter->line_height + 1};
        if (shape->role == QUERN_SHAPE_LABEL) {
            quern_painter_set_color(painter, painter->palette.ink, 0.6);
            quern_painter_write(
                painter, "›",
                (QuernBox){shape->box.x - CHAIN_GAP, shape->box.y, CHAIN_GAP, shape->box.height},
                QUERN_TEXT_CENTRED);
        } else if (get_tile(self, i)->is_divided)
            quern_tree_write_line(scene->tree, shape->item, painter, get_tile(self, i)->label,
                                  HEADING_STYLE);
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
    if (tree->old_nodes)
        return;
    quern_legend_add(legend, QUERN_SWATCH_SOLID, color, _(words[tree->flow->kind][0]));
    quern_legend_add(legend, QUERN_SWATCH_PALE, color, _(words[tree->flow->kind][1]));
}

static void quern_treemap_finalize(GObject *object)
{
    g_array_unref(QUERN_TREEMAP(object)->tiles);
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
    self->tiles = g_array_new(FALSE, FALSE, sizeof(Tile));
}
