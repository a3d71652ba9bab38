/* Changes in words. All of it is printable. */
#pragma once

#include "model/quern-comparison.h"

/* "1,000 → 1,120 (+120 · +12.0%)". @measure is NULL for a number of calls. */
char *quern_change_describe(const QuernChange *self, const QuernMeasure *measure, gboolean in_full);
/* "+12.0%", "±0", or "new" for growth from nothing. */
char *quern_change_dup_growth(const QuernChange *self);

/* "Self 1,000 → 1,120 (+120 · +12.0%)" */
char *quern_describe_change(const QuernViewContext *context, guint32 row, QuernQuantity quantity);
/* That of inclusive cost, and on a second line that of self cost. */
char *quern_describe_cost_changes(const QuernViewContext *context, guint32 row);
/* "12.0% more instructions", "3.1% less time" */
char *quern_describe_verdict(const QuernViewContext *context);
/* A sentence on the sides that are cut, or NULL. */
const char *quern_describe_cut_sides(const gboolean is_cut[QUERN_N_SIDES]);
/* Which side is cut and how the total changed, or why the scope's first event is not compared. */
char *quern_describe_total_change(const QuernComparison *comparison,
                                  const QuernViewContext *context);
/* That a function is on one side only; or NULL. */
const char *quern_describe_one_sidedness(const QuernViewContext *context, guint32 row);
