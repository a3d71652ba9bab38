#include "gtk/app/quern-settings-bar.h"

#include "gtk/widgets/quern-widget.h"
#include "settings/quern-settings.h"

struct _QuernSettingsBar {
    AdwBin parent_instance;
    GtkLabel *label;
    GSettings *settings;
};

G_DEFINE_FINAL_TYPE(QuernSettingsBar, quern_settings_bar, ADW_TYPE_BIN)

static void update(QuernSettingsBar *self)
{
    const char *problem = quern_settings_get_problem(self->settings);
    quern_label_show(self->label, problem);
    gtk_widget_set_visible(GTK_WIDGET(self), problem != NULL);
}

static void quern_settings_bar_class_init(QuernSettingsBarClass *klass)
{
}

static void quern_settings_bar_init(QuernSettingsBar *self)
{
    GtkInfoBar *bar = g_object_new(GTK_TYPE_INFO_BAR, "message-type", GTK_MESSAGE_WARNING, NULL);
    self->label = g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                               "xalign", 0.0, "hexpand", TRUE, NULL);
    gtk_info_bar_add_child(bar, GTK_WIDGET(self->label));
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(bar));
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

void quern_settings_bar_set_settings(QuernSettingsBar *self, GSettings *settings)
{
    g_return_if_fail(QUERN_IS_SETTINGS_BAR(self));
    self->settings = quern_keep(self, settings);
    quern_settings_watch_problem(settings, G_CALLBACK(update), self);
    update(self);
}
