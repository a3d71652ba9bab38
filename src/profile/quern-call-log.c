#include "profile/quern-call-log.h"

enum {
    BUFFER_SIZE = QUERN_CALL_LOG_CHUNK + (2 + QUERN_MAX_EVENTS) * QUERN_MAX_VARINT_BYTES
};

QuernCallLog *quern_call_log_new(QuernArena *arena, guint width)
{
    g_return_val_if_fail(width <= QUERN_MAX_EVENTS, NULL);
    QuernCallLog *self = g_new(QuernCallLog, 1);
    guint8 *pending = g_malloc(BUFFER_SIZE);
    *self = (QuernCallLog){arena, width, g_array_new(FALSE, FALSE, sizeof(QuernColdBytes)), pending,
                           .cursor = pending};
    return self;
}

void quern_call_log_free(QuernCallLog *self)
{
    g_array_unref(self->chunks);
    g_free(self->pending);
    g_free(self);
}

void quern_call_log_flush(QuernCallLog *self)
{
    QuernColdBytes chunk =
        quern_arena_add_cold(self->arena, self->pending, (gsize)(self->cursor - self->pending));
    g_array_append_val(self->chunks, chunk);
    self->cursor = self->pending;
}

void quern_call_log_close(QuernCallLog *self)
{
    g_return_if_fail(self->pending);
    if (self->cursor > self->pending)
        quern_call_log_flush(self);
    g_clear_pointer(&self->pending, g_free);
}

/* A number ends with its only byte below 0x80, so numbers can be found from behind. */
static const guint8 *find_record_before(const guint8 *start, const guint8 *end, guint n_numbers)
{
    for (guint i = 0; i < n_numbers && end > start; i++)
        for (end--; end > start && end[-1] >= 0x80;)
            end--;
    return end;
}

void quern_call_log_replay(const QuernCallLog *self, QuernLoggedCallFunc func, gpointer user_data)
{
    g_return_if_fail(!self->pending);
    if (self->fetch && !(self = self->fetch(self->holder)))
        return;
    g_autofree guint8 *bytes = g_malloc0(BUFFER_SIZE);
    QuernLoggedCall call = {0};
    for (guint index = self->chunks->len; index-- > 0;) {
        const QuernColdBytes *chunk = &g_array_index(self->chunks, QuernColdBytes, index);
        if (!quern_cold_bytes_read(chunk, bytes))
            return;
        for (const guint8 *end = bytes + chunk->length; end > bytes;) {
            const guint8 *cursor = end = find_record_before(bytes, end, 2 + self->width);
            call.block = (guint32)quern_read_varint(&cursor);
            call.n_callees = quern_read_varint(&cursor);
            for (guint i = 0; i < self->width; i++)
                call.costs[i] = (gint64)quern_unzigzag(quern_read_varint(&cursor));
            func(&call, user_data);
        }
    }
}
