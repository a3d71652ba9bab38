/* A profile's figures for a choice of parts, with one row per function or, split, per variant.
 * Immutable, with public fields like the profile. Vectors are by the profile's events. */
#pragma once

#include "profile/quern-profile.h"

#define QUERN_TYPE_COSTS (quern_costs_get_type())
G_DECLARE_FINAL_TYPE(QuernCosts, quern_costs, QUERN, COSTS, GObject)

/* How a part yields inclusive cost; see docs/numbers.md. */
typedef enum {
    QUERN_RULE_LEVELS,
    QUERN_RULE_CALL_TREE,
    QUERN_RULE_CYCLES,
} QuernRule;

typedef struct {
    const QuernPart *part;
    guint index; /* in the profile */
    QuernRule rule;
    guint32 deepest_level; /* in its run; that level also stands for all deeper ones */
} QuernChosenPart;

typedef enum {
    QUERN_ROW_PRESENT = 1 << 0,      /* in the chosen parts */
    QUERN_ROW_HAS_VARIANTS = 1 << 1, /* merged from levels or contexts */
    QUERN_ROW_RECURSES = 1 << 2,     /* it calls itself directly, or has levels */
} QuernRowFlags;

struct _QuernCosts {
    GObject parent_instance;

    QuernProfile *profile;
    gboolean split;
    guint n_parts;
    QuernChosenPart *parts;
    QuernChosenPart *all_parts; /* by the profile's index */
    gboolean incomplete;
    guint32 deepest_level;

    guint n_events;
    guint64 signed_events; /* the set of those with negative costs */
    gint64 totals[QUERN_MAX_EVENTS];
    gint64 peak_memory;             /* the highest of any part, or 0 */
    gint64 bases[QUERN_MAX_EVENTS]; /* of percentages: above the totals if a part is cut */

    guint32 n_rows;
    guint32 n_present;
    guint32 *row_of_node;
    guint32 *level_of_node; /* a copy that stays in the cache */
    guint8 *flags;
    gint64 *calls;
    gint64 *self_costs;
    gint64 *inclusive_costs;
    guint64 *approximate; /* per row, the set of events whose inclusive cost is not exact */

    /* Per row, its circle of calls in the parts that have a true call tree. NULL if none has. */
    guint32 *recursion_of_row;

    /* Only circles that keep figures from being exact. */
    guint32 n_cycles;
    guint32 *cycle_of_row;
    gint64
        *cycle_costs; /* a vector per cycle: its members' self cost and the calls that leave it */
};

/* @chosen_parts holds a gboolean for each part of @profile; NULL chooses all. */
QuernCosts *quern_costs_new(QuernProfile *profile, const gboolean *chosen_parts, gboolean split);
/* The same parts as @self, split. */
QuernCosts *quern_costs_new_split(QuernCosts *self);

/* Sets @costs to the inclusive cost of @row in one part of the profile, chosen or not, and returns
 * the set of events for which that is approximate. */
guint64 quern_costs_measure_in_part(const QuernCosts *self, guint32 row, guint part_index,
                                    gint64 *vector);

gboolean quern_costs_has_calls(const QuernCosts *self);
/* The events in which the calls from row @caller to @callee are not exact in a part, since the file
 * does not give them in the form that the event needs. */
guint64 quern_costs_find_loose_events(const QuernCosts *self, const QuernChosenPart *chosen,
                                      guint32 caller, guint32 callee);

static inline const gint64 *quern_costs_get_self(const QuernCosts *self, guint32 row)
{
    return self->self_costs + (gsize)row * self->n_events;
}

static inline const gint64 *quern_costs_get_inclusive(const QuernCosts *self, guint32 row)
{
    return self->inclusive_costs + (gsize)row * self->n_events;
}

/* Those of a row or a group. One that a side of a comparison lacks is all 0. */
typedef struct {
    const gint64 *self;
    const gint64 *inclusive;
    guint64 approximate;
    gint64 calls;
} QuernFigures;

static inline QuernFigures quern_costs_get_figures(const QuernCosts *self, guint32 row)
{
    return (QuernFigures){quern_costs_get_self(self, row), quern_costs_get_inclusive(self, row),
                          self->approximate[row], self->calls[row]};
}

/* The function of a row; in split mode, the one that the row is a variant of. */
static inline const QuernFunction *quern_costs_get_function(const QuernCosts *self, guint32 row)
{
    return &self->profile->functions[self->split ? self->profile->variants[row].function : row];
}

/* What a person is shown. */
static inline const char *quern_costs_get_name(const QuernCosts *self, guint32 row)
{
    return self->split ? self->profile->variants[row].label : self->profile->functions[row].label;
}

/* The name as the file has it, for scripts. */
static inline const char *quern_costs_get_spelling(const QuernCosts *self, guint32 row)
{
    return self->split ? self->profile->variants[row].name : self->profile->functions[row].name;
}

static inline gboolean quern_costs_share_cycle(const QuernCosts *self, guint32 a, guint32 b)
{
    return self->cycle_of_row[a] != QUERN_NONE && self->cycle_of_row[a] == self->cycle_of_row[b];
}

static inline gboolean quern_costs_share_recursion(const QuernCosts *self, guint32 a, guint32 b)
{
    return self->recursion_of_row && self->recursion_of_row[a] != QUERN_NONE &&
           self->recursion_of_row[a] == self->recursion_of_row[b];
}

/* Whether a sum of @event cannot truly exceed the total. */
static inline gboolean quern_costs_is_bounded(const QuernCosts *self, guint event)
{
    return !self->incomplete && !(self->signed_events >> event & 1);
}

/* Whether two figures for one thing are too far apart to call either exact. */
static inline gboolean quern_figures_disagree(gint64 a, gint64 b)
{
    return (guint64)MAX(a, b) - (guint64)MIN(a, b) >
           MAX(quern_magnitude(a), quern_magnitude(b)) / 100;
}
