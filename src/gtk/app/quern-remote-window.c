#include "gtk/app/quern-remote-window.h"

#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"

#include <glib/gi18n.h>

enum {
    MAX_HOSTS = 6
};

struct _QuernRemoteWindow {
    AdwWindow parent_instance;
    GtkEditable *host_row;
    GtkEditable *path_row;
    GtkWidget *open_button;
    AdwPreferencesGroup *hosts_group;
    GSettings *settings;
};

G_DEFINE_FINAL_TYPE(QuernRemoteWindow, quern_remote_window, ADW_TYPE_WINDOW)

static void remember(GSettings *settings, const char *host, const char *path)
{
    g_autoptr(GVariant) stored = g_settings_get_value(settings, "remote-hosts");
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ss)"));
    g_variant_builder_add(&list, "(ss)", host, path);
    for (gsize i = 0, n_kept = 1; i < g_variant_n_children(stored) && n_kept < MAX_HOSTS; i++) {
        const char *old_host;
        const char *old_path;
        g_variant_get_child(stored, i, "(&s&s)", &old_host, &old_path);
        if (!g_str_equal(old_host, host) && n_kept++)
            g_variant_builder_add(&list, "(ss)", old_host, old_path);
    }
    g_settings_set_value(settings, "remote-hosts", g_variant_builder_end(&list));
}

/* The colon of a whole host:path that was typed as the host, or NULL. */
static char *find_path_colon(const char *host)
{
    char *colon = strchr(strchr(host, ']') ? strchr(host, ']') : host, ':');
    return colon && colon[1 + strspn(colon + 1, "0123456789")] != '\0' && !strstr(host, "://")
               ? colon
               : NULL;
}

static void accept(QuernRemoteWindow *self)
{
    if (!gtk_widget_get_sensitive(self->open_button)) {
        gtk_widget_grab_focus(
            GTK_WIDGET(*gtk_editable_get_text(self->host_row) ? self->path_row : self->host_row));
        return;
    }
    g_autofree char *host = g_strstrip(g_strdup(gtk_editable_get_text(self->host_row)));
    char *colon = find_path_colon(host);
    const char *path = colon ? colon + 1 : gtk_editable_get_text(self->path_row);
    if (colon)
        *colon = '\0';
    /* A URI, so that the host can have a port, and no local file can be meant. */
    g_autofree char *escaped = g_uri_escape_string(path, "/", TRUE);
    g_autofree char *uri = g_strconcat("ssh://", host,
                                       *path == '/'   ? ""
                                       : *path == '~' ? "/"
                                                      : "/~/",
                                       escaped, NULL);
    if (self->settings)
        remember(self->settings, host, path);
    g_signal_emit_by_name(self, "chosen", uri);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void check_fields(QuernRemoteWindow *self)
{
    const char *host = gtk_editable_get_text(self->host_row);
    gtk_widget_set_sensitive(self->open_button, *host && (*gtk_editable_get_text(self->path_row) ||
                                                          find_path_colon(host)));
}

static void fill_in(QuernRemoteWindow *self, AdwActionRow *row)
{
    gtk_editable_set_text(self->host_row, g_object_get_data(G_OBJECT(row), "host"));
    gtk_editable_set_text(self->path_row, g_object_get_data(G_OBJECT(row), "path"));
    gtk_widget_grab_focus(GTK_WIDGET(self->path_row));
}

static void list_hosts(QuernRemoteWindow *self)
{
    g_autoptr(GVariant) stored = g_settings_get_value(self->settings, "remote-hosts");
    for (gsize i = 0; i < g_variant_n_children(stored); i++) {
        char *host;
        char *path;
        g_variant_get_child(stored, i, "(ss)", &host, &path);
        GObject *row = G_OBJECT(quern_text_row_new(host, path, TRUE));
        adw_action_row_set_subtitle_lines(ADW_ACTION_ROW(row), 1);
        g_object_set_data_full(row, "host", host, g_free);
        g_object_set_data_full(row, "path", path, g_free);
        g_signal_connect_swapped(row, "activated", G_CALLBACK(fill_in), self);
        adw_preferences_group_add(self->hosts_group, GTK_WIDGET(row));
        gtk_widget_show(GTK_WIDGET(self->hosts_group));
        if (i == 0)
            fill_in(self, ADW_ACTION_ROW(row));
    }
}

static void quern_remote_window_class_init(QuernRemoteWindowClass *klass)
{
    quern_add_signal(klass, "chosen", G_TYPE_STRING);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_Escape, 0, "window.close",
                                        NULL);
    QUERN_SET_TEMPLATE("remote-window");
    QUERN_BIND_CHILDREN(QuernRemoteWindow, host_row, path_row, open_button, hosts_group);
    QUERN_BIND_CALLBACKS(accept, check_fields);
}

static void quern_remote_window_init(QuernRemoteWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->host_row));
}

GtkWindow *quern_remote_window_new(GtkWindow *parent, GSettings *settings)
{
    QuernRemoteWindow *self = g_object_new(QUERN_TYPE_REMOTE_WINDOW, "transient-for", parent, NULL);
    self->settings = quern_keep(self, settings);
    if (settings)
        list_hosts(self);
    return GTK_WINDOW(self);
}
