/* What the user searches for, in any case. Immutable. Making one fails only for a bad regular
 * expression. */
#pragma once

#include "model/quern-costs.h"

typedef struct QuernNameMatcher QuernNameMatcher;

/* For a piece of a name, or of any text. */
QuernNameMatcher *quern_name_matcher_new(const char *text, gboolean is_regex, GError **error);
/* For words that must all be in a function's name or in the path of its file; those that start with
 * "-" or "!" must be in neither. A regular expression is one word. */
QuernNameMatcher *quern_name_matcher_new_search(const char *text, gboolean is_regex,
                                                GError **error);
QuernNameMatcher *quern_name_matcher_ref(QuernNameMatcher *self);
void quern_name_matcher_unref(QuernNameMatcher *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernNameMatcher, quern_name_matcher_unref)

gboolean quern_name_matcher_matches(const QuernNameMatcher *self, const char *name);
/* By the name that is shown, or by its spelling, on either side. */
gboolean quern_name_matcher_matches_function(const QuernNameMatcher *self, const QuernCosts *costs,
                                             guint32 function);
