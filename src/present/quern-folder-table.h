/* A row for each run in a folder. Its table has no Costs. */
#pragma once

#include "present/quern-summary.h"
#include "present/quern-table.h"

typedef struct {
    QuernRun *run;
    QuernSummary *summary; /* NULL until it is read; it may be of the run as it was before */
    gboolean has_rested;   /* the run was the same at the last two looks */
    gboolean is_stray;     /* it is named like a dump, but is none */
} QuernFolderRow;

/* An array of QuernFolderRow that holds references, with those of @rows unless that is NULL. */
GArray *quern_folder_rows_copy(const GArray *rows);
/* By a column: "time", "command", "total", "peak", "size" or "name". Files that are no profiles
 * come last, after those that lack the figure. */
void quern_folder_rows_sort(GArray *rows, QuernSort sort);
/* "312 profiles · 2 other files · total: Time", printable. */
char *quern_folder_rows_describe(const GArray *rows);

/* Whether it has figures, or may turn out to. */
gboolean quern_folder_row_may_open(const QuernFolderRow *self);
/* Printable: its file, its command, and what is wrong with it. */
char *quern_folder_row_describe(const QuernFolderRow *self);
/* "2026-12-29T21:40:06.250000Z", or NULL if it is unknown. */
char *quern_folder_row_dup_timestamp(const QuernFolderRow *self);

QuernTable *quern_folder_table_new(const GArray *rows, QuernSort sort);
/* An array of QuernFolderRow, in the table's order. */
const GArray *quern_folder_table_get_rows(const QuernTable *self);

static inline const QuernFolderRow *quern_folder_table_get_row(const QuernTable *self, guint row)
{
    return &g_array_index(quern_folder_table_get_rows(self), QuernFolderRow, row);
}
/* The locations of those of its profiles' files that are called @name. */
GStrv quern_folder_table_list_files(const QuernTable *self, const char *name);
