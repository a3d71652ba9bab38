#include "io/quern-bytes.h"

#include "base/quern-arena.h"

#include <archive.h>
#include <errno.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <unistd.h>

enum {
    READ_SIZE = 256 * 1024,
    MAX_COMPLAINT_SIZE = 600,
};

struct QuernBytes {
    GCancellable *cancellable; /* borrowed */
    GInputStream *stream;
    guint64 n_read;
    GError *error;
    char raw[READ_SIZE];

    struct archive *archive;
    int status;
    const char *block; /* what is left of libarchive's latest */
    size_t n_left;
    gboolean is_plain; /* and libarchive holds no more of it */

    gboolean is_converted; /* the stream is no longer the file */
    GSubprocess *converter;
    int complaints; /* its standard error */
    char *failure;
};

static gssize read_stream(QuernBytes *self, char *buffer, gsize size)
{
    gssize length = self->error ? -1
                                : g_input_stream_read(self->stream, buffer, size, self->cancellable,
                                                      &self->error);
    self->n_read += self->is_converted ? 0 : (guint64)MAX(length, 0);
    if (length == 0 && self->converter &&
        !g_subprocess_wait_check(self->converter, self->cancellable, &self->error)) {
        g_autofree char *words = quern_read_scratch_tail(self->complaints, MAX_COMPLAINT_SIZE);
        self->failure =
            g_strdup_printf(_("%s could not read it: %s"),
                            (const char *)g_object_get_data(G_OBJECT(self->converter), "name"),
                            *words ? g_strdelimit(words, "\n", ' ') : self->error->message);
        return -1;
    }
    return length;
}

static la_ssize_t read_raw(struct archive *archive, void *data, const void **bytes)
{
    QuernBytes *self = data;
    *bytes = self->raw;
    return read_stream(self, self->raw, READ_SIZE);
}

QuernBytes *quern_bytes_open(const char *location, GCancellable *cancellable)
{
    QuernBytes *self = g_new0(QuernBytes, 1);
    struct archive *archive = self->archive = archive_read_new();
    self->cancellable = cancellable;
    if (quern_location_is_stdin(location)) {
        self->stream = g_unix_input_stream_new(STDIN_FILENO, FALSE);
    } else {
        g_autoptr(GFile) file = quern_location_to_file(location);
        self->stream = G_INPUT_STREAM(g_file_read(file, cancellable, &self->error));
    }
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    self->status =
        self->stream ? archive_read_open(archive, self, NULL, read_raw, NULL) : ARCHIVE_FATAL;
    if (self->status == ARCHIVE_OK)
        self->status = archive_read_next_header(archive, &entry);
    return self;
}

void quern_bytes_close(QuernBytes *self)
{
    archive_read_free(self->archive);
    g_clear_object(&self->stream);
    if (self->converter) {
        g_subprocess_force_exit(self->converter);
        g_object_unref(self->converter);
        close(self->complaints);
    }
    g_clear_error(&self->error);
    g_free(self->failure);
    g_free(self);
}

gssize quern_bytes_read(QuernBytes *self, char *buffer, gsize size)
{
    while (self->status == ARCHIVE_OK && self->n_left == 0) {
        /* Where libarchive only hands bytes on, copying them would be a sixth of the work. */
        if (self->is_plain)
            return read_stream(self, buffer, size);
        const void *block = NULL;
        la_int64_t offset = 0;
        self->status = archive_read_data_block(self->archive, &block, &self->n_left, &offset);
        self->block = block;
        self->is_plain = archive_filter_count(self->archive) == 1 &&
                         (guint64)offset + self->n_left == self->n_read;
    }
    if (self->status == ARCHIVE_OK) {
        size = MIN(size, self->n_left);
        memcpy(buffer, self->block, size);
        self->block += size;
        self->n_left -= size;
        return (gssize)size;
    }
    /* libarchive stops at padding after compressed data; the size must still add up. */
    while (self->status == ARCHIVE_EOF && archive_filter_count(self->archive) > 1 &&
           read_stream(self, self->raw, READ_SIZE) > 0)
        continue;
    return self->status == ARCHIVE_EOF && !self->error ? 0 : -1;
}

guint64 quern_bytes_count(const QuernBytes *self)
{
    return self->n_read;
}

gboolean quern_bytes_explain_failure(const QuernBytes *self, GString *cause)
{
    if (self->failure) {
        g_string_assign(cause, self->failure);
        return FALSE;
    }
    const char *detail = self->error ? NULL : archive_error_string(self->archive);
    g_string_printf(cause, detail ? "%s (%s)" : "%s",
                    self->error ? quern_location_describe_error(self->error)
                                : _("the compressed data is cut or damaged"),
                    detail);
    return self->error && !g_error_matches(self->error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED) &&
           !g_error_matches(self->error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

/* A file with no name, at its start; or -1. */
static int spool(QuernBytes *self, const GString *head)
{
    int fd = quern_open_scratch_file();
    if (fd < 0) {
        self->failure = g_strdup_printf(_("cannot make a temporary file: %s"), g_strerror(errno));
        return -1;
    }
    g_autoptr(GOutputStream) output = g_unix_output_stream_new(fd, FALSE);
    g_autofree char *buffer = g_malloc(READ_SIZE);
    g_autoptr(GError) error = NULL;
    gssize length = 1;
    g_output_stream_write_all(output, head->str, head->len, NULL, NULL, &error);
    while (!error && (length = quern_bytes_read(self, buffer, READ_SIZE)) > 0)
        g_output_stream_write_all(output, buffer, (gsize)length, NULL, NULL, &error);
    if (error)
        self->failure = g_strdup_printf(_("cannot make a temporary file: %s"), error->message);
    if (length == 0 && lseek(fd, 0, SEEK_SET) == 0)
        return fd;
    close(fd);
    return -1;
}

/* Takes @stream, which is NULL after a failure. */
static void continue_with(QuernBytes *self, GInputStream *stream)
{
    g_clear_object(&self->stream);
    self->stream = stream;
    self->status = stream ? ARCHIVE_OK : ARCHIVE_FATAL;
    self->n_left = 0;
    self->is_plain = self->is_converted = TRUE;
}

void quern_bytes_pass_through(QuernBytes *self, const GString *head, const char *const *argv)
{
    int fd = spool(self, head);
    if (fd < 0) {
        continue_with(self, NULL);
        return;
    }
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_autoptr(GError) error = NULL;
    self->complaints = quern_open_scratch_file();
    g_subprocess_launcher_take_fd(launcher, fd, 3);
    g_subprocess_launcher_take_stderr_fd(launcher, dup(self->complaints));
    self->converter = g_subprocess_launcher_spawnv(launcher, argv, &error);
    if (self->converter) {
        g_object_set_data_full(G_OBJECT(self->converter), "name", g_strdup(*argv), g_free);
    } else {
        self->failure = g_strdup_printf(_("it takes %s to read this file, so install that (%s)"),
                                        *argv, error->message);
        close(self->complaints);
    }
    continue_with(
        self, self->converter ? g_object_ref(g_subprocess_get_stdout_pipe(self->converter)) : NULL);
}

void quern_bytes_recode(QuernBytes *self, const GString *head, const char *charset)
{
    int fd = spool(self, head);
    g_autoptr(GInputStream) file = fd < 0 ? NULL : g_unix_input_stream_new(fd, TRUE);
    g_autoptr(GCharsetConverter) converter =
        file ? g_charset_converter_new("UTF-8", charset, &self->error) : NULL;
    continue_with(self,
                  converter ? g_converter_input_stream_new(file, G_CONVERTER(converter)) : NULL);
}
