/* Where the user has been in one profile, for Back and Forward. */
#pragma once

#include "model/quern-lookup.h"
#include "model/quern-transforms.h"

typedef struct {
    QuernFunctionRef *function; /* may be NULL */
    QuernTransform pruning;
} QuernStop;

/* Copies @function, and shares the prunes of @pruning. */
void quern_stop_init(QuernStop *self, const QuernFunctionRef *function,
                     const QuernTransform *pruning);
void quern_stop_clear(QuernStop *self);

typedef struct {
    GArray *stops;
    int current; /* unless there are none */
} QuernHistory;

/* A copy of @other, or empty if that is NULL. */
void quern_history_init(QuernHistory *self, const QuernHistory *other);
void quern_history_clear(QuernHistory *self);
/* The stop that lies @steps from the current one, or NULL. */
QuernStop *quern_history_peek(const QuernHistory *self, int steps);
/* Forgets the way forward. The rest is as for quern_stop_init(). */
void quern_history_add(QuernHistory *self, const QuernFunctionRef *function,
                       const QuernTransform *pruning);
