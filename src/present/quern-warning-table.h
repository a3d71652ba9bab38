/* What was wrong with the files of a profile. */
#pragma once

#include "present/quern-table.h"

#define QUERN_TYPE_WARNING_TABLE (quern_warning_table_get_type())
G_DECLARE_FINAL_TYPE(QuernWarningTable, quern_warning_table, QUERN, WARNING_TABLE, QuernTable)

QuernWarningTable *quern_warning_table_new(const QuernViewContext *context, QuernSort sort);
