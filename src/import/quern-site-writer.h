/* Packs sites into runs, in the form that quern-sites.h describes. */
#pragma once

#include "base/quern-arena.h"
#include "profile/quern-sites.h"

/* A FILE record and the longest record after it. */
enum {
    QUERN_SITE_MAX_BYTES = 16 + 2 + QUERN_MAX_VARINT_BYTES * (2 + QUERN_SITE_MAX_VALUES)
};

typedef struct {
    QuernArena *arena; /* borrowed */
    guint8 *buffer;
    guint8 *cursor;
    guint8 *limit; /* past this, a record might not fit */
    guint8 *run_start;
    guint32 node;
    gboolean has_addresses;
    QuernPosition at;
    GArray *runs;
    guint n_pending; /* the last of those, which are still in the buffer */
} QuernSiteWriter;

void quern_site_writer_init(QuernSiteWriter *self, QuernArena *arena);
void quern_site_writer_clear(QuernSiteWriter *self);

/* Ends the current run. What follows belongs to @node. */
void quern_site_writer_begin_run(QuernSiteWriter *self, guint32 node);
/* Ends the current run, and moves all to the arena. */
void quern_site_writer_flush(QuernSiteWriter *self);
QuernSiteRun *quern_site_writer_steal_runs(QuernSiteWriter *self, guint32 *n_runs);
/* Makes room for a record, and switches to @file. */
void quern_site_writer_prepare(QuernSiteWriter *self, guint32 file);

QUERN_HOT_INLINE guint8 quern_make_site_head(QuernSiteKind kind, guint64 line_step, guint n_values)
{
    return (guint8)(kind | (line_step ? QUERN_SITE_LINE_MOVES : 0) |
                    MIN(n_values, QUERN_SITE_LONG_COUNT) << QUERN_SITE_COUNT_SHIFT);
}

QUERN_HOT_INLINE guint8 *quern_write_steps(guint8 *out, gboolean has_addresses,
                                           guint64 address_step, guint64 line_step)
{
    if (has_addresses)
        out = quern_write_varint(out, quern_zigzag(address_step));
    return line_step ? quern_write_varint(out, quern_zigzag(line_step)) : out;
}

QUERN_HOT_INLINE void quern_site_writer_add(QuernSiteWriter *self, QuernSiteKind kind,
                                            const QuernPosition *at, const gint64 *values,
                                            guint n_values)
{
    if (G_UNLIKELY(self->cursor >= self->limit || at->file != self->at.file))
        quern_site_writer_prepare(self, at->file);

    guint8 *out = self->cursor;
    guint64 address_step = at->address - self->at.address;
    guint64 line_step = at->line - self->at.line;
    gboolean has_addresses = self->has_addresses;
    self->at.address = at->address;
    self->at.line = at->line;

    *out++ = quern_make_site_head(kind, line_step, n_values);
    if (G_UNLIKELY(n_values >= QUERN_SITE_LONG_COUNT))
        *out++ = (guint8)n_values;
    out = quern_write_steps(out, has_addresses, address_step, line_step);
    for (guint i = 0; i < n_values; i++)
        out = quern_write_varint(out, (guint64)values[i]);
    self->cursor = out;
}

/* Records that go on from the writer's position to @end, in its file. There is room for them. */
QUERN_HOT_INLINE void quern_site_writer_add_packed(QuernSiteWriter *self, const guint8 *bytes,
                                                   gsize length, const QuernPosition *end)
{
    self->cursor = mempcpy(self->cursor, bytes, length);
    self->at = *end;
}
