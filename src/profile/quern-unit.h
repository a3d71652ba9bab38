/* What a cost of 1 stands for. */
#pragma once

#include "base/quern-basics.h"

enum {
    QUERN_MICROSECOND = 1000,
    QUERN_MILLISECOND = 1000 * QUERN_MICROSECOND,
    QUERN_SECOND = 1000 * QUERN_MILLISECOND,
};

typedef enum {
    QUERN_UNIT_COUNT,
    QUERN_UNIT_NANOSECONDS,
    QUERN_UNIT_BYTES,
} QuernUnitKind;

typedef struct {
    QuernUnitKind kind;
    gint64 scale; /* nanoseconds or bytes in a cost of 1 */
} QuernUnit;

/* The unit that an event's name or long name states, as in "cpu(ms)", "wall_us" or "Time in
 * microseconds (scheduled out)"; else a count. @long_name may be NULL. */
QuernUnit quern_unit_read(const char *name, const char *long_name);
