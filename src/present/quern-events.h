/* The events that costs can be viewed by. */
#pragma once

#include "model/quern-view-context.h"

/* Those that were recorded, then those derived from them by the file's formulas, by Quern's and by
 * the user's. @user_formulas is a list of names and formulas, of type a(ss), or NULL. Those that do
 * not fit the profile are left out. */
QuernMeasures *quern_measures_new(QuernCosts *costs, GVariant *user_formulas);

/* "Ir, Dr, Dw", printable. */
char *quern_measures_list_names(const QuernMeasures *self, gboolean only_compared);
/* Raw: why the sides of a comparison cannot be compared at all; or NULL. */
char *quern_measures_explain_refusal(const QuernMeasures *self);

/* Whether a formula could be added to @user_formulas. If @costs is NULL, its events are not
 * checked; if @formula is, only its name is. */
gboolean quern_measures_check(QuernCosts *costs, GVariant *user_formulas, const char *name,
                              const char *formula, GError **error);
