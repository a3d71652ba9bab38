#include "base/quern-index.h"

#include "base/quern-large.h"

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
        /* Cleared here, since a fresh page that is read before it is written faults twice. */
        gsize size = old_size * 2 * sizeof(QuernSlot);
        self->slots = memset(quern_prefer_large_pages(g_malloc(size), size), 0, size);
        for (gsize i = 0; i < old_size; i++)
            if (old[i].item_plus_one != 0)
                insert(self, old[i]);
    }
    insert(self, (QuernSlot){hash, item + 1});
}

static guint64 read_word(const char *bytes)
{
    guint64 word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static guint64 stir(guint64 hash, guint64 word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* Names with their callers run to kilobytes, so four chains of products run side by side. */
guint32 quern_hash_bytes(const char *bytes, gsize length)
{
    enum {
        WORD = sizeof(guint64)
    };
    guint64 hashes[] = {length, 1, 2, 3};
    if (length < WORD) {
        memcpy(&hashes[1], bytes, length);
        return quern_hash_pair(hashes[0], hashes[1]);
    }
    const char *last = bytes + length - WORD;
    for (; last - bytes >= 3 * WORD; bytes += 4 * WORD)
        for (guint i = 0; i < G_N_ELEMENTS(hashes); i++)
            hashes[i] = stir(hashes[i], read_word(bytes + i * WORD));
    for (; bytes < last; bytes += WORD)
        hashes[0] = stir(hashes[0], read_word(bytes));
    return quern_hash_pair(stir(stir(hashes[0], hashes[1]), hashes[2]),
                           stir(hashes[3], read_word(last)));
}
