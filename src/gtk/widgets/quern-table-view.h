/* Shows any QuernTable in a GtkColumnView, with sorting, tooltips, and a menu to copy and save it.
 *
 * Signals: "sort-changed", after which the owner sets a newly sorted table; and, each with the
 * position of a row, "row-selected", "row-activated", "row-toggled" (its arrow) and "row-checked".
 */
#pragma once

#include "present/quern-table.h"

#include <adwaita.h>

#define QUERN_TYPE_TABLE_VIEW (quern_table_view_get_type())
G_DECLARE_FINAL_TYPE(QuernTableView, quern_table_view, QUERN, TABLE_VIEW, GtkWidget)

/* Keeps the scroll position. @table may be NULL. @placeholder is shown if there are no rows. */
void quern_table_view_set_table(QuernTableView *self, QuernTable *table, const char *placeholder);
QuernTable *quern_table_view_get_table(QuernTableView *self);

QuernSort quern_table_view_get_sort(QuernTableView *self);
/* Emits "sort-changed". */
void quern_table_view_set_sort(QuernTableView *self, QuernSort sort);

/* A position, or QUERN_NONE. Setting it emits no signal. */
guint quern_table_view_get_selected(QuernTableView *self);
void quern_table_view_set_selected(QuernTableView *self, guint position);
void quern_table_view_scroll_to(QuernTableView *self, guint position);

typedef gboolean (*QuernRowCheckFunc)(const QuernTableRow *row, gpointer user_data);
/* Gives each row a check button. Call it before the first table is set. */
void quern_table_view_add_checks(QuernTableView *self, const char *label,
                                 QuernRowCheckFunc is_checked, gpointer user_data);
