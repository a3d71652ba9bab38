/* All that views read: functions with their figures, and on demand their calls, lines and stacks.
 * Immutable, with public fields. What is made on demand is made once, whichever thread asks.
 * quern-transforms.h makes one. */
#pragma once

#include "model/quern-pruning.h"

#define QUERN_TYPE_COSTS (quern_costs_get_type())
G_DECLARE_FINAL_TYPE(QuernCosts, quern_costs, QUERN, COSTS, GObject)

/* Calls beyond these are shared out like any others. */
#define QUERN_MAX_STACKS 500000

typedef enum {
    QUERN_FUNCTION_PRESENT = 1 << 0,      /* in the chosen parts */
    QUERN_FUNCTION_HAS_VARIANTS = 1 << 1, /* merged from levels or callers */
    QUERN_FUNCTION_RECURSES = 1 << 2,     /* it calls itself directly, or has levels */
    QUERN_FUNCTION_IS_NEW = 1 << 3,       /* these two in a comparison */
    QUERN_FUNCTION_HAS_VANISHED = 1 << 4,
    QUERN_FUNCTION_IS_INLINED = 1 << 5,    /* somewhere */
    QUERN_FUNCTION_IS_REAL = 1 << 6,       /* it has code of its own in the binary */
    QUERN_FUNCTION_MAY_BE_NESTED = 1 << 7, /* see QUERN_NODE_MAY_BE_NESTED */
} QuernFunctionFlags;

/* What a function of split costs is a variant of. */
typedef struct {
    const QuernFunction *merged;
    guint32 level;
    const char *callers; /* "g'h" for calls from g, called from h; or NULL */
} QuernOrigin;

/* Pairs, pieces or runs of sites, by function. */
typedef struct {
    gsize *starts;
    struct QuernStrandItem {
        guint32 strand;
        guint32 index;
    } * items;
} QuernStrandIndex;

typedef enum {
    QUERN_CALLERS,
    QUERN_CALLEES,
} QuernDirection;

struct _QuernCosts {
    GObject parent_instance;
    QuernProfile *profile; /* for the facts of the run, and its strings; of the new side */
    QuernNames *names;     /* the same */
    guint n_events;
    guint n_slots; /* of a vector */

    guint32 n_functions;
    const QuernFunction *functions;
    QuernOrigin *origins; /* by function; NULL unless levels and callers are kept apart */
    QuernSpan span;       /* of the samples that count */
    guint n_strands;      /* a comparison has none of its own */
    QuernStrand *strands;

    /* Costs that are pruned have the functions that they had before, and then the outside.
     * Otherwise these are NULL. */
    QuernCosts *unpruned;
    QuernPruning *pruning;

    /* The figures, which are there once the costs are added up. */
    guint32 n_present;
    guint8 *flags;
    gint64 *self_costs; /* vectors */
    gint64 *inclusive_costs;
    gint64 totals[QUERN_MAX_SLOTS];
    gint64 run_totals[QUERN_MAX_SLOTS]; /* before pruning, and of all times */
    gint64 bases[QUERN_MAX_SLOTS];      /* of percentages: above the totals if a part is cut */
    guint n_parts;                      /* that are chosen */
    gboolean incomplete;
    gboolean is_sampled; /* with whole stacks, so that there are no calls to count */
    gboolean has_calls;  /* or stacks, however shallow */
    gboolean has_recursion;
    gboolean has_addresses;
    gboolean has_threads;       /* several, and apart */
    gboolean has_callers_apart; /* the profiler kept a function's callers apart */
    guint32 deepest_level;
    guint64 signed_events; /* the set of those with negative costs */
    gint64 peak_memory;    /* the highest of any part, or 0 */
    /* Only the cycles that keep figures from being exact. */
    guint32 n_cycles;
    guint32 *cycle_of_function;
    gint64 *cycle_costs; /* vectors: the members' self cost, and the calls that leave */
    /* The other cycles, in strands that have a true call tree; NULL if none has. */
    guint32 *recursion_of_function;

    /* A comparison has the functions of its new side, under their numbers, and then those that have
     * vanished. Its facts and cycles are those of the new side. Otherwise these are NULL. */
    QuernCosts *sides[QUERN_N_SIDES];
    guint32 *old_functions;    /* by function: that of the old side, or QUERN_NONE */
    guint32 *functions_of_old; /* the other way */
    GHashTable *new_paths;     /* from the old side's files and objects to the new side's */

    /* Private. */
    QuernFunction *own_functions;
    GStringChunk *labels;
    guint64 *caller_marks; /* by function, if it is pruned: those of the calls into it */
    QuernFrame *frames;
    GPtrArray *parts;         /* those of the profile, or their stacks summed anew */
    QuernStrand *all_strands; /* by the profile's parts, chosen or not */
    GMutex lock;              /* for the rest */
    QuernStrandIndex indices[4];
    GMutex stacks_lock;
    QuernStrand *stacks;
};

/* The parts of the profile that are @chosen, which has a gboolean for each or is NULL for all.
 * @span applies to those that have times. They are not added up yet. */
QuernCosts *quern_costs_new(QuernNames *names, const gboolean *chosen, QuernSpan span,
                            gboolean split);
/* @whole is neither pruned nor a comparison. The rest is as for quern_prunes_resolve(). */
QuernCosts *quern_costs_prune(QuernCosts *whole, GArray *prunes, gboolean is_mine);
/* A gboolean for each part. */
gboolean *quern_costs_list_chosen_parts(const QuernCosts *self);
/* Works the figures out, unless they are there. No other thread may have @self yet. */
void quern_costs_add_up(QuernCosts *self);

/* The rest is for costs that are added up, and these five not for a comparison. */

const QuernStrandIndex *quern_costs_index_pairs(QuernCosts *self, QuernDirection direction);
const QuernStrandIndex *quern_costs_index_sites(QuernCosts *self);
const QuernStrandIndex *quern_costs_index_pieces(QuernCosts *self);
/* NULL if no strand has any, or the work was cancelled. */
const QuernStrand *quern_costs_get_stacks(QuernCosts *self);
/* The events in which the calls between two functions are not exact in a strand, since the file
 * does not give them in the form that the event needs. */
guint64 quern_costs_find_loose_events(const QuernCosts *self, const QuernStrand *strand,
                                      const QuernPair *pair);

/* Of one part of the profile, chosen or not. Adds its total to @total, and unless @function is
 * QUERN_NONE, that function's inclusive cost in it to @inclusive. Both are vectors of one side. */
void quern_costs_measure_part(const QuernCosts *self, guint part, guint32 function, gint64 *total,
                              gint64 *inclusive);

/* Printable, and different from the others where their labels are. */
char *quern_costs_dup_short_name(const QuernCosts *self, guint32 function);

static inline gboolean quern_costs_is_comparison(const QuernCosts *self)
{
    return self->sides[QUERN_OLD] != NULL;
}

/* Costs that are no comparison are their own new side, and have no old one. */
static inline QuernCosts *quern_costs_get_side(const QuernCosts *self, QuernSide side)
{
    return self->sides[side] || side == QUERN_OLD ? self->sides[side] : (QuernCosts *)self;
}

/* Of the new side: the costs before pruning, or NULL if they are not pruned. */
static inline const QuernCosts *quern_costs_get_unpruned(const QuernCosts *self)
{
    return quern_costs_get_side(self, QUERN_NEW)->unpruned;
}

/* Whether the totals may be less than those of the run. */
static inline gboolean quern_costs_is_narrowed(const QuernCosts *self)
{
    return quern_costs_get_unpruned(self) || !quern_span_is_whole(self->span);
}

/* Of the new side, or NULL. */
static inline const QuernPruning *quern_costs_get_pruning(const QuernCosts *self)
{
    return quern_costs_get_side(self, QUERN_NEW)->pruning;
}

static inline gboolean quern_costs_is_mine(const QuernCosts *self)
{
    return quern_costs_get_pruning(self) && quern_costs_get_pruning(self)->is_mine;
}

/* Whether one of the prunes of costs that are pruned matches a function, on either side. */
static inline gboolean quern_costs_has_match(const QuernCosts *self, guint prune)
{
    const QuernCosts *old = self->sides[QUERN_OLD];
    guint64 matched = quern_costs_get_pruning(self)->matched | (old ? old->pruning->matched : 0);
    return (matched >> prune & 1) != 0;
}

/* Where a side starts in a vector. */
static inline guint quern_costs_get_offset(const QuernCosts *self, QuernSide side)
{
    return side == QUERN_OLD ? QUERN_SLOT_EVENTS + self->n_events : 0;
}

/* The number that @function has on a side that is there, or QUERN_NONE. */
static inline guint32 quern_costs_find_on_side(const QuernCosts *self, QuernSide side,
                                               guint32 function)
{
    if (side == QUERN_OLD)
        return self->old_functions[function];
    return function < quern_costs_get_side(self, side)->n_functions ? function : QUERN_NONE;
}

/* The other way. */
static inline guint32 quern_costs_take_from_side(const QuernCosts *self, QuernSide side,
                                                 guint32 function)
{
    return side == QUERN_OLD ? self->functions_of_old[function] : function;
}

/* The file or object of the new side that @path stands for; else @path, which may be NULL. */
static inline const char *quern_costs_get_new_path(const QuernCosts *self, const char *path)
{
    const char *partner = self->new_paths ? g_hash_table_lookup(self->new_paths, path) : NULL;
    return partner ? partner : path;
}

static inline const gint64 *quern_costs_get_self(const QuernCosts *self, guint32 function)
{
    return self->self_costs + (gsize)function * self->n_slots;
}

/* It also has the number of calls. */
static inline const gint64 *quern_costs_get_inclusive(const QuernCosts *self, guint32 function)
{
    return self->inclusive_costs + (gsize)function * self->n_slots;
}

/* What pruning has left inexact of a call. One that is exact in itself may still lack some
 * estimated cost that went to other calls. */
static inline guint64 quern_costs_mark_pair(const QuernCosts *self, const QuernPair *pair)
{
    if (!self->caller_marks)
        return 0;
    guint64 theirs = self->caller_marks[pair->callee->function];
    guint64 shared =
        theirs & (guint64)quern_costs_get_self(self, pair->caller->function)[QUERN_SLOT_MARKS];
    return pair->marks | shared | (shared ? theirs & QUERN_MARK_CALLS : 0);
}

static inline const QuernFunction *quern_costs_get_function(const QuernCosts *self,
                                                            guint32 function)
{
    return &self->functions[function];
}

/* Whether all of its code lies in other functions, so that it has no calls to count. */
static inline gboolean quern_costs_is_only_inlined(const QuernCosts *self, guint32 function)
{
    return (self->flags[function] & (QUERN_FUNCTION_IS_INLINED | QUERN_FUNCTION_IS_REAL)) ==
           QUERN_FUNCTION_IS_INLINED;
}

/* The same on any side that has it. */
static inline gboolean quern_costs_has_uncounted_calls(const QuernCosts *self, guint32 function)
{
    guint32 old = quern_costs_is_comparison(self) ? self->old_functions[function] : QUERN_NONE;
    return quern_costs_is_only_inlined(self, function) ||
           (old != QUERN_NONE && quern_costs_is_only_inlined(self->sides[QUERN_OLD], old));
}

/* Whether it is the row for hidden code that has no caller left. */
static inline gboolean quern_costs_is_outside(const QuernCosts *self, guint32 function)
{
    const QuernCosts *unpruned = quern_costs_get_unpruned(self);
    return unpruned && function == unpruned->n_functions;
}

/* Those of the side that names it. */
static inline QuernNames *quern_costs_get_names(const QuernCosts *self, guint32 function)
{
    return (self->flags[function] & QUERN_FUNCTION_HAS_VANISHED ? self->sides[QUERN_OLD] : self)
        ->names;
}

/* The same without its level and callers. */
static inline const QuernFunction *quern_costs_get_merged(const QuernCosts *self, guint32 function)
{
    return self->origins ? self->origins[function].merged : &self->functions[function];
}

/* What a person is shown. */
static inline const char *quern_costs_get_name(const QuernCosts *self, guint32 function)
{
    return self->functions[function].label;
}

/* The name as the file has it, for scripts. */
static inline const char *quern_costs_get_spelling(const QuernCosts *self, guint32 function)
{
    return self->functions[function].name;
}

/* The file of a QuernPosition, or NULL. */
static inline const char *quern_costs_get_path(const QuernCosts *self, guint32 file)
{
    return quern_profile_get_string(self->profile, file);
}

static inline gboolean quern_costs_share_cycle(const QuernCosts *self, guint32 a, guint32 b)
{
    return self->cycle_of_function[a] != QUERN_NONE &&
           self->cycle_of_function[a] == self->cycle_of_function[b];
}

static inline gboolean quern_costs_share_recursion(const QuernCosts *self, guint32 a, guint32 b)
{
    const guint32 *cycles = self->recursion_of_function;
    return cycles && cycles[a] != QUERN_NONE && cycles[a] == cycles[b];
}

/* Whether a sum of @event cannot truly exceed the total. */
static inline gboolean quern_costs_is_bounded(const QuernCosts *self, guint event)
{
    return !self->incomplete && !(self->signed_events >> event & 1);
}

/* Whether some of the run is missing. Reading may stop between two parts, each of them whole. */
static inline gboolean quern_costs_is_cut(const QuernCosts *self)
{
    const QuernProfile *profile = self->profile;
    return self->incomplete || profile->interruption || profile->missing_file || profile->partial;
}
