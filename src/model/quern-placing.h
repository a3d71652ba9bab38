/* Finds the frames of samples in their binaries. A sampler gives offsets in a file, or addresses in
 * a process; they become those of the binary, and get their lines. */
#pragma once

#include "code/quern-debug-file.h"
#include "model/quern-draft.h"

typedef struct QuernPlacing QuernPlacing;

/* Borrows @draft. With @finds_inlined, the inlined frames are those of the debug information. */
QuernPlacing *quern_placing_new(QuernDraft *draft, gboolean finds_inlined);
/* The result has no instructions in its array, if it has one. */
QuernInlinedObject quern_placing_read_object(QuernPlacing *self, const char *object,
                                             QuernDebugFile *file);
/* Sums the parts that have stacks anew, and frees @self. */
void quern_placing_finish(QuernPlacing *self);
