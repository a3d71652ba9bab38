#include "import/quern-load-job.h"

#include <sys/resource.h>

enum {
    NICENESS = 5
};

typedef struct {
    gboolean has_progress;
    QuernProgress progress;
    QuernProfile *profile;
    GError *error;
    gboolean done;
} Mail;

struct QuernLoadJob {
    QuernLoadRequest request;
    QuernLoadDoneFunc on_done;
    GCancellable *cancellable;
    GMainContext *context;
    GMutex mutex; /* for the two below */
    Mail mail;
    gboolean delivery_is_due;
};

static void clear_mail(Mail *mail)
{
    g_clear_object(&mail->profile);
    g_clear_error(&mail->error);
}

static void clear_job(gpointer data)
{
    QuernLoadJob *self = data;
    g_strfreev((char **)self->request.locations);
    g_clear_object(&self->request.base);
    g_object_unref(self->cancellable);
    g_main_context_unref(self->context);
    g_mutex_clear(&self->mutex);
    clear_mail(&self->mail);
}

static void release_job(gpointer self)
{
    g_atomic_rc_box_release_full(self, clear_job);
}

static gboolean deliver(gpointer data)
{
    QuernLoadJob *self = data;
    const QuernLoadRequest *request = &self->request;
    g_mutex_lock(&self->mutex);
    Mail mail = self->mail;
    self->mail = (Mail){0};
    self->delivery_is_due = FALSE;
    g_mutex_unlock(&self->mutex);

    if (mail.has_progress && request->on_progress && !g_cancellable_is_cancelled(self->cancellable))
        request->on_progress(&mail.progress, request->user_data);
    if (!g_cancellable_is_cancelled(self->cancellable)) {
        if (mail.done)
            self->on_done(mail.profile, mail.error, request->user_data);
        else if (mail.profile)
            request->on_snapshot(mail.profile, request->user_data);
    }
    clear_mail(&mail);
    return G_SOURCE_REMOVE;
}

static void send_and_unlock(QuernLoadJob *self)
{
    if (!self->delivery_is_due) {
        g_autoptr(GSource) source = g_idle_source_new();
        g_source_set_priority(source, G_PRIORITY_DEFAULT);
        g_source_set_callback(source, deliver, g_atomic_rc_box_acquire(self), release_job);
        g_source_attach(source, self->context);
        self->delivery_is_due = TRUE;
    }
    g_mutex_unlock(&self->mutex);
}

static void post_progress(const QuernProgress *progress, gpointer data)
{
    QuernLoadJob *self = data;
    g_mutex_lock(&self->mutex);
    self->mail.progress = *progress;
    self->mail.has_progress = TRUE;
    send_and_unlock(self);
}

static void post_snapshot(QuernProfile *partial, gpointer data)
{
    QuernLoadJob *self = data;
    g_mutex_lock(&self->mutex);
    g_set_object(&self->mail.profile, partial);
    send_and_unlock(self);
}

static gpointer load_in_thread(gpointer data)
{
    QuernLoadJob *self = data;
    /* A load fills every core, and must let frames through. On Linux this holds for this thread
     * and those that it starts. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    QuernLoadRequest request = self->request;
    request.on_progress = post_progress;
    request.on_snapshot = request.on_snapshot ? post_snapshot : NULL;
    request.user_data = self;
    GError *error = NULL;
    QuernProfile *profile = quern_load(&request, self->cancellable, &error);

    g_mutex_lock(&self->mutex);
    clear_mail(&self->mail);
    self->mail = (Mail){.profile = profile, .error = error, .done = TRUE};
    send_and_unlock(self);
    release_job(self);
    return NULL;
}

QuernLoadJob *quern_load_job_start(const QuernLoadRequest *request, QuernLoadDoneFunc on_done)
{
    g_return_val_if_fail(request->locations[0], NULL);
    QuernLoadJob *self = g_atomic_rc_box_new0(QuernLoadJob);
    self->request = *request;
    self->request.locations = (const char *const *)g_strdupv((char **)request->locations);
    self->request.base = request->base ? g_object_ref(request->base) : NULL;
    self->on_done = on_done;
    self->cancellable = g_cancellable_new();
    self->context = g_main_context_ref_thread_default();
    g_mutex_init(&self->mutex);
    /* Not a GTask: a thread stuck on a dead mount must not hold a place in a shared pool. */
    g_thread_unref(g_thread_new("quern-load", load_in_thread, g_atomic_rc_box_acquire(self)));
    return self;
}

void quern_load_job_free(QuernLoadJob *self)
{
    g_cancellable_cancel(self->cancellable);
    release_job(self);
}
