#include "draw/quern-picture-query.h"

#include "model/quern-sequence.h"
#include "present/quern-describe.h"

const char *const quern_picture_names[] = {"flame", "treemap", "graph", "control-flow", NULL};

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
    copy->finder = self->finder ? g_object_ref(self->finder) : NULL;
    quern_tree_query_copy(&copy->tree, &self->tree);
    if (self->kind == QUERN_PICTURE_TREEMAP && !context->costs->has_calls)
        copy->tree.kind = QUERN_FLOW_GROUPS;
    return copy;
}

void quern_picture_query_free(QuernPictureQuery *self)
{
    quern_view_context_clear(&self->context);
    g_clear_object(&self->finder);
    quern_tree_query_clear(&self->tree);
    g_free(self);
}

const char *quern_picture_query_explain_absence(const QuernPictureQuery *self)
{
    if (self->kind == QUERN_PICTURE_CONTROL_FLOW)
        return self->tree.root == QUERN_NONE ? _("Select a function first.")
               : self->context.costs->has_addresses
                   ? NULL
                   : _("Control flow needs the instructions and their jumps. Record with valgrind "
                       "--tool=callgrind --dump-instr=yes --collect-jumps=yes.");
    return quern_tree_explain_absence(&self->context, self->tree.kind);
}

gboolean quern_picture_query_has_order(const QuernPictureQuery *self)
{
    return self->kind == QUERN_PICTURE_FLAME && self->tree.kind == QUERN_FLOW_CALLEES &&
           quern_sequence_exists(&self->context);
}

QuernTree *quern_picture_query_grow_tree(const QuernPictureQuery *self, double min_share)
{
    QuernTreeQuery query = self->tree;
    query.min_share = min_share;
    return (self->by_time && quern_picture_query_has_order(self)
                ? quern_sequence_new
                : quern_tree_new)(&self->context, &query);
}
