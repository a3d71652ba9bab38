/* One strand while it is being pruned: its frames as vertices, and all its costs as pieces that
 * lead from a vertex to another, or end in it. As much leaves a vertex as arrives there.
 * Where nothing but hiding is done, it may have only the hidden frames and the calls at them. */
#pragma once

#include "model/quern-prune.h"
#include "model/quern-strand.h"

/* The vertex that calls what nothing else does. */
enum {
    QUERN_TOP
};

typedef struct {
    guint32 frame;    /* an identity of the strand */
    guint32 function; /* of the profile, by which selections go */
    bool is_gone;
    bool is_loose; /* in a cycle whose calls are not known to add up */
    bool is_orphan;
    guint64 marks; /* of its inclusive cost and its calls */
} QuernNetVertex;

/* The pieces at each vertex, without those from a vertex to itself. */
typedef struct {
    guint32 *starts;
    struct QuernNetLink {
        guint32 piece;
        guint32 other; /* its other end, since pieces lie far apart */
    } * items;
    gint64 *sums; /* by vertex, in the first column */
} QuernNetLinks;

/* Here, the ends of a piece are vertices. */
typedef struct {
    const QuernStrand *strand;
    guint width;
    GArray *vertices;
    GArray *pieces;
    gint64 *sizes; /* two vectors a vertex: inclusive cost at first, and now */
    QuernSpared spared;
    gint64 spared_costs[QUERN_MAX_EVENTS]; /* of those blocks */
    gint64 totals[QUERN_MAX_EVENTS];
    guint64 total_marks;
    gboolean has_true_levels; /* a deeper level still lies inside level 1 */
    gboolean is_whole;        /* nothing but hiding was done */

    /* Each step renews these. They hold until it adds or removes a piece. */
    guint8 *is_chosen; /* by vertex */
    QuernNetLinks arriving;
    QuernNetLinks leaving;
    guint32 *order; /* of all vertices; but for cycles, callers come before their callees */
    guint32 *ranks; /* by vertex: its place in that */
} QuernNet;

void quern_net_clear(QuernNet *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernNet, quern_net_clear)

/* Takes out the pieces whose @from is QUERN_NONE, which is how they are removed. */
void quern_net_tidy(QuernNet *self);
/* Tidies it, and renews the links and the order. Without a @selection, for the net's maker, only
 * the links. */
void quern_net_begin_step(QuernNet *self, const QuernSelection *selection);
/* With no cost. It may move the others. */
QuernPiece *quern_net_add_piece(QuernNet *self, guint32 from, guint32 origin, guint32 to);

/* The marks of the columns that are not 0. */
guint64 quern_net_mark_nonzero(const QuernNet *self, const gint64 *costs);
/* Adds up the pieces that @links has for @vertex. */
void quern_net_add_up(const QuernNet *self, const QuernNetLinks *links, guint32 vertex,
                      gint64 *sums);

static inline QuernNetVertex *quern_net_get_vertex(const QuernNet *self, guint32 vertex)
{
    return &g_array_index(self->vertices, QuernNetVertex, vertex);
}

static inline const QuernFrame *quern_net_get_frame(const QuernNet *self, guint32 vertex)
{
    return &self->strand->frames[quern_net_get_vertex(self, vertex)->frame];
}

static inline QuernPiece *quern_net_get_piece(const QuernNet *self, guint32 index)
{
    return (gpointer)(self->pieces->data +
                      index * (sizeof(QuernPiece) + self->width * sizeof(gint64)));
}

static inline gint64 *quern_net_get_size(const QuernNet *self, guint32 vertex)
{
    return self->sizes + (2 * (gsize)vertex + 1) * self->width;
}

/* @vertex may be QUERN_NONE. */
static inline gboolean quern_net_is_chosen(const QuernNet *self, guint32 vertex)
{
    return vertex != QUERN_NONE && self->is_chosen[vertex];
}

static inline void quern_net_add_costs(const QuernNet *self, gint64 *sums, const gint64 *costs)
{
    for (guint column = 0, width = self->width; column < width; column++)
        sums[column] = quern_add_saturated(sums[column], costs[column]);
}

static inline guint64 quern_net_get_mark(const QuernNet *self, guint column)
{
    return (guint64)1 << self->strand->part->header.events[column];
}

static inline gint64 quern_net_take_share(gint64 cost, double share)
{
    double taken = (double)cost * share;
    return share >= 1 ? cost : (gint64)CLAMP(taken + (cost < 0 ? -0.5 : 0.5), -0x1p62, 0x1p62);
}

static inline gint64 quern_subtract_saturated(gint64 a, gint64 b)
{
    return quern_add_saturated(a, -MAX(b, -G_MAXINT64));
}

#define QUERN_FOR_EACH_LINK(links, vertex, link)                                                   \
    for (const struct QuernNetLink *(link) = (links).items + (links).starts[vertex];               \
         (link) < (links).items + (links).starts[(vertex) + 1]; (link)++)
