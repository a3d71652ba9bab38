#include "session/quern-watcher.h"

#include "io/quern-profile-files.h"

enum {
    MIN_PAUSE_US = 1000 * 1000,
    /* Looking may take one part in this many of the time. */
    LOOK_SHARE = 50,
    MAX_PAUSE_US = 20 * 1000 * 1000,
};

struct QuernWatcher {
    GStrv locations;
    gboolean alone;
    guint64 stamp;
    GSourceOnceFunc on_change; /* NULL once it is freed */
    gpointer user_data;
    GAsyncQueue *ending;
};

static void clear_watcher(gpointer data)
{
    QuernWatcher *self = data;
    g_strfreev(self->locations);
    g_async_queue_unref(self->ending);
}

static void announce(gpointer data)
{
    QuernWatcher *self = data;
    if (self->on_change)
        self->on_change(self->user_data);
    g_atomic_rc_box_release_full(self, clear_watcher);
}

static gpointer watch(gpointer data)
{
    QuernWatcher *self = data;
    guint64 last = self->stamp;
    for (gint64 pause = self->stamp ? MIN_PAUSE_US : 0;
         !g_async_queue_timeout_pop(self->ending, (guint64)pause);) {
        gint64 start = g_get_monotonic_time();
        g_autoptr(GArray) sources =
            quern_profile_files_find((const char *const *)self->locations, self->alone, NULL, NULL);
        guint64 stamp = sources ? quern_profile_files_stamp(sources) : 0;
        self->stamp = self->stamp ? self->stamp : stamp;
        if (stamp != 0 && stamp != self->stamp && stamp == last) {
            g_idle_add_once(announce, self);
            return NULL;
        }
        last = stamp;
        pause = CLAMP((g_get_monotonic_time() - start) * LOOK_SHARE, MIN_PAUSE_US, MAX_PAUSE_US);
    }
    g_atomic_rc_box_release_full(self, clear_watcher);
    return NULL;
}

QuernWatcher *quern_watcher_new(const char *const *locations, gboolean alone, guint64 stamp,
                                GSourceOnceFunc on_change, gpointer user_data)
{
    QuernWatcher *self = g_atomic_rc_box_new(QuernWatcher);
    *self = (QuernWatcher){
        g_strdupv((char **)locations), alone, stamp, on_change, user_data, g_async_queue_new()};
    g_thread_unref(g_thread_new("quern-watch", watch, g_atomic_rc_box_acquire(self)));
    return self;
}

void quern_watcher_free(QuernWatcher *self)
{
    self->on_change = NULL;
    g_async_queue_push(self->ending, self);
    g_atomic_rc_box_release_full(self, clear_watcher);
}
