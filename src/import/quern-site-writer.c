#include "import/quern-site-writer.h"

enum {
    BUFFER_SIZE = 128 * 1024
};

void quern_site_writer_init(QuernSiteWriter *self, QuernArena *arena)
{
    *self = (QuernSiteWriter){.arena = arena,
                              .at.file = QUERN_NONE,
                              .runs = g_array_new(FALSE, FALSE, sizeof(QuernSiteRun))};
}

void quern_site_writer_clear(QuernSiteWriter *self)
{
    g_clear_pointer(&self->runs, g_array_unref);
    g_clear_pointer(&self->buffer, g_free);
}

void quern_site_writer_begin_run(QuernSiteWriter *self, guint32 node)
{
    if (self->cursor != self->run_start) {
        QuernSiteRun run = {self->run_start, (guint32)(self->cursor - self->run_start), self->node};
        g_array_append_val(self->runs, run);
        self->n_pending++;
    }
    self->run_start = self->cursor;
    self->node = node;
    self->at = (QuernPosition){.file = QUERN_NONE};
}

void quern_site_writer_flush(QuernSiteWriter *self)
{
    quern_site_writer_begin_run(self, self->node);
    if (self->cursor == self->buffer)
        return;
    const guint8 *kept =
        quern_arena_add_mapped(self->arena, self->buffer, (gsize)(self->cursor - self->buffer));
    for (; self->n_pending > 0; self->n_pending--) {
        QuernSiteRun *run =
            &g_array_index(self->runs, QuernSiteRun, self->runs->len - self->n_pending);
        run->bytes = kept + ((const guint8 *)run->bytes - self->buffer);
    }
    self->cursor = self->run_start = self->buffer;
}

QuernSiteRun *quern_site_writer_steal_runs(QuernSiteWriter *self, guint32 *n_runs)
{
    quern_site_writer_flush(self);
    *n_runs = self->runs->len;
    return quern_array_steal_items(self->runs);
}

void quern_site_writer_prepare(QuernSiteWriter *self, guint32 file)
{
    if (!self->buffer) {
        self->cursor = self->run_start = self->buffer = g_malloc(BUFFER_SIZE);
        self->limit = self->buffer + BUFFER_SIZE - QUERN_SITE_MAX_BYTES;
    } else if (self->cursor >= self->limit) {
        quern_site_writer_flush(self);
    }
    if (file != self->at.file) {
        *self->cursor++ = QUERN_SITE_FILE | 1 << QUERN_SITE_COUNT_SHIFT;
        if (self->has_addresses)
            *self->cursor++ = 0;
        self->cursor = quern_write_varint(self->cursor, (guint32)(file + 1));
        self->at.file = file;
    }
}
