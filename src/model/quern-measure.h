/* One event, recorded or derived: its value for some costs, and its words. */
#pragma once

#include "profile/quern-profile.h"

typedef struct {
    char *name;        /* raw */
    char *title;       /* printable, like the rest */
    char *explanation; /* may be NULL */
    char *formula;     /* NULL for a plain recorded event */
    QuernUnit unit;
    gboolean is_inferred; /* see QuernEvent */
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

/* @costs is by recorded event, and @approximate is the set of those that are not exact. */
QuernFigure quern_measure_apply(const QuernMeasure *self, const gint64 *vector,
                                guint64 approximate);

/* "36.2 M" or "1.00 s", or a ratio; after "≈" if it is approximate. */
char *quern_measure_format_short(const QuernMeasure *self, QuernFigure figure);
/* The same with every digit of a count. */
char *quern_measure_format_long(const QuernMeasure *self, QuernFigure figure);
/* With what it counts: "36,217,004 instructions", "1.00 s (1,000,000,010 ns)". */
char *quern_measure_format_words(const QuernMeasure *self, QuernFigure figure);
/* For a sentence: "36,217,004 instructions", "1.00 s", "191 MiB of memory growth". */
char *quern_measure_format_amount(const QuernMeasure *self, QuernFigure figure);
/* For a narrow column: the name, or the title where the name states a unit that is not shown.
 * Raw. */
const char *quern_measure_get_heading(const QuernMeasure *self);
/* The name, explanation and formula, for a tooltip. */
char *quern_measure_describe(const QuernMeasure *self);
