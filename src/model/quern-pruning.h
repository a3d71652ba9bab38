/* Prunes the strands of some costs, all by the same selections. Immutable. */
#pragma once

#include "model/quern-prune.h"
#include "model/quern-strand.h"

typedef struct {
    GArray *prunes; /* QuernPrune */
    gboolean is_mine;
    guint64 matched; /* the set of the prunes that match any function */
    GArray *selections;
    guint32 *functions; /* by frame: that of the profile */
} QuernPruning;

/* @prunes and @is_mine are as for quern_prunes_resolve(). */
QuernPruning *quern_pruning_new(GArray *prunes, gboolean is_mine, const QuernNames *names);
void quern_pruning_free(QuernPruning *self);

/* Replaces each of @strands, whose frames end with that of the outside. */
void quern_pruning_apply(const QuernPruning *self, QuernStrand *strands, guint n_strands);
/* For a strand that was made so. */
void quern_pruning_clear_strand(QuernStrand *strand);
/* As quern_strand_new_stacks() makes them, for strands that were made so. */
QuernStrand *quern_pruning_make_stacks(const QuernPruning *self, const QuernStrand *strands,
                                       guint n_strands, guint32 n_functions, guint max_stacks);

/* A function's inclusive cost follows from the one that it had, and these vectors of its frames. */
enum {
    QUERN_SUM_BEFORE,
    QUERN_SUM_AFTER,
    QUERN_SUM_ORPHANED,
    QUERN_N_SUMS,
};

void quern_pruning_add_change(const QuernStrand *strand, guint32 index, gint64 *sums,
                              guint n_slots);
/* @inclusive has the calls from the functions that are shown, and gets the rest. */
void quern_pruning_settle(gint64 *inclusive, const gint64 *unpruned, const gint64 *sums,
                          guint n_slots);
