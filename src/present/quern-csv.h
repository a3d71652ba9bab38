/* Tables as CSV (RFC 4180), with raw numbers and untranslated column names. */
#pragma once

#include "present/quern-table.h"

void quern_csv_append_header(GString *csv, QuernTable *table);
/* Appends the first @max_rows rows. */
void quern_csv_append_rows(GString *csv, QuernTable *table, guint max_rows);
/* The whole table. */
GBytes *quern_csv_from_table(QuernTable *table);
