/* How the cost of one event runs through a profile: the network from which every tree is shared
 * out. Its vertices are the frames of each part, so that no thread gets another's work; or,
 * where the profile logs each call, the nodes of the true call tree. Negative costs count as 0.
 * Immutable, with public fields. */
#pragma once

#include "model/quern-view-context.h"

#include <stdbool.h>

#define QUERN_TYPE_FLOW (quern_flow_get_type())
G_DECLARE_FINAL_TYPE(QuernFlow, quern_flow, QUERN, FLOW, GObject)

typedef enum {
    QUERN_FLOW_CALLEES,
    QUERN_FLOW_CALLERS,
    QUERN_FLOW_GROUPS, /* object, file, function */
    QUERN_N_FLOW_KINDS,
} QuernFlowKind;

typedef struct {
    guint32 function; /* of the costs; past their functions, one of the flow's groups */
    guint32 outer;    /* the nearest caller that is the same function, or QUERN_NONE */
    guint32 first_edge;
    bool is_guess;           /* its figures are not quite those of the profile */
    bool has_guessed_self;   /* like an edge that is a guess */
    bool is_self_estimated;  /* by pruning */
    bool is_entry_estimated; /* the same for the cost that starts here */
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
    bool is_guess;     /* one of the pieces into which a call is cut, where its caller has several
                          vertices */
    bool is_estimated; /* by pruning */
    double cost;
    double calls;
} QuernEdge;

/* Vertices that no edge leaves. */
typedef struct {
    guint32 first;
    guint32 end;
    double
        stated_total; /* by a part that is cut; INFINITY if it states none, and 0 if it is whole */
    guint32 thread;   /* among the flow's, if it has any */
} QuernLane;

struct _QuernFlow {
    GObject parent_instance;
    QuernCosts *costs;       /* one side; but a flow of groups has the whole comparison */
    QuernMeasures *measures; /* that it was made for */
    const QuernMeasure *source;
    QuernMeasure measure; /* one side of that, for the vectors of @costs */
    QuernFlowKind kind;
    gboolean has_negative_costs;
    gboolean has_true_tree;
    GArray *vertices;
    GArray *edges;
    GArray *lanes;
    GArray *threads; /* guint, a part of each; empty unless the lanes are those of several */
    GArray *groups;  /* QuernFunction: a file, or an object, with the name of either or NULL */
};

/* Cost that has arrived at a vertex along some path. */
typedef struct {
    guint32 vertex;
    bool is_estimated;
    bool is_misplaced; /* right in sum with those at the other vertices of its function */
    bool is_start;     /* the shares of a root, which has all of its function */
    bool is_spent;     /* all of it ends at the vertex */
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

/* The most that a function can cost along any paths: its inclusive cost, or that of its cycle. */
double quern_flow_get_limit(const QuernFlow *self, guint32 function);
/* Whether the list marks the inclusive cost of @function so. */
gboolean quern_flow_is_approximate(const QuernFlow *self, guint32 function);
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

static inline double quern_vertex_get_size(const QuernVertex *self)
{
    return MAX(self->self + self->outgoing, self->incoming);
}

/* As quern_numbers_disagree() has it. */
static inline gboolean quern_costs_agree(double a, double b)
{
    return ABS(a - b) <= MAX(a, b) / 100;
}

/* The edges of @vertex that stay in its cycle. */
double quern_flow_measure_cycle_calls(const QuernFlow *self, const QuernVertex *vertex);

/* For quern-flow-builder.h, until the flow is made. */
QuernFlow *quern_flow_new_empty(void);
guint32 quern_flow_add_vertex(QuernFlow *self, guint32 function, guint32 outer);
void quern_flow_add_call(QuernFlow *self, guint32 caller, QuernEdge call);
/* The vertices from the last lane up to @end become one. */
void quern_flow_end_lane(QuernFlow *self, guint32 end, double stated_total);
