#include "base/quern-worker.h"

enum {
    PATIENCE_MS = 1000
};

typedef struct {
    QuernWorkFunc work;
    gpointer request;
    GDestroyNotify free_request;
} Job;

struct QuernWorker {
    QuernResultFunc on_result;
    gpointer owner;
    GCancellable *running;
    guint patience_source;
    Job *waiting;
};

static void free_job(gpointer data)
{
    Job *job = data;
    job->free_request(job->request);
    g_free(job);
}

static void run_job(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Job *job = data;
    g_cancellable_push_current(cancellable);
    gpointer result = job->work(job->request);
    g_cancellable_pop_current(cancellable);
    g_task_return_pointer(task, result, g_object_unref);
}

static void finish_job(GObject *source, GAsyncResult *task, gpointer data);

static void start_waiting_job(QuernWorker *self)
{
    if (self->running || !self->waiting)
        return;
    g_clear_handle_id(&self->patience_source, g_source_remove);
    self->running = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, self->running, finish_job, g_rc_box_acquire(self));
    g_task_set_task_data(task, g_steal_pointer(&self->waiting), free_job);
    g_task_run_in_thread(task, run_job);
}

static void finish_job(GObject *source, GAsyncResult *task, gpointer data)
{
    QuernWorker *self = data;
    g_autoptr(GObject) result = g_task_propagate_pointer(G_TASK(task), NULL);
    if (self->running == g_task_get_cancellable(G_TASK(task)))
        g_clear_object(&self->running);
    start_waiting_job(self);
    if (result)
        self->on_result(result, self->owner);
    g_rc_box_release(self);
}

QuernWorker *quern_worker_new(QuernResultFunc on_result, gpointer owner)
{
    QuernWorker *self = g_rc_box_new0(QuernWorker);
    self->on_result = on_result;
    self->owner = owner;
    return self;
}

void quern_worker_cancel(QuernWorker *self)
{
    g_clear_pointer(&self->waiting, free_job);
    g_clear_handle_id(&self->patience_source, g_source_remove);
    g_cancellable_cancel(self->running);
}

void quern_worker_free(QuernWorker *self)
{
    quern_worker_cancel(self);
    g_rc_box_release(self);
}

/* A job that hangs on a stalled mount is left behind. */
static void lose_patience(gpointer data)
{
    QuernWorker *self = data;
    self->patience_source = 0;
    g_clear_object(&self->running);
    start_waiting_job(self);
}

void quern_worker_run(QuernWorker *self, QuernWorkFunc work, gpointer request,
                      GDestroyNotify free_request)
{
    quern_worker_cancel(self);
    self->waiting = g_memdup2(&(Job){work, request, free_request}, sizeof(Job));
    if (self->running)
        self->patience_source = g_timeout_add_once(PATIENCE_MS, lose_patience, self);
    start_waiting_job(self);
}

gboolean quern_worker_is_busy(const QuernWorker *self)
{
    return self->waiting || (self->running && !g_cancellable_is_cancelled(self->running));
}
