#include "io/quern-bytes.h"

#include "base/quern-basics.h"

#include <archive.h>
#include <gio/gunixinputstream.h>
#include <unistd.h>

enum {
    READ_SIZE = 256 * 1024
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
};

static gssize read_stream(QuernBytes *self, char *buffer, gsize size)
{
    gssize length = self->error ? -1
                                : g_input_stream_read(self->stream, buffer, size, self->cancellable,
                                                      &self->error);
    self->n_read += (guint64)MAX(length, 0);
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
    g_clear_error(&self->error);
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
    const char *detail = self->error ? NULL : archive_error_string(self->archive);
    g_string_printf(cause, detail ? "%s (%s)" : "%s",
                    self->error ? quern_location_describe_error(self->error)
                                : _("the compressed data is cut or damaged"),
                    detail);
    return self->error && !g_error_matches(self->error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED) &&
           !g_error_matches(self->error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}
