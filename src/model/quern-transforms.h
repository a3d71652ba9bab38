/* From a profile to the Costs that views read, by a list of steps that is plain data. */
#pragma once

#include "model/quern-costs.h"

/* In the order in which they apply. */
typedef enum {
    QUERN_TRANSFORM_NAME,    /* names functions from their binaries, and corrects whose they are */
    QUERN_TRANSFORM_PARTS,   /* keeps some parts */
    QUERN_TRANSFORM_SPLIT,   /* keeps levels and callers apart */
    QUERN_TRANSFORM_PRUNE,   /* keeps a span of time, hides, collapses, focuses and drops */
    QUERN_TRANSFORM_COMPARE, /* with the result of other steps on another profile */
    QUERN_N_TRANSFORMS,
} QuernTransformKind;

typedef enum {
    QUERN_MINE_OFF,
    QUERN_MINE_ON,
    QUERN_MINE_IF_MIXED, /* if there is code of the user's, and other code */
} QuernMine;

/* Nothing in it changes once it is in a list. A kind leaves the fields of the others NULL. */
typedef struct {
    QuernTransformKind kind;
    QuernNames *names; /* of the profile that the list is applied to */
    GArray *parts;     /* a gboolean for each; those past its end are kept */
    QuernSpan span;
    GArray *prunes;         /* QuernPrune; may be NULL */
    QuernMine mine;         /* follows those */
    QuernProfile *baseline; /* the old side */
    GArray *baseline_steps; /* which must split it if the new side is split; it is pruned alike */
} QuernTransform;

/* An empty array of QuernTransform. */
GArray *quern_transforms_new(void);
/* In its place, and in place of any of its kind. Takes references to what @step holds. */
void quern_transforms_add(GArray *self, QuernTransform step);
/* Without the step of that kind. @self may be NULL for no steps, here and below. */
GArray *quern_transforms_copy(const GArray *self, QuernTransformKind left_out);
/* NULL if there is none. */
const QuernTransform *quern_transforms_find(const GArray *self, QuernTransformKind kind);
QuernCosts *quern_transforms_apply(const GArray *self, QuernProfile *profile);
/* The same, but sooner if @earlier, which may be NULL, differs only in its prunes or baseline. */
QuernCosts *quern_transforms_apply_again(const GArray *self, QuernProfile *profile,
                                         QuernCosts *earlier);

/* Those costs with levels and callers kept apart, for costs that are no comparison. */
QuernCosts *quern_costs_split(QuernCosts *self);
