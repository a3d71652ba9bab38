/* Where instructions come from, by DWARF: their lines, and the functions that are inlined there. */
#pragma once

#include "code/quern-debug-file.h"
#include "code/quern-debug-names.h"

/* A function's own code, or a place where one was inlined. */
typedef struct {
    guint32 caller; /* an earlier scope, or QUERN_NONE */
    const QuernRoutine *routine;
    const char *file; /* of the call; may be NULL */
    guint32 line;
} QuernScope;

typedef struct {
    guint64 address;
    guint32 recorded_line; /* for the asker */
    guint32 scope;         /* the innermost, or QUERN_NONE */
    const char *file;      /* may be NULL */
    guint32 line;
} QuernInstructionSource;

/* Fills in @instructions, an array of QuernInstructionSource in order of address, which have no
 * scope yet. Returns an array of QuernScope. All strings belong to @names. */
GArray *quern_debug_scopes_read(QuernDebugFile *file, QuernDebugNames *names, GArray *instructions);
