#include "import/quern-site-writer.h"

enum {
    SLAB_SIZE = 32 * 1024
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
}

void quern_site_writer_begin_run(QuernSiteWriter *self, guint32 node)
{
    if (self->cursor != self->run_start) {
        QuernSiteRun run = {self->run_start, (guint32)(self->cursor - self->run_start), self->node};
        g_array_append_val(self->runs, run);
    }
    self->run_start = self->cursor;
    self->node = node;
    self->at = (QuernPosition){.file = QUERN_NONE};
}

void quern_site_writer_prepare(QuernSiteWriter *self, guint32 file)
{
    if (self->cursor >= self->limit) {
        quern_site_writer_begin_run(self, self->node);
        self->cursor = self->run_start = quern_arena_alloc(self->arena, SLAB_SIZE);
        self->limit = self->cursor + SLAB_SIZE - QUERN_SITE_MAX_BYTES;
    }
    if (file != self->at.file) {
        *self->cursor++ = QUERN_SITE_FILE | 1 << QUERN_SITE_COUNT_SHIFT;
        if (self->has_addresses)
            *self->cursor++ = 0;
        self->cursor = quern_write_varint(self->cursor, (guint32)(file + 1));
        self->at.file = file;
    }
}
