#include "import/callgrind/quern-parser-private.h"
#include "import/quern-foreign.h"
#include "import/quern-input.h"

enum {
    LOOKAHEAD = 3,
    CACHE_LINE = 64,
};

QuernParser *quern_parser_new(QuernBuilder *builder, const char *source)
{
    QuernParser *self = g_new0(QuernParser, 1);
    self->builder = builder;
    self->header.source = quern_builder_keep_text(builder, source, strlen(source));
    self->header.has_lines = TRUE;
    self->header.producer = quern_producer_detect(&self->clues);
    self->declared_events = g_array_new(FALSE, FALSE, sizeof(QuernEvent));
    self->head = g_string_new(NULL);
    memset(self->warnings, 0xff, sizeof self->warnings);
    for (guint i = 0; i < QUERN_N_NAME_TABLES; i++)
        quern_id_table_init(&self->ids[i]);
    quern_parser_reset_body(self);
    return self;
}

void quern_parser_free(QuernParser *self)
{
    for (guint i = 0; i < QUERN_N_NAME_TABLES; i++)
        quern_id_table_clear(&self->ids[i]);
    g_array_unref(self->declared_events);
    g_string_free(self->head, TRUE);
    if (self->open_command)
        g_string_free(self->open_command, TRUE);
    g_clear_error(&self->error);
    g_free(self);
}

void quern_parser_refuse_pid(QuernParser *self, guint64 pid)
{
    self->refused_pid = pid;
}

static gboolean propagate_error(QuernParser *self, GError **error)
{
    g_propagate_error(error, g_steal_pointer(&self->error));
    return FALSE;
}

static void remember_head(QuernParser *self, const char *text, gsize length)
{
    g_string_append_len(self->head, text,
                        (gssize)MIN(length, QUERN_FOREIGN_HEAD_SIZE - self->head->len));
}

QUERN_HOT_INLINE void prefetch(const char *text, const QuernDigest *digest,
                               const QuernStretch *stretch)
{
    for (guint offset = 0; offset <= CACHE_LINE; offset += CACHE_LINE) {
        __builtin_prefetch(text + stretch->end + offset);
        __builtin_prefetch(digest->items->data + stretch->first + offset);
    }
}

gboolean quern_parser_feed(QuernParser *self, const char *text, gsize length,
                           const QuernDigest *digest, GError **error)
{
    remember_head(self, text, length);
    const char *line = text;
    for (guint i = 0; digest && i < digest->stretches->len; i++) {
        const QuernStretch *stretch = &g_array_index(digest->stretches, QuernStretch, i);
        /* All of this was last in another processor's cache. */
        if (i + LOOKAHEAD < digest->stretches->len)
            prefetch(text, digest, stretch + LOOKAHEAD);
        line = quern_parser_read_lines(self, line, text + stretch->start);
        if (line && quern_parser_take_stretch(self, digest, stretch))
            line = text + stretch->end;
        if (G_UNLIKELY(!line || self->error))
            return propagate_error(self, error);
    }
    return quern_parser_read_lines(self, line, text + length) || propagate_error(self, error);
}

gboolean quern_parser_refuse_long_line(QuernParser *self, const char *text, gsize length,
                                       GError **error)
{
    g_autofree char *cause =
        g_strdup_printf(_("this line is longer than the limit of %d MiB"), QUERN_MAX_LINE_MIB);
    remember_head(self, text, length);
    self->line++;
    if (self->header.width == 0)
        quern_parser_fail_foreign(self, cause);
    else
        quern_parser_fail(self, QUERN_LOAD_ERROR_LIMIT, "%s", cause);
    return propagate_error(self, error);
}

gboolean quern_parser_finish(QuernParser *self, const char *interruption, GError **error)
{
    if (self->header.width == 0) {
        if (interruption)
            return quern_load_error_set(error, QUERN_LOAD_ERROR_UNREADABLE, self->header.source, 0,
                                        "%s", interruption);
        if (self->line == 0)
            return quern_load_error_set(error, QUERN_LOAD_ERROR_EMPTY, self->header.source, 0, "%s",
                                        _("the file is empty. The profiled program may still be "
                                          "running, or was killed before it wrote its profile"));
        quern_parser_fail_foreign(self, NULL);
        return propagate_error(self, error);
    }
    if ((self->part || self->header_is_fresh || interruption) &&
        !quern_parser_close_part(self, interruption))
        return propagate_error(self, error);
    return TRUE;
}
