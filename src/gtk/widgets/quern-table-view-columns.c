/* The columns of a table view, and which of them it is sorted by. */
#include "gtk/widgets/quern-table-view-private.h"

typedef struct {
    QuernTableView *view;
    guint index;
    const char *id;
} Column;

static void set_up_cell(GtkSignalListItemFactory *factory, GtkListItem *item, const Column *column)
{
    gtk_list_item_set_child(item, quern_cell_view_new(column->view->model, column->index));
}

static void bind_cell(GtkSignalListItemFactory *factory, GtkListItem *item)
{
    quern_cell_view_set_position(QUERN_CELL_VIEW(gtk_list_item_get_child(item)),
                                 gtk_list_item_get_position(item));
}

/* The table does the sorting, and GTK 4.8 will not say by which column. So each column's sorter
 * only notes that it was asked. */
static int note_probe(gconstpointer a, gconstpointer b, gpointer data)
{
    const Column *column = data;
    column->view->probed_column = column->id;
    return -1;
}

static void show_sort(QuernTableView *self)
{
    GListModel *columns = gtk_column_view_get_columns(self->column_view);
    gboolean was_updating = self->is_updating;
    self->is_updating = TRUE;
    gtk_column_view_sort_by_column(self->column_view, NULL, GTK_SORT_ASCENDING);
    for (guint i = 0; self->sort.column && i < g_list_model_get_n_items(columns); i++) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
        if (g_object_get_data(G_OBJECT(column), "id") == self->sort.column)
            gtk_column_view_sort_by_column(self->column_view, column,
                                           self->sort.ascending ? GTK_SORT_ASCENDING
                                                                : GTK_SORT_DESCENDING);
    }
    self->is_updating = was_updating;
}

QuernSort quern_table_view_get_sort(QuernTableView *self)
{
    return self->sort;
}

void quern_table_view_set_sort(QuernTableView *self, QuernSort sort)
{
    self->sort = (QuernSort){g_intern_string(sort.column), sort.ascending};
    show_sort(self);
    quern_table_view_scroll_to(self, 0);
    g_signal_emit_by_name(self, "sort-changed");
}

void quern_table_view_sort_by(QuernTableView *self, const char *id)
{
    QuernTable *table = quern_table_view_get_table(self);
    for (guint i = 0; table && i < quern_table_get_n_columns(table); i++) {
        const QuernColumn *column = quern_table_get_column(table, i);
        if (g_strcmp0(column->id, id) != 0)
            continue;
        quern_table_view_set_sort(self, quern_sort_choose(self->sort, column));
        return;
    }
}

static void follow_sorter(QuernTableView *self, GtkSorterChange change, GtkSorter *sorter)
{
    if (self->is_updating)
        return;
    self->probed_column = NULL;
    gtk_sorter_compare(sorter, self, self->model);
    if (self->probed_column)
        quern_table_view_sort_by(self, self->probed_column);
}

void quern_table_view_watch_sorter(QuernTableView *self)
{
    g_signal_connect_object(gtk_column_view_get_sorter(self->column_view), "changed",
                            G_CALLBACK(follow_sorter), self, G_CONNECT_SWAPPED);
}

static void add_column(QuernTableView *self, const QuernColumn *spec, guint index)
{
    Column *column = g_memdup2(&(Column){self, index, spec->id}, sizeof(Column));
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_object_set_data_full(G_OBJECT(factory), "column", column, g_free);
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), column);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), NULL);

    g_autoptr(GtkColumnViewColumn) view = gtk_column_view_column_new(spec->title, factory);
    g_autoptr(GtkCustomSorter) sorter = gtk_custom_sorter_new(note_probe, column, NULL);
    g_object_set_data(G_OBJECT(view), "id", (gpointer)spec->id);
    gtk_column_view_column_set_sorter(view, GTK_SORTER(sorter));
    gtk_column_view_column_set_resizable(view, TRUE);
    gtk_column_view_column_set_expand(view, spec->style <= QUERN_COLUMN_TEXT);
    gtk_column_view_append_column(self->column_view, view);
}

static void refresh_check(GtkListItem *item)
{
    GtkWidget *check = gtk_list_item_get_child(item);
    QuernTableView *self = g_object_get_data(G_OBJECT(item), "view");
    const QuernTableRow *row =
        check ? quern_row_model_get_row(self->model, gtk_list_item_get_position(item)) : NULL;
    if (!row)
        return;
    gboolean was_updating = self->is_updating;
    self->is_updating = TRUE;
    gtk_check_button_set_active(GTK_CHECK_BUTTON(check), self->is_checked(row, self->check_data));
    self->is_updating = was_updating;
}

static void toggle_check(GtkListItem *item)
{
    QuernTableView *self = g_object_get_data(G_OBJECT(item), "view");
    if (self->is_updating)
        return;
    g_signal_emit_by_name(self, "row-checked", gtk_list_item_get_position(item));
    refresh_check(item);
}

static void set_up_check(QuernTableView *self, GtkListItem *item)
{
    GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "focusable", FALSE, "halign",
                                    GTK_ALIGN_CENTER, "tooltip-text", self->check_label, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   self->check_label, -1);
    gtk_list_item_set_child(item, check);
    g_object_set_data(G_OBJECT(item), "view", self);
    g_signal_connect_object(check, "toggled", G_CALLBACK(toggle_check), item, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->model, "replaced", G_CALLBACK(refresh_check), item,
                            G_CONNECT_SWAPPED);
}

static void bind_check(GtkSignalListItemFactory *factory, GtkListItem *item)
{
    refresh_check(item);
}

static void add_check_column(QuernTableView *self)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_check), self);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_check), NULL);
    g_autoptr(GtkColumnViewColumn) view = gtk_column_view_column_new("", factory);
    gtk_column_view_column_set_fixed_width(view, QUERN_CHECK_COLUMN_WIDTH);
    gtk_column_view_append_column(self->column_view, view);
}

static char *make_signature(QuernTable *table)
{
    GString *signature = g_string_new(NULL);
    for (guint i = 0; i < quern_table_get_n_columns(table); i++) {
        const QuernColumn *column = quern_table_get_column(table, i);
        if (column->title)
            g_string_append_printf(signature, "%u %s %d %s\n", i, column->id, (int)column->style,
                                   column->title);
    }
    return g_string_free(signature, FALSE);
}

static void rebuild_columns(QuernTableView *self, QuernTable *table)
{
    GListModel *columns = gtk_column_view_get_columns(self->column_view);
    gtk_column_view_sort_by_column(self->column_view, NULL, GTK_SORT_ASCENDING);
    for (guint i = g_list_model_get_n_items(columns); i-- > 0;) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
        gtk_column_view_remove_column(self->column_view, column);
    }
    if (self->is_checked)
        add_check_column(self);
    for (guint i = 0; i < quern_table_get_n_columns(table); i++)
        if (quern_table_get_column(table, i)->title)
            add_column(self, quern_table_get_column(table, i), i);
    show_sort(self);
}

void quern_table_view_update_columns(QuernTableView *self, QuernTable *table)
{
    g_autofree char *signature = make_signature(table);
    if (g_strcmp0(signature, self->column_signature) != 0) {
        g_free(self->column_signature);
        self->column_signature = g_steal_pointer(&signature);
        rebuild_columns(self, table);
        self->fit = (QuernTableFit){0};
    }
    quern_table_view_fit_columns(self);
    /* GTK has no call for a title's tooltip or alignment, so this walks the header's widgets. */
    GtkWidget *title =
        gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(self->column_view)));
    if (self->is_checked)
        title = gtk_widget_get_next_sibling(title);
    for (guint i = 0; title && i < quern_table_get_n_columns(table); i++) {
        const QuernColumn *column = quern_table_get_column(table, i);
        if (!column->title)
            continue;
        gtk_widget_set_tooltip_text(title, column->tooltip);
        if (column->style > QUERN_COLUMN_TEXT)
            gtk_widget_set_halign(gtk_widget_get_first_child(title), GTK_ALIGN_END);
        title = gtk_widget_get_next_sibling(title);
    }
}
