/* Notices when the files of a profile change, or its run gets a new dump. It polls from a thread of
 * its own: that works on every kind of mount and host, and one that stalls holds up nothing else.
 */
#pragma once

#include <gio/gio.h>

typedef struct QuernWatcher QuernWatcher;

/* @stamp is the profile's, or 0 to take the files as they are now. @on_change runs once, on the
 * main thread, when they have changed and come to rest. */
QuernWatcher *quern_watcher_new(const char *const *locations, gboolean alone, guint64 stamp,
                                GSourceOnceFunc on_change, gpointer user_data);
/* Returns at once, and no call follows. */
void quern_watcher_free(QuernWatcher *self);
