/* The list of all functions: searched, grouped, and opened into levels and contexts. Its cursor and
 * the selection follow each other. */
#pragma once

#include "model/quern-groups.h"
#include "session/quern-table-model.h"

#define QUERN_TYPE_FUNCTIONS_MODEL (quern_functions_model_get_type())
G_DECLARE_FINAL_TYPE(QuernFunctionsModel, quern_functions_model, QUERN, FUNCTIONS_MODEL,
                     QuernTableModel)

QuernGrouping quern_functions_model_get_grouping(QuernFunctionsModel *self);
/* Below QUERN_N_GROUPINGS, like the next. */
void quern_functions_model_set_grouping(QuernFunctionsModel *self, QuernGrouping grouping);
const char *quern_grouping_get_title(QuernGrouping grouping);
/* Selects the first match of a search; without one, the first function if no row has the cursor. */
void quern_functions_model_enter(QuernFunctionsModel *self);
/* "12 of 1,207 functions", or "" until there is a table. */
char *quern_functions_model_dup_count(QuernFunctionsModel *self);
