#include "import/quern-far-reply.h"

#include "import/quern-far-protocol.h"

#include <zstd.h>

enum {
    MAX_LINE = 100
};

#define MAX_SIZE ((guint64)4 << 30)

void quern_far_reply_init(QuernFarReply *self, QuernFarProgressFunc on_progress, gpointer user_data)
{
    *self = (QuernFarReply){on_progress, user_data, .line = g_string_new(NULL),
                            .bytes = g_string_new(NULL)};
}

void quern_far_reply_clear(QuernFarReply *self)
{
    g_string_free(self->line, TRUE);
    ZSTD_freeDStream(self->stream);
    if (self->bytes)
        g_string_free(self->bytes, TRUE);
}

static void take_line(QuernFarReply *self, const char *line)
{
    char *rest = strchrnul(line, ' ');
    guint64 number = g_ascii_strtoull(rest, &rest, 10);
    if (!self->is_greeted) {
        self->is_garbled = !(self->is_greeted = g_str_equal(line, QUERN_FAR_GREETING));
    } else if (g_str_has_prefix(line, "read ") && self->on_progress) {
        self->on_progress(number, self->user_data);
    } else if (g_str_has_prefix(line, "stored ")) {
        self->is_stored = TRUE;
        self->start = number;
        self->token = g_ascii_strtoull(rest, NULL, 10);
    } else if (g_str_has_prefix(line, "details ")) {
        self->n_details = number;
    } else if (g_str_has_prefix(line, "bytes ") && number <= MAX_SIZE) {
        self->size = number;
        self->stream = ZSTD_createDStream();
    } else {
        self->is_garbled = TRUE;
    }
}

/* Memory follows what has really come, not what was announced. */
static void take_packed(QuernFarReply *self, const char *bytes, gsize length)
{
    ZSTD_inBuffer in = {bytes, length, 0};
    for (gboolean is_full = TRUE; !self->is_garbled && (is_full || in.pos < in.size);) {
        gsize start = self->bytes->len;
        ZSTD_outBuffer out = {g_string_set_size(self->bytes, start + ZSTD_DStreamOutSize())->str +
                                  start,
                              ZSTD_DStreamOutSize(), 0};
        gsize result = ZSTD_decompressStream(self->stream, &out, &in);
        g_string_truncate(self->bytes, start + out.pos);
        self->is_garbled = ZSTD_isError(result) || self->bytes->len > self->size;
        is_full = out.pos == out.size;
    }
}

void quern_far_reply_feed(QuernFarReply *self, const char *bytes, gsize length)
{
    for (; length > 0 && !self->stream && !self->is_garbled; bytes++, length--) {
        if (*bytes == '\n') {
            take_line(self, self->line->str);
            g_string_truncate(self->line, 0);
        } else {
            self->is_garbled = g_string_append_c(self->line, *bytes)->len > MAX_LINE;
        }
    }
    if (self->stream)
        take_packed(self, bytes, length);
}

GBytes *quern_far_reply_steal_bytes(QuernFarReply *self)
{
    return self->stream && !self->is_garbled && self->bytes->len == self->size
               ? g_string_free_to_bytes(g_steal_pointer(&self->bytes))
               : NULL;
}
