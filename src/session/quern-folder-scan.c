#include "session/quern-folder-scan.h"

#include <sys/resource.h>

enum {
    NICENESS = 5,
    MIN_PAUSE_US = 1000 * 1000,
    /* Looking may take one part in this many of the time. */
    LOOK_SHARE = 20,
    MAX_PAUSE_US = 20 * 1000 * 1000,
    /* Each piece of news has the whole table made again. */
    NEWS_INTERVAL_US = 200 * 1000,
    NEWS_INTERVAL_PER_ROW_US = 50,
    /* News does not wait for a file of more bytes. */
    QUICK_SIZE = 1000 * 1000,
};

struct QuernFolderScan {
    QuernFolder *folder; /* the thread's */
    QuernFolderFunc on_news;
    gpointer user_data;
    GCancellable *cancellable;
    GAsyncQueue *ending;
    GAsyncQueue *news; /* QuernFolder */
};

static void clear_scan(gpointer data)
{
    QuernFolderScan *self = data;
    quern_folder_free(self->folder);
    g_object_unref(self->cancellable);
    g_async_queue_unref(self->ending);
    g_async_queue_unref(self->news);
}

static void release_scan(gpointer self)
{
    g_atomic_rc_box_release_full(self, clear_scan);
}

static gboolean deliver(gpointer data)
{
    QuernFolderScan *self = data;
    if (!g_cancellable_is_cancelled(self->cancellable))
        self->on_news(g_async_queue_pop(self->news), self->user_data);
    return G_SOURCE_REMOVE;
}

static void post(QuernFolderScan *self)
{
    g_async_queue_push(self->news, quern_folder_copy(self->folder));
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver, g_atomic_rc_box_acquire(self), release_scan);
}

static gpointer scan(gpointer data)
{
    QuernFolderScan *self = data;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    gint64 next_look = 0;
    gint64 next_news = 0;
    gboolean has_news = FALSE;
    while (!g_cancellable_is_cancelled(self->cancellable)) {
        gint64 now = g_get_monotonic_time();
        if (now >= next_look) {
            has_news |= quern_folder_look(self->folder, self->cancellable);
            gint64 end = g_get_monotonic_time();
            next_look = end + CLAMP((end - now) * LOOK_SHARE, MIN_PAUSE_US, MAX_PAUSE_US);
        }
        QuernFolderRow *due = quern_folder_find_due(self->folder);
        if (has_news && (!due || due->run->size > QUICK_SIZE || now >= next_news)) {
            post(self);
            gint64 n_rows = self->folder->rows ? self->folder->rows->len : 0;
            next_news =
                g_get_monotonic_time() + NEWS_INTERVAL_US + n_rows * NEWS_INTERVAL_PER_ROW_US;
            has_news = FALSE;
        }
        has_news |= due != NULL;
        if (due)
            quern_folder_read(self->folder, due, NULL, NULL, self->cancellable);
        else
            g_async_queue_timeout_pop(self->ending, (guint64)MAX(next_look - now, 0));
    }
    release_scan(self);
    return NULL;
}

QuernFolderScan *quern_folder_scan_start(const QuernFolder *folder, QuernFolderFunc on_news,
                                         gpointer user_data)
{
    QuernFolderScan *self = g_atomic_rc_box_new(QuernFolderScan);
    *self = (QuernFolderScan){.folder = quern_folder_copy(folder),
                              .on_news = on_news,
                              .user_data = user_data,
                              .cancellable = g_cancellable_new(),
                              .ending = g_async_queue_new(),
                              .news = g_async_queue_new_full((GDestroyNotify)quern_folder_free)};
    g_thread_unref(g_thread_new("quern-scan", scan, g_atomic_rc_box_acquire(self)));
    return self;
}

void quern_folder_scan_free(QuernFolderScan *self)
{
    g_cancellable_cancel(self->cancellable);
    g_async_queue_push(self->ending, self);
    release_scan(self);
}
