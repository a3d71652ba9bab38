/* The sums of one part, or the true stacks of several, in terms of the functions of a Costs. Every
 * figure is worked out from strands, and nothing else in the model reads a part's costs. */
#pragma once

#include "model/quern-vector.h"
#include "profile/quern-sites.h"

#include <stdbool.h>

/* Lies inside a call of the same function, but the profile does not say which. */
#define QUERN_SOME_FRAME (QUERN_NONE - 1)

/* A function as some of its calls reached it: at a depth, from certain callers, or by a whole
 * stack. */
typedef struct {
    guint32 function;
    guint32 identity; /* below the strand's @n_frames; frames that share it are one */
    guint32 level;    /* of recursion, from 1 */
    guint32 outer;    /* in stacks: the identity of the nearest caller that is the same function */
    bool is_inlined;
    bool may_be_nested; /* so its level is a guess */
} QuernFrame;

/* How a strand yields inclusive cost; see docs/numbers.md. */
typedef enum {
    QUERN_RULE_LEVELS,
    QUERN_RULE_CALL_TREE,
    QUERN_RULE_CYCLES,
} QuernRule;

/* What has become of one call of the profile, or of one frame's own code, after pruning. A call can
 * fall into several pieces. Frames are given by their identity. */
typedef struct {
    guint32 from;
    guint32 origin;    /* the frame that it called in the profile; QUERN_NONE for its own code */
    guint32 to;        /* QUERN_NONE if it is self cost */
    bool is_whole;     /* all of the origin's cost */
    bool is_misplaced; /* right only in sum with other pieces of the function */
    guint64 marks;
    gint64 count;
    gint64 cost[]; /* by column */
} QuernPiece;

/* How the inclusive cost of a frame has changed. */
typedef struct {
    guint32 frame;
    bool is_orphan;     /* a deeper level, which may have lost the levels around it */
    guint64 marks;      /* also of its calls */
    gint64 n_entries;   /* calls whose caller is not shown */
    guint64 call_marks; /* of all calls into it, also those that are no pairs */
} QuernFrameChange;

/* What pruning has left of the samples at one place. */
typedef struct {
    guint32 frame;
    guint32 place;  /* of the part's stacks */
    guint32 callee; /* QUERN_NONE for the frame's own code */
    bool is_hidden; /* a call whose cost is now self cost */
    bool is_inlined;
    gint64 cost[]; /* by column */
} QuernSampledSite;

/* The blocks and calls that pruning could not change. They have no pieces, and are read from the
 * whole part. */
typedef struct {
    GArray *blocks; /* guint32, like the next */
    GArray *calls;
} QuernSpared;

/* What a strand that was pruned has beside its part. That has no calls, sites or log. */
typedef struct {
    QuernPart *whole;   /* the part of the profile */
    QuernSpared spared; /* these come first among its blocks and pairs */
    GArray *pieces;
    guint32 n_changes;
    QuernFrameChange *changes;
    gint64 *sizes;            /* two vectors a change: the inclusive cost before, and after */
    guint64 *self_marks;      /* by block of its own part */
    const QuernPiece **pairs; /* those of @pieces that are calls */
    guint64 total_marks;
    GArray *sites; /* QuernSampledSite; NULL unless the part has stacks */
} QuernPruned;

typedef struct {
    QuernPart *part; /* its nodes are indices of @frames */
    guint index;     /* among the profile's parts */
    guint32 n_frames;
    const QuernFrame *frames;
    guint32 n_blocks;
    guint32 n_pairs;
    QuernRule rule;
    guint32 deepest_level; /* in its run; that level also stands for all deeper ones */
    QuernPruned *pruned;   /* or NULL */
    /* Only in stacks that are all sampled: a guint32 for each strand, where its frames end. */
    GArray *frame_ends;
} QuernStrand;

/* Costs are by the strand's own columns. */
typedef struct {
    const QuernFrame *frame;
    QuernColumns self;
    QuernColumns inclusive; /* without bytes, but under QUERN_RULE_CALL_TREE */
    guint64 marks;          /* of its self cost */
} QuernBlock;

typedef struct {
    const QuernFrame *caller;
    const QuernFrame *callee;
    gint64 count;
    QuernColumns cost;
    guint64 marks;
} QuernPair;

static inline QuernColumns quern_strand_view(const QuernStrand *self, const gint64 *costs)
{
    return quern_columns_view(costs, self->part->header.width);
}

/* Pruning takes the frames that share an identity as one. */
static inline const QuernFrame *quern_strand_get_frame(const QuernStrand *self, guint32 node)
{
    return &self->frames[self->pruned ? self->frames[node].identity : node];
}

static inline QuernBlock quern_strand_get_block(const QuernStrand *self, guint32 index)
{
    const QuernPart *part = self->part;
    const QuernPruned *pruned = self->pruned;
    guint64 marks = 0;
    if (pruned && index < pruned->spared.blocks->len) {
        part = pruned->whole;
        index = g_array_index(pruned->spared.blocks, guint32, index);
    } else if (pruned) {
        index -= pruned->spared.blocks->len;
        marks = pruned->self_marks[index];
    }
    return (QuernBlock){quern_strand_get_frame(self, part->block_nodes[index]),
                        quern_packed_costs_get(part->self_costs, index),
                        part->inclusive_costs ? quern_packed_costs_get(part->inclusive_costs, index)
                                              : (QuernColumns){0},
                        marks};
}

static inline QuernPair quern_strand_get_pair(const QuernStrand *self, guint32 index)
{
    const QuernPruned *pruned = self->pruned;
    if (pruned && index >= pruned->spared.calls->len) {
        const QuernPiece *piece = pruned->pairs[index - pruned->spared.calls->len];
        return (QuernPair){&self->frames[piece->from], &self->frames[piece->to], piece->count,
                           quern_strand_view(self, piece->cost), piece->marks};
    }
    const QuernPart *part = pruned ? pruned->whole : self->part;
    index = pruned ? g_array_index(pruned->spared.calls, guint32, index) : index;
    const QuernPartCall *call = &part->calls[index];
    return (QuernPair){quern_strand_get_frame(self, call->caller),
                       quern_strand_get_frame(self, call->callee), call->count,
                       quern_packed_costs_get(part->call_costs, index), 0};
}

/* Under merged levels, deeper ones lie inside the calls of level 1. */
static inline gboolean quern_strand_is_outermost(const QuernStrand *self, const QuernFrame *frame)
{
    return self->rule == QUERN_RULE_CALL_TREE || frame->outer == QUERN_NONE;
}

/* The part that has its sites and its log of calls. */
static inline QuernPart *quern_strand_get_whole(const QuernStrand *self)
{
    return self->pruned ? self->pruned->whole : self->part;
}

static inline QuernPiece *quern_pieces_get(const GArray *pieces, guint32 index)
{
    return (gpointer)(pieces->data + (gsize)index * g_array_get_element_size((GArray *)pieces));
}

/* NULL if its sites are those of the whole part. */
static inline const GArray *quern_strand_get_sampled_sites(const QuernStrand *self)
{
    return self->pruned ? self->pruned->sites : NULL;
}

static inline QuernSampledSite *quern_sampled_sites_get(const GArray *sites, guint32 index)
{
    return (gpointer)(sites->data + (gsize)index * g_array_get_element_size((GArray *)sites));
}

static inline void quern_strand_add(const QuernStrand *self, QuernColumns columns, gint64 *vector)
{
    quern_part_add_costs(self->part, columns, vector + QUERN_SLOT_EVENTS);
}

/* @weights is by event. */
double quern_strand_weigh(const QuernStrand *self, QuernColumns columns, const gint64 *weights);
/* The set of events that have a negative cost. */
guint64 quern_strand_find_signed_events(const QuernStrand *self);
/* Whether it has a log of every call, and that holds all of @events. */
gboolean quern_strand_has_stacks(const QuernStrand *self, guint64 events);

/* The true stacks of those of @strands that have them, with all their events: each frame is the
 * calls with one stack. Beyond @max_stacks, calls go to frames that stand for all other stacks;
 * but samples have no such limit, since their stacks are in memory anyway. NULL if there are none,
 * or the work was cancelled. */
QuernStrand *quern_strand_new_stacks(const QuernStrand *strands, guint n_strands,
                                     guint32 n_functions, guint max_stacks);
void quern_strand_free_stacks(QuernStrand *self);
