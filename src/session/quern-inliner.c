#include "session/quern-inliner.h"

#include "base/quern-worker.h"
#include "present/quern-inline-words.h"

#define RESULT_KEY "quern-inlined"

enum {
    REPORT_MS = 150
};

/* Shared with the thread. */
typedef struct {
    QuernFinder *finder;
    GMutex lock;
    char *words;
} Job;

struct QuernInliner {
    QuernInlinerFunc on_news;
    gpointer owner;
    QuernWorker *worker;
    Job *job;
    char *words;
    guint report_source;
};

static void clear_job(gpointer data)
{
    Job *job = data;
    g_object_unref(job->finder);
    g_mutex_clear(&job->lock);
    g_free(job->words);
}

static void release_job(gpointer job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}

static void note_progress(const QuernInlineProgress *progress, gpointer data)
{
    Job *job = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    g_free(job->words);
    job->words = quern_describe_inline_progress(progress);
}

static gpointer run_job(gpointer job)
{
    return quern_inline(((Job *)job)->finder, note_progress, job);
}

static gboolean report(gpointer data)
{
    QuernInliner *self = data;
    g_mutex_lock(&self->job->lock);
    char *words = g_steal_pointer(&self->job->words);
    g_mutex_unlock(&self->job->lock);
    if (words) {
        g_free(self->words);
        self->words = words;
        self->on_news(self->owner, FALSE);
    }
    return G_SOURCE_CONTINUE;
}

static void take_result(gpointer result, gpointer data)
{
    QuernInliner *self = data;
    g_object_set_data_full(G_OBJECT(quern_finder_get_profile(self->job->finder)), RESULT_KEY,
                           g_object_ref(result), g_object_unref);
    quern_inliner_stop(self);
    self->on_news(self->owner, TRUE);
}

QuernInliner *quern_inliner_new(QuernInlinerFunc on_news, gpointer owner)
{
    QuernInliner *self = g_new(QuernInliner, 1);
    *self = (QuernInliner){on_news, owner, .worker = quern_worker_new(take_result, self)};
    return self;
}

void quern_inliner_free(QuernInliner *self)
{
    quern_inliner_stop(self);
    quern_worker_free(self->worker);
    g_free(self);
}

void quern_inliner_start(QuernInliner *self, QuernFinder *finder)
{
    if (self->job &&
        quern_finder_get_profile(self->job->finder) == quern_finder_get_profile(finder))
        return;
    quern_inliner_stop(self);
    self->job = g_atomic_rc_box_new0(Job);
    self->job->finder = g_object_ref(finder);
    self->words = g_strdup(_("Reading debug information…"));
    self->report_source = g_timeout_add(REPORT_MS, report, self);
    quern_worker_run(self->worker, run_job, g_atomic_rc_box_acquire(self->job), release_job);
}

void quern_inliner_stop(QuernInliner *self)
{
    quern_worker_cancel(self->worker);
    g_clear_handle_id(&self->report_source, g_source_remove);
    g_clear_pointer(&self->job, release_job);
    g_clear_pointer(&self->words, g_free);
}

const char *quern_inliner_get_progress(QuernInliner *self)
{
    return self->words;
}

QuernProfile *quern_profile_get_inlined(QuernProfile *profile)
{
    return profile ? g_object_get_data(G_OBJECT(profile), RESULT_KEY) : NULL;
}

void quern_profile_forget_poor_inlining(QuernProfile *profile)
{
    QuernProfile *inlined = quern_profile_get_inlined(profile);
    g_autofree char *lack = inlined ? quern_explain_lack_of_inlining(inlined) : NULL;
    if (lack)
        g_object_set_data(G_OBJECT(profile), RESULT_KEY, NULL);
}
