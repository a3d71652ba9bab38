/* Every event, for the selected function. Activating one views the profile by it, and checking one
 * shows it as further columns. */
#pragma once

#include "session/quern-table-model.h"

#define QUERN_TYPE_EVENTS_MODEL (quern_events_model_get_type())
G_DECLARE_FINAL_TYPE(QuernEventsModel, quern_events_model, QUERN, EVENTS_MODEL, QuernTableModel)
