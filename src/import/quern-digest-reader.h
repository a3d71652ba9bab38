/* Adds a digest to a builder, as reading its file would have. Nothing in it is trusted. */
#pragma once

#include "import/quern-digest-details.h"

typedef struct {
    const char *file;          /* for messages */
    guint64 dump;              /* that of its QuernProfileFile */
    gboolean takes_only_first; /* of the formats */
    QuernDetailsSource details;
} QuernDigestOrigin;

/* Takes the source of details. After a QUERN_LOAD_ERROR_INVALID or _LIMIT, only freeing follows. */
gboolean quern_digest_read(QuernBuilder *builder, GBytes *digest, const QuernDigestOrigin *origin,
                           GError **error);
