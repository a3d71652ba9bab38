/* From a profile to the Costs that views read, by a list of steps that is plain data. */
#pragma once

#include "model/quern-costs.h"

typedef enum {
    QUERN_TRANSFORM_PARTS,   /* keeps some parts */
    QUERN_TRANSFORM_SPLIT,   /* keeps levels and callers apart */
    QUERN_TRANSFORM_COMPARE, /* nothing may follow it */
    QUERN_N_TRANSFORMS,
} QuernTransformKind;

/* Nothing in it changes once it is in a list. A kind leaves the fields of the others NULL. */
typedef struct {
    QuernTransformKind kind;
    GArray *parts;          /* a gboolean for each; those past its end are kept */
    QuernProfile *baseline; /* the old side */
    GArray *baseline_steps; /* which must split it if the new side is split */
} QuernTransform;

/* An empty array of QuernTransform. */
GArray *quern_transforms_new(void);
/* Takes references to what @step holds. */
void quern_transforms_add(GArray *self, QuernTransform step);
/* @self may be NULL for no steps. */
QuernCosts *quern_transforms_apply(const GArray *self, QuernProfile *profile);

/* The step that QUERN_TRANSFORM_SPLIT is, for costs that are no comparison. */
QuernCosts *quern_costs_split(QuernCosts *self);
