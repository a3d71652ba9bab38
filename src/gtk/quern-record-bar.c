#include "gtk/quern-record-bar.h"

#include "analysis/quern-text.h"
#include "gtk/quern-dialogs.h"
#include "profile/quern-arena.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    COMPLAINT_LENGTH = 600
};

struct _QuernRecordBar {
    GtkBox parent_instance;
    GtkLabel *label;
    GSubprocess *process;
    GCancellable *cancellable;
    char *profile;
    int complaints; /* its standard error */
    guint n_stops;
};

G_DEFINE_FINAL_TYPE(QuernRecordBar, quern_record_bar, GTK_TYPE_BOX)

static void forget(QuernRecordBar *self)
{
    if (self->process)
        close(self->complaints);
    g_clear_object(&self->process);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->profile, g_free);
}

static void report_failure(QuernRecordBar *self)
{
    g_autofree char *text = quern_read_scratch_tail(self->complaints, COMPLAINT_LENGTH);
    g_autofree char *heading = g_strdup_printf(_("The Program Exited With Status %d"),
                                               g_subprocess_get_exit_status(self->process));
    quern_show_error(GTK_WIDGET(self), heading, g_strdelimit(text, "\n\t", ' '));
}

static void finish(GObject *process, GAsyncResult *result, gpointer data)
{
    if (!g_subprocess_wait_finish(G_SUBPROCESS(process), result, NULL))
        return;
    QuernRecordBar *self = data;
    g_autofree char *profile = g_strdup(self->profile);
    if (g_subprocess_get_if_exited(self->process) && !g_subprocess_get_successful(self->process) &&
        self->n_stops == 0)
        report_failure(self);
    forget(self);
    gtk_widget_hide(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "changed");
    g_signal_emit_by_name(self, "recorded", profile);
}

/* Callgrind writes the profile of a program that a signal ends, unless that is SIGKILL. */
static void stop(QuernRecordBar *self)
{
    g_subprocess_send_signal(self->process, self->n_stops++ < 2 ? SIGTERM : SIGKILL);
}

static void quern_record_bar_dispose(GObject *object)
{
    QuernRecordBar *self = QUERN_RECORD_BAR(object);
    if (self->process)
        stop(self);
    g_cancellable_cancel(self->cancellable);
    forget(self);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_RECORD_BAR);
    G_OBJECT_CLASS(quern_record_bar_parent_class)->dispose(object);
}

static void quern_record_bar_class_init(QuernRecordBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_record_bar_dispose;
    g_signal_new("changed", QUERN_TYPE_RECORD_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("recorded", QUERN_TYPE_RECORD_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_STRING);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-record-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernRecordBar, label);
    gtk_widget_class_bind_template_callback(widget_class, stop);
}

static void quern_record_bar_init(QuernRecordBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

gboolean quern_record_bar_start(QuernRecordBar *self, const QuernRecordOptions *options,
                                GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    self->complaints = quern_open_scratch_file();
    g_subprocess_launcher_take_stderr_fd(launcher, fcntl(self->complaints, F_DUPFD_CLOEXEC, 0));
    self->process = quern_record_start(options, launcher, &self->profile, error);
    if (!self->process) {
        close(self->complaints);
        return FALSE;
    }
    g_autofree char *name = quern_text_printable(quern_path_get_name(options->command[0]));
    g_autofree char *words =
        g_strdup_printf(_("Profiling %s, which runs far slower than usual…"), name);
    self->n_stops = 0;
    self->cancellable = g_cancellable_new();
    g_subprocess_wait_async(self->process, self->cancellable, finish, self);
    gtk_label_set_text(self->label, words);
    gtk_widget_show(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "changed");
    return TRUE;
}

const char *quern_record_bar_get_profile(QuernRecordBar *self)
{
    return self->profile;
}
