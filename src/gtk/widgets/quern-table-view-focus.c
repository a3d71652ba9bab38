/* Bringing a table view's rows into sight, and giving them the keyboard. */
#include "gtk/widgets/quern-table-view-private.h"

static GtkWidget *get_list_view(QuernTableView *self)
{
    GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self->column_view));
    while (!GTK_IS_LIST_VIEW(child))
        child = gtk_widget_get_next_sibling(child);
    return child;
}

/* GTK 4.8 has no call to focus a row, so this finds its widget through its cells. */
static GtkWidget *find_row_widget(QuernTableView *self, guint position)
{
    for (GtkWidget *row = gtk_widget_get_first_child(get_list_view(self)); row;
         row = gtk_widget_get_next_sibling(row)) {
        GtkWidget *cell = gtk_widget_get_last_child(row);
        GtkWidget *content = cell ? gtk_widget_get_first_child(cell) : NULL;
        if (QUERN_IS_CELL_VIEW(content) &&
            quern_cell_view_get_position(QUERN_CELL_VIEW(content)) == position)
            return row;
    }
    return NULL;
}

gboolean quern_table_view_grab_focus(GtkWidget *widget)
{
    QuernTableView *self = QUERN_TABLE_VIEW(widget);
    guint selected = quern_table_view_get_selected(self);
    if (selected != QUERN_NONE)
        gtk_widget_activate_action(get_list_view(self), "list.scroll-to-item", "u", selected);
    GtkWidget *row = find_row_widget(self, selected == QUERN_NONE ? 0 : selected);
    return row ? gtk_widget_grab_focus(row)
               : gtk_widget_child_focus(GTK_WIDGET(self->column_view), GTK_DIR_TAB_FORWARD);
}

/* Tab passes a table in one step, rather than row by row; the arrow keys move within it. */
gboolean quern_table_view_focus(GtkWidget *widget, GtkDirectionType direction)
{
    QuernTableView *self = QUERN_TABLE_VIEW(widget);
    if (gtk_widget_get_focus_child(widget))
        return direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD &&
               GTK_WIDGET_CLASS(g_type_class_peek(GTK_TYPE_WIDGET))->focus(widget, direction);
    return quern_row_model_get_row(self->model, 0) && quern_table_view_grab_focus(widget);
}

void quern_table_view_scroll_to(QuernTableView *self, guint position)
{
    self->late_position = 0;
    if (!quern_row_model_get_row(self->model, position))
        return;
    quern_row_model_reach(self->model, position);
    /* To a row that it has not laid out yet, GTK scrolls too far, or leaves those above it blank.
     */
    if (self->awaits_layout && position > 0) {
        self->late_position = position;
        return;
    }
    gtk_widget_activate_action(get_list_view(self), "list.scroll-to-item", "u", position);
    /* The arrow keys go on from the focused row. */
    GtkWidget *row = gtk_widget_get_focus_child(GTK_WIDGET(self)) == self->overlay
                         ? find_row_widget(self, position)
                         : NULL;
    if (row)
        gtk_widget_grab_focus(row);
}

static gboolean finish_layout(gpointer data)
{
    QuernTableView *self = data;
    self->awaits_layout = FALSE;
    self->layout_source = 0;
    if (self->late_position > 0)
        quern_table_view_scroll_to(self, self->late_position);
    return G_SOURCE_REMOVE;
}

static gboolean start_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    QUERN_TABLE_VIEW(widget)->layout_source =
        g_idle_add_full(G_PRIORITY_HIGH, finish_layout, widget, NULL);
    return G_SOURCE_REMOVE;
}

void quern_table_view_await_layout(QuernTableView *self)
{
    if (!self->awaits_layout)
        gtk_widget_add_tick_callback(GTK_WIDGET(self), start_frame, NULL, NULL);
    self->awaits_layout = TRUE;
}
