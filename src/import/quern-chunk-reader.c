/* The threads take turns at the file. Each then parses ahead in the chunk that it has read, while
 * that is still in its processor's cache. */
#include "import/quern-chunk-reader.h"

#include "io/quern-bytes.h"

enum {
    CHUNK_SIZE = 256 * 1024,
    N_BUFFERS = 8,
    N_SPARE_BUFFERS = 5, /* beside one for each helper */
    PATIENCE_US = 20 * 1000,
};

typedef struct {
    QuernChunk chunk;
    gpointer parsed;
    guint hint;               /* that @parsed was made with; 0 if it is of an earlier chunk */
    gboolean is_being_parsed; /* under @parsing */
} Buffer;

struct QuernChunkReader {
    char *location;
    guint n_helpers;
    const QuernImporter *likely;
    gboolean takes_only_first;
    guint hint; /* atomic */
    GCancellable *closed;
    Buffer buffers[N_BUFFERS];
    GAsyncQueue *vacant;
    GAsyncQueue *filled;
    Buffer *lent; /* to the consumer */
    GMutex parsing;
    GCond parsed;

    GMutex turn;       /* of a thread, for the rest */
    QuernBytes *bytes; /* NULL once there is no more to read */
    const QuernImporter *importer;
    GString *open_line;
    gboolean has_ended; /* but for that line */
    gboolean has_failed;
    guint n_threads;
};

static void clear_reader(gpointer data)
{
    QuernChunkReader *self = data;
    for (guint i = 0; i < N_BUFFERS; i++) {
        g_string_free(self->buffers[i].chunk.bytes, TRUE);
        if (self->buffers[i].parsed)
            self->importer->free_parsed(self->buffers[i].parsed);
    }
    g_string_free(self->open_line, TRUE);
    g_mutex_clear(&self->turn);
    g_mutex_clear(&self->parsing);
    g_cond_clear(&self->parsed);
    g_async_queue_unref(self->vacant);
    g_async_queue_unref(self->filled);
    g_object_unref(self->closed);
    g_free(self->location);
}

static void read_more(QuernChunkReader *self, GString *text)
{
    /* So that the string, with its final zero, need not double. */
    gsize start = text->len;
    gsize size = CHUNK_SIZE - 1 - MIN(start, CHUNK_SIZE / 2);
    gssize length =
        quern_bytes_read(self->bytes, g_string_set_size(text, start + size)->str + start, size);
    g_string_truncate(text, start + (gsize)MAX(length, 0));
    self->has_ended = length <= 0;
    self->has_failed = length < 0;
}

static const QuernImporter *recognize(QuernChunkReader *self, GString *head)
{
    while (!self->has_ended && head->len < QUERN_HEAD_SIZE) {
        read_more(self, head);
        for (guint i = 0; quern_importers[i] && (i == 0 || !self->takes_only_first); i++)
            if (quern_importers[i]->recognizes(head->str, head->len))
                return quern_importers[i];
    }
    return quern_importers[0];
}

static const QuernImporter *read_head(QuernChunkReader *self, GString *head)
{
    const QuernImporter *importer = recognize(self, head);
    if (!importer->convert)
        return importer;
    importer = importer->convert(self->bytes, head);
    g_string_truncate(head, 0);
    self->has_ended = FALSE;
    importer = importer ? importer : recognize(self, head);
    return importer->convert ? quern_importers[0] : importer;
}

static QuernChunkKind fill(QuernChunkReader *self, GString *text)
{
    g_string_append_len(g_string_truncate(text, 0), self->open_line->str,
                        (gssize)self->open_line->len);
    g_string_truncate(self->open_line, 0);
    if (!self->importer && (self->importer = read_head(self, text)) != self->likely)
        g_atomic_int_set(&self->hint, 0);
    for (gsize seen = 0;; seen = text->len, read_more(self, text)) {
        if (!self->importer->refuse_long_line && text->len > 0)
            return QUERN_CHUNK_BYTES;
        const char *first_break =
            text->len > seen ? memchr(text->str + seen, '\n', text->len - seen) : NULL;
        if ((first_break ? (gsize)(first_break - text->str) : text->len) > QUERN_MAX_LINE_MIB << 20)
            return QUERN_CHUNK_LINE_TOO_LONG;
        if (first_break) {
            const char *rest = (const char *)memrchr(text->str, '\n', text->len) + 1;
            g_string_append_len(self->open_line, rest, text->str + text->len - rest);
            g_string_truncate(text, (gsize)(rest - text->str));
            return QUERN_CHUNK_BYTES;
        }
        if (self->has_ended)
            break;
    }
    if (self->has_failed)
        return quern_bytes_explain_failure(self->bytes, text) ? QUERN_CHUNK_CUT_OFF
                                                              : QUERN_CHUNK_FAILED;
    if (text->len == 0)
        return QUERN_CHUNK_END;
    g_string_append_c(text, '\n');
    return QUERN_CHUNK_BYTES;
}

static gpointer read_in_thread(gpointer data);

static void start_thread(QuernChunkReader *self)
{
    self->n_threads++;
    g_thread_unref(g_thread_new("quern-read", read_in_thread, g_atomic_rc_box_acquire(self)));
}

/* Returns the buffer if it has bytes, and NULL when the thread's work is done. */
static Buffer *take_turn(QuernChunkReader *self)
{
    g_mutex_lock(&self->turn);
    gpointer item = self->bytes ? g_async_queue_pop(self->vacant) : self;
    Buffer *buffer = item == self ? NULL : item;
    QuernChunkKind kind = buffer ? fill(self, buffer->chunk.bytes) : QUERN_CHUNK_END;
    if (buffer) {
        buffer->chunk = (QuernChunk){kind, self->importer, buffer->chunk.bytes, NULL,
                                     quern_bytes_count(self->bytes)};
        buffer->hint = 0;
        buffer->is_being_parsed = kind == QUERN_CHUNK_BYTES && self->n_helpers > 0;
        if (self->n_threads < self->n_helpers && buffer->chunk.n_read > CHUNK_SIZE)
            start_thread(self);
        g_async_queue_push(self->filled, buffer);
    }
    if (kind != QUERN_CHUNK_BYTES)
        g_clear_pointer(&self->bytes, quern_bytes_close);
    g_mutex_unlock(&self->turn);
    return kind == QUERN_CHUNK_BYTES ? buffer : NULL;
}

static void parse_ahead(Buffer *buffer, guint hint)
{
    QuernChunk *chunk = &buffer->chunk;
    if (hint == 0 || hint == buffer->hint)
        return;
    buffer->parsed =
        chunk->importer->parse_ahead(buffer->parsed, chunk->bytes->str, chunk->bytes->len, hint);
    buffer->hint = hint;
    chunk->parsed = buffer->parsed;
}

static gpointer read_in_thread(gpointer data)
{
    QuernChunkReader *self = data;
    g_mutex_lock(&self->turn);
    g_autofree char *location = g_steal_pointer(&self->location);
    if (location)
        self->bytes = quern_bytes_open(location, self->closed);
    g_mutex_unlock(&self->turn);
    for (Buffer *buffer; (buffer = take_turn(self));) {
        if (self->n_helpers == 0)
            continue;
        parse_ahead(buffer, (guint)g_atomic_int_get(&self->hint));
        g_mutex_lock(&self->parsing);
        buffer->is_being_parsed = FALSE;
        g_cond_signal(&self->parsed);
        g_mutex_unlock(&self->parsing);
    }
    g_atomic_rc_box_release_full(self, clear_reader);
    return NULL;
}

QuernChunkReader *quern_chunk_reader_open(const char *location, guint n_helpers,
                                          const QuernImporter *likely, guint hint,
                                          gboolean takes_only_first)
{
    QuernChunkReader *self = g_atomic_rc_box_new0(QuernChunkReader);
    self->location = g_strdup(location);
    self->n_helpers = n_helpers;
    self->likely = likely;
    self->takes_only_first = takes_only_first;
    self->hint = hint;
    self->closed = g_cancellable_new();
    self->vacant = g_async_queue_new();
    self->filled = g_async_queue_new();
    self->open_line = g_string_new(NULL);
    g_mutex_init(&self->turn);
    g_mutex_init(&self->parsing);
    g_cond_init(&self->parsed);
    for (guint i = 0; i < N_BUFFERS; i++) {
        self->buffers[i].chunk.bytes = g_string_new(NULL);
        if (i < n_helpers + N_SPARE_BUFFERS)
            g_async_queue_push(self->vacant, &self->buffers[i]);
    }
    start_thread(self);
    return self;
}

const QuernChunk *quern_chunk_reader_next(QuernChunkReader *self, guint hint)
{
    g_return_val_if_fail(!self->lent || self->lent->chunk.kind == QUERN_CHUNK_BYTES, NULL);
    if (hint != 0)
        g_atomic_int_set(&self->hint, hint);
    if (self->lent)
        g_async_queue_push_front(self->vacant, self->lent);
    Buffer *buffer = self->lent = g_async_queue_timeout_pop(self->filled, PATIENCE_US);
    if (!buffer)
        return NULL;
    g_mutex_lock(&self->parsing);
    while (buffer->is_being_parsed)
        g_cond_wait(&self->parsed, &self->parsing);
    g_mutex_unlock(&self->parsing);
    /* The first chunks of a file are read before its hint is known. */
    if (buffer->chunk.kind == QUERN_CHUNK_BYTES)
        parse_ahead(buffer, hint);
    return &buffer->chunk;
}

void quern_chunk_reader_close(QuernChunkReader *self)
{
    g_cancellable_cancel(self->closed);
    g_async_queue_push_front(self->vacant, self);
    g_atomic_rc_box_release_full(self, clear_reader);
}
