/* Shared by the quern-table-view*.c files. */
#pragma once

#include "gtk/widgets/quern-cell-view.h"
#include "gtk/widgets/quern-table-view.h"

enum {
    QUERN_CHECK_COLUMN_WIDTH = 34
};

/* What the widths of the columns were last chosen for. */
typedef struct {
    gboolean is_set;
    gboolean is_narrow;
    guint depth;    /* a deep tree scrolls sideways rather than lose its names */
    int name_width; /* 0 if all columns fit */
} QuernTableFit;

struct _QuernTableView {
    GtkWidget parent_instance;
    GtkWidget *overlay;
    GtkColumnView *column_view;
    GtkLabel *placeholder;
    GtkWidget *menu;

    QuernRowModel *model;
    GtkSingleSelection *selection;
    gboolean is_updating; /* so what GTK signals is not the user's doing */

    gboolean awaits_layout;
    guint layout_source;
    guint late_position; /* to scroll to after the layout, unless it is 0 */

    char *column_signature;
    QuernTableFit fit;
    QuernSort sort;
    const char *probed_column;

    const char *check_label;
    QuernRowCheckFunc is_checked;
    gpointer check_data;
};

/* Rebuilds the columns, if those of @table differ. */
void quern_table_view_update_columns(QuernTableView *self, QuernTable *table);
void quern_table_view_fit_columns(QuernTableView *self);
void quern_table_view_watch_width(QuernTableView *self);
void quern_table_view_watch_sorter(QuernTableView *self);
/* As a click on the column's header does. */
void quern_table_view_sort_by(QuernTableView *self, const char *id);

gboolean quern_table_view_grab_focus(GtkWidget *widget);
gboolean quern_table_view_focus(GtkWidget *widget, GtkDirectionType direction);
/* Holds back scrolling until the next frame has been drawn. */
void quern_table_view_await_layout(QuernTableView *self);

void quern_table_view_install_actions(GtkWidgetClass *widget_class);
/* At the point, or at the focused row if @x is negative. */
void quern_table_view_show_menu(QuernTableView *self, double x, double y);
