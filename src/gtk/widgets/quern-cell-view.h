/* One cell of a table. It draws itself, since a column view keeps some 200 rows alive and a few
 * widgets in each cell would make every update slow. */
#pragma once

#include "gtk/widgets/quern-row-model.h"

#include <gtk/gtk.h>

#define QUERN_TYPE_CELL_VIEW (quern_cell_view_get_type())
G_DECLARE_FINAL_TYPE(QuernCellView, quern_cell_view, QUERN, CELL_VIEW, GtkWidget)

GtkWidget *quern_cell_view_new(QuernRowModel *model, guint column);
/* GTK_INVALID_LIST_POSITION empties it. */
void quern_cell_view_set_position(QuernCellView *self, guint position);
guint quern_cell_view_get_position(QuernCellView *self);

/* Whether @x is on the arrow that opens the row. */
gboolean quern_cell_view_has_expander_at(QuernCellView *self, double x);

/* The text that it shows, as a screen reader gets it. */
char *quern_cell_view_dup_text(QuernCellView *self);
