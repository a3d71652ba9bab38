/* JSON documents on standard output. Lists are written item by item, so that a million functions
 * need no tree in memory. Functions that take a json_t take its reference. */
#pragma once

#include "model/quern-calls.h"
#include "model/quern-hidden-costs.h"
#include "model/quern-view-context.h"

#include <jansson.h>

/* Opens the document with its events, totals and warnings. @more_warnings is an array of
 * QuernWarning, or NULL. */
void quern_json_begin(const QuernViewContext *context, const GArray *more_warnings);
/* Opens one that is not about one profile, with its first member. */
void quern_json_begin_with(const char *key, json_t *value);
void quern_json_add(const char *key, json_t *value);

typedef json_t *(*QuernJsonItemFunc)(guint index, gpointer user_data);
void quern_json_add_list(const char *key, guint n_items, QuernJsonItemFunc make_item,
                         gpointer user_data);
void quern_json_end(void);

/* Null for NULL. Bytes that are not UTF-8 become U+FFFD. */
json_t *quern_json_text(const char *raw);
void quern_json_set_by_event(json_t *object, const char *event, json_t *value);
json_t *quern_json_sides(json_t *old, json_t *new);
/* A number, or its two sides. */
json_t *quern_json_count(QuernFigure figure);
/* Its new side; null for a ratio of nothing. */
json_t *quern_json_number(QuernFigure figure, gboolean is_ratio);
/* Every recorded event, and the derived ones that are shown; in a comparison, of those that both
 * sides have. */
GPtrArray *quern_json_list_measures(const QuernViewContext *context);
/* In each of those. A comparison has them under "old" and "new". */
json_t *quern_json_costs(const QuernViewContext *context, const gint64 *vector);
/* On one side, in @measures, which start with all the recorded ones. */
json_t *quern_json_by_measures(const GPtrArray *measures, const gint64 *vector, QuernSide side);
/* An object with the name, file and object of a function. */
json_t *quern_json_identity(const QuernCosts *costs, guint32 function);
/* Adds calls, self, inclusive and approximate to @object, and returns it. */
json_t *quern_json_with_figures(json_t *object, const QuernViewContext *context, const gint64 *self,
                                const gint64 *inclusive);
/* An array of QuernHiddenCost, which it sorts. */
json_t *quern_json_hidden_costs(const QuernViewContext *context, GPtrArray *hidden);
json_t *quern_json_function(const QuernViewContext *context, guint32 function);
json_t *quern_json_call(const QuernViewContext *context, const QuernCall *call);
