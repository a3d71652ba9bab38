/* The bytes of a file or pipe, in chunks for the importer that recognizes them. Threads of its own
 * open, read, decompress and parse ahead, so that this runs beside the parser, and a file that
 * hangs can be left behind. */
#pragma once

#include "import/quern-importer.h"

typedef struct QuernChunkReader QuernChunkReader;

typedef enum {
    QUERN_CHUNK_BYTES,
    QUERN_CHUNK_END,           /* this and those below are the last chunk */
    QUERN_CHUNK_FAILED,        /* its bytes are the cause */
    QUERN_CHUNK_CUT_OFF,       /* the same, but the failure is in getting the bytes, not in them */
    QUERN_CHUNK_LINE_TOO_LONG, /* its bytes are the start of that line */
} QuernChunkKind;

typedef struct {
    QuernChunkKind kind;
    const QuernImporter *importer; /* the same for all of a file */
    GString *bytes;
    gconstpointer parsed; /* of @bytes; may be NULL */
    guint64 n_read;       /* of the file so far, before decompression */
} QuernChunk;

/* With no @n_helpers, the caller's thread parses ahead. @hint serves the first chunks if they prove
 * to be for the @likely importer, which may be NULL. With @takes_only_first, no other
 * format is recognized than that of the first importer. */
QuernChunkReader *quern_chunk_reader_open(const char *location, guint n_helpers,
                                          const QuernImporter *likely, guint hint,
                                          gboolean takes_only_first);
/* Valid until the next call; NULL if nothing came for a moment. @hint is the parser's, or 0. */
const QuernChunk *quern_chunk_reader_next(QuernChunkReader *self, guint hint);
/* Returns at once, even if a read is blocked. */
void quern_chunk_reader_close(QuernChunkReader *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernChunkReader, quern_chunk_reader_close)
