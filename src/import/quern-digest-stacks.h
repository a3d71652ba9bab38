/* The whole stacks of a sampled part, in a digest. They are summed again where they arrive. */
#pragma once

#include "import/quern-digest-codec.h"
#include "profile/quern-stacks.h"

/* The parts of a file share their places, so only the first comes @with_places. */
void quern_digest_put_stacks(GString *out, const QuernStacks *stacks, gboolean with_places);

typedef struct {
    const QuernTranslation *strings;
    const QuernTranslation *nodes;
    GArray *places; /* the latest; NULL at first */
} QuernStacksReading;

/* NULL after a failure. */
QuernStacks *quern_digest_take_stacks(QuernWire *wire, QuernStacksReading *reading, guint width);
