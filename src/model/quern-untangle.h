/* Sharing out in proportion draws paths that cannot have run. The costs of the calls rule out three
 * kinds, and the function in the middle then gets a vertex for each role that it plays. */
#pragma once

#include "model/quern-flow.h"

/* A call between two vertices, before it becomes an edge. */
typedef struct {
    guint32 caller;
    guint32 callee;
    bool is_in_cycle;
    bool is_guess;
    bool is_estimated;
    double cost;
    double calls;
} QuernLooseEdge;

/* Gives a function a second vertex wherever @pairs prove that some of its calls cannot lie under
 * some of its callers. They are among the vertices from @first on, and may be changed. */
void quern_flow_untangle(QuernFlow *flow, guint32 first, GArray *pairs, double total,
                         gboolean is_whole_run);
