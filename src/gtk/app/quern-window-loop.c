/* The profiling loop in a window: record, dump, notice a change, reload. */
#include "gtk/app/quern-window-private.h"
#include "gtk/widgets/quern-dialogs.h"
#include "present/quern-describe.h"

void quern_window_open_location(QuernWindow *self, const char *location)
{
    const char *const *open = quern_opener_get_locations(self->opener);
    if (open && !open[1] && g_str_equal(open[0], location) && quern_opener_can_reload(self->opener))
        quern_opener_reload(self->opener);
    else
        quern_opener_open(self->opener, (const char *const[]){location, NULL}, QUERN_OPEN_REPLACE);
}

static void show_change(QuernWindow *self, const char *words, const char *button,
                        GtkMessageType type)
{
    gtk_label_set_text(self->change_label, words);
    gtk_button_set_label(self->change_button, button);
    gtk_info_bar_set_message_type(self->change_bar, type);
    gtk_info_bar_set_revealed(self->change_bar, TRUE);
}

static void offer_reload(gpointer window)
{
    if (!gtk_info_bar_get_revealed(QUERN_WINDOW(window)->change_bar))
        show_change(window, _("The profile has changed, or has a new dump."), _("_Reload"),
                    GTK_MESSAGE_INFO);
}

void quern_window_watch(QuernWindow *self, QuernProfile *profile)
{
    g_clear_pointer(&self->watcher, quern_watcher_free);
    gtk_info_bar_set_revealed(self->change_bar, FALSE);
    g_autofree char *loss = quern_describe_interruption(profile);
    if (loss)
        show_change(self, loss, _("_Retry"), GTK_MESSAGE_WARNING);
    gtk_widget_set_visible(GTK_WIDGET(self->change_button), quern_opener_can_reload(self->opener));
    if (!loss && quern_opener_can_reload(self->opener))
        self->watcher = quern_watcher_new(quern_opener_get_locations(self->opener),
                                          quern_opener_is_alone(self->opener), profile->stamp,
                                          offer_reload, self);
}

void quern_window_answer_change(QuernWindow *self, int response)
{
    if (response == GTK_RESPONSE_ACCEPT)
        quern_opener_reload(self->opener);
    else
        gtk_info_bar_set_revealed(self->change_bar, FALSE);
}

void quern_window_offer_previous(QuernWindow *self)
{
    quern_offer_action(GTK_WIDGET(self), _("Reloaded"), _("Compare With the Pre_vious Run"),
                       "win.compare-previous");
}

static void take_dump(GObject *window, GAsyncResult *result, gpointer unused)
{
    QuernWindow *self = QUERN_WINDOW(window);
    g_autoptr(GError) error = NULL;
    gboolean is_dumped = quern_record_dump_finish(result, &error);
    if (!self->opener)
        return;
    if (!is_dumped)
        quern_show_error(GTK_WIDGET(self), _("Cannot Dump"), error->message);
    else if (self->dumped_location)
        quern_window_open_location(self, self->dumped_location);
    else
        quern_opener_reload(self->opener);
}

/* @location is opened afterwards; without it, the open profile is reloaded. */
static void dump(QuernWindow *self, guint64 pid, const char *location)
{
    g_free(self->dumped_location);
    self->dumped_location = g_strdup(location);
    if (location && g_strcmp0(location, quern_record_bar_get_profile(self->record_bar)) == 0)
        quern_record_bar_dump_async(self->record_bar, G_OBJECT(self), take_dump);
    else
        quern_record_dump_async(pid, G_OBJECT(self), take_dump);
}

/* Only Callgrind says which process wrote a profile. */
static guint64 get_open_pid(QuernWindow *self)
{
    const QuernProfile *profile = quern_session_get_profile(self->session);
    if (!profile || profile->is_remote || !quern_opener_can_reload(self->opener) ||
        !(quern_profile_get_quirks(profile) & QUERN_QUIRK_NAME_SUFFIXES))
        return 0;
    return profile->parts[profile->n_parts - 1]->header.pid;
}

gboolean quern_window_can_dump(QuernWindow *self)
{
    return quern_record_bar_get_profile(self->record_bar) || get_open_pid(self) != 0;
}

void quern_window_dump(QuernWindow *self)
{
    dump(self, get_open_pid(self), quern_record_bar_get_profile(self->record_bar));
}

static void answer_failure(QuernWindow *self, const char *response, GObject *dialog)
{
    const char *location = g_object_get_data(dialog, "location");
    if (g_str_equal(response, "dump"))
        dump(self, quern_record_guess_writer(location), location);
}

/* The file of a run is empty until its first dump. */
void quern_window_report_failure(QuernWindow *self, const char *message, const char *location)
{
    AdwMessageDialog *dialog =
        quern_show_error(GTK_WIDGET(self), _("Cannot Open the Profile"), message);
    if (quern_record_guess_writer(location) == 0)
        return;
    adw_message_dialog_add_response(dialog, "dump", _("_Dump Now"));
    adw_message_dialog_set_response_appearance(dialog, "dump", ADW_RESPONSE_SUGGESTED);
    g_object_set_data_full(G_OBJECT(dialog), "location", g_strdup(location), g_free);
    g_signal_connect_object(dialog, "response", G_CALLBACK(answer_failure), self,
                            G_CONNECT_SWAPPED);
}
