/* Whole lines from a file, pipe or standard input, compressed or not. Threads of its own open,
 * read, decompress and digest, so that this runs beside the parser, and a source that hangs can be
 * left behind. */
#pragma once

#include "io/quern-location.h"

#include "import/callgrind/quern-digest.h"

#define QUERN_MAX_LINE_MIB 16

typedef struct QuernInput QuernInput;

typedef enum {
    QUERN_INPUT_LINES,
    QUERN_INPUT_WAITING, /* nothing came for a moment; ask again */
    QUERN_INPUT_END,
    QUERN_INPUT_FAILED,
    QUERN_INPUT_LINE_TOO_LONG,
} QuernInputStatus;

typedef struct {
    /* Valid until the next call. Lines end in a newline; one that is too long has only its start.
     */
    const char *text;
    gsize length;
    const QuernDigest *digest; /* of @text; may be NULL */
    guint64 n_read;            /* bytes of the source so far, before decompression */
    const char *cause;         /* of a failure */
    gboolean is_cut_off;       /* the failure is in getting the bytes, not in the bytes */
} QuernInputBlock;

/* @location is a path, a URI or "-". With no @n_helpers, the caller's thread digests. */
QuernInput *quern_input_open(const char *location, guint n_helpers, QuernLayout layout);
/* @layout is what the next lines are likely to have, or 0 if that is not known. */
QuernInputStatus quern_input_next(QuernInput *self, QuernLayout layout, QuernInputBlock *block);
/* Returns at once, even if a read is blocked. */
void quern_input_close(QuernInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernInput, quern_input_close)
