/* A hash index over items that live in the caller's own array. It is inlined, unlike GHashTable,
 * because the parser consults one on most lines. */
#pragma once

#include "base/quern-basics.h"

typedef struct {
    guint32 hash;
    guint32 item_plus_one;
} QuernSlot;

typedef struct {
    QuernSlot *slots;
    guint32 mask;
    guint32 n_items;
} QuernIndex;

typedef gboolean (*QuernIndexMatch)(gconstpointer items, guint32 item, gconstpointer key);

void quern_index_init(QuernIndex *self);
void quern_index_clear(QuernIndex *self);
void quern_index_add(QuernIndex *self, guint32 hash, guint32 item);
guint32 quern_hash_bytes(const char *bytes, gsize length);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernIndex, quern_index_clear)

QUERN_HOT_INLINE guint32 quern_hash_pair(guint64 a, guint64 b)
{
    guint64 mixed = (a + 1) * 0x9e3779b97f4a7c15U;
    return (guint32)(((mixed ^ (mixed >> 29) ^ b) * 0xbf58476d1ce4e5b9U) >> 32);
}

QUERN_HOT_INLINE guint32 quern_index_find(const QuernIndex *self, guint32 hash,
                                          QuernIndexMatch match, gconstpointer items,
                                          gconstpointer key)
{
    for (guint32 at = hash & self->mask;; at = (at + 1) & self->mask) {
        const QuernSlot *slot = &self->slots[at];
        if (slot->item_plus_one == 0)
            return QUERN_NONE;
        if (slot->hash == hash && match(items, slot->item_plus_one - 1, key))
            return slot->item_plus_one - 1;
    }
}
