/* The functions around one function, and the calls between them, that a call graph shows. Every
 * figure is the profile's own; estimates only decide what is left out. In a comparison, all goes by
 * the larger side. */
#pragma once

#include "model/quern-calls.h"
#include "model/quern-view-context.h"

/* The time that dot takes grows steeply with the number of labelled edges. */
enum {
    QUERN_MAX_NEIGHBOURS = 40,
    QUERN_MAX_LINKS = 64,
};

typedef struct {
    guint32 root;
    guint depths[2];  /* by QuernDirection */
    double min_share; /* of the root's inclusive cost */
} QuernNeighbourQuery;

typedef struct {
    guint32 function;
    int level;           /* below 0 for callers of the root, and above for its callees */
    double weight;       /* the estimated share of the root's cost that it is part of */
    double heat;         /* from 0 to 1, by its self cost */
    double change;       /* in a comparison, from -1 to 1, by its inclusive cost */
    GPtrArray *calls[2]; /* QuernCall by QuernDirection, the costliest first */
} QuernNeighbour;

typedef struct {
    guint caller; /* neighbours */
    guint callee;
    const QuernCall *call;
    double weight;         /* its cost, over the largest in the graph */
    double change;         /* as that of a neighbour */
    gboolean closes_cycle; /* with the links before it, which are weightier */
} QuernLink;

static inline gboolean quern_link_is_recursive(const QuernLink *link)
{
    return link->closes_cycle || link->call->recursive;
}

typedef struct {
    guint n_members; /* the root comes first */
    QuernNeighbour members[QUERN_MAX_NEIGHBOURS];
    guint n_links;
    QuernLink links[QUERN_MAX_LINKS];
} QuernNeighbours;

QuernNeighbours *quern_neighbours_new(const QuernViewContext *context,
                                      const QuernNeighbourQuery *query);
void quern_neighbours_free(QuernNeighbours *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernNeighbours, quern_neighbours_free)

/* An array of borrowed QuernCall: those of a member that have no link. */
GPtrArray *quern_neighbours_list_pruned(const QuernNeighbours *self, guint member,
                                        QuernDirection direction);
