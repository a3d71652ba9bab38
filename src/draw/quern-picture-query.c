#include "draw/quern-picture-query.h"

#include "present/quern-describe.h"

const char *const quern_picture_names[] = {"flame", "treemap", "graph", NULL};

QuernPictureQuery quern_picture_query_make(QuernPictureKind kind)
{
    return (QuernPictureQuery){.kind = kind,
                               .tree.root = QUERN_NONE,
                               .depths = {[QUERN_CALLERS] = 1, [QUERN_CALLEES] = 12},
                               .min_share = 0.03,
                               .width = 1200,
                               .height = 750,
                               .font_family = "Cantarell, Sans",
                               .font_size = 13};
}

QuernPictureQuery *quern_picture_query_copy(const QuernPictureQuery *self,
                                            const QuernViewContext *context)
{
    QuernPictureQuery *copy = g_memdup2(self, sizeof *self);
    quern_view_context_copy(&copy->context, context);
    quern_tree_query_copy(&copy->tree, &self->tree);
    if (self->kind == QUERN_PICTURE_TREEMAP && !context->costs->has_calls)
        copy->tree.kind = QUERN_FLOW_GROUPS;
    return copy;
}

void quern_picture_query_free(QuernPictureQuery *self)
{
    quern_view_context_clear(&self->context);
    quern_tree_query_clear(&self->tree);
    g_free(self);
}

const char *quern_picture_query_explain_absence(const QuernPictureQuery *self)
{
    return quern_tree_explain_absence(&self->context, self->tree.kind);
}

static gboolean are_same_ids(const GArray *a, const GArray *b)
{
    guint length = a ? a->len : 0;
    return length == (b ? b->len : 0) &&
           (length == 0 || memcmp(a->data, b->data, length * sizeof(guint64)) == 0);
}

gboolean quern_picture_query_equal(const QuernPictureQuery *self, const QuernPictureQuery *other)
{
    return self->kind == other->kind && quern_view_context_equal(&self->context, &other->context) &&
           self->tree.kind == other->tree.kind && self->tree.root == other->tree.root &&
           are_same_ids(self->tree.zoom, other->tree.zoom) &&
           memcmp(self->depths, other->depths, sizeof self->depths) == 0 &&
           self->min_share == other->min_share && self->is_sideways == other->is_sideways &&
           self->width == other->width && self->height == other->height &&
           self->font_family == other->font_family && self->font_size == other->font_size;
}
