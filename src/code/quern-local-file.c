#include "code/quern-local-file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Copying even a large binary takes less than this. */
enum {
    COPY_SECONDS = 30
};

gboolean quern_is_regular_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

int quern_open_regular_file(const char *path, gsize *size, GError **error)
{
    /* Checked before, since opening a device can do things; and after, since it may be swapped. */
    errno = EINVAL;
    int fd =
        quern_is_regular_file(path) ? open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    struct stat status;
    if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        *size = (gsize)status.st_size;
        return fd;
    }
    g_set_error_literal(error, G_IO_ERROR, (int)g_io_error_from_errno(errno), g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

/* Reads no more than the size, which for the endless files of /proc is 0. */
static char *read_all(int fd, gsize size, GError **error)
{
    if (size > (gsize)QUERN_MAX_SOURCE_MIB << 20) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                    _("it is larger than the limit of %d MiB"), QUERN_MAX_SOURCE_MIB);
        return NULL;
    }
    g_autofree char *text = g_malloc0(size + 1);
    gsize length = 0;
    for (gssize n_read = 1; length < size && n_read > 0; length += (gsize)n_read) {
        n_read = read(fd, text + length, size - length);
        if (n_read < 0) {
            g_set_error_literal(error, G_IO_ERROR, (int)g_io_error_from_errno(errno),
                                g_strerror(errno));
            return NULL;
        }
    }
    if (strlen(text) == length)
        return g_steal_pointer(&text);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("it is not a text file"));
    return NULL;
}

QuernSourceText *quern_source_text_read(const char *path, GError **error)
{
    gsize size = 0;
    int fd = quern_open_regular_file(path, &size, error);
    if (fd < 0)
        return NULL;
    char *text = read_all(fd, size, error);
    close(fd);
    if (!text)
        return NULL;
    QuernSourceText *self = g_new(QuernSourceText, 1);
    *self = (QuernSourceText){text, g_ptr_array_new()};
    for (char *line = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0); *line;) {
        char *end = strchrnul(line, '\n');
        g_ptr_array_add(self->lines, line);
        if (end > line && end[-1] == '\r')
            end[-1] = '\0';
        line = end + (*end == '\n');
        *end = '\0';
    }
    return self;
}

void quern_source_text_free(QuernSourceText *self)
{
    g_ptr_array_unref(self->lines);
    g_free(self->text);
    g_free(self);
}

const char *quern_source_text_get_line(const QuernSourceText *self, guint32 line)
{
    return self && line > 0 && line <= self->lines->len ? self->lines->pdata[line - 1] : NULL;
}

typedef struct {
    gint64 changed; /* microseconds; 0 if unknown */
    gint64 created;
} Times;

static Times get_times(const char *path)
{
    struct statx status;
    if (statx(AT_FDCWD, path, 0, STATX_MTIME | STATX_BTIME, &status) != 0 ||
        S_ISFIFO(status.stx_mode))
        return (Times){0};
    return (Times){status.stx_mtime.tv_sec * G_USEC_PER_SEC + status.stx_mtime.tv_nsec / 1000,
                   status.stx_mask & STATX_BTIME
                       ? status.stx_btime.tv_sec * G_USEC_PER_SEC + status.stx_btime.tv_nsec / 1000
                       : 0};
}

gboolean quern_file_predates(const char *path, const QuernProfile *profile)
{
    return profile->written != 0 && get_times(path).changed <= profile->written;
}

/* A copy is newer than the profile too. But it was made after the profile, written at once, and
 * not put in place of the original, as an editor's save is. */
gboolean quern_file_changed_since(const char *path, const char *recorded,
                                  const QuernProfile *profile)
{
    gint64 profiled = profile->written;
    Times file = get_times(path);
    if (profiled == 0 || file.changed <= profiled)
        return FALSE;
    if (file.created != 0 && (file.created <= profiled ||
                              file.changed - file.created > COPY_SECONDS * G_TIME_SPAN_SECOND))
        return TRUE;
    g_autofree char *folder = g_path_get_dirname(path);
    return g_str_equal(path, recorded) && get_times(folder).created <= profiled;
}
