/* Sentences about what is hidden, collapsed, focused on or dropped. All are printable. */
#pragma once

#include "model/quern-hidden-costs.h"
#include "model/quern-view-context.h"

/* "Hide" */
const char *quern_prune_kind_get_title(QuernPruneKind kind);
/* What it does, for a tooltip. */
const char *quern_prune_kind_explain(QuernPruneKind kind);
/* "Hide: malloc", or "Hide: mallok (no match)" if @costs are pruned by it, at @index, in vain. */
char *quern_prune_dup_label(const QuernPrune *self, const QuernCosts *costs, guint index);

/* "71% of the run" */
char *quern_describe_share_of_run(const QuernViewContext *context);
/* "71% of the run is shown", or what My Code does if all of it is; NULL unless it is pruned. */
char *quern_describe_pruning(const QuernViewContext *context);

/* "62% in malloc and free, 3% in other hidden code", as shares of @whole; NULL if it is next to
 * nothing. Sorts @hidden, an array of QuernHiddenCost. */
char *quern_describe_hidden_costs(const QuernViewContext *context, GPtrArray *hidden,
                                  const gint64 *whole);
/* The same for a function's self cost, as a sentence. */
char *quern_describe_hidden_calls(const QuernViewContext *context, guint32 function);
const char *quern_explain_pruned_estimate(void);
