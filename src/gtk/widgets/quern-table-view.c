#include "gtk/widgets/quern-table-view.h"

#include "gtk/widgets/quern-cell-paint.h"
#include "gtk/widgets/quern-cell-view.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-late-adjustment.h"
#include "gtk/widgets/quern-menus.h"
#include "gtk/widgets/quern-saving.h"
#include "gtk/widgets/quern-widget.h"
#include "session/quern-prune-actions.h"

enum {
    MIN_WIDTH_FOR_TIMES = 480,
    CHECK_COLUMN_WIDTH = 34,
    FONT_DELAY_MS = 100,
};

/* What the widths of the columns were last chosen for. */
typedef struct {
    gboolean is_set;
    gboolean is_narrow;
    guint depth;    /* a deep tree scrolls sideways rather than lose its names */
    int name_width; /* 0 if all columns fit */
} Fit;

struct _QuernTableView {
    GtkWidget parent_instance;
    GtkWidget *overlay;
    GtkColumnView *column_view;
    GtkLabel *placeholder;
    GtkWidget *menu;

    QuernTableModel *model;
    QuernRowModel *rows;
    GtkSingleSelection *selection;
    gboolean is_updating; /* so what GTK signals is not the user's doing */

    gboolean awaits_focus; /* until there is a row to take it */
    gboolean awaits_layout;
    guint layout_source;
    guint late_position; /* to scroll to after the layout, unless it is 0 */

    char *column_signature;
    Fit fit;
    guint font_source;
    QuernSort shown_sort;
    const char *probed_column;
    const char *check_label; /* NULL if the rows have no check buttons */
};

G_DEFINE_FINAL_TYPE(QuernTableView, quern_table_view, GTK_TYPE_WIDGET)

/* A time means something by itself, so it stays beside its share for longer. */
static int suggest_width(QuernTableView *self, const QuernColumn *column, const Fit *fit)
{
    return quern_cell_suggest_width(
        GTK_WIDGET(self->column_view), column, fit->depth,
        fit->is_narrow &&
            !(column->style == QUERN_COLUMN_SHARE && quern_measure_is_time(column->measure) &&
              gtk_widget_get_width(GTK_WIDGET(self)) >= MIN_WIDTH_FOR_TIMES));
}

typedef struct {
    int figures;
    int name;
    int location;
} Needs;

static Needs measure_needs(QuernTableView *self, QuernTable *table, const Fit *fit)
{
    Needs needs = {self->check_label ? CHECK_COLUMN_WIDTH : 0, 0, 0};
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

/* Where room is short, names come first: the location is left to scrolling, and then the figures
 * show less. */
static Fit choose_fit(QuernTableView *self, QuernTable *table)
{
    int room = gtk_widget_get_width(GTK_WIDGET(self));
    Fit fit = {.is_set = TRUE, .depth = table->depth > 2 ? table->depth : 0};
    Needs needs = measure_needs(self, table, &fit);
    if (room == 0 || needs.figures + needs.name + needs.location <= room)
        return fit;
    /* The depth changes as rows are opened, which should not make the figures jump. */
    needs = measure_needs(self, table, &(Fit){0});
    fit.is_narrow = needs.figures + needs.name > room;
    needs = measure_needs(self, table, &fit);
    fit.name_width = MAX(fit.depth > 0 ? needs.name : needs.name / 2, room - needs.figures);
    return fit;
}

static void fit_columns(QuernTableView *self)
{
    QuernTable *table = self->rows ? quern_table_view_get_table(self) : NULL;
    if (!table)
        return;
    Fit old = self->fit;
    Fit fit = self->fit = choose_fit(self, table);
    GListModel *views = gtk_column_view_get_columns(self->column_view);
    guint position = self->check_label ? 1 : 0;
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

static gboolean fit_anew(gpointer data)
{
    QuernTableView *self = data;
    self->font_source = 0;
    self->fit = (Fit){0};
    fit_columns(self);
    return G_SOURCE_REMOVE;
}

/* The widgets have the new font only after the next frame. */
static void follow_font(QuernTableView *self)
{
    g_clear_handle_id(&self->font_source, g_source_remove);
    self->font_source = g_timeout_add(FONT_DELAY_MS, fit_anew, self);
}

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

static gboolean quern_table_view_grab_focus(GtkWidget *widget)
{
    QuernTableView *self = QUERN_TABLE_VIEW(widget);
    guint selected = quern_table_view_get_selected(self);
    self->awaits_focus = quern_view_model_is_busy(QUERN_VIEW_MODEL(self->model));
    if (selected != QUERN_NONE)
        gtk_widget_activate_action(get_list_view(self), "list.scroll-to-item", "u", selected);
    GtkWidget *row = find_row_widget(self, selected == QUERN_NONE ? 0 : selected);
    return row ? gtk_widget_grab_focus(row)
               : gtk_widget_child_focus(GTK_WIDGET(self->column_view), GTK_DIR_TAB_FORWARD);
}

/* Tab passes a table in one step, rather than row by row; the arrow keys move within it. */
static gboolean quern_table_view_focus(GtkWidget *widget, GtkDirectionType direction)
{
    QuernTableView *self = QUERN_TABLE_VIEW(widget);
    if (gtk_widget_get_focus_child(widget))
        return direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD &&
               GTK_WIDGET_CLASS(g_type_class_peek(GTK_TYPE_WIDGET))->focus(widget, direction);
    return quern_row_model_get_row(self->rows, 0) && quern_table_view_grab_focus(widget);
}

static void scroll_to(QuernTableView *self, guint position)
{
    self->late_position = 0;
    if (!quern_row_model_get_row(self->rows, position))
        return;
    quern_row_model_reach(self->rows, position);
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
        scroll_to(self, self->late_position);
    return G_SOURCE_REMOVE;
}

static gboolean start_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    QUERN_TABLE_VIEW(widget)->layout_source =
        g_idle_add_full(G_PRIORITY_HIGH, finish_layout, widget, NULL);
    return G_SOURCE_REMOVE;
}

/* Holds back scrolling until the next frame has been drawn. */
static void await_layout(QuernTableView *self)
{
    if (!self->awaits_layout)
        gtk_widget_add_tick_callback(GTK_WIDGET(self), start_frame, NULL, NULL);
    self->awaits_layout = TRUE;
}

typedef struct {
    QuernTableView *view;
    guint index;
    const char *id;
} Column;

static void set_up_cell(GtkSignalListItemFactory *factory, GtkListItem *item, const Column *column)
{
    gtk_list_item_set_child(item, quern_cell_view_new(column->view->rows, column->index));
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
    self->shown_sort = quern_table_model_get_sort(self->model);
    gtk_column_view_sort_by_column(self->column_view, NULL, GTK_SORT_ASCENDING);
    for (guint i = 0; self->shown_sort.column && i < g_list_model_get_n_items(columns); i++) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
        if (g_object_get_data(G_OBJECT(column), "id") == self->shown_sort.column)
            gtk_column_view_sort_by_column(self->column_view, column,
                                           self->shown_sort.ascending ? GTK_SORT_ASCENDING
                                                                      : GTK_SORT_DESCENDING);
    }
    self->is_updating = was_updating;
}

static void follow_sorter(QuernTableView *self, GtkSorterChange change, GtkSorter *sorter)
{
    if (self->is_updating)
        return;
    self->probed_column = NULL;
    gtk_sorter_compare(sorter, self, self->rows);
    if (self->probed_column)
        quern_table_model_sort_by(self->model, self->probed_column);
    show_sort(self);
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
    guint position = gtk_list_item_get_position(item);
    if (!check || !self->model || !quern_table_model_get_row(self->model, position))
        return;
    gboolean was_updating = self->is_updating;
    self->is_updating = TRUE;
    gtk_check_button_set_active(GTK_CHECK_BUTTON(check),
                                quern_table_model_get_check(self->model, position) >=
                                    QUERN_CHECK_ON);
    self->is_updating = was_updating;
}

static void toggle_check(GtkListItem *item)
{
    QuernTableView *self = g_object_get_data(G_OBJECT(item), "view");
    if (self->is_updating)
        return;
    quern_table_model_check_row(self->model, gtk_list_item_get_position(item));
    refresh_check(item);
}

static void set_up_check(QuernTableView *self, GtkListItem *item)
{
    GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "focusable", FALSE, "halign",
                                    GTK_ALIGN_CENTER, "tooltip-text", self->check_label, NULL);
    quern_widget_set_label(check, self->check_label);
    gtk_list_item_set_child(item, check);
    g_object_set_data(G_OBJECT(item), "view", self);
    quern_follow(item, check, "toggled", toggle_check);
    quern_follow(item, self->rows, "replaced", refresh_check);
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
    gtk_column_view_column_set_fixed_width(view, CHECK_COLUMN_WIDTH);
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
    if (self->check_label)
        add_check_column(self);
    for (guint i = 0; i < quern_table_get_n_columns(table); i++)
        if (quern_table_get_column(table, i)->title)
            add_column(self, quern_table_get_column(table, i), i);
    show_sort(self);
}

static void update_columns(QuernTableView *self, QuernTable *table)
{
    g_autofree char *signature = make_signature(table);
    if (g_strcmp0(signature, self->column_signature) != 0) {
        g_free(self->column_signature);
        self->column_signature = g_steal_pointer(&signature);
        rebuild_columns(self, table);
        self->fit = (Fit){0};
    }
    fit_columns(self);
    /* GTK has no call for a title's tooltip or alignment, so this walks the header's widgets. */
    GtkWidget *title =
        gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(self->column_view)));
    if (self->check_label)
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
    quern_table_model_sort_by(QUERN_TABLE_VIEW(widget)->model,
                              g_variant_get_string(parameter, NULL));
}

/* Column headers take no focus in GTK 4.8, so the keyboard sorts through this menu. */
static GMenu *make_menu(QuernTableView *self, QuernTable *table)
{
    const QuernTableRow *row =
        quern_row_model_get_row(self->rows, quern_table_view_get_selected(self));
    gboolean is_function =
        row && row->function != QUERN_NONE && !(row->flags & QUERN_TABLE_ROW_DETAIL);
    GMenu *menu =
        is_function
            ? quern_function_menu_new(GTK_WIDGET(self),
                                      quern_view_model_get_session(QUERN_VIEW_MODEL(self->model)),
                                      table->context.costs, row->function)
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

/* At the point, or at the focused row if @x is negative. */
static void show_menu(QuernTableView *self, double x, double y)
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

static void ask_for_menu(GtkWidget *widget, const char *action, GVariant *parameter)
{
    show_menu(QUERN_TABLE_VIEW(widget), -1, -1);
}

/* The highlighted row need not be the selected function. */
static void prune_row(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernTableView *self = QUERN_TABLE_VIEW(widget);
    const QuernTableRow *row =
        quern_row_model_get_row(self->rows, quern_table_view_get_selected(self));
    if (!row || row->function == QUERN_NONE)
        gtk_widget_activate_action_variant(widget, "page.prune", parameter);
    else
        quern_show_toast(widget,
                         quern_session_prune_function(
                             quern_view_model_get_session(QUERN_VIEW_MODEL(self->model)),
                             g_variant_get_uint32(parameter),
                             quern_table_view_get_table(self)->context.costs, row->function));
}

static void install_actions(GtkWidgetClass *widget_class)
{
    gtk_widget_class_install_action(widget_class, "table.prune", "u", prune_row);
    quern_bind_prune_keys(widget_class, "table.prune");
    gtk_widget_class_install_action(widget_class, "table.copy-name", NULL, copy_name);
    gtk_widget_class_install_action(widget_class, "table.copy", NULL, export_table);
    gtk_widget_class_install_action(widget_class, "table.save", NULL, export_table);
    gtk_widget_class_install_action(widget_class, "table.sort", "s", sort);
    gtk_widget_class_install_action(widget_class, "table.menu", NULL, ask_for_menu);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK,
                                        "table.copy-name", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                        "table.copy", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_s, GDK_CONTROL_MASK, "table.save",
                                        NULL);
    quern_bind_menu_keys(widget_class, "table.menu");
}

static void announce_selection(QuernTableView *self)
{
    guint position = quern_table_view_get_selected(self);
    if (!self->is_updating && position != QUERN_NONE)
        quern_table_model_move_cursor(self->model, position);
}

static void activate_row(QuernTableView *self, guint position)
{
    quern_table_model_activate_row(self->model, position);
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
        show_menu(self, x, y);
    } else if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) ==
                   GDK_BUTTON_PRIMARY &&
               cell && quern_cell_view_has_expander_at(cell, cell_x)) {
        quern_table_model_toggle_row(self->model, quern_cell_view_get_position(cell));
    } else {
        gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_DENIED);
        return;
    }
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
}

static gboolean press_key(QuernTableView *self, guint key, guint code, GdkModifierType modifiers)
{
    guint position = quern_table_view_get_selected(self);
    const QuernTableRow *row = quern_row_model_get_row(self->rows, position);
    if (!row || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK) ||
        (self->menu && gtk_widget_get_visible(self->menu)))
        return GDK_EVENT_PROPAGATE;
    gboolean opens = key == GDK_KEY_Right || key == GDK_KEY_plus;
    gboolean closes = key == GDK_KEY_Left || key == GDK_KEY_minus;
    if (row->flags & QUERN_TABLE_ROW_EXPANDABLE &&
        (row->flags & QUERN_TABLE_ROW_EXPANDED ? closes : opens))
        quern_table_model_toggle_row(self->model, position);
    else if (key == GDK_KEY_space && self->check_label)
        quern_table_model_check_row(self->model, position);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static void quern_table_view_dispose(GObject *object)
{
    QuernTableView *self = QUERN_TABLE_VIEW(object);
    self->is_updating = TRUE;
    g_clear_handle_id(&self->layout_source, g_source_remove);
    g_clear_handle_id(&self->font_source, g_source_remove);
    g_clear_pointer(&self->menu, gtk_widget_unparent);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_TABLE_VIEW);
    g_clear_object(&self->selection);
    g_clear_object(&self->rows);
    g_clear_object(&self->model);
    g_clear_pointer(&self->column_signature, g_free);
    G_OBJECT_CLASS(quern_table_view_parent_class)->dispose(object);
}

static void quern_table_view_class_init(QuernTableViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_table_view_dispose;
    widget_class->grab_focus = quern_table_view_grab_focus;
    widget_class->focus = quern_table_view_focus;

    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
    QUERN_SET_TEMPLATE("table-view");
    QUERN_BIND_CHILDREN(QuernTableView, overlay, column_view, placeholder);
    QUERN_BIND_CALLBACKS(activate_row, press, press_key);
    install_actions(widget_class);
}

static void quern_table_view_init(QuernTableView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->rows = g_object_new(QUERN_TYPE_ROW_MODEL, NULL);
    self->selection = g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect",
                                   TRUE, "model", self->rows, NULL);
    gtk_column_view_set_model(self->column_view, GTK_SELECTION_MODEL(self->selection));
    quern_follow(self, self->selection, "selection-changed", announce_selection);
    quern_follow(self, self->rows, "items-changed", await_layout);
    quern_follow(self, gtk_column_view_get_sorter(self->column_view), "changed", follow_sorter);
    quern_follow(self, gtk_settings_get_default(), "notify::gtk-font-name", follow_font);
    quern_follow(self, gtk_settings_get_default(), "notify::gtk-xft-dpi", follow_font);
    quern_watch_width(GTK_SCROLLABLE(self->column_view), G_CALLBACK(fit_columns), self);
}

QuernTable *quern_table_view_get_table(QuernTableView *self)
{
    g_return_val_if_fail(QUERN_IS_TABLE_VIEW(self), NULL);
    return quern_row_model_get_table(self->rows);
}

guint quern_table_view_get_selected(QuernTableView *self)
{
    g_return_val_if_fail(QUERN_IS_TABLE_VIEW(self), 0);
    G_STATIC_ASSERT(GTK_INVALID_LIST_POSITION == QUERN_NONE);
    return gtk_single_selection_get_selected(self->selection);
}

static void show_cursor(QuernTableView *self)
{
    guint position = quern_table_model_get_cursor(self->model);
    self->is_updating = TRUE;
    quern_row_model_reach(self->rows, position);
    gtk_single_selection_set_selected(self->selection, position);
    self->is_updating = FALSE;
}

static void show_table(QuernTableView *self)
{
    QuernTable *table = quern_table_model_get_table(self->model);
    const char *emptiness = quern_view_model_get_emptiness(QUERN_VIEW_MODEL(self->model));
    QuernSort sort = quern_table_model_get_sort(self->model);
    self->is_updating = TRUE;
    quern_row_model_set_table(self->rows, table);
    if (table)
        update_columns(self, table);
    if (sort.column != self->shown_sort.column || sort.ascending != self->shown_sort.ascending)
        show_sort(self);
    self->is_updating = FALSE;
    quern_label_show(self->placeholder, quern_row_model_get_row(self->rows, 0) ? NULL : emptiness);
}

/* With the focus here, Enter goes on down the costliest path. */
static void settle_focus(QuernTableView *self, gboolean is_new)
{
    GtkWidget *widget = GTK_WIDGET(self);
    gboolean leads_on = QUERN_TABLE_MODEL_GET_CLASS(self->model)->starts_at_top &&
                        (self->awaits_focus || (is_new && gtk_widget_get_focus_child(widget)));
    if (leads_on && quern_table_model_get_cursor(self->model) == QUERN_NONE)
        quern_table_model_put_cursor(self->model, 0);
    if (self->awaits_focus && gtk_widget_get_mapped(widget))
        gtk_widget_grab_focus(widget);
    self->awaits_focus = FALSE;
}

void quern_table_view_set_model(QuernTableView *self, QuernTableModel *model, const char *title,
                                const char *check_label)
{
    g_return_if_fail(QUERN_IS_TABLE_MODEL(model) && !self->model);

    self->model = g_object_ref(model);
    self->check_label = check_label;
    quern_widget_set_label(self->column_view, title);
    quern_follow(self, model, "changed", show_table);
    quern_follow(self, model, "cursor-moved", show_cursor);
    quern_follow(self, model, "revealed", scroll_to);
    g_signal_connect_object(model, "changed", G_CALLBACK(settle_focus), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
