/* Parsing ahead of the parser, on any thread.
 *
 * Most of a large profile is stretches of lines that define no name and have only small numbers.
 * A parsed chunk holds those of one chunk, read, summed and packed. It knows nothing of the text
 * before, so the parser takes a stretch only if it fits its state, and else reads its lines. */
#pragma once

#include "import/callgrind/quern-stretch.h"

/* Returns a QuernParsedChunk, in the memory of @old unless that is NULL. @text is whole lines. */
gpointer quern_parsed_chunk_make(gpointer old, const char *text, gsize length, QuernLayout layout);
void quern_parsed_chunk_free(gpointer parsed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernParsedChunk, quern_parsed_chunk_free)
