#include "draw/quern-picture-query.h"

const char *const quern_picture_names[] = {"flame", "treemap", "graph", NULL};

QuernPictureQuery quern_picture_query_make(QuernPictureKind kind)
{
    return (QuernPictureQuery){.kind = kind,
                               .tree.root = QUERN_NONE,
                               .depths = {[QUERN_CALLERS] = 1, [QUERN_CALLEES] = 3},
                               .min_share = 0.05,
                               .width = 1200,
                               .height = 750,
                               .font_family = "Cantarell, Sans",
                               .font_size = 13};
}

QuernPictureQuery *quern_picture_query_copy(const QuernPictureQuery *self, const QuernScope *scope)
{
    QuernPictureQuery *copy = g_memdup2(self, sizeof *self);
    quern_scope_copy(&copy->scope, scope);
    quern_tree_query_copy(&copy->tree, &self->tree);
    if (self->kind == QUERN_PICTURE_TREEMAP && !quern_graph_has_calls(scope->graph))
        copy->tree.kind = QUERN_FLOW_PLACES;
    return copy;
}

void quern_picture_query_free(QuernPictureQuery *self)
{
    quern_scope_clear(&self->scope);
    quern_tree_query_clear(&self->tree);
    g_free(self);
}

const char *quern_picture_query_explain_absence(const QuernPictureQuery *self)
{
    return quern_tree_explain_absence(&self->scope, self->tree.kind);
}
