/* The functions that were selected, for Back and Forward. */
#pragma once

#include "model/quern-lookup.h"

typedef struct QuernHistory QuernHistory;

QuernHistory *quern_history_new(void);
QuernHistory *quern_history_copy(const QuernHistory *self);
void quern_history_free(QuernHistory *self);

/* Takes @ref, and forgets the way forward. */
void quern_history_push(QuernHistory *self, QuernFunctionRef *ref);
/* Takes @ref in place of the current entry, which must be there. */
void quern_history_replace(QuernHistory *self, QuernFunctionRef *ref);
/* The entry @steps from the current one, or NULL. */
const QuernFunctionRef *quern_history_peek(const QuernHistory *self, int steps);
void quern_history_move(QuernHistory *self, int steps);
