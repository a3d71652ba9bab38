/* What each `(n)` of name compression stands for. */
#pragma once

#include "profile/quern-basics.h"

#define QUERN_MAX_ID (G_MAXUINT32 - 1)

typedef struct {
    guint32 string; /* QUERN_NONE for an unknown file or object */
    guint32 node;   /* the one this id named last, or QUERN_NONE */
} QuernIdEntry;

typedef struct {
    /* Positions in @entries, plus one. Small ids have an array; a stray huge one must not. */
    guint32 *dense;
    guint32 n_dense;
    GHashTable *sparse;
    GArray *entries;
} QuernIdTable;

void quern_id_table_init(QuernIdTable *self);
void quern_id_table_clear(QuernIdTable *self);

/* Entries stay valid until the next definition. */
QuernIdEntry *quern_id_table_define(QuernIdTable *self, guint32 id, guint32 string);

QUERN_HOT_INLINE QuernIdEntry *quern_id_table_find(const QuernIdTable *self, guint32 id)
{
    guint32 place = G_LIKELY(id < self->n_dense)
                        ? self->dense[id]
                        : GPOINTER_TO_UINT(g_hash_table_lookup(self->sparse, GUINT_TO_POINTER(id)));
    return place == 0 ? NULL : &g_array_index(self->entries, QuernIdEntry, place - 1);
}
