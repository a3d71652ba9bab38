/* The paths from one function, or from the whole profile, down to its callees or up to its
 * callers. Cost is shared out over the flow's vertices, and those of one function are then merged.
 * Immutable, with public fields. */
#pragma once

#include "model/quern-flow.h"
#include "model/quern-view-context.h"

#define QUERN_TYPE_TREE (quern_tree_get_type())
G_DECLARE_FINAL_TYPE(QuernTree, quern_tree, QUERN, TREE, GObject)

enum {
    QUERN_MAX_TREE_NODES = 200000,
    QUERN_MAX_TREE_DEPTH = 250, /* below the node that is zoomed to */
    /* One node can stand for very many calls. A tree that has followed this many stops early. */
    QUERN_MAX_TREE_STEPS = 8000000,
    QUERN_MIN_TREE_DEPTH = 40,
};

typedef enum {
    QUERN_TREE_FUNCTION,
    QUERN_TREE_WHOLE,
    QUERN_TREE_GROUP,
    QUERN_TREE_REST, /* what its siblings and its parent's own cost leave over */
    QUERN_TREE_THREAD,
} QuernTreeNodeKind;

/* For JSON and CSV. */
extern const char *const quern_tree_kind_names[];

typedef struct {
    guint64 id; /* of its path of names, so the same in every tree that has that path */
    QuernTreeNodeKind kind;
    guint32 function; /* as in a QuernVertex; of a thread, its number in the flow; or QUERN_NONE */
    guint32 parent;
    guint32 first_child; /* children lie side by side, by time or the costliest first */
    guint32 n_children;
    guint32 depth;
    guint32 n_merged; /* the small nodes in a rest; 0 if most of it is unaccounted */
    gboolean is_estimated;
    gboolean is_own_estimated;
    gboolean is_cut_off; /* a rest that is there for the limits of the tree, whatever it costs */
    gboolean can_open;   /* it has children, in this tree or in a larger one */
    double cost;
    double own; /* as in a QuernDivision */
    double calls;
    double gap; /* in order of time: the own cost of its parent that comes just before it */
} QuernTreeNode;

/* In a folded tree, a call to a function that is already on the path gets no node. What it calls
 * goes to the node that made it, and its self cost to a leaf, unless that node is the same
 * function. */
typedef enum {
    QUERN_FOLD_NEVER,
    QUERN_FOLD_ALWAYS,
    QUERN_FOLD_TOWERS, /* if recursion makes the tree very deep */
} QuernFolding;

/* Arrays hold node ids. Every pointer may be NULL. */
typedef struct {
    QuernFlowKind kind;
    guint32 root;                /* a function, or QUERN_NONE for the whole profile */
    gboolean widens_entry_point; /* going up from main shows nothing, so take the whole profile */
    gboolean by_thread; /* the whole profile has a node for each thread, if there are several */
    QuernFolding folding;
    GArray *zoom;     /* a path from below the root; what is beside it is left out */
    double min_share; /* of the node that is zoomed to; smaller ones go into a rest */
    GArray *open;     /* sorted; if it is set, no other node but the root gets children */
    gboolean opens_hot_path;
    guint64 hot_path_start; /* a node, or 0 for the root */
    QuernFlow *flow;        /* of an earlier tree; used again if it fits */
} QuernTreeQuery;

void quern_tree_query_copy(QuernTreeQuery *self, const QuernTreeQuery *other);
void quern_tree_query_clear(QuernTreeQuery *self);

struct _QuernTree {
    GObject parent_instance;
    QuernViewContext context;
    QuernFlow *flow;
    GArray *nodes; /* the root first, and parents before their children */
    gboolean by_thread;
    gboolean by_time;
    gboolean is_folded;
    guint32 focus;          /* the node that is zoomed to */
    guint32 hot_end;        /* the last node of the hot path, if that was opened */
    GArray *old_nodes;      /* in a comparison: the same nodes, with their costs on the old side */
    QuernFlow *old_flow;    /* the same */
    gboolean has_old_paths; /* and not only those of the new side */
    double full_change;     /* the size of a change that gets the full colour */
};

/* The query's flow if that fits, else a new one. */
QuernFlow *quern_tree_query_ref_flow(const QuernTreeQuery *query, const QuernViewContext *context);
QuernTree *quern_tree_new(const QuernViewContext *context, const QuernTreeQuery *query);
/* For one who makes its nodes in another way. Takes @flow and @nodes. */
QuernTree *quern_tree_new_from_nodes(const QuernViewContext *context, QuernFlow *flow,
                                     GArray *nodes);

/* These two are for a comparison. The nodes that @query gives on the old side, from the same root.
 */
GArray *quern_tree_grow_old_nodes(const QuernTree *self, const QuernTreeQuery *query);
/* A tree like @self with the paths of @nodes, which it takes, and their costs on both sides. */
QuernTree *quern_tree_measure_paths(const QuernTree *self, GArray *nodes);

static inline const QuernTreeNode *quern_tree_get_node(const QuernTree *self, guint32 node)
{
    return &g_array_index(self->nodes, QuernTreeNode, node);
}

/* The function of a node, or QUERN_NONE. */
static inline guint32 quern_tree_get_function(const QuernTree *self, guint32 node)
{
    const QuernTreeNode *found = quern_tree_get_node(self, node);
    return found->kind == QUERN_TREE_FUNCTION ? found->function : QUERN_NONE;
}

/* The name, file and object of a function or group; all NULL for other nodes. */
QuernFunction quern_tree_get_names(const QuernTree *self, guint32 node);
/* One of the parts of a thread's node. */
guint quern_tree_get_thread(const QuernTree *self, guint32 node);
/* On either side. */
gboolean quern_tree_is_estimated(const QuernTree *self, guint32 node);
gboolean quern_tree_is_own_estimated(const QuernTree *self, guint32 node);
gboolean quern_tree_has_estimates(const QuernTree *self);
/* Turns the hot path that @query opened in @tree into nodes that stay open. */
void quern_tree_query_keep_hot_path(QuernTreeQuery *query, const QuernTree *tree);
/* The ids that zoom to @node. */
GArray *quern_tree_dup_path(const QuernTree *self, guint32 node);
/* The sorted ids of all nodes. */
GArray *quern_tree_list_ids(const QuernTree *self);
/* In a sorted array of ids, or of what starts with one. @index may be NULL. */
gboolean quern_tree_find_id(GArray *ids, guint64 id, guint *index);
/* Adds @id to sorted ids, or takes it out. */
void quern_tree_toggle_id(GArray *ids, guint64 id);
/* An array of guint32: each node, followed by all that lies under it. */
GArray *quern_tree_list_in_order(const QuernTree *self);
/* The same nodes, with their costs in another event of the context that is no ratio. */
QuernTree *quern_tree_measure(QuernTree *self, const QuernMeasure *measure);

/* Of a node; its own cost is its self cost. A rest is compared only in a tree that has the old
 * paths, or it would seem to have lost them. */
QuernFigure quern_tree_get_figure(const QuernTree *self, guint32 node, QuernQuantity quantity);
/* In a comparison: the change in that figure from -1 to 1, for its colour. */
double quern_tree_weigh_change(const QuernTree *self, guint32 node, QuernQuantity quantity);
