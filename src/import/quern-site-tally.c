#include "import/quern-site-tally.h"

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

void quern_tallied_site_write(const QuernTalliedSite *site, const gint64 *values, guint width,
                              QuernSiteWriter *writer)
{
    QuernPosition at = {site->address, site->line, site->file};
    if (site->node != writer->node)
        quern_site_writer_begin_run(writer, site->node);
    if (site->callee == QUERN_NONE)
        quern_site_writer_add(writer, QUERN_SITE_COST, &at, values + QUERN_CALL_COSTS, width);
    else
        quern_site_writer_add(writer, QUERN_SITE_CALL, &at, values, QUERN_CALL_COSTS + width);
}

void quern_site_tally_pack(const QuernSiteTally *self, QuernSiteWriter *writer)
{
    for (guint32 item = 0; item < self->sites->len; item++)
        quern_tallied_site_write(&g_array_index(self->sites, QuernTalliedSite, item),
                                 quern_site_tally_get_values(self, item),
                                 self->stride - QUERN_CALL_COSTS, writer);
}
