/* The readers take turns at the source. Each then digests the piece that it has read, while that is
 * still in its processor's cache. */
#include "import/quern-input.h"

#include "io/quern-bytes.h"

enum {
    PIECE_SIZE = 256 * 1024,
    N_BUFFERS = 8,
    PATIENCE_US = 20 * 1000,
};

typedef struct {
    QuernInputStatus status;
    GString *text;
    guint64 n_read;
    gboolean is_cut_off;
    QuernDigest digest;
    gboolean is_being_digested; /* under @digesting */
} Buffer;

struct QuernInput {
    char *location;
    guint n_helpers;
    QuernLayout layout; /* atomic */
    GCancellable *closed;
    Buffer buffers[N_BUFFERS];
    GAsyncQueue *vacant;
    GAsyncQueue *filled;
    Buffer *lent; /* to the consumer */
    GMutex digesting;
    GCond digested;

    GMutex turn;       /* of a reader, for the rest */
    QuernBytes *bytes; /* NULL once there is no more to read */
    GString *open_line;
    gboolean has_ended; /* but for that line */
    guint n_readers;
};

static void clear_input(gpointer data)
{
    QuernInput *self = data;
    for (guint i = 0; i < N_BUFFERS; i++) {
        g_string_free(self->buffers[i].text, TRUE);
        quern_digest_clear(&self->buffers[i].digest);
    }
    g_string_free(self->open_line, TRUE);
    g_mutex_clear(&self->turn);
    g_mutex_clear(&self->digesting);
    g_cond_clear(&self->digested);
    g_async_queue_unref(self->vacant);
    g_async_queue_unref(self->filled);
    g_object_unref(self->closed);
    g_free(self->location);
}

static QuernInputStatus fill(QuernInput *self, GString *text)
{
    g_string_append_len(g_string_truncate(text, 0), self->open_line->str,
                        (gssize)self->open_line->len);
    g_string_truncate(self->open_line, 0);
    while (!self->has_ended) {
        /* So that the string, with its final zero, need not double. */
        gsize start = text->len;
        gsize size = PIECE_SIZE - 1 - MIN(start, PIECE_SIZE / 2);
        gssize length =
            quern_bytes_read(self->bytes, g_string_set_size(text, start + size)->str + start, size);
        if (length < 0) {
            g_autofree char *cause = quern_bytes_describe_failure(self->bytes);
            g_string_assign(text, cause);
            return QUERN_INPUT_FAILED;
        }
        const char *piece = g_string_truncate(text, start + (gsize)length)->str + start;
        const char *first_break = memchr(piece, '\n', (gsize)length);
        if ((first_break ? (gsize)(first_break - text->str) : text->len) > QUERN_MAX_LINE_MIB << 20)
            return QUERN_INPUT_LINE_TOO_LONG;
        if (first_break) {
            const char *rest = (const char *)memrchr(piece, '\n', (gsize)length) + 1;
            g_string_append_len(self->open_line, rest, piece + length - rest);
            g_string_truncate(text, (gsize)(rest - text->str));
            return QUERN_INPUT_LINES;
        }
        self->has_ended = length == 0;
    }
    if (text->len == 0)
        return QUERN_INPUT_END;
    g_string_append_c(text, '\n');
    return QUERN_INPUT_LINES;
}

static gpointer read_in_thread(gpointer data);

static void start_reader(QuernInput *self)
{
    self->n_readers++;
    g_thread_unref(g_thread_new("quern-input", read_in_thread, g_atomic_rc_box_acquire(self)));
}

/* Returns the buffer if it has lines, and NULL when the reader's work is done. */
static Buffer *take_turn(QuernInput *self)
{
    g_mutex_lock(&self->turn);
    gpointer item = self->bytes ? g_async_queue_pop(self->vacant) : self;
    Buffer *buffer = item == self ? NULL : item;
    QuernInputStatus status = buffer ? fill(self, buffer->text) : QUERN_INPUT_END;
    if (buffer) {
        buffer->status = status;
        buffer->n_read = quern_bytes_count(self->bytes);
        buffer->is_cut_off = quern_bytes_are_cut_off(self->bytes);
        buffer->digest.layout = 0;
        buffer->is_being_digested = status == QUERN_INPUT_LINES && self->n_helpers > 0;
        if (self->n_readers < self->n_helpers && buffer->n_read > PIECE_SIZE)
            start_reader(self);
        g_async_queue_push(self->filled, buffer);
    }
    if (status != QUERN_INPUT_LINES)
        g_clear_pointer(&self->bytes, quern_bytes_close);
    g_mutex_unlock(&self->turn);
    return status == QUERN_INPUT_LINES ? buffer : NULL;
}

static gpointer read_in_thread(gpointer data)
{
    QuernInput *self = data;
    g_mutex_lock(&self->turn);
    g_autofree char *location = g_steal_pointer(&self->location);
    if (location)
        self->bytes = quern_bytes_open(location, self->closed);
    g_mutex_unlock(&self->turn);
    for (Buffer *buffer; (buffer = take_turn(self));) {
        if (self->n_helpers == 0)
            continue;
        quern_digest_make(&buffer->digest, buffer->text->str, buffer->text->len,
                          (QuernLayout)g_atomic_int_get(&self->layout));
        g_mutex_lock(&self->digesting);
        buffer->is_being_digested = FALSE;
        g_cond_signal(&self->digested);
        g_mutex_unlock(&self->digesting);
    }
    g_atomic_rc_box_release_full(self, clear_input);
    return NULL;
}

QuernInput *quern_input_open(const char *location, guint n_helpers, QuernLayout layout)
{
    QuernInput *self = g_atomic_rc_box_new0(QuernInput);
    self->location = g_strdup(location);
    self->n_helpers = n_helpers;
    self->layout = layout;
    self->closed = g_cancellable_new();
    self->vacant = g_async_queue_new();
    self->filled = g_async_queue_new();
    self->open_line = g_string_new(NULL);
    g_mutex_init(&self->turn);
    g_mutex_init(&self->digesting);
    g_cond_init(&self->digested);
    for (guint i = 0; i < N_BUFFERS; i++) {
        self->buffers[i].text = g_string_new(NULL);
        quern_digest_init(&self->buffers[i].digest);
        g_async_queue_push(self->vacant, &self->buffers[i]);
    }
    start_reader(self);
    return self;
}

/* The first pieces of a file are read before its layout is known. */
static const QuernDigest *await_digest(QuernInput *self, Buffer *buffer, QuernLayout layout)
{
    g_mutex_lock(&self->digesting);
    while (buffer->is_being_digested)
        g_cond_wait(&self->digested, &self->digesting);
    g_mutex_unlock(&self->digesting);
    if (layout != 0 && layout != buffer->digest.layout)
        quern_digest_make(&buffer->digest, buffer->text->str, buffer->text->len, layout);
    return buffer->digest.layout != 0 ? &buffer->digest : NULL;
}

QuernInputStatus quern_input_next(QuernInput *self, QuernLayout layout, QuernInputBlock *block)
{
    if (layout != 0)
        g_atomic_int_set(&self->layout, layout);
    if (self->lent)
        g_async_queue_push_front(self->vacant, self->lent);
    Buffer *buffer = self->lent = g_async_queue_timeout_pop(self->filled, PATIENCE_US);
    if (!buffer)
        return QUERN_INPUT_WAITING;
    *block = (QuernInputBlock){
        .text = buffer->text->str,
        .length = buffer->text->len,
        .digest = buffer->status == QUERN_INPUT_LINES ? await_digest(self, buffer, layout) : NULL,
        .n_read = buffer->n_read,
        .cause = buffer->text->str,
        .is_cut_off = buffer->is_cut_off};
    return buffer->status;
}

void quern_input_close(QuernInput *self)
{
    g_cancellable_cancel(self->closed);
    g_async_queue_push_front(self->vacant, self);
    g_atomic_rc_box_release_full(self, clear_input);
}
