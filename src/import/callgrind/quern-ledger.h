/* Exact inclusive cost for files with one block per call, written at its return.
 *
 * A block with k calls claims the last k blocks that have no caller yet. The ledger keeps the
 * unclaimed blocks as trees, and folds a tree that has grown into one sum per function and per
 * call. A loop in {main} leaves millions of blocks waiting, so they are kept on a spill stack. */
#pragma once

#include "import/callgrind/quern-digest.h"
#include "import/quern-call-sums.h"

typedef struct QuernLedger QuernLedger;

/* @calls is borrowed. So is @log, which gets each block that fits, and may be NULL. */
QuernLedger *quern_ledger_new(QuernCallSums *calls, QuernCallLog *log, gboolean traces_growth);
void quern_ledger_free(QuernLedger *self);

/* Finishes the block before. @block numbers the part's functions from 0, in order of arrival. */
void quern_ledger_begin_block(QuernLedger *self, guint32 block, guint32 node, guint32 name);
void quern_ledger_add_self(QuernLedger *self, const gint64 *costs, guint n_costs);
void quern_ledger_add_call(QuernLedger *self, guint32 callee_name, guint32 site, gint64 count,
                           const gint64 *costs, guint n_costs);

/* What a site of a digest is. */
typedef struct {
    guint32 block; /* QUERN_NONE for a call */
    guint32 node;
    guint32 name;
    guint32 site; /* of a call, in the tally */
} QuernLedgerTarget;

/* The same as those three for each record. @targets is by site. */
void quern_ledger_add_records(QuernLedger *self, const QuernDigestRecord *records, guint n_records,
                              const QuernLedgerTarget *targets);

/* Finishes the last block if it can. FALSE means that this block alone does not fit, as when the
 * input was cut among its calls. */
gboolean quern_ledger_can_finish(QuernLedger *self);
/* Ends the input. Only a cut one may end with a block that does not fit. */
void quern_ledger_finish(QuernLedger *self, gboolean was_cut);

/* Sets the inclusive and call costs of @part, if the blocks have nested. */
void quern_ledger_report(QuernLedger *self, QuernPart *part);
/* A gint64 by site of the tally: the growth column of the calls made there, each with all below it.
 * NULL if the blocks have not nested. */
const GArray *quern_ledger_get_site_growth(const QuernLedger *self);
