/* What each `(n)` of name compression stands for. */
#pragma once

#include "base/quern-basics.h"

#define QUERN_MAX_ID (G_MAXUINT32 - 1)

typedef struct {
    guint32 string; /* QUERN_NONE for an unknown file or object */
    guint32 node;   /* the one this id named last, or QUERN_NONE */
} QuernIdEntry;

/* The node of an entry that is not defined. */
#define QUERN_ID_VACANT (QUERN_NONE - 1)

typedef struct {
    /* Small ids have an array; a stray huge one must not. */
    QuernIdEntry *dense;
    guint32 n_dense;
    GHashTable *sparse;
} QuernIdTable;

void quern_id_table_init(QuernIdTable *self);
void quern_id_table_clear(QuernIdTable *self);

/* Entries stay valid until the next definition. */
QuernIdEntry *quern_id_table_define(QuernIdTable *self, guint32 id, guint32 string);

QUERN_HOT_INLINE QuernIdEntry *quern_id_table_find(const QuernIdTable *self, guint32 id)
{
    if (G_UNLIKELY(id >= self->n_dense))
        return g_hash_table_lookup(self->sparse, GUINT_TO_POINTER(id));
    return self->dense[id].node == QUERN_ID_VACANT ? NULL : &self->dense[id];
}
