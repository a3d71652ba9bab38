#include "import/callgrind/quern-digest.h"

void quern_digest_init(QuernDigest *self)
{
    *self = (QuernDigest){.stretches = g_array_new(FALSE, FALSE, sizeof(QuernStretch)),
                          .items = g_byte_array_new(),
                          .sums = g_array_new(FALSE, FALSE, sizeof(gint64)),
                          .sites = g_array_new(FALSE, FALSE, sizeof(QuernDigestSite))};
}

void quern_digest_clear(QuernDigest *self)
{
    g_array_unref(self->stretches);
    g_byte_array_unref(self->items);
    g_array_unref(self->sums);
    g_array_unref(self->sites);
}

void quern_digest_make(QuernDigest *self, const char *text, gsize length, QuernLayout layout)
{
    self->layout = layout;
    g_array_set_size(self->stretches, 0);
    g_array_set_size(self->sums, 0);
    g_array_set_size(self->sites, 0);
    if (layout == 0 || length <= QUERN_DIGEST_MARGIN)
        return;
    /* Nothing packs into more bytes than its text has. */
    g_byte_array_set_size(self->items, (guint)length + QUERN_DIGEST_MARGIN);
    (layout & QUERN_LAYOUT_BLOCK_PER_CALL ? quern_digest_calls : quern_digest_costs)(
        self, text, text + length - QUERN_DIGEST_MARGIN);
}
