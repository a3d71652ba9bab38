/* Append-only memory. What is written never moves, so the snapshots of a profile share its names
 * and packed sites with the loader that is still adding more. */
#pragma once

#include "profile/quern-basics.h"

typedef struct QuernArena QuernArena;

/* The new arena keeps @parent, which may be NULL, alive. */
QuernArena *quern_arena_new(QuernArena *parent);
QuernArena *quern_arena_ref(QuernArena *self);
void quern_arena_unref(QuernArena *self);

/* Unaligned bytes. Only the thread that made the arena may allocate. */
gpointer quern_arena_alloc(QuernArena *self, gsize size);
const char *quern_arena_add_text(QuernArena *self, const char *text, gsize length);
