/* One limit of a budget, as plain data. */
#pragma once

#include "model/quern-costs.h"
#include "model/quern-measure.h"

typedef enum {
    QUERN_LIMIT_MAX,
    QUERN_LIMIT_GROWTH, /* in percent */
    QUERN_LIMIT_CALLS,
    QUERN_N_LIMIT_RULES,
} QuernLimitRule;

/* Their keys in a budget file. */
extern const char *const quern_limit_rule_names[QUERN_N_LIMIT_RULES];

typedef struct {
    char *name;
    guint line;     /* in its file */
    char *profiles; /* a glob; these three may be NULL */
    char *function;
    char *event;
    gboolean has_rule[QUERN_N_LIMIT_RULES];
    double bounds[QUERN_N_LIMIT_RULES];
    gboolean is_max_rate; /* that bound was written as a percentage, and is now a fraction */
} QuernLimit;

/* An empty array that owns its limits. */
GPtrArray *quern_limits_new(void);
gboolean quern_limit_is_for(const QuernLimit *self, const char *profile_name);
/* An array of guint32. A piece of a name counts only as whole words, so that a limit does not pass
 * over to `parse_config` once `parse` is gone. */
GArray *quern_limit_find_functions(const QuernLimit *self, const QuernCosts *costs);
gboolean quern_limit_allows(const QuernLimit *self, QuernLimitRule rule, QuernFigure figure);
