/* Shows any QuernTableModel in a GtkColumnView, with sorting, tooltips, and a menu to copy and save
 * its table. */
#pragma once

#include "session/quern-table-model.h"

#include <adwaita.h>

#define QUERN_TYPE_TABLE_VIEW (quern_table_view_get_type())
G_DECLARE_FINAL_TYPE(QuernTableView, quern_table_view, QUERN, TABLE_VIEW, GtkWidget)

/* Once, before it is shown. Each row gets a check button, unless @check_label is NULL. */
void quern_table_view_set_model(QuernTableView *self, QuernTableModel *model, const char *title,
                                const char *check_label);
/* What is on screen: the table or NULL, and the highlighted row or QUERN_NONE. */
QuernTable *quern_table_view_get_table(QuernTableView *self);
guint quern_table_view_get_selected(QuernTableView *self);
