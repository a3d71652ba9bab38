/* Makes the digest of a builder that has read one file. */
#pragma once

#include "import/quern-builder.h"

/* Takes the next bytes of the details. Returns FALSE if they cannot be kept. */
typedef gboolean (*QuernDetailsFunc)(const char *bytes, gsize length, gpointer user_data);

/* About as many bytes as its details have. */
guint64 quern_digest_measure_details(const QuernBuilder *builder);
/* NULL after a failure. */
GString *quern_digest_write(QuernBuilder *builder, QuernDetailsFunc keep_details,
                            gpointer user_data);
