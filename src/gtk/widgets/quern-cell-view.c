#include "gtk/widgets/quern-cell-view.h"

#include "gtk/widgets/quern-cell-paint.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"

struct _QuernCellView {
    GtkWidget parent_instance;
    QuernRowModel *model;
    guint column;
    guint position;
};

G_DEFINE_FINAL_TYPE(QuernCellView, quern_cell_view, GTK_TYPE_WIDGET)

/* Returns the row, or NULL if the cell is empty. */
static const QuernTableRow *fetch(QuernCellView *self, QuernCell *cell)
{
    QuernTable *table = quern_row_model_get_table(self->model);
    const QuernTableRow *row = quern_row_model_get_row(self->model, self->position);
    if (!row || self->column >= quern_table_get_n_columns(table))
        return NULL;
    quern_table_get_cell(table, self->position, self->column, cell);
    return row;
}

static QuernColumnStyle get_style(QuernCellView *self)
{
    QuernTable *table = quern_row_model_get_table(self->model);
    return table && self->column < quern_table_get_n_columns(table)
               ? quern_table_get_column(table, self->column)->style
               : QUERN_COLUMN_TEXT;
}

char *quern_cell_view_dup_text(QuernCellView *self)
{
    g_return_val_if_fail(QUERN_IS_CELL_VIEW(self), NULL);
    g_auto(QuernCell) cell = {0};
    fetch(self, &cell);
    if (cell.is_change)
        return quern_cell_describe_change(&cell, FALSE);
    g_autofree char *label = quern_cell_dup_label(&cell, FALSE);
    if (cell.mark)
        return g_strdup_printf("%s (%s)", label, cell.mark);
    g_autofree char *percent = quern_cell_dup_percent(&cell);
    return percent ? g_strconcat(percent, " ", label, NULL) : g_steal_pointer(&label);
}

static void quern_cell_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    QuernCellView *self = QUERN_CELL_VIEW(widget);
    g_auto(QuernCell) cell = {0};
    const QuernTableRow *row = fetch(self, &cell);
    QuernTable *table = quern_row_model_get_table(self->model);
    if (row)
        quern_cell_paint(widget, snapshot, table, row, quern_table_get_column(table, self->column),
                         &cell);
}

static void quern_cell_view_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                    int *minimum, int *natural, int *minimum_baseline,
                                    int *natural_baseline)
{
    *minimum = *natural =
        orientation == GTK_ORIENTATION_VERTICAL
            ? quern_cell_measure_height(widget, get_style(QUERN_CELL_VIEW(widget)))
            : 0;
}

static gboolean quern_cell_view_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                                              GtkTooltip *tooltip)
{
    g_auto(QuernCell) cell = {0};
    g_autofree char *text =
        fetch(QUERN_CELL_VIEW(widget), &cell) ? quern_cell_dup_tooltip(&cell) : NULL;
    return quern_tooltip_set_text(tooltip, text);
}

static void refresh(QuernCellView *self)
{
    g_autofree char *text = quern_cell_view_dup_text(self);
    QuernTable *table = quern_row_model_get_table(self->model);
    const char *title = table && self->column < quern_table_get_n_columns(table)
                            ? quern_table_get_column(table, self->column)->title
                            : NULL;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, text,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, title ? title : "", -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* For a screen reader, which cannot give an action a parameter. */
static void act_on_row(GtkWidget *widget, const char *action, GVariant *parameter)
{
    guint position = QUERN_CELL_VIEW(widget)->position;
    gtk_widget_activate_action(widget, "list.select-item", "(ubb)", position, FALSE, FALSE);
    if (g_str_equal(action, "row.open"))
        gtk_widget_activate_action(widget, "list.activate-item", "u", position);
}

static void quern_cell_view_class_init(QuernCellViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->snapshot = quern_cell_view_snapshot;
    widget_class->measure = quern_cell_view_measure;
    widget_class->query_tooltip = quern_cell_view_query_tooltip;
    gtk_widget_class_install_action(widget_class, "row.select", NULL, act_on_row);
    gtk_widget_class_install_action(widget_class, "row.open", NULL, act_on_row);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void quern_cell_view_init(QuernCellView *self)
{
    self->position = GTK_INVALID_LIST_POSITION;
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

GtkWidget *quern_cell_view_new(QuernRowModel *model, guint column)
{
    g_return_val_if_fail(QUERN_IS_ROW_MODEL(model), NULL);
    QuernCellView *self = g_object_new(QUERN_TYPE_CELL_VIEW, NULL);
    self->model = quern_keep(self, model);
    self->column = column;
    quern_follow(self, model, "replaced", refresh);
    return GTK_WIDGET(self);
}

void quern_cell_view_set_position(QuernCellView *self, guint position)
{
    g_return_if_fail(QUERN_IS_CELL_VIEW(self));
    self->position = position;
    refresh(self);
}

guint quern_cell_view_get_position(QuernCellView *self)
{
    g_return_val_if_fail(QUERN_IS_CELL_VIEW(self), 0);
    return self->position;
}

gboolean quern_cell_view_has_expander_at(QuernCellView *self, double x)
{
    g_return_val_if_fail(QUERN_IS_CELL_VIEW(self), FALSE);
    g_auto(QuernCell) cell = {0};
    const QuernTableRow *row = fetch(self, &cell);
    return row && get_style(self) == QUERN_COLUMN_NAME && quern_cell_has_arrow_at(row, x);
}
