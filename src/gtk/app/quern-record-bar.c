#include "gtk/app/quern-record-bar.h"

#include "base/quern-arena.h"
#include "base/quern-text.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    COMPLAINT_LENGTH = 600,
    MAX_NOTES = 3,
};

struct _QuernRecordBar {
    GtkBox parent_instance;
    GtkLabel *label;
    QuernRecording *recording;
    int complaints; /* its standard error */
    guint n_stops;
    QuernRecordOptions *started_options;
    QuernRecordOptions *last_options; /* of the last run that left a profile */
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernRecordBar, quern_record_bar, GTK_TYPE_BOX)

static QuernRecordOptions *copy_options(const QuernRecordOptions *options)
{
    QuernRecordOptions *copy = g_memdup2(options, sizeof *options);
    copy->command = g_strdupv(options->command);
    copy->folder = g_strdup(options->folder);
    copy->output = g_strdup(options->output);
    copy->valgrind_options = g_strdupv(options->valgrind_options);
    return copy;
}

static void free_options(QuernRecordOptions *options)
{
    g_strfreev(options->command);
    g_free((char *)options->folder);
    g_free((char *)options->output);
    g_strfreev(options->valgrind_options);
    g_free(options);
}

static void forget(QuernRecordBar *self)
{
    if (!self->recording)
        return;
    close(self->complaints);
    g_signal_handlers_disconnect_by_data(self->recording, self);
    g_object_set_data(G_OBJECT(self->recording), "bar", NULL);
    g_clear_object(&self->recording);
}

/* NULL if the program ended well, or was stopped. */
static char *describe_end(QuernRecordBar *self)
{
    GSubprocess *process = quern_recording_get_process(self->recording);
    if (self->n_stops > 0 || g_subprocess_get_successful(process))
        return NULL;
    return g_subprocess_get_if_exited(process)
               ? g_strdup_printf(_("The Program Exited With Status %d"),
                                 g_subprocess_get_exit_status(process))
               : g_strdup_printf(_("The Program Was Ended by Signal %d"),
                                 g_subprocess_get_term_sig(process));
}

static void report_trouble(QuernRecordBar *self, const GError *error)
{
    g_autofree char *end = describe_end(self);
    g_autofree char *tail =
        end ? quern_read_scratch_tail(self->complaints, COMPLAINT_LENGTH) : NULL;
    g_autoptr(GString) text = g_string_new(error ? error->message : NULL);
    const char *const *notes = quern_recording_get_notes(self->recording);
    for (guint i = 0; i < MAX_NOTES && notes[i]; i++)
        g_string_append_printf(text, " %s", notes[i]);
    if (tail)
        g_string_append_printf(text, " %s", g_strdelimit(tail, "\n\t", ' '));
    if (end || text->len > 0)
        quern_show_error(GTK_WIDGET(self),
                         error ? _("There Is No Profile")
                         : end ? end
                               : _("The Profile May Fall Short"),
                         g_strstrip(text->str));
}

static void finish(GObject *recording, GAsyncResult *result, gpointer unused)
{
    QuernRecordBar *self = g_object_get_data(recording, "bar");
    g_autoptr(GError) error = NULL;
    quern_recording_finish(result, &error);
    g_application_release(g_application_get_default());
    if (!self)
        return;
    report_trouble(self, error);
    if (!error) {
        g_clear_pointer(&self->last_options, free_options);
        self->last_options = g_steal_pointer(&self->started_options);
    }
    forget(self);
    gtk_widget_hide(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "changed");
    if (!error)
        g_signal_emit_by_name(self, "recorded",
                              quern_recording_get_profile(QUERN_RECORDING(recording)));
}

static void announce_lingering(QuernRecordBar *self)
{
    gtk_label_set_text(self->label, _("Waiting for the processes that the program left running…"));
}

/* Callgrind writes the profile of a program that a signal ends, unless that is SIGKILL. */
static void stop(QuernRecordBar *self)
{
    quern_recording_send_signal(self->recording, self->n_stops++ < 2 ? SIGTERM : SIGKILL);
}

static void quern_record_bar_dispose(GObject *object)
{
    QuernRecordBar *self = QUERN_RECORD_BAR(object);
    if (self->recording)
        stop(self);
    forget(self);
    g_clear_pointer(&self->started_options, free_options);
    g_clear_pointer(&self->last_options, free_options);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_RECORD_BAR);
    G_OBJECT_CLASS(quern_record_bar_parent_class)->dispose(object);
}

static void quern_record_bar_class_init(QuernRecordBarClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_record_bar_dispose;
    quern_add_signal(klass, "changed", G_TYPE_NONE);
    quern_add_signal(klass, "recorded", G_TYPE_STRING);
    QUERN_SET_TEMPLATE("record-bar");
    QUERN_BIND_CHILDREN(QuernRecordBar, label);
    QUERN_BIND_CALLBACKS(stop);
}

gboolean quern_record_bar_start(QuernRecordBar *self, const QuernRecordOptions *options,
                                GError **error)
{
    g_return_val_if_fail(!self->recording, FALSE);

    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    self->complaints = quern_open_scratch_file();
    g_subprocess_launcher_take_stderr_fd(launcher, fcntl(self->complaints, F_DUPFD_CLOEXEC, 0));
    self->recording = quern_recording_start(options, launcher, finish, NULL, error);
    if (!self->recording) {
        close(self->complaints);
        return FALSE;
    }
    g_autofree char *name = quern_text_printable(quern_path_get_name(options->command[0]));
    g_autofree char *words = g_strdup_printf(
        options->samples ? _("Sampling %s…") : _("Profiling %s, which runs far slower than usual…"),
        name);
    g_clear_pointer(&self->started_options, free_options);
    self->started_options = copy_options(options);
    self->n_stops = 0;
    g_object_set_data(G_OBJECT(self->recording), "bar", self);
    /* The profile is still written if the window closes first. */
    g_application_hold(g_application_get_default());
    g_signal_connect_swapped(self->recording, "lingering", G_CALLBACK(announce_lingering), self);
    gtk_label_set_text(self->label, words);
    gtk_widget_show(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "changed");
    return TRUE;
}

gboolean quern_record_bar_start_again(QuernRecordBar *self, GError **error)
{
    g_return_val_if_fail(self->last_options, FALSE);
    return quern_record_bar_start(self, self->last_options, error);
}

const char *quern_record_bar_get_profile(QuernRecordBar *self)
{
    g_return_val_if_fail(QUERN_IS_RECORD_BAR(self), NULL);
    return self->recording ? quern_recording_get_profile(self->recording) : NULL;
}

void quern_record_bar_dump_async(QuernRecordBar *self, GObject *source,
                                 GAsyncReadyCallback callback)
{
    g_return_if_fail(self->recording);

    quern_recording_dump_async(self->recording, source, callback);
}
