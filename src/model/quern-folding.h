/* Follows the cost that comes back to the functions of a path, until it leaves them or is spent. */
#pragma once

#include "model/quern-flow.h"

typedef struct QuernFold QuernFold;

/* Borrows @flow. */
QuernFold *quern_fold_new(const QuernFlow *flow);
void quern_fold_free(QuernFold *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernFold, quern_fold_free)

/* @function is one of the flow's costs, or QUERN_NONE. */
void quern_fold_add_to_path(QuernFold *self, guint32 function);
/* Returns FALSE, and leaves @share to the caller, unless its function is on the path. */
gboolean quern_fold_take(QuernFold *self, const QuernShare *share);
/* An array of QuernShare, good until the next call: where all that was taken ends up. Forgets the
 * path, and adds the work that it was to @n_steps. */
const GArray *quern_fold_finish(QuernFold *self, gsize *n_steps);
