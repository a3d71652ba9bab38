#include "load/quern-input.h"

#include <archive.h>
#include <gio/gunixinputstream.h>
#include <unistd.h>

enum {
    READ_SIZE = 1024 * 1024, /* large, for network mounts */
    N_BUFFERS = 4,
    PATIENCE_US = 20 * 1000,
};

typedef struct {
    QuernInputStatus status;
    GString *text;
    guint64 n_read;
    gboolean is_cut_off;
} Buffer;

struct QuernInput {
    char *location;
    GCancellable *closed;
    Buffer buffers[N_BUFFERS];
    GAsyncQueue *vacant;
    GAsyncQueue *filled;
    Buffer *lent; /* to the consumer */

    /* The reading thread's own. */
    GInputStream *stream;
    char *raw;
    guint64 n_read;
    GError *error;
};

static void clear_input(gpointer data)
{
    QuernInput *self = data;
    for (guint i = 0; i < N_BUFFERS; i++)
        g_string_free(self->buffers[i].text, TRUE);
    g_async_queue_unref(self->vacant);
    g_async_queue_unref(self->filled);
    g_object_unref(self->closed);
    g_clear_error(&self->error);
    g_free(self->location);
}

/* Returns NULL once the consumer has gone. */
static Buffer *take_vacant(QuernInput *self)
{
    gpointer item = g_async_queue_pop(self->vacant);
    if (item == self)
        return NULL;
    Buffer *buffer = item;
    g_string_truncate(buffer->text, 0);
    return buffer;
}

static void deliver(QuernInput *self, Buffer *buffer, QuernInputStatus status)
{
    buffer->status = status;
    buffer->n_read = self->n_read;
    buffer->is_cut_off = self->error &&
                         !g_error_matches(self->error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED) &&
                         !g_error_matches(self->error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
    g_async_queue_push(self->filled, buffer);
}

static la_ssize_t read_raw(struct archive *archive, void *data, const void **bytes)
{
    QuernInput *self = data;
    *bytes = self->raw;
    if (self->error)
        return -1;
    gssize length =
        g_input_stream_read(self->stream, self->raw, READ_SIZE, self->closed, &self->error);
    self->n_read += (guint64)MAX(length, 0);
    return length;
}

static int open_archive(QuernInput *self, struct archive *archive)
{
    if (quern_location_is_stdin(self->location)) {
        self->stream = g_unix_input_stream_new(STDIN_FILENO, FALSE);
    } else {
        g_autoptr(GFile) file = quern_location_to_file(self->location);
        self->stream = G_INPUT_STREAM(g_file_read(file, self->closed, &self->error));
        if (!self->stream)
            return ARCHIVE_FATAL;
    }
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int status = archive_read_open(archive, self, NULL, read_raw, NULL);
    return status == ARCHIVE_OK ? archive_read_next_header(archive, &entry) : status;
}

static void deliver_ending(QuernInput *self, Buffer *buffer, struct archive *archive, int status)
{
    if (status == ARCHIVE_EOF && buffer->text->len > 0) {
        g_string_append_c(buffer->text, '\n');
        deliver(self, buffer, QUERN_INPUT_LINES);
        if (!(buffer = take_vacant(self)))
            return;
    }
    /* libarchive stops at padding after compressed data; the size must still add up. */
    const void *padding;
    while (status == ARCHIVE_EOF && archive_filter_count(archive) > 1 &&
           read_raw(archive, self, &padding) > 0)
        continue;
    if (self->error) {
        g_string_assign(buffer->text, quern_location_describe_error(self->error));
    } else if (status != ARCHIVE_EOF) {
        const char *detail = archive_error_string(archive);
        g_string_assign(buffer->text, _("the compressed data is cut or damaged"));
        if (detail)
            g_string_append_printf(buffer->text, " (%s)", detail);
    }
    deliver(self, buffer,
            status == ARCHIVE_EOF && !self->error ? QUERN_INPUT_END : QUERN_INPUT_FAILED);
}

static void pump_lines(QuernInput *self, struct archive *archive)
{
    int status = open_archive(self, archive);
    Buffer *buffer = take_vacant(self);
    while (buffer && status == ARCHIVE_OK) {
        const void *data;
        size_t length;
        la_int64_t offset;
        status = archive_read_data_block(archive, &data, &length, &offset);
        if (status != ARCHIVE_OK || length == 0)
            continue;

        const char *rest = data;
        const char *end = rest + length;
        const char *first_break = memchr(rest, '\n', length);
        if (buffer->text->len + (gsize)((first_break ? first_break : end) - rest) >
            QUERN_MAX_LINE_MIB << 20) {
            deliver(self, buffer, QUERN_INPUT_LINE_TOO_LONG);
            return;
        }
        if (first_break) {
            const char *last_break = memrchr(rest, '\n', length);
            g_string_append_len(buffer->text, rest, last_break + 1 - rest);
            deliver(self, buffer, QUERN_INPUT_LINES);
            buffer = take_vacant(self);
            rest = last_break + 1;
        }
        if (buffer)
            g_string_append_len(buffer->text, rest, end - rest);
    }
    if (buffer)
        deliver_ending(self, buffer, archive, status);
}

static gpointer read_in_thread(gpointer data)
{
    QuernInput *self = data;
    struct archive *archive = archive_read_new();
    self->raw = g_malloc(READ_SIZE);
    pump_lines(self, archive);
    archive_read_free(archive);
    g_free(self->raw);
    g_clear_object(&self->stream);
    g_atomic_rc_box_release_full(self, clear_input);
    return NULL;
}

QuernInput *quern_input_open(const char *location)
{
    QuernInput *self = g_atomic_rc_box_new0(QuernInput);
    self->location = g_strdup(location);
    self->closed = g_cancellable_new();
    self->vacant = g_async_queue_new();
    self->filled = g_async_queue_new();
    for (guint i = 0; i < N_BUFFERS; i++) {
        self->buffers[i].text = g_string_new(NULL);
        g_async_queue_push(self->vacant, &self->buffers[i]);
    }
    g_thread_unref(g_thread_new("quern-input", read_in_thread, g_atomic_rc_box_acquire(self)));
    return self;
}

QuernInputStatus quern_input_next(QuernInput *self, QuernInputBlock *block)
{
    if (self->lent)
        g_async_queue_push(self->vacant, self->lent);
    self->lent = g_async_queue_timeout_pop(self->filled, PATIENCE_US);
    if (!self->lent)
        return QUERN_INPUT_WAITING;
    block->text = block->cause = self->lent->text->str;
    block->length = self->lent->text->len;
    block->n_read = self->lent->n_read;
    block->is_cut_off = self->lent->is_cut_off;
    return self->lent->status;
}

void quern_input_close(QuernInput *self)
{
    g_cancellable_cancel(self->closed);
    g_async_queue_push_front(self->vacant, self);
    g_atomic_rc_box_release_full(self, clear_input);
}
