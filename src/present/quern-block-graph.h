/* The hot part of a function's control flow, in words and weights. All text is printable. */
#pragma once

#include "present/quern-listing.h"

typedef struct {
    char *cost; /* may be empty */
    char *code;
    gboolean is_remark;
} QuernBlockLine;

typedef struct {
    guint first_row; /* of the listing */
    guint end_row;
    guint hottest_row;
    double heat; /* from 0 to 1 */
    char *title;
    char *figures;
    char *description;
    GArray *lines; /* QuernBlockLine */
} QuernGraphBlock;

typedef struct {
    guint from;
    guint to;
    gint64 count;
    double weight; /* from 0 to 1 */
    gboolean goes_back;
    gboolean closes_loop;
    gboolean is_indirect; /* it leads through blocks that are not shown, and not always to there */
} QuernGraphBranch;

typedef struct {
    QuernListing *listing; /* the assembly */
    GArray *blocks;        /* by address */
    GArray *branches;
    guint hottest;
    const char *notice; /* why there are no blocks */
    char *omission;     /* what is left out, or NULL */
} QuernBlockGraph;

QuernBlockGraph *quern_block_graph_new(const QuernViewContext *context, guint32 function,
                                       QuernFinder *finder, gboolean att_syntax);
void quern_block_graph_free(QuernBlockGraph *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernBlockGraph, quern_block_graph_free)

char *quern_graph_branch_dup_label(const QuernGraphBranch *self);
char *quern_graph_branch_describe(const QuernGraphBranch *self);
