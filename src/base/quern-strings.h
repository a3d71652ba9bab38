/* Interned strings, numbered in order of arrival. */
#pragma once

#include "base/quern-arena.h"
#include "base/quern-index.h"

typedef struct {
    QuernArena *arena; /* borrowed */
    GPtrArray *texts;
    GArray *lengths; /* of those in the index; adopted ones wait for the next search */
    QuernIndex index;
} QuernStrings;

void quern_strings_init(QuernStrings *self, QuernArena *arena);
void quern_strings_clear(QuernStrings *self);

/* @text must hold no NUL within @length. */
guint32 quern_strings_intern(QuernStrings *self, const char *text, gsize length);
/* Takes in, without copying, a new string that the arena already keeps alive. */
void quern_strings_adopt(QuernStrings *self, const char *text);

static inline const char *quern_strings_get(const QuernStrings *self, guint32 string)
{
    return string == QUERN_NONE ? NULL : g_ptr_array_index(self->texts, string);
}
