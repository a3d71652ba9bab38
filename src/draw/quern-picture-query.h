/* What a picture is of, in the window and in an export alike. */
#pragma once

#include "model/quern-neighbours.h"
#include "model/quern-tree.h"
#include "present/quern-listing.h"

typedef enum {
    QUERN_PICTURE_FLAME,
    QUERN_PICTURE_TREEMAP,
    QUERN_PICTURE_GRAPH,
    QUERN_PICTURE_CONTROL_FLOW,
} QuernPictureKind;

/* "flame", "treemap", "graph" and "control-flow", then NULL. */
extern const char *const quern_picture_names[];

typedef struct {
    QuernPictureKind kind;
    QuernViewContext context;
    QuernTreeQuery tree; /* its root is that of a call graph too */
    guint depths[2];     /* of a call graph, by QuernDirection */
    double min_share;    /* the same */
    gboolean is_sideways;
    gboolean by_time;    /* a flame graph, if it can be */
    QuernFinder *finder; /* for the control flow of its root */
    gboolean att_syntax;
    double width; /* of the room for it; a call graph takes what it needs */
    double height;
    const char *font_family; /* interned */
    double font_size;        /* in pixels */
} QuernPictureQuery;

/* Whether graphviz lays it out, so that it takes the room that it needs. */
static inline gboolean quern_picture_kind_is_graph(QuernPictureKind kind)
{
    return kind >= QUERN_PICTURE_GRAPH;
}

/* The whole profile, as an export draws it. It has no context yet. */
QuernPictureQuery quern_picture_query_make(QuernPictureKind kind);
/* With its own references and @context. */
QuernPictureQuery *quern_picture_query_copy(const QuernPictureQuery *self,
                                            const QuernViewContext *context);
void quern_picture_query_free(QuernPictureQuery *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernPictureQuery, quern_picture_query_free)

/* Why there is no such picture; or NULL. */
const char *quern_picture_query_explain_absence(const QuernPictureQuery *self);
/* Whether it is of a kind, and of costs, that can be ordered by time. */
gboolean quern_picture_query_has_order(const QuernPictureQuery *self);
/* Down to @min_share of the node that is zoomed to. */
QuernTree *quern_picture_query_grow_tree(const QuernPictureQuery *self, double min_share);
