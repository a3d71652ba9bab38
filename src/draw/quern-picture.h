/* A flame graph, treemap, call graph or control flow that has been laid out: a flat array of
 * shapes, which can be painted on any surface. Immutable, with public fields. */
#pragma once

#include "draw/quern-legend.h"
#include "draw/quern-picture-query.h"
#include "model/quern-name-matcher.h"

#include <gio/gio.h>

#define QUERN_TYPE_PICTURE (quern_picture_get_type())
G_DECLARE_DERIVABLE_TYPE(QuernPicture, quern_picture, QUERN, PICTURE, GObject)

typedef enum {
    QUERN_SHAPE_NODE,
    QUERN_SHAPE_OWN,   /* in a treemap, the cost that ends at a node */
    QUERN_SHAPE_LABEL, /* in a treemap, the name of a node in the heading of one around it */
    QUERN_SHAPE_CALL,  /* the label of an edge */
    QUERN_SHAPE_MORE_CALLERS,
    QUERN_SHAPE_MORE_CALLEES,
} QuernShapeRole;

typedef struct {
    QuernBox box;
    QuernShapeRole role;
    guint32 item;     /* a node of the tree, or a member or link of the call graph */
    guint32 function; /* or QUERN_NONE */
    guint32 parent;   /* a shape, or QUERN_NONE */
} QuernShape;

typedef struct {
    QuernPictureQuery *query;
    QuernTree *tree; /* NULL for a call graph */
    char *notice;    /* in place of shapes: why there are none */
    double width;
    double height;
    GArray *shapes; /* later ones lie on top */
    guint start;    /* the shape that the picture is about */
} QuernScene;

struct _QuernPictureClass {
    GObjectClass parent_class;
    void (*lay_out)(QuernPicture *self, QuernScene *scene, QuernPainter *painter,
                    GCancellable *cancellable);
    void (*paint)(QuernPicture *self, QuernPainter *painter);
    /* Optional: what lies over the marks. @shape is the one in hand, or NULL. */
    void (*paint_over)(QuernPicture *self, QuernPainter *painter, const QuernShape *shape);
    char *(*describe)(QuernPicture *self, const QuernShape *shape);
    void (*fill_legend)(QuernPicture *self, QuernLegend *legend);
    /* These two are for a picture of code. */
    QuernMarkedLine (*get_line)(QuernPicture *self, const QuernShape *shape);
    gboolean (*has_line)(QuernPicture *self, const QuernShape *shape, QuernMarkedLine line);
    double corner_radius;
};

/* For quern_picture_new(), which knows the type of each kind. */
QuernPicture *quern_picture_lay_out(GType type, const QuernPictureQuery *query,
                                    GCancellable *cancellable);
const QuernScene *quern_picture_get_scene(QuernPicture *self);
/* NULL past the end. */
const QuernShape *quern_picture_get_shape(QuernPicture *self, guint shape);

void quern_picture_paint(QuernPicture *self, QuernPainter *painter);
/* What changes often, over the picture. Each may be QUERN_NONE. */
typedef struct {
    guint32 selected; /* a function */
    guint hovered;    /* shapes */
    guint focused;
    QuernMarkedLine line;
} QuernMarks;
void quern_picture_paint_marks(QuernPicture *self, QuernPainter *painter, QuernMarks marks);
QuernLegend *quern_picture_make_legend(QuernPicture *self, const QuernNameMatcher *matcher);

/* Returns FALSE unless it is a picture of code. */
gboolean quern_picture_get_line(QuernPicture *self, guint shape, QuernMarkedLine *line);
/* The first shape that has code of @line, or QUERN_NONE. */
guint quern_picture_find_line(QuernPicture *self, QuernMarkedLine line);

/* The topmost shape at a point, or QUERN_NONE. */
guint quern_picture_find(QuernPicture *self, double x, double y);
/* The shape that an arrow key leads to, which may be the same. One of @dx and @dy is 1 or -1. */
guint quern_picture_step(QuernPicture *self, guint shape, int dx, int dy);
/* Printable lines, for a tooltip or a screen reader. */
char *quern_picture_describe(QuernPicture *self, guint shape);
