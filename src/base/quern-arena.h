/* Append-only memory. What is written never moves, so the snapshots of a profile share its names
 * and packed sites with the loader that is still adding more. */
#pragma once

#include "base/quern-basics.h"

typedef struct QuernArena QuernArena;

/* The new arena keeps @parent, which may be NULL, alive. */
QuernArena *quern_arena_new(QuernArena *parent);
QuernArena *quern_arena_ref(QuernArena *self);
void quern_arena_unref(QuernArena *self);

/* Unaligned bytes. Only the thread that made the arena may allocate. */
gpointer quern_arena_alloc(QuernArena *self, gsize size);
const char *quern_arena_add_text(QuernArena *self, const char *text, gsize length);

/* Frees @data with the arena, and returns it. */
gpointer quern_arena_keep(QuernArena *self, gpointer data, GDestroyNotify free_data);

/* Bytes that are seldom read: in memory while there are few, then in a temporary file. */
typedef struct {
    const guint8 *bytes; /* NULL if they are in the file */
    gsize length;
    int fd;
    gint64 offset;
} QuernColdBytes;

QuernColdBytes quern_arena_add_cold(QuernArena *self, const guint8 *bytes, gsize length);
/* From any thread, while the arena lives. */
gboolean quern_cold_bytes_read(const QuernColdBytes *self, guint8 *bytes);

/* The same for bytes that are read in place. They take memory only from then on, and the kernel can
 * take that back. */
const guint8 *quern_arena_add_mapped(QuernArena *self, const guint8 *bytes, gsize length);

/* A file with no name, or -1. */
int quern_open_scratch_file(void);
/* The last @length bytes of such a file, without the white space around them. */
char *quern_read_scratch_tail(int fd, gsize length);
