/* One dump, thread or run: its header and its costs, summed per node. Immutable once built. */
#pragma once

#include "profile/quern-call-log.h"
#include "profile/quern-packed-costs.h"
#include "profile/quern-producer.h"
#include "profile/quern-stacks.h"

/* The columns of a part that has a kept event. */
enum {
    QUERN_GROWTH_COLUMN = 1,
    QUERN_KEPT_COLUMN,
};

/* Strings belong to the profile's arena and may be NULL. Numbers are 0 when not given. */
typedef struct {
    const char *file; /* the file it was read from */
    const char *creator;
    const char *command;
    const char *trigger;
    const char *thread_name;
    const QuernProducer *producer;
    guint64 pid;
    guint64 number;
    guint64 thread;
    gboolean ends_run; /* the program had ended when it was written */
    gboolean has_addresses;
    gboolean has_lines;
    /* A cost vector has @width columns; column c counts the profile's event @events[c]. */
    guint width;
    guint8 events[QUERN_MAX_EVENTS];
    guint32 kept_event; /* or QUERN_NONE; see quern-kept-memory.h */
} QuernPartHeader;

typedef struct {
    guint32 caller; /* nodes */
    guint32 callee;
    gint64 count;
} QuernPartCall;

/* Some of one node's packed sites; see quern-sites.h. */
typedef struct {
    gconstpointer bytes; /* with a @length of 0, a QuernFarRun */
    guint32 length;
    guint32 node;
} QuernSiteRun;

/* Sites that stay on another machine until they are unpacked. */
typedef struct QuernFarRun QuernFarRun;
struct QuernFarRun {
    /* Blocks. The bytes live as long as the profile; there are none after a failure or cancelling.
     */
    QuernSiteRun (*fetch)(const QuernFarRun *self);
    gpointer holder;
};

typedef struct {
    QuernPartHeader header;
    /* Cut, or still being read: its calls may hold cost that no function has yet. */
    gboolean incomplete;
    gboolean has_only_inlined_levels; /* the profiler told none apart */
    gint64 totals[QUERN_MAX_EVENTS];  /* by column */
    gint64 summary[QUERN_MAX_EVENTS]; /* by column, as the file claims */
    gint64 peak_memory;               /* in bytes; 0 if it is not stated */

    guint32 n_blocks; /* nodes with a block of their own */
    guint32 *block_nodes;
    QuernPackedCosts *self_costs; /* by block */
    /* By block where the true call tree was rebuilt, else NULL. If set, @call_costs also
     * count each moment once, however deep the recursion. */
    QuernPackedCosts *inclusive_costs;
    guint32 unfinished_node; /* whose last block is cut off from that tree, or QUERN_NONE */

    QuernCallLog *call_log; /* of that tree, once the part is read and if it was asked for */

    QuernStacks *stacks;     /* if it was summed from whole stacks, and is not a snapshot */
    guint32 *logged_entries; /* of those: one for each call in the log, in the order of a replay */

    guint32 n_calls;
    QuernPartCall *calls;
    QuernPackedCosts *call_costs; /* by call */

    guint32 n_runs;
    QuernSiteRun *runs;
    QuernArena *own_arena; /* for runs that are not in the profile's arena; may be NULL */
} QuernPart;

QuernPart *quern_part_new(const QuernPartHeader *header);
QuernPart *quern_part_ref(QuernPart *self);
void quern_part_unref(QuernPart *self);
/* For a hash table of parts by their process and thread. */
guint quern_part_hash_thread(gconstpointer part);
gboolean quern_part_is_same_thread(gconstpointer a, gconstpointer b);

/* Adds a vector of this part to @sums, which is indexed by the profile's events. */
static inline void quern_part_add_costs(const QuernPart *self, QuernColumns costs, gint64 *sums)
{
    for (guint column = 0; column < costs.n; column++) {
        gint64 *sum = &sums[self->header.events[column]];
        *sum = quern_add_saturated(*sum, quern_columns_get(costs, column));
    }
}

static inline QuernColumns quern_part_get_totals(const QuernPart *self)
{
    return quern_columns_view(self->totals, self->header.width);
}

/* The cost of one of the part's samples. @weights is by the profile's events. */
static inline double quern_sample_weigh(const QuernSample *self, const QuernPart *part,
                                        const gint64 *weights)
{
    guint32 counter = self->column == 0 ? part->stacks->count_column : QUERN_NONE;
    return (double)self->cost * (double)weights[part->header.events[self->column]] +
           (counter == QUERN_NONE ? 0 : (double)weights[part->header.events[counter]]);
}
