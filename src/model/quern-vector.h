/* The costs of one thing, in every recorded event: an array of gint64 with these slots. In a
 * comparison, the vector of the new side is followed by that of the old one. */
#pragma once

#include "base/quern-basics.h"

enum {
    QUERN_SLOT_MARKS, /* the set of events that are not exact */
    QUERN_SLOT_CALLS,
    QUERN_SLOT_EVENTS,
    QUERN_MAX_SLOTS = 2 * (QUERN_SLOT_EVENTS + QUERN_MAX_EVENTS),
};

/* Beside the events, a set of marks has one for the number of calls. */
#define QUERN_MARK_CALLS ((guint64)1 << 63)

static inline guint64 quern_mark_all_events(guint n_events)
{
    return n_events < QUERN_MAX_EVENTS ? ((guint64)1 << n_events) - 1 : G_MAXUINT64;
}

typedef enum {
    QUERN_OLD,
    QUERN_NEW,
    QUERN_N_SIDES,
} QuernSide;

static inline void quern_vector_mark(gint64 *self, guint64 events)
{
    self[QUERN_SLOT_MARKS] |= (gint64)events;
}

/* For one side. */
static inline void quern_vector_add(gint64 *self, const gint64 *other, guint n_events)
{
    self[QUERN_SLOT_MARKS] |= other[QUERN_SLOT_MARKS];
    for (guint slot = QUERN_SLOT_CALLS; slot < QUERN_SLOT_EVENTS + n_events; slot++)
        self[slot] = quern_add_saturated(self[slot], other[slot]);
}

/* Whether two numbers for one thing are too far apart to call either exact. */
static inline gboolean quern_numbers_disagree(gint64 a, gint64 b)
{
    return (guint64)MAX(a, b) - (guint64)MIN(a, b) >
           MAX(quern_magnitude(a), quern_magnitude(b)) / 100;
}

/* @value times @part over @whole, rounded; @whole is not 0. */
static inline gint64 quern_number_scale(gint64 value, gint64 part, gint64 whole)
{
    if (part == whole || value == whole)
        return part == whole ? value : part;
    double scaled = (double)value * ((double)part / (double)whole);
    return (gint64)CLAMP(scaled + (scaled < 0 ? -0.5 : 0.5), -0x1p62, 0x1p62);
}
