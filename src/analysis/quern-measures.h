/* The events that a profile can be viewed by: those it recorded, then those derived from them by
 * the file's formulas, by Quern's and by the user's. Immutable. */
#pragma once

#include "profile/quern-profile.h"

typedef struct {
    char *name;        /* raw */
    char *title;       /* printable, like the rest */
    char *explanation; /* may be NULL */
    char *formula;     /* NULL for a plain recorded event */
    QuernUnit unit;
    gboolean is_ratio;
    gboolean is_rate; /* a ratio that reads best as a percentage */
    guint64 events;   /* the set of recorded events that it depends on */
    gint64 weights[QUERN_MAX_EVENTS];
    gint64 divisor_weights[QUERN_MAX_EVENTS];
} QuernMeasure;

typedef struct {
    gint64 value;
    gint64 divisor; /* of a ratio */
    gboolean approximate;
} QuernFigure;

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

/* @costs is by recorded event, and @approximate is the set of those that are not exact. */
QuernFigure quern_measure_apply(const QuernMeasure *self, const gint64 *costs, guint64 approximate);

/* "36.2 M" or "1.00 s", or a ratio; after "≈" if it is approximate. */
char *quern_measure_format_short(const QuernMeasure *self, QuernFigure figure);
/* The same with every digit of a count. */
char *quern_measure_format_long(const QuernMeasure *self, QuernFigure figure);
/* With what it counts: "36,217,004 instructions", "1.00 s (1,000,000,010 ns)". */
char *quern_measure_format_words(const QuernMeasure *self, QuernFigure figure);
/* For a narrow column: the name, or the title where the name states a unit that is not shown. Raw.
 */
const char *quern_measure_get_heading(const QuernMeasure *self);
/* The name, explanation and formula, for a tooltip. */
char *quern_measure_describe(const QuernMeasure *self);
