/* Where the user has been in one profile, for Back and Forward. */
#pragma once

#include "model/quern-lookup.h"
#include "model/quern-transforms.h"
#include "present/quern-listing.h"

typedef struct {
    QuernFunctionRef *function; /* may be NULL */
    QuernTransform pruning;
    /* The rest is noted as the user leaves; until then it is empty. */
    QuernMarkedLine line;
    GStrv events;
    GVariant *sight; /* the front end's own: what was on screen */
} QuernStop;

void quern_stop_copy(QuernStop *self, const QuernStop *other);
void quern_stop_clear(QuernStop *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernStop, quern_stop_clear)

typedef struct {
    GArray *stops;
    int current; /* unless there are none */
} QuernHistory;

/* A copy of @other for another profile, or empty if that is NULL. */
void quern_history_init(QuernHistory *self, const QuernHistory *other);
void quern_history_clear(QuernHistory *self);
/* The stop that lies @steps from the current one, or NULL. */
QuernStop *quern_history_peek(const QuernHistory *self, int steps);
/* Adds a copy, and forgets the way forward. */
void quern_history_add(QuernHistory *self, const QuernStop *stop);
