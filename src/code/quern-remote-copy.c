#include "code/quern-remote-copy.h"

#include "load/quern-ssh-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct {
    char *path;
    const char *version; /* interned */
} Copy;

static GMutex mutex;
static GHashTable *copies; /* by URI */
static GPtrArray *made;    /* the folders and files, each after its folder */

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

/* A file of size 0 is not opened: those of /proc can be endless, or wait for ever. */
static gboolean download(GFile *file, goffset size, const char *path, GError **error)
{
    g_autoptr(GFile) local = g_vfs_get_file_for_path(g_vfs_get_local(), path);
    g_autoptr(GFileOutputStream) output = g_file_create(local, G_FILE_CREATE_PRIVATE, NULL, error);
    g_autoptr(GFileInputStream) input = output && size > 0 ? g_file_read(file, NULL, error) : NULL;
    g_chmod(path, 0400);
    return (output && size == 0) ||
           (input && g_output_stream_splice(G_OUTPUT_STREAM(output), G_INPUT_STREAM(input),
                                            G_OUTPUT_STREAM_SPLICE_CLOSE_SOURCE |
                                                G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET,
                                            NULL, error) >= 0);
}

static Copy look_up(const char *uri)
{
    g_mutex_lock(&mutex);
    if (!copies) {
        copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        made = g_ptr_array_new();
        (void)atexit(quern_remote_copies_remove);
    }
    const Copy *copy = g_hash_table_lookup(copies, uri);
    Copy found = copy ? *copy : (Copy){0};
    g_mutex_unlock(&mutex);
    return found;
}

static GFileInfo *describe(GFile *file, GError **error)
{
    /* A password may not be asked for here: this is a worker, perhaps behind a terminal's screen.
     */
    if (QUERN_IS_SSH_FILE(file) &&
        !quern_ssh_connect(quern_ssh_file_get_connection(QUERN_SSH_FILE(file)), FALSE, NULL, error))
        return NULL;
    return g_file_query_info(file,
                             G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_STANDARD_SIZE
                                                            "," G_FILE_ATTRIBUTE_ETAG_VALUE,
                             0, NULL, error);
}

char *quern_remote_copy(GFile *file, GError **error)
{
    g_autofree char *uri = g_file_get_uri(file);
    Copy old = look_up(uri);
    g_autoptr(GFileInfo) info = describe(file, old.path ? NULL : error);
    const char *version =
        info ? g_intern_string(g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ETAG_VALUE))
             : NULL;
    if (!info || (old.path && version == old.version))
        return g_strdup(old.path);
    gboolean is_regular = g_file_info_get_file_type(info) == G_FILE_TYPE_REGULAR;
    if (!is_regular || g_file_info_get_size(info) > (goffset)QUERN_MAX_COPY_MIB << 20) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                    is_regular ? _("it is larger than the limit of %d MiB")
                               : _("it is not a regular file"),
                    QUERN_MAX_COPY_MIB);
        return NULL;
    }
    char *path = make_path(file, error);
    if (!path || !download(file, g_file_info_get_size(info), path, error))
        return NULL;
    g_mutex_lock(&mutex);
    g_hash_table_insert(copies, g_steal_pointer(&uri),
                        g_memdup2(&(Copy){path, version}, sizeof(Copy)));
    g_mutex_unlock(&mutex);
    return g_strdup(path);
}
