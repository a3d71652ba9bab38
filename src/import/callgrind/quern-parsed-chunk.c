#include "import/callgrind/quern-parsed-chunk.h"

#include "import/callgrind/quern-call-stretches.h"
#include "import/callgrind/quern-cost-stretches.h"

gpointer quern_parsed_chunk_make(gpointer old, const char *text, gsize length, QuernLayout layout)
{
    QuernParsedChunk *self = old ? old : g_new(QuernParsedChunk, 1);
    if (!old)
        *self = (QuernParsedChunk){.stretches = g_array_new(FALSE, FALSE, sizeof(QuernStretch)),
                                   .items = g_byte_array_new(),
                                   .sums = g_array_new(FALSE, FALSE, sizeof(gint64)),
                                   .sites = g_array_new(FALSE, FALSE, sizeof(QuernParsedSite))};
    self->layout = layout;
    g_array_set_size(self->stretches, 0);
    g_array_set_size(self->sums, 0);
    g_array_set_size(self->sites, 0);
    if (layout == 0 || length <= QUERN_STRETCH_MARGIN)
        return self;
    /* Nothing packs into more bytes than its text has. */
    g_byte_array_set_size(self->items, (guint)length + QUERN_STRETCH_MARGIN);
    (layout & QUERN_LAYOUT_BLOCK_PER_CALL ? quern_find_call_stretches : quern_find_cost_stretches)(
        self, text, text + length - QUERN_STRETCH_MARGIN);
    return self;
}

void quern_parsed_chunk_free(gpointer parsed)
{
    QuernParsedChunk *self = parsed;
    g_array_unref(self->stretches);
    g_byte_array_unref(self->items);
    g_array_unref(self->sums);
    g_array_unref(self->sites);
    g_free(self);
}
