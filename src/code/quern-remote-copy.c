#include "code/quern-remote-copy.h"

#include "io/quern-ssh-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    /* A fetch that nobody waits for goes on this long. The next job often wants the same file, and
     * to break off a transfer costs the ssh connection, which may have needed a password. */
    GRACE_MS = 1000
};

typedef struct {
    char *path;
    const char *version; /* interned */
} Copy;

/* Runs on a thread of its own, so that it can outlive the job that began it. */
typedef struct {
    GFile *file;
    char *uri;
    GCancellable *cancellable;
    guint n_waiting;
    gboolean has_ended;
    char *path;
    GError *error;
} Fetch;

static GMutex mutex;
static GCond news;          /* a fetch has ended, or a wait was cancelled */
static GHashTable *copies;  /* by URI */
static GHashTable *fetches; /* the same; those that can still be joined */
static GPtrArray *made;     /* the folders and files, each after its folder */

void quern_remote_copies_remove(void)
{
    g_mutex_lock(&mutex);
    for (guint i = made ? made->len : 0; i-- > 0;)
        g_remove(made->pdata[i]);
    g_mutex_unlock(&mutex);
}

static char *make_path(GFile *file, GError **error)
{
    g_autofree char *name = g_file_get_basename(file);
    char *folder = g_dir_make_tmp("quern-XXXXXX", error);
    if (!folder)
        return NULL;
    char *path = g_build_filename(folder, name, NULL);
    g_mutex_lock(&mutex);
    g_ptr_array_add(made, folder);
    g_ptr_array_add(made, path);
    g_mutex_unlock(&mutex);
    return path;
}

void quern_remote_copy_link(const char *path, const char *copy, const char *name)
{
    g_auto(GStrv) steps = g_strsplit(name, "/", -1);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (!made || !g_ptr_array_find_with_equal_func(made, copy, g_str_equal, NULL) || *name == '/' ||
        g_strv_contains((const char *const *)steps, ".."))
        return;
    g_autofree char *place = g_path_get_dirname(copy);
    for (char **step = steps; *step; step++) {
        g_autofree char *folder = place;
        place = g_build_filename(folder, *step, NULL);
        if ((step[1] ? g_mkdir(place, 0700) : symlink(path, place)) == 0)
            g_ptr_array_add(made, g_strdup(place));
    }
}

/* A file of size 0 is not opened: those of /proc can be endless, or wait for ever. */
static gboolean download(Fetch *self, goffset size, const char *path)
{
    g_autoptr(GFile) local = g_vfs_get_file_for_path(g_vfs_get_local(), path);
    g_autoptr(GFileOutputStream) output =
        g_file_create(local, G_FILE_CREATE_PRIVATE, NULL, &self->error);
    g_autoptr(GFileInputStream) remote =
        output && size > 0 ? g_file_read(self->file, self->cancellable, &self->error) : NULL;
    g_chmod(path, 0400);
    return (output && size == 0) ||
           (remote && g_output_stream_splice(G_OUTPUT_STREAM(output), G_INPUT_STREAM(remote),
                                             G_OUTPUT_STREAM_SPLICE_CLOSE_SOURCE |
                                                 G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET,
                                             self->cancellable, &self->error) >= 0);
}

static Copy look_up(const char *uri)
{
    g_mutex_lock(&mutex);
    const Copy *copy = g_hash_table_lookup(copies, uri);
    Copy found = copy ? *copy : (Copy){0};
    g_mutex_unlock(&mutex);
    return found;
}

static GFileInfo *describe(GFile *file, GCancellable *cancellable, GError **error)
{
    /* A password may not be asked for here: this is a worker, perhaps behind a terminal's screen.
     */
    if (QUERN_IS_SSH_FILE(file) &&
        !quern_ssh_connect(quern_ssh_file_get_connection(QUERN_SSH_FILE(file)), FALSE, cancellable,
                           error))
        return NULL;
    return g_file_query_info(file,
                             G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_STANDARD_SIZE
                                                            "," G_FILE_ATTRIBUTE_ETAG_VALUE,
                             0, cancellable, error);
}

/* The path belongs to the list of what was made. */
static char *update_copy(Fetch *self)
{
    Copy old = look_up(self->uri);
    g_autoptr(GFileInfo) info =
        describe(self->file, self->cancellable, old.path ? NULL : &self->error);
    const char *version =
        info ? g_intern_string(g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ETAG_VALUE))
             : NULL;
    if (!info || (old.path && version == old.version))
        return old.path;
    gboolean is_regular = g_file_info_get_file_type(info) == G_FILE_TYPE_REGULAR;
    if (!is_regular || g_file_info_get_size(info) > (goffset)QUERN_MAX_COPY_MIB << 20) {
        g_set_error(&self->error, G_IO_ERROR, G_IO_ERROR_FAILED,
                    is_regular ? _("it is larger than the limit of %d MiB")
                               : _("it is not a regular file"),
                    QUERN_MAX_COPY_MIB);
        return NULL;
    }
    char *path = make_path(self->file, &self->error);
    if (!path)
        return NULL;
    if (!download(self, g_file_info_get_size(info), path)) {
        g_autofree char *folder = g_path_get_dirname(path);
        g_remove(path);
        g_remove(folder);
        return NULL;
    }
    g_mutex_lock(&mutex);
    g_hash_table_insert(copies, g_strdup(self->uri),
                        g_memdup2(&(Copy){path, version}, sizeof(Copy)));
    g_mutex_unlock(&mutex);
    return path;
}

static void clear_fetch(gpointer data)
{
    Fetch *self = data;
    g_object_unref(self->file);
    g_free(self->uri);
    g_object_unref(self->cancellable);
    g_clear_error(&self->error);
}

static void release_fetch(gpointer self)
{
    g_atomic_rc_box_release_full(self, clear_fetch);
}

/* With the mutex held. */
static void withdraw(const Fetch *self)
{
    if (g_hash_table_lookup(fetches, self->uri) == self)
        g_hash_table_remove(fetches, self->uri);
}

static gpointer run_fetch(gpointer data)
{
    Fetch *self = data;
    self->path = update_copy(self);
    g_mutex_lock(&mutex);
    self->has_ended = TRUE;
    withdraw(self);
    g_cond_broadcast(&news);
    g_mutex_unlock(&mutex);
    release_fetch(self);
    return NULL;
}

/* With the mutex held. Returns a reference. */
static Fetch *join_fetch(GFile *file)
{
    if (!copies) {
        copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        fetches = g_hash_table_new(g_str_hash, g_str_equal);
        made = g_ptr_array_new();
        (void)atexit(quern_remote_copies_remove);
    }
    g_autofree char *uri = g_file_get_uri(file);
    Fetch *self = g_hash_table_lookup(fetches, uri);
    if (!self) {
        self = g_atomic_rc_box_new(Fetch);
        *self = (Fetch){.file = g_object_ref(file),
                        .uri = g_steal_pointer(&uri),
                        .cancellable = g_cancellable_new()};
        g_hash_table_insert(fetches, self->uri, self);
        g_thread_unref(g_thread_new("fetch", run_fetch, self));
    }
    self->n_waiting++;
    return g_atomic_rc_box_acquire(self);
}

static void stop_if_unwanted(gpointer data)
{
    Fetch *self = data;
    g_mutex_lock(&mutex);
    gboolean is_unwanted = self->n_waiting == 0;
    if (is_unwanted)
        withdraw(self);
    g_mutex_unlock(&mutex);
    if (is_unwanted)
        g_cancellable_cancel(self->cancellable);
    release_fetch(self);
}

static void wake_waiters(GCancellable *cancellable, gpointer data)
{
    g_mutex_lock(&mutex);
    g_cond_broadcast(&news);
    g_mutex_unlock(&mutex);
}

char *quern_remote_copy(GFile *file, GCancellable *cancellable, GError **error)
{
    g_return_val_if_fail(G_IS_FILE(file), NULL);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    gulong handler =
        cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(wake_waiters), NULL, NULL) : 0;
    g_mutex_lock(&mutex);
    Fetch *fetch = join_fetch(file);
    while (!fetch->has_ended && !g_cancellable_is_cancelled(cancellable))
        g_cond_wait(&news, &mutex);
    gboolean has_ended = fetch->has_ended;
    if (--fetch->n_waiting == 0 && !has_ended)
        g_timeout_add_once(GRACE_MS, stop_if_unwanted, g_atomic_rc_box_acquire(fetch));
    g_mutex_unlock(&mutex);
    g_cancellable_disconnect(cancellable, handler);

    char *path = has_ended ? g_strdup(fetch->path) : NULL;
    if (!has_ended)
        g_cancellable_set_error_if_cancelled(cancellable, error);
    else if (!path)
        g_propagate_error(error, g_error_copy(fetch->error));
    release_fetch(fetch);
    return path;
}
