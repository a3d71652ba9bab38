#include "gtk/app/quern-window-state.h"

static const struct {
    const char *key;
    const char *view; /* the id of a view, and that of a view or an object inside it */
    const char *object;
    const char *property;
} bindings[] = {
    {"window-width", NULL, NULL, "default-width"},
    {"window-height", NULL, NULL, "default-height"},
    {"window-maximized", NULL, NULL, "maximized"},
    {"list-width", NULL, "upper_paned", "position"},
    {"views-height", NULL, "outer_paned", "position"},
    {"callers-width", NULL, "lower_paned", "position"},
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

GSettings *quern_window_state_bind(GtkWidget *window, GSettings *settings)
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
