/* The search of Go to Anything. The content is a QuernDestinations. */
#pragma once

#include "present/quern-destinations.h"
#include "session/quern-view-model.h"

#define QUERN_TYPE_GO_TO_MODEL (quern_go_to_model_get_type())
G_DECLARE_FINAL_TYPE(QuernGoToModel, quern_go_to_model, QUERN, GO_TO_MODEL, QuernViewModel)

void quern_go_to_model_search(QuernGoToModel *self, const char *typed);
