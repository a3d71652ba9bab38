/* What the flame graph and the treemap have in common: how the nodes of a tree look. */
#pragma once

#include "draw/quern-picture.h"

enum {
    QUERN_LABEL_GAP = 7 /* between a name and its share */
};

/* Grows the scene's tree down to this share of the node that is zoomed to. Returns FALSE if there
 * is no cost to draw. */
gboolean quern_scene_grow_tree(QuernScene *scene, double min_share);
guint quern_scene_add_node(QuernScene *scene, guint32 node, guint parent, QuernBox box);

/* The colour of a shape's node, or of its change, at @strength; grey or lit while there is a
 * search. */
guint32 quern_tree_pick_fill(const QuernTree *tree, const QuernShape *shape,
                             const QuernPainter *painter, double strength);
void quern_tree_set_ink(const QuernTree *tree, guint32 node, QuernPainter *painter, double opacity);
/* The node's label, or only what tells it apart if that is wider than @width. */
char *quern_tree_fit_label(const QuernTree *tree, guint32 node, QuernPainter *painter, double width,
                           QuernTextStyle style);
/* The node's name and, if there is room for both, its share. */
void quern_tree_write_line(const QuernTree *tree, guint32 node, QuernPainter *painter, QuernBox box,
                           QuernTextStyle style);
