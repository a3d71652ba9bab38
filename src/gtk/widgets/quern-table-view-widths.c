/* The widths of a table view's columns. Where room is short, names come first: the location
 * is left to scrolling, and then the figures show less. */
#include "gtk/widgets/quern-cell-paint.h"
#include "gtk/widgets/quern-late-adjustment.h"
#include "gtk/widgets/quern-table-view-private.h"

static int suggest_width(QuernTableView *self, const QuernColumn *column, const QuernTableFit *fit)
{
    return quern_cell_suggest_width(GTK_WIDGET(self->column_view), column, fit->depth,
                                    fit->is_narrow);
}

typedef struct {
    int figures;
    int name;
    int location;
} Needs;

static Needs measure_needs(QuernTableView *self, QuernTable *table, const QuernTableFit *fit)
{
    Needs needs = {self->is_checked ? QUERN_CHECK_COLUMN_WIDTH : 0, 0, 0};
    for (guint i = 0; i < quern_table_get_n_columns(table); i++) {
        const QuernColumn *column = quern_table_get_column(table, i);
        int width = column->title ? suggest_width(self, column, fit) : 0;
        if (column->style == QUERN_COLUMN_NAME)
            needs.name += width;
        else if (column->style == QUERN_COLUMN_TEXT && needs.name > 0)
            needs.location += width;
        else
            needs.figures += width;
    }
    return needs;
}

static QuernTableFit choose_fit(QuernTableView *self, QuernTable *table)
{
    int room = gtk_widget_get_width(GTK_WIDGET(self));
    QuernTableFit fit = {.is_set = TRUE,
                         .depth =
                             quern_table_get_depth(table) > 2 ? quern_table_get_depth(table) : 0};
    Needs needs = measure_needs(self, table, &fit);
    if (room == 0 || needs.figures + needs.name + needs.location <= room)
        return fit;
    /* The depth changes as rows are opened, which should not make the figures jump. */
    needs = measure_needs(self, table, &(QuernTableFit){0});
    fit.is_narrow = needs.figures + needs.name > room;
    needs = measure_needs(self, table, &fit);
    fit.name_width = MAX(fit.depth > 0 ? needs.name : needs.name * 2 / 3, room - needs.figures);
    return fit;
}

void quern_table_view_fit_columns(QuernTableView *self)
{
    QuernTable *table = self->model ? quern_table_view_get_table(self) : NULL;
    if (!table)
        return;
    QuernTableFit old = self->fit;
    QuernTableFit fit = self->fit = choose_fit(self, table);
    GListModel *views = gtk_column_view_get_columns(self->column_view);
    guint position = self->is_checked ? 1 : 0;
    for (guint i = 0; i < quern_table_get_n_columns(table); i++) {
        const QuernColumn *column = quern_table_get_column(table, i);
        g_autoptr(GtkColumnViewColumn) view =
            column->title ? g_list_model_get_item(views, position++) : NULL;
        gboolean is_name = column->style == QUERN_COLUMN_NAME;
        /* A width that the user set stays, until its column needs another. */
        gboolean has_changed =
            !old.is_set || (is_name ? old.depth != fit.depth || old.name_width != fit.name_width
                                    : old.is_narrow != fit.is_narrow);
        if (view && has_changed)
            gtk_column_view_column_set_fixed_width(view, is_name && fit.name_width > 0
                                                             ? fit.name_width
                                                             : suggest_width(self, column, &fit));
    }
}

void quern_table_view_watch_width(QuernTableView *self)
{
    quern_watch_width(GTK_SCROLLABLE(self->column_view), G_CALLBACK(quern_table_view_fit_columns),
                      self);
}
