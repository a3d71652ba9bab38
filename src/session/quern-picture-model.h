/* A picture of the root. Its variant is a QuernPictureKind. */
#pragma once

#include "draw/quern-picture-query.h"
#include "session/quern-view-model.h"

#define QUERN_TYPE_PICTURE_MODEL (quern_picture_model_get_type())
G_DECLARE_FINAL_TYPE(QuernPictureModel, quern_picture_model, QUERN, PICTURE_MODEL, QuernViewModel)

/* What lays a picture out, since a build may lack cairo. Without one the content is the bare
 * QuernTree, for a front end that draws in cells. */
typedef struct {
    gpointer (*lay_out)(const QuernPictureQuery *query); /* on a thread */
    QuernTree *(*get_tree)(gpointer picture);            /* these two may return NULL */
    const char *(*explain_emptiness)(gpointer picture);
} QuernMedium;

/* Before it is first shown. */
void quern_picture_model_set_medium(QuernPictureModel *self, const QuernMedium *medium);
/* Its choices and its room. The context and the root are not set. */
const QuernPictureQuery *quern_picture_model_get_query(QuernPictureModel *self);
/* Takes the size and the font from @room. */
void quern_picture_model_set_room(QuernPictureModel *self, const QuernPictureQuery *room);
void quern_picture_model_set_flow(QuernPictureModel *self, QuernFlowKind kind);
/* Whether the next call makes a difference. */
gboolean quern_picture_model_has_order(QuernPictureModel *self);
void quern_picture_model_set_by_time(QuernPictureModel *self, gboolean by_time);
/* For a call graph. @min_share is from 0 to 1. */
void quern_picture_model_set_detail(QuernPictureModel *self, guint caller_depth, guint callee_depth,
                                    double min_share, gboolean is_sideways);

/* NULL for a call graph, and while there is no content. */
QuernTree *quern_picture_model_get_tree(QuernPictureModel *self);
/* To a node of that tree, or for QUERN_NONE to the whole profile. */
void quern_picture_model_zoom_to(QuernPictureModel *self, guint32 node);
void quern_picture_model_zoom_out(QuernPictureModel *self);
/* For the treemap: to the node with this id, under the root of the tree of groups. */
void quern_picture_model_show_group(QuernPictureModel *self, guint64 id);
/* Selects a function of @costs, or nothing for QUERN_NONE, and stays where it is. */
void quern_picture_model_select(QuernPictureModel *self, const QuernCosts *costs, guint32 function);
