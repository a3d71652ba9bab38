/* The events that a profile can be viewed by: those it recorded, then those derived from them by
 * the file's formulas, by Quern's and by the user's. Immutable. */
#pragma once

#include "model/quern-measure.h"

#define QUERN_TYPE_MEASURES (quern_measures_get_type())
G_DECLARE_FINAL_TYPE(QuernMeasures, quern_measures, QUERN, MEASURES, GObject)

/* @user_formulas is a list of names and formulas, of type a(ss), or NULL. Those that do not fit
 * the profile are left out. */
QuernMeasures *quern_measures_new(QuernProfile *profile, GVariant *user_formulas);

guint quern_measures_get_count(QuernMeasures *self);
const QuernMeasure *quern_measures_get(QuernMeasures *self, guint index);
/* By exact name, else by name or title in any case. QUERN_NONE if there is none. */
guint quern_measures_find(QuernMeasures *self, const char *name);

/* "Ir, Dr, Dw", printable. */
char *quern_measures_list_names(QuernMeasures *self);

/* Whether a formula could be added to @user_formulas. Without @profile, its events are not
 * checked; without @formula, only its name is. */
gboolean quern_measures_check(QuernProfile *profile, GVariant *user_formulas, const char *name,
                              const char *formula, GError **error);
