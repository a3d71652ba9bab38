#include "gtk/app/quern-window-state.h"

#include "session/quern-named-layouts.h"

enum {
    MAX_FIRST_WIDTH = 1820,
    MAX_FIRST_HEIGHT = 1100,
};

static const struct {
    const char *key;
    const char *view; /* the id of a view, and that of a view or an object inside it */
    const char *object;
    const char *property;
} bindings[] = {
    {"window-width", NULL, NULL, "default-width"},
    {"window-height", NULL, NULL, "default-height"},
    {"window-maximized", NULL, NULL, "maximized"},
    {"grouping", NULL, "functions", "grouping"},
    {"flame-inverted", "flame", "inverted_button", "active"},
    {"treemap-kind", "treemap", "flow_chooser", "selected"},
    {"tree-kind", "tree", "mode_chooser", "selected"},
    {"graph-caller-depth", "graph", "callers_spin", "value"},
    {"graph-callee-depth", "graph", "callees_spin", "value"},
    {"graph-least-percent", "graph", "percent_spin", "value"},
    {"graph-direction", "graph", "direction_chooser", "selected"},
};

/* NOLINTNEXTLINE(misc-no-recursion): widgets are a shallow tree. */
static GtkWidget *find(GtkWidget *widget, const char *id)
{
    if (!id || g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), id) == 0 ||
        g_str_equal(gtk_widget_get_name(widget), id))
        return widget;
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find(child, id);
    return found;
}

/* Until it has been closed once, the window is as large as suits its screen. */
static void fit_screen(GtkWindow *window, GSettings *settings)
{
    g_autoptr(GVariant) stored =
        settings ? g_settings_get_user_value(settings, "window-width") : NULL;
    g_autoptr(GdkMonitor) monitor =
        g_list_model_get_item(gdk_display_get_monitors(gdk_display_get_default()), 0);
    GdkRectangle screen = {0};
    if (monitor)
        gdk_monitor_get_geometry(monitor, &screen);
    if (!stored && screen.width > 0)
        gtk_window_set_default_size(window, MIN(screen.width * 95 / 100, MAX_FIRST_WIDTH),
                                    MIN(screen.height * 95 / 100, MAX_FIRST_HEIGHT));
}

static GSettings *bind_widgets(GtkWidget *window, GSettings *settings)
{
    g_autoptr(GSettingsSchema) schema = NULL;
    g_autoptr(GObject) backend = NULL;
    g_object_get(settings, "settings-schema", &schema, "backend", &backend, NULL);
    GSettings *state = g_settings_new_full(schema, (GSettingsBackend *)backend, NULL);
    g_settings_delay(state);
    for (gsize i = 0; i < G_N_ELEMENTS(bindings); i++) {
        GtkWidget *widget = find(find(window, bindings[i].view), bindings[i].object);
        g_settings_bind(state, bindings[i].key, widget, bindings[i].property,
                        G_SETTINGS_BIND_SET | G_SETTINGS_BIND_NO_SENSITIVITY | G_SETTINGS_BIND_GET |
                            G_SETTINGS_BIND_GET_NO_CHANGES);
    }
    return state;
}

GSettings *quern_window_state_bind(GtkWindow *window, QuernPaneLayout *layout, GSettings *settings)
{
    g_return_val_if_fail(GTK_IS_WINDOW(window), NULL);
    GSettings *state = settings ? bind_widgets(GTK_WIDGET(window), settings) : NULL;
    int width;
    fit_screen(window, settings);
    g_object_get(window, "default-width", &width, NULL);
    quern_named_layouts_start(layout, settings, width);
    if (state)
        g_settings_bind(state, "layout", layout, "text",
                        G_SETTINGS_BIND_SET | G_SETTINGS_BIND_NO_SENSITIVITY);
    return state;
}
