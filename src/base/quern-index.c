#include "base/quern-index.h"

enum {
    FIRST_SIZE = 256
};

void quern_index_init(QuernIndex *self)
{
    *self = (QuernIndex){.slots = g_new0(QuernSlot, FIRST_SIZE), .mask = FIRST_SIZE - 1};
}

void quern_index_clear(QuernIndex *self)
{
    g_clear_pointer(&self->slots, g_free);
}

static void insert(QuernIndex *self, QuernSlot slot)
{
    guint32 at = slot.hash & self->mask;
    while (self->slots[at].item_plus_one != 0)
        at = (at + 1) & self->mask;
    self->slots[at] = slot;
}

void quern_index_add(QuernIndex *self, guint32 hash, guint32 item)
{
    if (++self->n_items > self->mask / 2) {
        g_autofree QuernSlot *old = self->slots;
        gsize old_size = (gsize)self->mask + 1;
        self->mask = self->mask * 2 + 1;
        self->slots = g_new0(QuernSlot, old_size * 2);
        for (gsize i = 0; i < old_size; i++)
            if (old[i].item_plus_one != 0)
                insert(self, old[i]);
    }
    insert(self, (QuernSlot){hash, item + 1});
}

/* Eight bytes a step: names with caller contexts run to kilobytes. */
guint32 quern_hash_bytes(const char *bytes, gsize length)
{
    guint64 hash = length;
    guint64 word = 0;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    word = 0;
    memcpy(&word, bytes, length);
    return quern_hash_pair(hash, word);
}
