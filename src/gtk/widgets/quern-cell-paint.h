/* How a cell of a table looks, and the room that it needs in the font of @widget. */
#pragma once

#include "present/quern-table.h"

#include <gtk/gtk.h>

void quern_cell_paint(GtkWidget *widget, GtkSnapshot *snapshot, QuernTable *table,
                      const QuernTableRow *row, const QuernColumn *column, const QuernCell *cell);
/* For the cell with the row's name. */
gboolean quern_cell_has_arrow_at(const QuernTableRow *row, double x);

int quern_cell_measure_height(GtkWidget *widget, QuernColumnStyle style);
/* With rows indented to @depth. A narrow column shows less of each figure. */
int quern_cell_suggest_width(GtkWidget *widget, const QuernColumn *column, guint depth,
                             gboolean is_narrow);
