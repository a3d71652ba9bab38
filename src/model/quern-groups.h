/* The rows of a graph gathered by object, file, class or cycle, with each group's figures. */
#pragma once

#include "model/quern-matching.h"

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

QuernGroups *quern_groups_new(const QuernCosts *costs, QuernGrouping grouping);
/* The groups of both sides of a comparison, under the same numbers. A function's group is that of
 * its new side, so the changes of its members add up to a group's. */
void quern_groups_new_matched(const QuernCosts *const graphs[QUERN_N_SIDES],
                              const QuernMatching *matching, QuernGrouping grouping,
                              QuernGroups *groups[QUERN_N_SIDES]);
void quern_groups_free(QuernGroups *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernGroups, quern_groups_free)

/* One of the graph's own cycles, named after its costliest members. */
char *quern_costs_dup_cycle_name(const QuernCosts *costs, guint32 cycle);

/* Printable, and never NULL. */
char *quern_groups_dup_label(const QuernGroups *self, guint32 group);

static inline QuernFigures quern_groups_get_figures(const QuernGroups *self, guint32 group)
{
    gsize start = (gsize)group * self->n_events;
    return (QuernFigures){self->self_costs + start, self->inclusive_costs + start,
                          self->groups[group].approximate, self->groups[group].calls};
}
