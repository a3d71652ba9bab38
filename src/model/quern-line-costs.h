/* One function's costs, calls and jumps, unpacked and summed by source line or by instruction. */
#pragma once

#include "model/quern-calls.h"
#include "profile/quern-sites.h"

typedef struct {
    QuernPosition target;
    gboolean conditional;

    gint64 taken;
    gint64 executed;
} QuernJump;

typedef struct QuernSpot QuernSpot;
struct QuernSpot {
    QuernPosition at; /* by line, its address is 0; by instruction, its line is the first seen */
    GPtrArray *calls; /* QuernCall */
    GArray *jumps;    /* QuernJump */
    /* In a comparison: the same line in the old profile, or NULL. Its calls are lined up with
     * these. */
    const QuernSpot *old;
    gint64 vector[]; /* self cost, by the profile's events */
};

QuernSpot *quern_spot_new(const QuernCosts *costs, QuernPosition at);
/* An empty array that owns its spots. */
GPtrArray *quern_spots_new(void);
void quern_spots_sort(GPtrArray *spots);

/* Where the sites of each row lie, for gathering many. It borrows the graph. */
typedef struct QuernRunIndex QuernRunIndex;

QuernRunIndex *quern_run_index_new(const QuernCosts *costs);
void quern_run_index_free(QuernRunIndex *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernRunIndex, quern_run_index_free)

/* An array of QuernSpot, in order of file and line, or of address. @moves may be NULL; it takes a
 * guint64 address to the one that it counts for. */
GPtrArray *quern_run_index_gather(const QuernRunIndex *self, guint32 row, gboolean by_instruction,
                                  GHashTable *moves);
/* The same for a single row. */
GPtrArray *quern_spots_gather(const QuernCosts *costs, guint32 row, gboolean by_instruction);
