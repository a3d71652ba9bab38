/* The parts of the profile. Activating one counts it alone, and checking one counts it or not.
 *
 * Signal: "refused", with a message, if no part would be left. */
#pragma once

#include "session/quern-table-model.h"

#define QUERN_TYPE_PARTS_MODEL (quern_parts_model_get_type())
G_DECLARE_FINAL_TYPE(QuernPartsModel, quern_parts_model, QUERN, PARTS_MODEL, QuernTableModel)

/* The part of the cursor, or else the first. */
void quern_parts_model_pick(QuernPartsModel *self, QuernPartPick pick);
gboolean quern_parts_model_has_threads(QuernPartsModel *self);
