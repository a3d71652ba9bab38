/* Shared by quern-table-view.c, its columns (-columns.c) and its menu (-actions.c). */
#pragma once

#include "gtk/quern-cell-view.h"
#include "gtk/quern-table-view.h"

struct _QuernTableView {
    GtkWidget parent_instance;
    GtkWidget *overlay;
    GtkColumnView *column_view;
    GtkLabel *placeholder;
    GtkWidget *menu;

    QuernRowModel *model;
    GtkSingleSelection *selection;
    gboolean is_updating; /* so what GTK signals is not the user's doing */

    char *column_signature;
    guint depth; /* that the name column has room for */
    QuernSort sort;
    const char *probed_column;

    const char *check_label;
    QuernRowCheckFunc is_checked;
    gpointer check_data;
};

/* Rebuilds the columns, if those of @table differ. */
void quern_table_view_update_columns(QuernTableView *self, QuernTable *table);
void quern_table_view_watch_sorter(QuernTableView *self);
/* As a click on the column's header does. */
void quern_table_view_sort_by(QuernTableView *self, const char *id);

void quern_table_view_install_actions(GtkWidgetClass *widget_class);
/* At the point, or at the focused row if @x is negative. */
void quern_table_view_show_menu(QuernTableView *self, double x, double y);
