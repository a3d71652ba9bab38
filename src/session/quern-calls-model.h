/* The callers or the callees of the selected function. Its variant is a QuernDirection. */
#pragma once

#include "session/quern-table-model.h"

#define QUERN_TYPE_CALLS_MODEL (quern_calls_model_get_type())
G_DECLARE_FINAL_TYPE(QuernCallsModel, quern_calls_model, QUERN, CALLS_MODEL, QuernTableModel)
