/* Reads a budget file; docs/budgets.md has its keys. */
#pragma once

#include "model/quern-limit.h"

/* An array of QuernLimit, with at least one. An error names the file, the line and the cause. */
GPtrArray *quern_budget_read(const char *path, GError **error);
