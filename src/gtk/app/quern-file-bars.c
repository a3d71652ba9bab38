#include "gtk/app/quern-file-bars.h"

#include "base/quern-text.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-describe.h"
#include "session/quern-watcher.h"

struct _QuernFileBars {
    GtkBox parent_instance;
    GtkInfoBar *run_bar;
    GtkInfoBar *advice_bar;
    GtkLabel *advice_label;
    GtkWidget *advice_button;
    GtkInfoBar *change_bar;
    GtkLabel *change_label;
    GtkButton *change_button;
    QuernOpener *opener;
    QuernWatcher *watcher;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernFileBars, quern_file_bars, GTK_TYPE_BOX)

static void show_change(QuernFileBars *self, const char *words, const char *button,
                        GtkMessageType type)
{
    gtk_label_set_text(self->change_label, words);
    gtk_button_set_label(self->change_button, button);
    gtk_info_bar_set_message_type(self->change_bar, type);
    gtk_info_bar_set_revealed(self->change_bar, TRUE);
}

static void offer_reload(gpointer self)
{
    if (!gtk_info_bar_get_revealed(QUERN_FILE_BARS(self)->change_bar))
        show_change(self, _("The profile has changed, or has a new dump."), _("_Reload"),
                    GTK_MESSAGE_INFO);
}

/* Once, since it would come again with every reload. */
static void show_advice(QuernFileBars *self, const QuernProfile *profile)
{
    g_autofree char *advice = profile->advice ? quern_text_printable(profile->advice) : NULL;
    gboolean is_new = advice && !g_str_equal(advice, gtk_label_get_text(self->advice_label));
    if (is_new)
        gtk_label_set_text(self->advice_label, advice);
    gtk_widget_set_visible(self->advice_button, profile->quicker_location != NULL);
    gtk_info_bar_set_revealed(self->advice_bar, is_new);
}

static void watch(QuernFileBars *self, QuernProfile *profile)
{
    g_clear_pointer(&self->watcher, quern_watcher_free);
    gtk_info_bar_set_revealed(self->run_bar, profile->run_of_dump != NULL);
    gtk_info_bar_set_revealed(self->change_bar, FALSE);
    show_advice(self, profile);
    g_autofree char *loss = quern_describe_interruption(profile);
    if (loss)
        show_change(self, loss, _("_Retry"), GTK_MESSAGE_WARNING);
    gtk_widget_set_visible(GTK_WIDGET(self->change_button), quern_opener_can_reload(self->opener));
    if (!loss && quern_opener_can_reload(self->opener))
        self->watcher = quern_watcher_new(quern_opener_get_locations(self->opener),
                                          quern_opener_is_alone(self->opener), profile->stamp,
                                          offer_reload, self);
}

static void answer_change(QuernFileBars *self, int response)
{
    if (response == GTK_RESPONSE_ACCEPT)
        quern_opener_reload(self->opener);
    else
        gtk_info_bar_set_revealed(self->change_bar, FALSE);
}

static void answer_offer(QuernFileBars *self, int response, GtkInfoBar *bar)
{
    const QuernProfile *profile = quern_session_get_profile(quern_opener_get_session(self->opener));
    const char *location = !profile               ? NULL
                           : bar == self->run_bar ? profile->run_of_dump
                                                  : profile->quicker_location;
    gtk_info_bar_set_revealed(bar, FALSE);
    if (response == GTK_RESPONSE_ACCEPT && location)
        quern_opener_open(self->opener, (const char *const[]){location, NULL}, QUERN_OPEN_REPLACE);
}

static void quern_file_bars_dispose(GObject *object)
{
    g_clear_pointer(&QUERN_FILE_BARS(object)->watcher, quern_watcher_free);
    G_OBJECT_CLASS(quern_file_bars_parent_class)->dispose(object);
}

static void quern_file_bars_class_init(QuernFileBarsClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_file_bars_dispose;
    QUERN_SET_TEMPLATE("file-bars");
    QUERN_BIND_CHILDREN(QuernFileBars, run_bar, advice_bar, advice_label, advice_button);
    QUERN_BIND_CHILDREN(QuernFileBars, change_bar, change_label, change_button);
    QUERN_BIND_CALLBACKS(answer_change, answer_offer);
}

void quern_file_bars_set_opener(QuernFileBars *self, QuernOpener *opener)
{
    g_return_if_fail(!self->opener);
    self->opener = quern_keep(self, opener);
    quern_follow(self, opener, "opened", watch);
}
