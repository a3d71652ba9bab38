#include "window-driver.h"

#include "gtk/widgets/quern-cell-view.h"

#include <gdk/x11/gdkx.h>

/* NOLINTNEXTLINE(misc-no-recursion): widgets are a shallow tree. */
GtkWidget *find_widget(GtkWidget *widget, WidgetTest test, gconstpointer data)
{
    GtkWidget *found = test(widget, data) ? widget : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_widget(child, test, data);
    return found;
}

static char *dup_text(GtkWidget *widget)
{
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (QUERN_IS_CELL_VIEW(widget))
        return quern_cell_view_dup_text(QUERN_CELL_VIEW(widget));
    return GTK_IS_LABEL(widget) ? g_strdup(gtk_label_get_text(GTK_LABEL(widget))) : NULL;
}

static gboolean print_text(GtkWidget *widget, gconstpointer unused)
{
    g_autofree char *text = dup_text(widget);
    if (text &&
        (!QUERN_IS_CELL_VIEW(widget) || quern_cell_view_get_position(QUERN_CELL_VIEW(widget)) < 5))
        g_printerr("[%s] ", text);
    return FALSE;
}

gboolean keep_waiting(gint64 deadline, const char *condition, int line)
{
    if (g_get_monotonic_time() < deadline)
        return TRUE;
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *window = windows; window; window = window->next)
        find_widget(window->data, print_text, NULL);
    g_printerr("\nline %d: waited in vain for %s\n", line, condition);
    abort();
}

void run_briefly(void)
{
    for (guint i = 0; i < 100 && g_main_context_iteration(NULL, FALSE); i++)
        continue;
    g_usleep(2000);
}

static void note_exit(GObject *process, GAsyncResult *result, gpointer has_ended)
{
    g_assert_true(g_subprocess_wait_check_finish(G_SUBPROCESS(process), result, NULL));
    *(gboolean *)has_ended = TRUE;
}

void xdotool(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command = g_strconcat("xdotool ", words, NULL);
    g_auto(GStrv) argv = NULL;
    g_assert_true(g_shell_parse_argv(command, NULL, &argv, NULL));
    g_autoptr(GSubprocess) process =
        g_subprocess_newv((const char *const *)argv, G_SUBPROCESS_FLAGS_NONE, NULL);
    gboolean has_ended = FALSE;
    g_subprocess_wait_check_async(process, NULL, note_exit, &has_ended);
    wait_until(has_ended);
    gdk_display_sync(gdk_display_get_default());
    run_briefly();
}

static gulong get_x_window(gpointer widget)
{
    return gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget)));
}

static gboolean count_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer n_frames)
{
    return ++*(guint *)n_frames < 3;
}

void await_layout(GtkWidget *widget)
{
    guint n_frames = 0;
    gtk_widget_add_tick_callback(GTK_WIDGET(gtk_widget_get_native(widget)), count_frame, &n_frames,
                                 NULL);
    wait_until(n_frames == 3);
}

void focus_window(gpointer window)
{
    wait_until(gtk_widget_get_mapped(window));
    await_layout(window);
    xdotool("windowfocus --sync %lu", get_x_window(window));
    wait_until(gtk_window_is_active(window));
}

gpointer find_window(GType type)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *window = windows; window; window = window->next)
        if (G_TYPE_CHECK_INSTANCE_TYPE(window->data, type) && gtk_widget_get_mapped(window->data))
            return window->data;
    return NULL;
}

void press_at(GtkWidget *widget, int x, int y, const char *words)
{
    GtkNative *native = gtk_widget_get_native(widget);
    double left;
    double top;
    double inset_x;
    double inset_y;
    await_layout(widget);
    gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &left, &top);
    gtk_native_get_surface_transform(native, &inset_x, &inset_y);
    xdotool("mousemove --window %lu %d %d sleep 0.1 %s", get_x_window(widget),
            (int)(left + inset_x), (int)(top + inset_y), words);
}

void click_point(GtkWidget *widget, int x, int y, int n_clicks)
{
    press_at(widget, x, y, n_clicks == 1 ? "click 1" : "click --repeat 2 --delay 30 1");
}

void click_at(GtkWidget *widget, int x, int n_clicks)
{
    await_layout(widget);
    click_point(widget, x, gtk_widget_get_height(widget) / 2, n_clicks);
}

void click(GtkWidget *widget)
{
    await_layout(widget);
    click_at(widget, gtk_widget_get_width(widget) / 2, 1);
}

static gboolean has_id(GtkWidget *widget, gconstpointer id)
{
    return g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), id) == 0 ||
           g_str_equal(gtk_widget_get_name(widget), id);
}

/* The path is pasted, because the entry's completion garbles quick typing. */
void choose_file(const char *path)
{
    wait_until(find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));
    gpointer dialog = find_window(GTK_TYPE_FILE_CHOOSER_DIALOG);
    focus_window(dialog);
    g_assert_null(gtk_file_chooser_get_filter(dialog));
    gdk_clipboard_set_text(gtk_widget_get_clipboard(dialog), path);
    xdotool("key %s sleep 0.3 key ctrl+v sleep 0.5 key Return",
            gtk_file_chooser_get_action(dialog) == GTK_FILE_CHOOSER_ACTION_SAVE ? "ctrl+a"
                                                                                : "ctrl+l");
}

gpointer find_by_id(gpointer root, const char *id)
{
    GtkWidget *widget = find_widget(root, has_id, id);
    g_assert_nonnull(widget);
    return widget;
}

static gboolean has_piece(GtkWidget *widget, gconstpointer piece)
{
    g_autofree char *text = dup_text(widget);
    return text && strstr(text, piece);
}

static gboolean has_text(GtkWidget *widget, gconstpointer wanted)
{
    g_autofree char *text = dup_text(widget);
    return g_strcmp0(text, wanted) == 0;
}

GtkWidget *find_text(gpointer root, const char *text)
{
    return find_widget(root, has_piece, text);
}

GtkWidget *await_exactly(gpointer root, const char *text)
{
    wait_until(find_widget(root, has_text, text));
    return find_widget(root, has_text, text);
}

static gboolean is_table_view(GtkWidget *widget, gconstpointer unused)
{
    return QUERN_IS_TABLE_VIEW(widget);
}

QuernTableView *find_table(gpointer root, const char *id)
{
    return QUERN_TABLE_VIEW(find_widget(find_by_id(root, id), is_table_view, NULL));
}

typedef struct {
    guint position;
    GString *text;
} Row;

static gboolean append_cell(GtkWidget *widget, gconstpointer data)
{
    const Row *row = data;
    g_autofree char *text =
        QUERN_IS_CELL_VIEW(widget) &&
                quern_cell_view_get_position(QUERN_CELL_VIEW(widget)) == row->position
            ? dup_text(widget)
            : NULL;
    if (text)
        g_string_append_printf(row->text, "%s | ", text);
    return FALSE;
}

gboolean row_starts(QuernTableView *view, guint position, const char *text)
{
    g_autoptr(GString) cells = g_string_new(NULL);
    find_widget(GTK_WIDGET(view), append_cell, &(Row){position, cells});
    return g_str_has_prefix(cells->str, text);
}

guint count_rows(QuernTableView *view)
{
    QuernTable *table = quern_table_view_get_table(view);
    return table ? quern_table_get_n_rows(table) : 0;
}

gboolean clipboard_has(const char *text)
{
    GdkContentProvider *content =
        gdk_clipboard_get_content(gdk_display_get_clipboard(gdk_display_get_default()));
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_init(&value, G_TYPE_STRING);
    return content && gdk_content_provider_get_value(content, &value, NULL) &&
           strstr(g_value_get_string(&value), text);
}
