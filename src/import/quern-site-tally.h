/* Sums the sites of functions whose blocks repeat, as Xdebug's do for every call, so that memory
 * follows the number of distinct sites and not the length of the file. */
#pragma once

#include "base/quern-index.h"
#include "import/quern-site-writer.h"

typedef struct {
    guint64 address;
    guint64 line;
    guint32 file;
    guint32 node;
    guint32 callee; /* QUERN_NONE for self cost */
} QuernTalliedSite;

typedef struct {
    guint stride; /* the values of a packed call */
    GArray *sites;
    GArray *values;
    QuernIndex index;
} QuernSiteTally;

void quern_site_tally_init(QuernSiteTally *self, guint width);
void quern_site_tally_clear(QuernSiteTally *self);
guint32 quern_site_tally_append(QuernSiteTally *self, const QuernTalliedSite *site, guint32 hash);
void quern_site_tally_pack(const QuernSiteTally *self, QuernSiteWriter *writer);
/* @values are those of a packed call with @width costs, whatever the site is. */
void quern_tallied_site_write(const QuernTalliedSite *site, const gint64 *values, guint width,
                              QuernSiteWriter *writer);

static inline gint64 *quern_site_tally_get_values(const QuernSiteTally *self, guint32 item)
{
    return &g_array_index(self->values, gint64, (gsize)item * self->stride);
}

QUERN_HOT_INLINE gboolean quern_site_tally_matches(gconstpointer items, guint32 item,
                                                   gconstpointer key)
{
    const QuernTalliedSite *a = (const QuernTalliedSite *)items + item;
    const QuernTalliedSite *b = key;
    return a->node == b->node && a->callee == b->callee && a->line == b->line &&
           a->file == b->file && a->address == b->address;
}

/* Returns the site's index. */
QUERN_HOT_INLINE guint32 quern_site_tally_add(QuernSiteTally *self, const QuernTalliedSite *site,
                                              gint64 count, const gint64 *costs, guint n_costs)
{
    guint32 hash =
        quern_hash_pair((guint64)site->node << 32 | site->callee,
                        site->address + (site->line << 24) + ((guint64)site->file << 48));
    guint32 item =
        quern_index_find(&self->index, hash, quern_site_tally_matches, self->sites->data, site);
    if (G_UNLIKELY(item == QUERN_NONE))
        item = quern_site_tally_append(self, site, hash);
    gint64 *values = quern_site_tally_get_values(self, item);
    values[QUERN_CALL_COUNT] = quern_add_saturated(values[QUERN_CALL_COUNT], count);
    for (guint i = 0; i < n_costs; i++)
        values[QUERN_CALL_COSTS + i] = quern_add_saturated(values[QUERN_CALL_COSTS + i], costs[i]);
    return item;
}
