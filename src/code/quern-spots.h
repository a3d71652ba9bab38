/* One function's costs, calls and jumps, unpacked and summed by source line or by instruction. */
#pragma once

#include "analysis/quern-calls.h"
#include "profile/quern-sites.h"

typedef struct {
    QuernPosition target;
    gboolean conditional;

    gint64 taken;
    gint64 executed;
} QuernJump;

typedef struct {
    QuernPosition at; /* by line, its address is 0; by instruction, its line is the first seen */
    GPtrArray *calls; /* QuernCall */
    GArray *jumps;    /* QuernJump */
    gint64 costs[];   /* self cost, by the profile's events */
} QuernSpot;

/* An array of QuernSpot, in order of file and line, or of address. */
GPtrArray *quern_spots_gather(const QuernGraph *graph, guint32 row, gboolean by_instruction);
