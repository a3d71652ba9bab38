/* What was wrong with the files of a profile. */
#pragma once

#include "present/quern-table.h"

QuernTable *quern_warning_table_new(const QuernViewContext *context, QuernSort sort);
