#include "draw/quern-tree-paint.h"

#include "present/quern-tree-words.h"

gboolean quern_scene_grow_tree(QuernScene *scene, double min_share)
{
    scene->tree = quern_picture_query_grow_tree(scene->query, min_share);
    return quern_tree_get_node(scene->tree, scene->tree->focus)->cost > 0;
}

guint quern_scene_add_node(QuernScene *scene, guint32 node, guint parent, QuernBox box)
{
    QuernShape shape = {box, QUERN_SHAPE_NODE, node, quern_tree_get_function(scene->tree, node),
                        parent};
    if (node == scene->tree->focus)
        scene->start = scene->shapes->len;
    g_array_append_val(scene->shapes, shape);
    return scene->shapes->len - 1;
}

guint32 quern_tree_pick_fill(const QuernTree *tree, const QuernShape *shape,
                             const QuernPainter *painter, double strength)
{
    const QuernPalette *palette = &painter->palette;
    guint32 node = shape->item;
    if (quern_tree_is_match(tree, node, painter->matcher))
        return palette->match;
    /* The frame around a tile's pieces stays pale, so that they stand out. */
    if (tree->old_nodes)
        return quern_palette_pick_change(palette,
                                         quern_tree_weigh_change(tree, node,
                                                                 shape->role == QUERN_SHAPE_OWN
                                                                     ? QUERN_QUANTITY_SELF
                                                                     : QUERN_QUANTITY_INCLUSIVE),
                                         strength < 0.3 ? 0.4 : 1);
    /* Neighbours mostly share a colour, so each name has a shade of its own. */
    const char *name = quern_tree_get_names(tree, node).label;
    strength *= name ? 0.8 + 0.4 * (g_str_hash(name) % 9) / 8 : 0.7;
    strength *= (palette->is_dark ? 0.82 : 1) * (painter->matcher ? 0.45 : 1);
    return quern_palette_tint(palette, quern_tree_get_color(tree, node), strength);
}

void quern_tree_set_ink(const QuernTree *tree, guint32 node, QuernPainter *painter, double opacity)
{
    g_return_if_fail(node < tree->nodes->len);
    quern_painter_set_color(
        painter,
        quern_tree_is_match(tree, node, painter->matcher) ? 0xffffff : painter->palette.ink,
        quern_tree_get_node(tree, node)->kind == QUERN_TREE_REST ? opacity * 0.7 : opacity);
}

char *quern_tree_fit_label(const QuernTree *tree, guint32 node, QuernPainter *painter, double width,
                           QuernTextStyle style)
{
    g_return_val_if_fail(node < tree->nodes->len, NULL);
    g_autofree char *label = quern_tree_dup_label(tree, node);
    return quern_tree_get_function(tree, node) == QUERN_NONE
               ? g_steal_pointer(&label)
               : quern_painter_fit_name(painter, label, width, style);
}

void quern_tree_write_line(const QuernTree *tree, guint32 node, QuernPainter *painter, QuernBox box,
                           QuernTextStyle style)
{
    g_return_if_fail(node < tree->nodes->len);
    g_autofree char *label = quern_tree_fit_label(tree, node, painter, box.width, style);
    quern_tree_set_ink(tree, node, painter, 1);
    quern_painter_write(painter, label, box, style);
    if (box.width < painter->font_size * 3.5)
        return;
    g_autofree char *share = quern_tree_dup_figure(tree, node, FALSE);
    double taken = quern_painter_measure(painter, label, style) + QUERN_LABEL_GAP;
    if (taken + quern_painter_measure(painter, share, QUERN_TEXT_SMALL) > box.width)
        return;
    quern_tree_set_ink(tree, node, painter, 0.72);
    quern_painter_write(painter, share,
                        (QuernBox){box.x + taken, box.y, box.width - taken, box.height},
                        QUERN_TEXT_SMALL);
}
