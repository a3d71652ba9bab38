/* Shared by the sources that build a flow. */
#pragma once

#include "model/quern-flow.h"

guint32 quern_flow_add_vertex(QuernFlow *self, guint32 row, guint32 outer);
void quern_flow_add_call(QuernFlow *self, guint32 caller, QuernEdge call);
/* The vertices since the last lane become one. */
void quern_flow_end_lane(QuernFlow *self, double stated_total);
/* A vector of @part, in the flow's event. */
double quern_flow_weigh(const QuernFlow *self, const QuernPart *part, const gint64 *vector);
/* A vertex for a variant of the profile. */
guint32 quern_flow_add_variant(QuernFlow *self, guint32 variant);

static inline gboolean quern_flow_can_replay(const QuernFlow *self, const QuernPart *part)
{
    return part->call_log && (part->header.kept_event == QUERN_NONE ||
                              !(self->measure->events >> part->header.kept_event & 1));
}

static inline double quern_vertex_get_size(const QuernVertex *self)
{
    return MAX(self->self + self->outgoing, self->incoming);
}

/* As quern_figures_disagree() has it. */
static inline gboolean quern_costs_agree(double a, double b)
{
    return ABS(a - b) <= MAX(a, b) / 100;
}

/* The edges of @vertex that stay in its cycle. */
double quern_flow_measure_cycle_calls(const QuernFlow *self, const QuernVertex *vertex);

/* These add the parts that cannot be replayed, and those that can. */
void quern_flow_add_pairs(QuernFlow *self);
void quern_flow_add_true_tree(QuernFlow *self, guint max_paths);
void quern_flow_add_places(QuernFlow *self);

/* A call between two vertices, before it becomes an edge. */
typedef struct {
    guint32 caller;
    guint32 callee;
    bool is_in_cycle;
    bool is_guess;
    double cost;
    double calls;
} QuernPair;

/* Gives a function a second vertex wherever @pairs prove that some of its calls cannot lie under
 * some of its callers. They are among the vertices from @first on, and may be changed. */
void quern_flow_untangle(QuernFlow *self, guint32 first, GArray *pairs, double total,
                         gboolean is_whole_run);
