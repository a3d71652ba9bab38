/* The menu of a table view: copying, saving and sorting. */
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-menus.h"
#include "gtk/widgets/quern-saving.h"
#include "gtk/widgets/quern-table-view-private.h"

static void copy_name(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernTableView *self = QUERN_TABLE_VIEW(widget);
    QuernTable *table = quern_table_view_get_table(self);
    guint position = quern_table_view_get_selected(self);
    for (guint i = 0; position != QUERN_NONE && i < quern_table_get_n_columns(table); i++) {
        if (quern_table_get_column(table, i)->style != QUERN_COLUMN_NAME ||
            !quern_table_get_column(table, i)->title)
            continue;
        g_auto(QuernCell) cell = {0};
        quern_table_get_cell(table, position, i, &cell);
        g_autofree char *name = quern_cell_dup_raw(&cell);
        gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), name);
    }
}

static void export_table(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernTable *table = quern_table_view_get_table(QUERN_TABLE_VIEW(widget));
    if (table)
        (g_str_equal(action, "table.copy") ? quern_copy_table : quern_save_table)(widget, table);
}

static void sort(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_table_view_sort_by(QUERN_TABLE_VIEW(widget), g_variant_get_string(parameter, NULL));
}

static void show_menu(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_table_view_show_menu(QUERN_TABLE_VIEW(widget), -1, -1);
}

void quern_table_view_install_actions(GtkWidgetClass *widget_class)
{
    gtk_widget_class_install_action(widget_class, "table.copy-name", NULL, copy_name);
    gtk_widget_class_install_action(widget_class, "table.copy", NULL, export_table);
    gtk_widget_class_install_action(widget_class, "table.save", NULL, export_table);
    gtk_widget_class_install_action(widget_class, "table.sort", "s", sort);
    gtk_widget_class_install_action(widget_class, "table.menu", NULL, show_menu);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK,
                                        "table.copy-name", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                        "table.copy", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_s, GDK_CONTROL_MASK, "table.save",
                                        NULL);
    quern_bind_menu_keys(widget_class, "table.menu");
}

/* Column headers take no focus in GTK 4.8, so the keyboard sorts through this menu. */
static GMenu *make_menu(QuernTableView *self, QuernTable *table)
{
    const QuernTableRow *row =
        quern_row_model_get_row(self->model, quern_table_view_get_selected(self));
    gboolean is_function =
        row && row->function != QUERN_NONE && !(row->flags & QUERN_TABLE_ROW_DETAIL);
    GMenu *menu = is_function
                      ? quern_function_menu_new(GTK_WIDGET(self), quern_table_get_graph(table, row),
                                                row->function)
                      : g_menu_new();
    g_autoptr(GMenu) exports = g_menu_new();
    g_autoptr(GMenu) columns = g_menu_new();
    if (!is_function)
        g_menu_append(menu, _("Copy _Name"), "table.copy-name");
    g_menu_append_submenu(exports, _("Sort _By"), G_MENU_MODEL(columns));
    g_menu_append(exports, _("_Copy Table as CSV"), "table.copy");
    g_menu_append(exports, _("_Save Table as CSV…"), "table.save");
    g_menu_append_section(menu, NULL, G_MENU_MODEL(exports));
    for (guint i = 0; i < quern_table_get_n_columns(table); i++) {
        const QuernColumn *column = quern_table_get_column(table, i);
        if (column->title)
            quern_menu_append_text(columns, column->title, "table.sort",
                                   g_variant_new_string(column->id));
    }
    return menu;
}

void quern_table_view_show_menu(QuernTableView *self, double x, double y)
{
    QuernTable *table = quern_table_view_get_table(self);
    if (!table)
        return;
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(self)));
    if (x < 0 && focus)
        gtk_widget_translate_coordinates(focus, GTK_WIDGET(self), 40, gtk_widget_get_height(focus),
                                         &x, &y);

    g_autoptr(GMenu) model = make_menu(self, table);
    quern_pop_up_menu(&self->menu, GTK_WIDGET(self), model, x, y);
}
