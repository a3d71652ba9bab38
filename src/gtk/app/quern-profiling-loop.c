#include "gtk/app/quern-profiling-loop.h"

#include "gtk/app/quern-open-actions.h"
#include "gtk/app/quern-record-window.h"
#include "gtk/widgets/quern-actions.h"
#include "gtk/widgets/quern-dialogs.h"

struct _QuernProfilingLoop {
    GObject parent_instance;
    GtkWidget *window; /* these four are borrowed */
    QuernRecordBar *bar;
    QuernOpener *opener;
    QuernSession *session;
    char *dumped_location;   /* to open once the dump is there */
    char *recorded_location; /* of the last run that the user started here */
    gboolean is_whole;       /* that is not just a dump */
    gboolean is_rerun;       /* of the open profile, so that it is to be compared with that */
    gboolean has_compared;
};

QUERN_DEFINE_SUBCLASS(QuernProfilingLoop, quern_profiling_loop, G_TYPE_OBJECT)

static gboolean is_recorded_open(QuernProfilingLoop *self)
{
    const char *const *open = quern_opener_get_locations(self->opener);
    return quern_opener_can_reload(self->opener) && !open[1] &&
           g_strcmp0(open[0], self->recorded_location) == 0;
}

static void open_recorded(QuernProfilingLoop *self, const char *location)
{
    self->is_rerun &= is_recorded_open(self);
    g_free(self->recorded_location);
    self->recorded_location = g_strdup(location);
    self->is_whole = !quern_record_bar_get_profile(self->bar);
    quern_open_or_reload(self->opener, location,
                         self->is_rerun ? QUERN_OPEN_AGAIN : QUERN_OPEN_REPLACE);
}

/* A rerun that is dumped on the way keeps the baseline that it got first. */
static void take_rerun(QuernProfilingLoop *self)
{
    if (!self->is_rerun)
        quern_offer_action(self->window, _("Reloaded"), _("Compare With the Pre_vious Run"),
                           "win.compare-previous");
    else if (!self->has_compared)
        quern_opener_compare_with_previous(self->opener);
    self->has_compared = TRUE;
    self->is_rerun &= quern_record_bar_get_profile(self->bar) != NULL;
}

static void take_dump(GObject *object, GAsyncResult *result, gpointer unused)
{
    QuernProfilingLoop *self = QUERN_PROFILING_LOOP(object);
    g_autoptr(GError) error = NULL;
    gboolean is_dumped = quern_record_dump_finish(result, &error);
    if (!self->window)
        return;
    if (!is_dumped)
        quern_show_error(self->window, _("Cannot Dump"), error->message);
    else if (!self->dumped_location)
        quern_opener_reload(self->opener);
    else if (g_strcmp0(self->dumped_location, quern_record_bar_get_profile(self->bar)) == 0)
        open_recorded(self, self->dumped_location);
    else
        quern_open_or_reload(self->opener, self->dumped_location, QUERN_OPEN_REPLACE);
}

/* @location is opened afterwards; without it, the open profile is reloaded. */
static void dump_process(QuernProfilingLoop *self, guint64 pid, const char *location)
{
    g_free(self->dumped_location);
    self->dumped_location = g_strdup(location);
    if (location && g_strcmp0(location, quern_record_bar_get_profile(self->bar)) == 0)
        quern_record_bar_dump_async(self->bar, G_OBJECT(self), take_dump);
    else
        quern_record_dump_async(pid, G_OBJECT(self), take_dump);
}

/* Only Callgrind says which process wrote a profile. */
static guint64 get_open_pid(QuernProfilingLoop *self)
{
    const QuernProfile *profile = quern_session_get_profile(self->session);
    if (!profile || profile->is_remote || !quern_opener_can_reload(self->opener) ||
        !(quern_profile_get_quirks(profile) & QUERN_QUIRK_NAME_SUFFIXES))
        return 0;
    return profile->parts[profile->n_parts - 1]->header.pid;
}

static void answer_failure(QuernProfilingLoop *self, const char *response, GObject *dialog)
{
    const char *location = g_object_get_data(dialog, "location");
    if (g_str_equal(response, "dump"))
        dump_process(self, quern_record_guess_writer(location), location);
}

/* The file of a run is empty until its first dump. */
static void report_failure(QuernProfilingLoop *self, const char *message, const char *location)
{
    AdwMessageDialog *dialog =
        quern_show_error(self->window, _("Cannot Open the Profile"), message);
    if (quern_record_guess_writer(location) == 0)
        return;
    adw_message_dialog_add_response(dialog, "dump", _("_Dump Now"));
    adw_message_dialog_set_response_appearance(dialog, "dump", ADW_RESPONSE_SUGGESTED);
    g_object_set_data_full(G_OBJECT(dialog), "location", g_strdup(location), g_free);
    quern_follow(self, dialog, "response", answer_failure);
}

static void dump(QuernProfilingLoop *self)
{
    dump_process(self, get_open_pid(self), quern_record_bar_get_profile(self->bar));
}

static QuernRecordWindow *show_form(QuernProfilingLoop *self)
{
    GtkWindow *form = quern_record_window_new(self->bar, quern_session_get_settings(self->session));
    self->is_rerun = FALSE;
    gtk_window_present(form);
    return QUERN_RECORD_WINDOW(form);
}

static void record(QuernProfilingLoop *self)
{
    show_form(self);
}

static void record_stacks(QuernProfilingLoop *self)
{
    quern_record_window_propose(show_form(self), quern_session_get_shown_profile(self->session),
                                TRUE);
}

/* Only what the user has typed here is run unasked. What a file says just fills in the form. */
static void record_again(QuernProfilingLoop *self)
{
    g_autoptr(GError) error = NULL;
    if (!is_recorded_open(self) || !self->is_whole) {
        quern_record_window_propose(show_form(self), quern_session_get_profile(self->session),
                                    FALSE);
        return;
    }
    self->is_rerun = quern_record_bar_start_again(self->bar, &error);
    self->has_compared = FALSE;
    if (error)
        quern_show_error(self->window, _("Cannot Run the Program"), error->message);
}

static void enable(QuernProfilingLoop *self)
{
    gboolean is_running = quern_record_bar_get_profile(self->bar) != NULL;
    quern_enable_action(self->window, "record", !is_running);
    quern_enable_action(self->window, "record-stacks",
                        !is_running && quern_session_get_profile(self->session));
    quern_enable_action(self->window, "record-again",
                        !is_running && quern_session_get_context(self->session) &&
                            !quern_opener_get_progress(self->opener));
    quern_enable_action(self->window, "dump", is_running || get_open_pid(self) != 0);
}

static void quern_profiling_loop_finalize(GObject *object)
{
    g_free(QUERN_PROFILING_LOOP(object)->dumped_location);
    g_free(QUERN_PROFILING_LOOP(object)->recorded_location);
    G_OBJECT_CLASS(quern_profiling_loop_parent_class)->finalize(object);
}

/* A dump that is under way holds on to this for longer than its window. */
static void quern_profiling_loop_dispose(GObject *object)
{
    QUERN_PROFILING_LOOP(object)->window = NULL;
    G_OBJECT_CLASS(quern_profiling_loop_parent_class)->dispose(object);
}

static void quern_profiling_loop_class_init(QuernProfilingLoopClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_profiling_loop_dispose;
    G_OBJECT_CLASS(klass)->finalize = quern_profiling_loop_finalize;
}

QuernProfilingLoop *quern_profiling_loop_new(GtkApplicationWindow *window, QuernRecordBar *bar,
                                             QuernOpener *opener)
{
    g_return_val_if_fail(QUERN_IS_RECORD_BAR(bar), NULL);
    QuernProfilingLoop *self = g_object_new(QUERN_TYPE_PROFILING_LOOP, NULL);
    self->window = GTK_WIDGET(window);
    self->bar = bar;
    self->opener = opener;
    self->session = quern_opener_get_session(opener);
    quern_add_call(window, "record", record, self);
    quern_add_call(window, "record-stacks", record_stacks, self);
    quern_add_call(window, "record-again", record_again, self);
    quern_add_call(window, "dump", dump, self);
    quern_follow(self, bar, "recorded", open_recorded);
    quern_follow(self, opener, "reran", take_rerun);
    quern_follow(self, opener, "failed", report_failure);
    quern_follow(self, bar, "changed", enable);
    quern_follow(self, opener, "changed", enable);
    quern_follow(self, self->session, "changed", enable);
    enable(self);
    return self;
}
