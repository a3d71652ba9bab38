/* How the cost of one event runs through a profile: the network from which every tree is shared
 * out. Its vertices are the split rows of each part, so that no thread gets another's work; or,
 * where the profile logs each call, the nodes of the true call tree. Negative costs count as 0.
 * Immutable, with public fields. */
#pragma once

#include "model/quern-calls.h"
#include "present/quern-measures.h"

#include <stdbool.h>

#define QUERN_TYPE_FLOW (quern_flow_get_type())
G_DECLARE_FINAL_TYPE(QuernFlow, quern_flow, QUERN, FLOW, GObject)

typedef enum {
    QUERN_FLOW_CALLEES,
    QUERN_FLOW_CALLERS,
    QUERN_FLOW_PLACES, /* object, file, function */
    QUERN_N_FLOW_KINDS,
} QuernFlowKind;

/* The most nodes of a true call tree. Calls beyond them are shared out like any others. */
#define QUERN_MAX_TRUE_PATHS 500000

/* Lies inside a call of the same function, but the profile does not say which. */
#define QUERN_SOME_VERTEX (QUERN_NONE - 1)

typedef struct {
    guint32 row;   /* of the graph; past its rows, one of the flow's places */
    guint32 outer; /* the nearest caller that is the same function, or QUERN_NONE */
    guint32 first_edge;
    bool is_guess;         /* its figures are not quite those of the profile */
    bool has_guessed_self; /* like an edge that is a guess */
    double self;
    double refund;   /* its negative self cost, which makes no call smaller */
    double incoming; /* the sums of its calls, without those to itself */
    double outgoing;
    double surplus; /* what the calls into it claim, beyond what it has */
    double calls;
} QuernVertex;

typedef struct {
    guint32 to; /* in the flow's direction */
    guint32 next;
    bool is_guess; /* one of the pieces into which a call is cut, where its caller has several
                      vertices */
    double cost;
    double calls;
} QuernEdge;

/* Vertices that no edge leaves. */
typedef struct {
    guint32 first;
    guint32 end;
    double
        stated_total; /* by a part that is cut; INFINITY if it states none, and 0 if it is whole */
} QuernLane;

struct _QuernFlow {
    GObject parent_instance;
    QuernCosts *costs;
    QuernMeasures *measures;
    const QuernMeasure *measure;
    QuernFlowKind kind;
    gboolean has_negative_costs;
    gboolean has_true_tree;
    GArray *vertices;
    GArray *edges;
    GArray *lanes;
    GArray *places; /* QuernFunction: a file, or an object, with the name of either or NULL */
};

/* Cost that has arrived at a vertex along some path. */
typedef struct {
    guint32 vertex;
    bool is_estimated;
    bool is_misplaced; /* right in sum with those at the other vertices of its function */
    bool is_start;     /* the shares of a root, which has all of its function */
    double cost;
    double calls;
} QuernShare;

static inline void quern_share_add(QuernShare *self, const QuernShare *other)
{
    self->is_estimated |= other->is_estimated;
    self->is_misplaced |= other->is_misplaced;
    self->cost += other->cost;
    self->calls += other->calls;
}

/* How a share goes on. */
typedef struct {
    double fraction;       /* of each edge */
    double cycle_fraction; /* in place of that, of each edge that stays in a root's cycle */
    double own;            /* what ends here: self cost or, going up, cost that has no caller */
    bool is_exact;
    bool is_own_exact;
} QuernDivision;

/* @measure is no ratio. */
QuernFlow *quern_flow_new(QuernCosts *costs, QuernMeasures *measures, const QuernMeasure *measure,
                          QuernFlowKind kind, guint max_true_paths);

/* The most that a row can cost along any paths: its inclusive cost, or that of its cycle. */
double quern_flow_get_limit(const QuernFlow *self, guint32 row);
/* Whether the list marks the inclusive cost of @row so. */
gboolean quern_flow_is_approximate(const QuernFlow *self, guint32 row);
/* An array of QuernShare: the outermost calls of @row or, for QUERN_NONE, the whole profile.
 * @cost is what they stand for: the figure that the list has for @row. */
GArray *quern_flow_list_entries(const QuernFlow *self, guint32 row, double *cost,
                                gboolean *is_estimated);

QuernDivision quern_flow_divide(const QuernFlow *self, const QuernShare *share);
/* What an edge of the share's vertex gets of it. */
QuernShare quern_flow_follow(const QuernFlow *self, const QuernShare *share,
                             const QuernDivision *division, const QuernEdge *edge);
/* An array of guint32: all that @entries lead to. But for cycles, a vertex comes after its targets.
 */
GArray *quern_flow_order_vertices(const QuernFlow *self, const GArray *entries);

static inline QuernVertex *quern_flow_get_vertex(const QuernFlow *self, guint32 vertex)
{
    return &g_array_index(self->vertices, QuernVertex, vertex);
}

/* NULL for QUERN_NONE. */
static inline const QuernEdge *quern_flow_get_edge(const QuernFlow *self, guint32 edge)
{
    return edge == QUERN_NONE ? NULL : &g_array_index(self->edges, QuernEdge, edge);
}

/* A cost of the flow as a figure. */
QuernFigure quern_flow_make_figure(double cost, gboolean is_estimated);
