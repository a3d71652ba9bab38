#include "load/quern-id-table.h"

enum {
    MAX_DENSE = 1 << 22
};

void quern_id_table_init(QuernIdTable *self)
{
    *self = (QuernIdTable){.sparse = g_hash_table_new(NULL, NULL),
                           .entries = g_array_new(FALSE, FALSE, sizeof(QuernIdEntry))};
}

void quern_id_table_clear(QuernIdTable *self)
{
    g_free(self->dense);
    g_hash_table_unref(self->sparse);
    g_array_unref(self->entries);
}

static void set_place(QuernIdTable *self, guint32 id, guint32 place)
{
    if (id >= MAX_DENSE) {
        g_hash_table_insert(self->sparse, GUINT_TO_POINTER(id), GUINT_TO_POINTER(place));
        return;
    }
    if (id >= self->n_dense) {
        guint32 size = 1U << g_bit_storage(id);
        self->dense = g_renew(guint32, self->dense, size);
        memset(self->dense + self->n_dense, 0, (size - self->n_dense) * sizeof(guint32));
        self->n_dense = size;
    }
    self->dense[id] = place;
}

QuernIdEntry *quern_id_table_define(QuernIdTable *self, guint32 id, guint32 string)
{
    QuernIdEntry *entry = quern_id_table_find(self, id);
    if (!entry) {
        g_array_set_size(self->entries, self->entries->len + 1);
        set_place(self, id, self->entries->len);
        entry = &g_array_index(self->entries, QuernIdEntry, self->entries->len - 1);
    }
    *entry = (QuernIdEntry){string, QUERN_NONE};
    return entry;
}
