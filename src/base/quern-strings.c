#include "base/quern-strings.h"

#include "base/quern-array.h"

typedef struct {
    const char *text;
    guint32 length;
} Key;

void quern_strings_init(QuernStrings *self, QuernArena *arena)
{
    self->arena = arena;
    self->texts = g_ptr_array_new();
    self->lengths = g_array_new(FALSE, FALSE, sizeof(guint32));
    quern_index_init(&self->index);
}

void quern_strings_clear(QuernStrings *self)
{
    g_ptr_array_unref(self->texts);
    g_array_unref(self->lengths);
    quern_index_clear(&self->index);
}

static gboolean has_text(gconstpointer items, guint32 item, gconstpointer data)
{
    const QuernStrings *self = items;
    const Key *key = data;
    return g_array_index(self->lengths, guint32, item) == key->length &&
           memcmp(g_ptr_array_index(self->texts, item), key->text, key->length) == 0;
}

static void index_next(QuernStrings *self, guint32 length, guint32 hash)
{
    quern_index_add(&self->index, hash, self->lengths->len);
    *quern_array_push(self->lengths, guint32) = length;
}

static void index_adopted(QuernStrings *self)
{
    while (self->lengths->len < self->texts->len) {
        const char *text = g_ptr_array_index(self->texts, self->lengths->len);
        gsize length = strlen(text);
        index_next(self, (guint32)length, quern_hash_bytes(text, length));
    }
}

guint32 quern_strings_intern(QuernStrings *self, const char *text, gsize length)
{
    index_adopted(self);
    Key key = {text, (guint32)length};
    guint32 hash = quern_hash_bytes(text, length);
    guint32 string = quern_index_find(&self->index, hash, has_text, self, &key);
    if (string != QUERN_NONE)
        return string;
    g_ptr_array_add(self->texts, (gpointer)quern_arena_add_text(self->arena, text, length));
    index_next(self, key.length, hash);
    return self->texts->len - 1;
}

void quern_strings_adopt(QuernStrings *self, const char *text)
{
    g_ptr_array_add(self->texts, (gpointer)text);
}
