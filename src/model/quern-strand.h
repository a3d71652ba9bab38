/* The sums of one part, or the true stacks of several, in terms of the functions of a Costs. Every
 * figure is worked out from strands, and nothing else in the model reads a part's costs. */
#pragma once

#include "model/quern-vector.h"
#include "profile/quern-sites.h"

/* Lies inside a call of the same function, but the profile does not say which. */
#define QUERN_SOME_FRAME (QUERN_NONE - 1)

/* A function as some of its calls reached it: at a depth, from certain callers, or by a whole
 * stack. */
typedef struct {
    guint32 function;
    guint32 identity; /* below the strand's @n_frames; frames that share it are one */
    guint32 level;    /* of recursion, from 1 */
    guint32 outer;    /* in stacks: the identity of the nearest caller that is the same function */
} QuernFrame;

/* How a strand yields inclusive cost; see docs/numbers.md. */
typedef enum {
    QUERN_RULE_LEVELS,
    QUERN_RULE_CALL_TREE,
    QUERN_RULE_CYCLES,
} QuernRule;

typedef struct {
    QuernPart *part; /* its nodes are indices of @frames */
    guint index;     /* among the profile's parts */
    guint32 n_frames;
    const QuernFrame *frames;
    guint32 n_blocks;
    guint32 n_pairs;
    QuernRule rule;
    guint32 deepest_level; /* in its run; that level also stands for all deeper ones */
} QuernStrand;

/* Costs are by the strand's own columns. */
typedef struct {
    const QuernFrame *frame;
    const gint64 *self;
    const gint64 *inclusive; /* NULL but under QUERN_RULE_CALL_TREE */
} QuernBlock;

typedef struct {
    const QuernFrame *caller;
    const QuernFrame *callee;
    gint64 count;
    const gint64 *cost;
} QuernPair;

static inline QuernBlock quern_strand_get_block(const QuernStrand *self, guint32 index)
{
    const QuernPart *part = self->part;
    gsize start = (gsize)index * part->header.width;
    return (QuernBlock){&self->frames[part->block_nodes[index]], part->self_costs + start,
                        part->inclusive_costs ? part->inclusive_costs + start : NULL};
}

static inline QuernPair quern_strand_get_pair(const QuernStrand *self, guint32 index)
{
    const QuernPartCall *call = &self->part->calls[index];
    return (QuernPair){&self->frames[call->caller], &self->frames[call->callee], call->count,
                       self->part->call_costs + (gsize)index * self->part->header.width};
}

static inline void quern_strand_add(const QuernStrand *self, const gint64 *columns, gint64 *vector)
{
    quern_part_add_costs(self->part, columns, vector + QUERN_SLOT_EVENTS);
}

/* @weights is by event. */
double quern_strand_weigh(const QuernStrand *self, const gint64 *columns, const gint64 *weights);
/* The set of events that have a negative cost. */
guint64 quern_strand_find_signed_events(const QuernStrand *self);
/* Whether it has a log of every call, and that holds all of @events. */
gboolean quern_strand_has_stacks(const QuernStrand *self, guint64 events);

/* The true stacks of those of @strands that have them, with all their events: each frame is the
 * calls with one stack. Beyond @max_stacks, calls go to frames that stand for all other stacks.
 * NULL if there are none, or the work was cancelled. */
QuernStrand *quern_strand_new_stacks(const QuernStrand *strands, guint n_strands,
                                     guint32 n_functions, guint max_stacks);
void quern_strand_free_stacks(QuernStrand *self);
