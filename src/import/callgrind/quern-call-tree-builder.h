/* Exact inclusive cost for files with one block per call, written at its return.
 *
 * A block with k calls claims the last k blocks that have no caller yet. The builder keeps the
 * unclaimed blocks as trees, and folds a tree that has grown into one sum per function and per
 * call. A loop in {main} leaves millions of blocks waiting, so they are kept on a spill stack. */
#pragma once

#include "import/callgrind/quern-stretch.h"
#include "import/quern-part-builder.h"

typedef struct QuernCallTreeBuilder QuernCallTreeBuilder;

/* @part is borrowed, and has no block yet. */
QuernCallTreeBuilder *quern_call_tree_builder_new(QuernPartBuilder *part, gboolean logs_calls);
void quern_call_tree_builder_free(QuernCallTreeBuilder *self);

/* The head of a block, or a call line, as the part builder has taken it. */
typedef struct {
    guint32 node; /* of the block or the callee */
    guint32 name;
    guint32 block; /* from 0, in order of arrival; QUERN_NONE for a call */
    guint32 pair;  /* these two of a call: among the part's calls, and in its tally */
    guint32 site;
} QuernResolvedSite;

/* Finishes the block before. */
void quern_call_tree_builder_begin_block(QuernCallTreeBuilder *self, const QuernResolvedSite *head);
void quern_call_tree_builder_add_self(QuernCallTreeBuilder *self, const gint64 *costs,
                                      guint n_costs);
void quern_call_tree_builder_add_call(QuernCallTreeBuilder *self, const QuernResolvedSite *call,
                                      gint64 count, const gint64 *costs, guint n_costs);

/* The same as those three for each record. @resolved is by site. */
void quern_call_tree_builder_add_records(QuernCallTreeBuilder *self,
                                         const QuernParsedRecord *records, guint n_records,
                                         const QuernResolvedSite *resolved, guint n_sites);

/* Finishes the last block if it can. FALSE means that this block alone does not fit, as when the
 * file was cut among its calls. */
gboolean quern_call_tree_builder_can_finish(QuernCallTreeBuilder *self);
/* Ends the part. Only a cut one may end with a block that does not fit. */
void quern_call_tree_builder_finish(QuernCallTreeBuilder *self, gboolean was_cut);

/* Sets the inclusive and call costs of @part, if the blocks have nested. After the end, it also
 * hands over the call log. */
void quern_call_tree_builder_report(QuernCallTreeBuilder *self, QuernPart *part);
/* A gint64 by site of the tally: the growth column of the calls made there, each with all below it.
 * NULL if the blocks have not nested. */
const GArray *quern_call_tree_builder_get_site_growth(const QuernCallTreeBuilder *self);
