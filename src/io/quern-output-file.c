#include "io/quern-output-file.h"

#include "io/quern-location.h"

#include <glib/gstdio.h>

enum {
    MAX_LINKS = 40
};

static gboolean fail(GError **error, int number)
{
    g_set_error_literal(error, G_IO_ERROR, (int)g_io_error_from_errno(number), g_strerror(number));
    return FALSE;
}

/* Where the links from @path end, be there a file or not. NULL if one of them stands for an open
 * file, as /dev/stdout does. */
static char *follow_links(const char *path)
{
    g_autofree char *end = g_strdup(path);
    for (guint i = 0; i < MAX_LINKS; i++) {
        g_autofree char *link = g_file_read_link(end, NULL);
        if (!link)
            break;
        g_autofree char *spelled_folder = g_path_get_dirname(end);
        g_autofree char *folder = realpath(spelled_folder, NULL);
        if (!folder || g_str_has_prefix(folder, "/proc/"))
            return NULL;
        g_free(end);
        end = *link == '/' ? g_steal_pointer(&link) : g_build_filename(folder, link, NULL);
    }
    return g_steal_pointer(&end);
}

/* Takes @stream, which may be NULL. One that replaces a file does not if its close is cancelled. */
static gboolean write_stream(GFileOutputStream *stream, const char *data, gsize size,
                             GError **error)
{
    g_autoptr(GOutputStream) output = G_OUTPUT_STREAM(stream);
    if (!output)
        return FALSE;
    if (g_output_stream_write_all(output, data, size, NULL, NULL, error))
        return g_output_stream_close(output, NULL, error);
    g_autoptr(GCancellable) cancelled = g_cancellable_new();
    g_cancellable_cancel(cancelled);
    g_output_stream_close(output, cancelled, NULL);
    return FALSE;
}

/* g_file_replace() would write a new or linked file in place. */
static gboolean replace_regular_file(const char *path, const char *data, gsize size, int mode,
                                     GError **error)
{
    GStatBuf old;
    gboolean exists = g_stat(path, &old) == 0;
    if (exists ? g_access(path, W_OK) != 0 : errno != ENOENT)
        return fail(error, errno);
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                  exists ? 0600 : mode, &cause)) {
        /* Without the name of the temporary file. */
        const char *colon = g_strrstr(cause->message, ": ");
        g_set_error_literal(error, cause->domain, cause->code, colon ? colon + 2 : cause->message);
        return FALSE;
    }
    if (exists) {
        (void)!chown(path, old.st_uid, old.st_gid);
        g_chmod(path, old.st_mode & 0777);
    }
    return TRUE;
}

gboolean quern_output_file_replace(GFile *target, const char *data, gsize size, int mode,
                                   GError **error)
{
    g_return_val_if_fail(G_IS_FILE(target), FALSE);
    if (!g_file_is_native(target))
        return write_stream(g_file_replace(target, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error),
                            data, size, error);
    g_autofree char *path = follow_links(g_file_peek_path(target));
    if (path &&
        (g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_EXISTS)))
        return replace_regular_file(path, data, size, mode, error);
    return write_stream(g_file_append_to(target, G_FILE_CREATE_NONE, NULL, error), data, size,
                        error);
}

static char *dup_file_id(GFile *file)
{
    g_autoptr(GFileInfo) info =
        g_file_query_info(file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    const char *id = info ? g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ID_FILE) : NULL;
    return id ? g_strdup(id) : g_file_get_uri(file);
}

gboolean quern_output_file_write(char **profiles, GFile *target, GBytes *bytes, GError **error)
{
    g_autofree char *target_id = dup_file_id(target);
    for (char **name = profiles; *name; name++) {
        g_autoptr(GFile) file =
            quern_location_to_file(quern_location_is_stdin(*name) ? "/dev/stdin" : *name);
        g_autofree char *id = dup_file_id(file);
        if (g_str_equal(id, target_id)) {
            g_set_error_literal(
                error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                _("That file is the open profile, and Quern never changes a profile."));
            return FALSE;
        }
    }
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return quern_output_file_replace(target, data ? data : "", size, 0666, error);
}
