/* The rows of a table as a GListModel. An item is made only when GTK asks for it, and stands for a
 * position: when the table is replaced, the rows on screen stay and show other data. That keeps
 * the scroll position and focus, and takes no time however many rows there are. */
#pragma once

#include "present/quern-table.h"

#define QUERN_TYPE_ROW_MODEL (quern_row_model_get_type())
G_DECLARE_FINAL_TYPE(QuernRowModel, quern_row_model, QUERN, ROW_MODEL, GObject)

/* Emits "replaced" when the rows that stay have new data. @table may be NULL. */
void quern_row_model_set_table(QuernRowModel *self, QuernTable *table);
QuernTable *quern_row_model_get_table(QuernRowModel *self);
/* NULL past the end, which a row on its way out may be. */
const QuernTableRow *quern_row_model_get_row(QuernRowModel *self, guint position);
/* Makes sure that the list has this row already. */
void quern_row_model_reach(QuernRowModel *self, guint position);
