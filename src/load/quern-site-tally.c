#include "load/quern-site-tally.h"

void quern_site_tally_init(QuernSiteTally *self, guint width)
{
    self->stride = QUERN_CALL_COSTS + width;
    self->sites = g_array_new(FALSE, FALSE, sizeof(QuernTalliedSite));
    self->values = g_array_new(FALSE, TRUE, self->stride * sizeof(gint64));
    quern_index_init(&self->index);
}

void quern_site_tally_clear(QuernSiteTally *self)
{
    g_array_unref(self->sites);
    g_array_unref(self->values);
    quern_index_clear(&self->index);
}

guint32 quern_site_tally_append(QuernSiteTally *self, const QuernTalliedSite *site, guint32 hash)
{
    guint32 item = self->sites->len;
    g_array_append_vals(self->sites, site, 1);
    g_array_set_size(self->values, item + 1);
    g_array_index(self->values, gint64, (gsize)item * self->stride + QUERN_CALL_CALLEE) =
        site->callee;
    quern_index_add(&self->index, hash, item);
    return item;
}

void quern_site_tally_pack(const QuernSiteTally *self, QuernSiteWriter *writer)
{
    for (guint32 item = 0; item < self->sites->len; item++) {
        const QuernTalliedSite *site = &g_array_index(self->sites, QuernTalliedSite, item);
        const gint64 *values = &g_array_index(self->values, gint64, (gsize)item * self->stride);
        QuernPosition at = {site->address, site->line, site->file};
        if (site->node != writer->node)
            quern_site_writer_begin_run(writer, site->node);
        if (site->callee == QUERN_NONE)
            quern_site_writer_add(writer, QUERN_SITE_COST, &at, values + QUERN_CALL_COSTS,
                                  self->stride - QUERN_CALL_COSTS);
        else
            quern_site_writer_add(writer, QUERN_SITE_CALL, &at, values, self->stride);
    }
}
