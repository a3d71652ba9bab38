#include "import/callgrind/quern-id-table.h"

enum {
    MAX_DENSE = 1 << 22
};

void quern_id_table_init(QuernIdTable *self)
{
    *self = (QuernIdTable){.sparse = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void quern_id_table_clear(QuernIdTable *self)
{
    g_free(self->dense);
    g_hash_table_unref(self->sparse);
}

QuernIdEntry *quern_id_table_define(QuernIdTable *self, guint32 id, guint32 string)
{
    if (id >= self->n_dense && id < MAX_DENSE) {
        guint32 size = MIN(id + id / 4 + 64, MAX_DENSE);
        self->dense = g_renew(QuernIdEntry, self->dense, size);
        while (self->n_dense < size)
            self->dense[self->n_dense++].node = QUERN_ID_VACANT;
    }
    QuernIdEntry *entry = id < MAX_DENSE ? &self->dense[id] : g_new(QuernIdEntry, 1);
    if (id >= MAX_DENSE)
        g_hash_table_insert(self->sparse, GUINT_TO_POINTER(id), entry);
    *entry = (QuernIdEntry){string, QUERN_NONE};
    return entry;
}
