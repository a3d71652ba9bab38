/* Sums the costs of the part that is being read. */
#pragma once

#include "import/quern-call-sums.h"
#include "import/quern-site-tally.h"

/* Completes @part, or a snapshot of it, and writes the sites of @tally. */
typedef void (*QuernPackFunc)(QuernPart *part, const QuernSiteTally *tally, QuernSiteWriter *writer,
                              gpointer data);

typedef struct {
    QuernPartHeader header;
    /* By column, and including the parts before, so that no sum of parts can overflow. */
    gint64 grand_totals[QUERN_MAX_EVENTS];
    gint64 earlier_totals[QUERN_MAX_EVENTS];
    gint64 summary[QUERN_MAX_EVENTS]; /* as the header claims */

    GArray *block_nodes;
    GArray *block_visits;
    QuernPackedCosts *self_costs; /* but for the current block */
    GArray *first_calls;          /* by block: where the calls of its first visit start */
    GArray *block_of_node;        /* borrowed */
    QuernCallSums calls;
    QuernSiteWriter *writer; /* borrowed */
    QuernSiteTally tally;
    QuernPackFunc pack; /* NULL, or set before the first block; then all sites are tallied */
    gpointer pack_data;
    gboolean omits_lines; /* see quern-omissions.h */

    guint32 block; /* the current one, or QUERN_NONE */
    guint32 node;
    gint64 node_costs[QUERN_MAX_EVENTS];
    gboolean tallying;
    guint32 pair; /* of the latest call */
    guint32 site; /* the same, if it was tallied */
} QuernPartBuilder;

/* @earlier_totals is by event. @block_of_node is all QUERN_NONE, and is so again in the end. */
QuernPartBuilder *quern_part_builder_new(const QuernPartHeader *header,
                                         const gint64 *earlier_totals, QuernSiteWriter *writer,
                                         GArray *block_of_node);
void quern_part_builder_free(QuernPartBuilder *self);

/* Makes the sums of @node the current ones, and returns its block. */
guint32 quern_part_builder_enter_block(QuernPartBuilder *self, guint32 node);
/* The same, and starts its sites. Costs, calls and jumps need a block that was begun. */
guint32 quern_part_builder_begin_block(QuernPartBuilder *self, guint32 node);
void quern_part_builder_add_jump(QuernPartBuilder *self, const QuernPosition *at,
                                 const gint64 *values);

/* A copy of the part so far. */
QuernPart *quern_part_builder_snapshot(QuernPartBuilder *self);
/* Gives the sums away; only freeing may follow. */
QuernPart *quern_part_builder_finish(QuernPartBuilder *self, gboolean was_cut);

/* Returns FALSE on overflow. */
QUERN_HOT_INLINE gboolean quern_part_builder_add_cost(QuernPartBuilder *self,
                                                      const QuernPosition *at, const gint64 *costs,
                                                      guint n_costs)
{
    gint64 *sums = self->node_costs;
    for (guint i = 0; i < n_costs; i++)
        if (G_UNLIKELY(
                __builtin_add_overflow(sums[i], costs[i], &sums[i]) ||
                __builtin_add_overflow(self->grand_totals[i], costs[i], &self->grand_totals[i])))
            return FALSE;

    if (!self->tallying) {
        quern_site_writer_add(self->writer, QUERN_SITE_COST, at, costs, n_costs);
        return TRUE;
    }
    QuernTalliedSite site = {at->address, at->line, at->file, self->node, QUERN_NONE};
    quern_site_tally_add(&self->tally, &site, 0, costs, n_costs);
    return TRUE;
}

/* Adds to the current block, but to no site. Returns FALSE, and adds nothing, on overflow. */
QUERN_HOT_INLINE gboolean quern_part_builder_add_sums(QuernPartBuilder *self, const gint64 *sums,
                                                      gsize n_sums)
{
    for (gsize i = 0; i < n_sums; i++) {
        gint64 own, total;
        if (G_UNLIKELY(__builtin_add_overflow(self->node_costs[i], sums[i], &own) ||
                       __builtin_add_overflow(self->grand_totals[i], sums[i], &total))) {
            while (i-- > 0) {
                self->node_costs[i] -= sums[i];
                self->grand_totals[i] -= sums[i];
            }
            return FALSE;
        }
        self->node_costs[i] = own;
        self->grand_totals[i] = total;
    }
    return TRUE;
}

/* @values are those of a packed call, with @n_costs costs. Returns FALSE on overflow. */
gboolean quern_part_builder_add_call(QuernPartBuilder *self, const QuernPosition *at,
                                     const gint64 *values, guint n_costs);
