#include "io/quern-record-file.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

static gboolean refuse(const char *path, const char *cause, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("Cannot write %s: %s."), name, cause);
    return FALSE;
}

/* g_file_replace() would write in place through a link, and to a name that is new. */
gboolean quern_record_file_replace(const char *path, QuernRecordWriteFunc write, gpointer data,
                                   GError **error)
{
    struct stat old;
    g_autofree char *real = realpath(path, NULL);
    if (real ? stat(real, &old) != 0 || access(real, W_OK) != 0 : errno != ENOENT || !*path)
        return refuse(path, g_strerror(errno), error);
    if (real && !S_ISREG(old.st_mode))
        return refuse(path, _("it is not a regular file"), error);
    g_autofree char *folder = g_path_get_dirname(real ? real : path);
    g_autofree char *draft = g_build_filename(folder, ".quern-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return refuse(path, g_strerror(errno), error);
    if (real)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    g_autoptr(GOutputStream) out = g_unix_output_stream_new(descriptor, TRUE);
    if (write && write(out, data, error) && g_output_stream_close(out, NULL, error) &&
        (g_rename(draft, real ? real : path) == 0 || refuse(path, g_strerror(errno), error)))
        return TRUE;
    g_unlink(draft);
    return !write;
}
