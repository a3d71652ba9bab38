#include "draw/quern-picture-kinds.h"

#include "draw/quern-call-graph.h"
#include "draw/quern-flame.h"
#include "draw/quern-flow-graph.h"
#include "draw/quern-treemap.h"

QuernPicture *quern_picture_new(const QuernPictureQuery *query, GCancellable *cancellable)
{
    const GType types[] = {[QUERN_PICTURE_FLAME] = QUERN_TYPE_FLAME,
                           [QUERN_PICTURE_TREEMAP] = QUERN_TYPE_TREEMAP,
                           [QUERN_PICTURE_GRAPH] = QUERN_TYPE_CALL_GRAPH,
                           [QUERN_PICTURE_CONTROL_FLOW] = QUERN_TYPE_FLOW_GRAPH};
    g_return_val_if_fail(query->kind < G_N_ELEMENTS(types), NULL);
    return quern_picture_lay_out(types[query->kind], query, cancellable);
}
