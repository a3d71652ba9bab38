/* Functions gathered by object, file, class or cycle, with each group's figures. */
#pragma once

#include "model/quern-costs.h"

typedef enum {
    QUERN_GROUP_NONE,
    QUERN_GROUP_OBJECT,
    QUERN_GROUP_FILE,
    QUERN_GROUP_CLASS,
    QUERN_GROUP_CYCLE,
    QUERN_N_GROUPINGS,
    QUERN_GROUP_RECORDED_FILE, /* for scripts: by the file that the profile gives a function */
} QuernGrouping;

/* "none", "object" and so on, as in options and actions. */
extern const char *const quern_grouping_names[QUERN_N_GROUPINGS];
/* QUERN_N_GROUPINGS if there is none of that name. */
QuernGrouping quern_grouping_from_name(const char *name);

typedef struct {
    char *name; /* raw; NULL for the functions that have no object, file, class or cycle */
    guint32 n_members;
} QuernGroup;

typedef struct {
    QuernGrouping grouping;
    guint n_slots;
    guint32 n_groups;
    QuernGroup *groups;
    gint64 *self_costs;         /* a vector per group */
    gint64 *inclusive_costs;    /* with the calls from outside */
    guint32 *group_of_function; /* QUERN_NONE for one that is not present */
} QuernGroups;

/* In a comparison a function's group is that of its new side, so the changes of the members add up
 * to the group's. */
QuernGroups *quern_groups_new(const QuernCosts *costs, QuernGrouping grouping);
void quern_groups_free(QuernGroups *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernGroups, quern_groups_free)

/* One of the cycles of @costs, named after its costliest members. */
char *quern_costs_dup_cycle_name(const QuernCosts *costs, guint32 cycle);
/* Goes through all functions now, so that the above need not. */
void quern_costs_prepare_cycle_names(const QuernCosts *costs);

static inline const gint64 *quern_groups_get_self(const QuernGroups *self, guint32 group)
{
    return self->self_costs + (gsize)group * self->n_slots;
}

static inline const gint64 *quern_groups_get_inclusive(const QuernGroups *self, guint32 group)
{
    return self->inclusive_costs + (gsize)group * self->n_slots;
}
