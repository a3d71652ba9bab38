/* Numbers as people read them. Each function returns a new string. */
#pragma once

#include "model/quern-measure.h"

/* "36,217": grouped as the locale does, or with commas if it does not. */
char *quern_format_integer(gint64 value);
/* "36.2 M", "1.00 s" or "3.50 MiB". Counts stay whole below a million. */
char *quern_format_short(double value, QuernUnit unit);
/* Every digit: "36,217,004" or "1,000,000,010 ns". */
char *quern_format_exact(gint64 value, QuernUnit unit);
/* "41.2%". Only nothing is 0%, and only all is 100%. */
char *quern_format_percent(double fraction);
/* "+12.0%", "-3.5%", or "<0.1%" in either direction. */
char *quern_format_growth(double fraction);
/* "36,217 calls". */
char *quern_format_calls(gint64 count);

/* The number that picks the plural form for @count in ngettext(). */
static inline gulong quern_plural(gint64 count)
{
    guint64 magnitude = quern_magnitude(count);
    return magnitude < 1000000 ? magnitude : magnitude % 1000000 + 1000000;
}

/* A figure that is compared is written as its new side. */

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

/* "http.cpp · server", printable. Either path may be NULL. */
char *quern_format_location(const char *file, const char *object, gboolean in_full);
