/* The overview of the profile. The content is a QuernOverview.
 *
 * Signal: "led", with the id of the view that a link leads to and, for the treemap, of a group. */
#pragma once

#include "present/quern-overview.h"
#include "session/quern-view-model.h"

#define QUERN_TYPE_OVERVIEW_MODEL (quern_overview_model_get_type())
G_DECLARE_FINAL_TYPE(QuernOverviewModel, quern_overview_model, QUERN, OVERVIEW_MODEL,
                     QuernViewModel)

/* @fact is one of the content's. An option is left to the front end, which copies it. */
void quern_overview_model_follow(QuernOverviewModel *self, const QuernFact *fact);
