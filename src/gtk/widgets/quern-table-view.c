#include "gtk/widgets/quern-table-view-private.h"

G_DEFINE_FINAL_TYPE(QuernTableView, quern_table_view, GTK_TYPE_WIDGET)

static void announce_selection(QuernTableView *self)
{
    guint position = quern_table_view_get_selected(self);
    if (!self->is_updating && position != QUERN_NONE)
        g_signal_emit_by_name(self, "row-selected", position);
}

static void activate_row(QuernTableView *self, guint position)
{
    g_signal_emit_by_name(self, "row-activated", position);
}

static void press(QuernTableView *self, int n_presses, double x, double y, GtkGestureClick *gesture)
{
    GtkWidget *target = gtk_widget_pick(GTK_WIDGET(self), x, y, GTK_PICK_DEFAULT);
    QuernCellView *cell = QUERN_IS_CELL_VIEW(target) ? QUERN_CELL_VIEW(target) : NULL;
    double cell_x = 0;
    if (cell)
        gtk_widget_translate_coordinates(GTK_WIDGET(self), target, x, y, &cell_x, NULL);

    if (gdk_event_triggers_context_menu(
            gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture)))) {
        if (cell)
            gtk_single_selection_set_selected(self->selection, quern_cell_view_get_position(cell));
        quern_table_view_show_menu(self, x, y);
    } else if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) ==
                   GDK_BUTTON_PRIMARY &&
               cell && quern_cell_view_has_expander_at(cell, cell_x)) {
        g_signal_emit_by_name(self, "row-toggled", quern_cell_view_get_position(cell));
    } else {
        gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_DENIED);
        return;
    }
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
}

static gboolean press_key(QuernTableView *self, guint key, guint code, GdkModifierType modifiers)
{
    guint position = quern_table_view_get_selected(self);
    const QuernTableRow *row = quern_row_model_get_row(self->model, position);
    if (!row || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK) ||
        (self->menu && gtk_widget_get_visible(self->menu)))
        return GDK_EVENT_PROPAGATE;
    gboolean opens = key == GDK_KEY_Right || key == GDK_KEY_plus;
    gboolean closes = key == GDK_KEY_Left || key == GDK_KEY_minus;
    if (row->flags & QUERN_TABLE_ROW_EXPANDABLE &&
        (row->flags & QUERN_TABLE_ROW_EXPANDED ? closes : opens))
        g_signal_emit_by_name(self, "row-toggled", position);
    else if (key == GDK_KEY_space && self->is_checked)
        g_signal_emit_by_name(self, "row-checked", position);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static void quern_table_view_dispose(GObject *object)
{
    QuernTableView *self = QUERN_TABLE_VIEW(object);
    self->is_updating = TRUE;
    g_clear_handle_id(&self->layout_source, g_source_remove);
    g_clear_pointer(&self->menu, gtk_widget_unparent);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_TABLE_VIEW);
    g_clear_object(&self->selection);
    g_clear_object(&self->model);
    g_clear_pointer(&self->column_signature, g_free);
    G_OBJECT_CLASS(quern_table_view_parent_class)->dispose(object);
}

static void quern_table_view_class_init(QuernTableViewClass *klass)
{
    static const char *const row_signals[] = {"row-selected", "row-activated", "row-toggled",
                                              "row-checked"};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_table_view_dispose;
    widget_class->grab_focus = quern_table_view_grab_focus;
    widget_class->focus = quern_table_view_focus;
    for (gsize i = 0; i < G_N_ELEMENTS(row_signals); i++)
        g_signal_new(row_signals[i], QUERN_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                     G_TYPE_NONE, 1, G_TYPE_UINT);
    g_signal_new("sort-changed", QUERN_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);

    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-table-view.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernTableView, overlay);
    gtk_widget_class_bind_template_child(widget_class, QuernTableView, column_view);
    gtk_widget_class_bind_template_child(widget_class, QuernTableView, placeholder);
    gtk_widget_class_bind_template_callback(widget_class, activate_row);
    gtk_widget_class_bind_template_callback(widget_class, press);
    gtk_widget_class_bind_template_callback(widget_class, press_key);
    quern_table_view_install_actions(widget_class);
}

static void quern_table_view_init(QuernTableView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->model = g_object_new(QUERN_TYPE_ROW_MODEL, NULL);
    self->selection = g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect",
                                   TRUE, "model", self->model, NULL);
    gtk_column_view_set_model(self->column_view, GTK_SELECTION_MODEL(self->selection));
    g_signal_connect_object(self->selection, "selection-changed", G_CALLBACK(announce_selection),
                            self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->model, "items-changed", G_CALLBACK(quern_table_view_await_layout),
                            self, G_CONNECT_SWAPPED);
    quern_table_view_watch_sorter(self);
    quern_table_view_watch_width(self);
}

void quern_table_view_set_table(QuernTableView *self, QuernTable *table, const char *placeholder)
{
    gboolean is_empty = table && quern_table_get_n_rows(table) == 0;
    self->is_updating = TRUE;
    quern_row_model_set_table(self->model, table);
    if (table)
        quern_table_view_update_columns(self, table);
    self->is_updating = FALSE;
    gtk_label_set_text(self->placeholder, placeholder ? placeholder : "");
    gtk_widget_set_visible(GTK_WIDGET(self->placeholder), is_empty || !table);
}

QuernTable *quern_table_view_get_table(QuernTableView *self)
{
    return quern_row_model_get_table(self->model);
}

guint quern_table_view_get_selected(QuernTableView *self)
{
    G_STATIC_ASSERT(GTK_INVALID_LIST_POSITION == QUERN_NONE);
    return gtk_single_selection_get_selected(self->selection);
}

void quern_table_view_set_selected(QuernTableView *self, guint position)
{
    self->is_updating = TRUE;
    quern_row_model_reach(self->model, position);
    gtk_single_selection_set_selected(self->selection, position);
    self->is_updating = FALSE;
}

void quern_table_view_add_checks(QuernTableView *self, const char *label,
                                 QuernRowCheckFunc is_checked, gpointer user_data)
{
    self->check_label = label;
    self->is_checked = is_checked;
    self->check_data = user_data;
}
