/* Text for people: results on standard output, and everything else on standard error. */
#pragma once

#include "present/quern-table.h"

/* These two take printable UTF-8, and write it as the terminal can show it. */
void quern_print(const char *format, ...) G_GNUC_PRINTF(1, 2);
void quern_print_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "quern-cli: MESSAGE" on standard error. The message may hold raw text from a profile. */
void quern_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Whether a line of progress can be written over, on standard error. */
gboolean quern_output_can_redraw(void);

void quern_print_heading(const char *text);
/* The first @max_rows rows, aligned, and a footnote if any figure is approximate. */
void quern_print_table(QuernTable *table, guint max_rows);
/* @note may be NULL, for no footnote. */
void quern_print_table_with_note(QuernTable *table, guint max_rows, const char *note);
void quern_print_markdown(QuernTable *table, guint max_rows);
/* A code span, in which nothing is markup, a mention or a link. */
char *quern_quote_markdown(const char *raw);
/* Says how many rows the limit left out, if any. */
void quern_print_rest(guint n_rows, guint max_rows);
/* Always UTF-8. */
void quern_print_csv(QuernTable *table, guint max_rows, gboolean with_header);

/* Returns FALSE, after saying so, if the output could not be written. */
gboolean quern_output_finish(void);
