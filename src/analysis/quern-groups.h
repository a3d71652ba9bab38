/* The rows of a graph gathered by object, file, class or cycle, with each group's figures. */
#pragma once

#include "analysis/quern-graph.h"

typedef enum {
    QUERN_GROUP_NONE,
    QUERN_GROUP_OBJECT,
    QUERN_GROUP_FILE,
    QUERN_GROUP_CLASS,
    QUERN_GROUP_CYCLE,
    QUERN_N_GROUPINGS,
} QuernGrouping;

/* "none", "object" and so on, as in options and actions. */
extern const char *const quern_grouping_names[QUERN_N_GROUPINGS];
/* QUERN_N_GROUPINGS if there is none of that name. */
QuernGrouping quern_grouping_from_name(const char *name);

typedef struct {
    char *name; /* raw; NULL for the rows that have no object, file, class or cycle */
    guint32 n_members;
    gint64 calls;        /* from outside */
    guint64 approximate; /* a set of events */
} QuernGroup;

typedef struct {
    QuernGrouping grouping;
    guint n_events;
    guint32 n_groups;
    QuernGroup *groups;
    gint64 *self_costs; /* a vector per group */
    gint64 *inclusive_costs;
    guint32 *group_of_row; /* QUERN_NONE for a row that is not present */
} QuernGroups;

QuernGroups *quern_groups_new(const QuernGraph *graph, QuernGrouping grouping);
void quern_groups_free(QuernGroups *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernGroups, quern_groups_free)

/* One of the graph's own cycles, named after its costliest members. */
char *quern_graph_dup_cycle_name(const QuernGraph *graph, guint32 cycle);

/* Printable, and never NULL. */
char *quern_groups_dup_label(const QuernGroups *self, guint32 group);

static inline const gint64 *quern_groups_get_self(const QuernGroups *self, guint32 group)
{
    return self->self_costs + (gsize)group * self->n_events;
}

static inline const gint64 *quern_groups_get_inclusive(const QuernGroups *self, guint32 group)
{
    return self->inclusive_costs + (gsize)group * self->n_events;
}
