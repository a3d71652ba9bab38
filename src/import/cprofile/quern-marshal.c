#include "import/cprofile/quern-marshal.h"

enum {
    MAX_DEPTH = 8,
    TAKES_REFERENCE = 0x80,
    DIGIT_BITS = 15,
};

typedef struct {
    const guint8 *bytes;
    gsize length;
    gsize at; /* past the length once that has run out */
    GPtrArray *values;
    GPtrArray *references;
} Reader;

static void free_value(gpointer data)
{
    QuernMarshalValue *value = data;
    g_clear_pointer(&value->items, g_ptr_array_unref);
    g_free(value);
}

static gboolean skip(Reader *self, guint64 size)
{
    gboolean is_there = self->at <= self->length && size <= self->length - self->at;
    self->at = is_there ? self->at + size : self->length + 1;
    return is_there;
}

static guint64 take(Reader *self, guint size)
{
    guint64 value = 0;
    for (guint i = skip(self, size) ? 0 : size; i < size; i++)
        value |= (guint64)self->bytes[self->at - size + i] << 8 * i;
    return value;
}

static double take_long(Reader *self)
{
    gint64 n_digits = (gint32)take(self, 4);
    double value = 0;
    double unit = n_digits < 0 ? -1 : 1;
    for (gint64 i = ABS(n_digits); i > 0 && self->at <= self->length; i--) {
        value += (double)take(self, 2) * unit;
        unit *= 1 << DIGIT_BITS;
    }
    return value;
}

/* Sets how many items follow. Returns FALSE for a tag that no profile has. */
static gboolean fill_value(Reader *self, char tag, QuernMarshalValue *value, guint64 *n_items)
{
    if (tag == 'i' || tag == 'l') {
        value->number = tag == 'i' ? (gint32)take(self, 4) : take_long(self);
    } else if (tag == 'g') {
        memcpy(&value->number, &(guint64){take(self, 8)}, sizeof value->number);
    } else if (tag && strchr("zZaAuts", tag)) {
        value->kind = QUERN_MARSHAL_TEXT;
        value->length = take(self, g_ascii_tolower(tag) == 'z' ? 1 : 4);
        value->text =
            skip(self, value->length) ? (const char *)self->bytes + self->at - value->length : NULL;
    } else if (tag && strchr("(){", tag)) {
        value->kind = tag == '{' ? QUERN_MARSHAL_DICTIONARY : QUERN_MARSHAL_TUPLE;
        value->items = g_ptr_array_new();
        *n_items = tag == '{' ? G_MAXUINT64 : take(self, tag == '(' ? 4 : 1);
    } else {
        return FALSE;
    }
    return self->at <= self->length;
}

static QuernMarshalValue *take_value(Reader *self, guint tag, guint64 *n_items)
{
    if (tag == 'r') {
        guint64 index = take(self, 4);
        return self->at <= self->length && index < self->references->len
                   ? self->references->pdata[index]
                   : NULL;
    }
    QuernMarshalValue *value = g_new0(QuernMarshalValue, 1);
    g_ptr_array_add(self->values, value);
    if (tag & TAKES_REFERENCE)
        g_ptr_array_add(self->references, value);
    return fill_value(self, (char)(tag % TAKES_REFERENCE), value, n_items) ? value : NULL;
}

GPtrArray *quern_marshal_read(const guint8 *bytes, gsize length, gsize *n_read)
{
    g_autoptr(GPtrArray) references = g_ptr_array_new();
    Reader self = {bytes, length, 0, g_ptr_array_new_with_free_func(free_value), references};
    struct {
        QuernMarshalValue *value;
        guint64 n_items;
    } open[MAX_DEPTH];
    guint depth = 0;
    do {
        gsize start = self.at;
        guint tag = (guint)take(&self, 1);
        guint64 n_items = 0;
        gboolean ends_dictionary =
            tag == '0' && depth > 0 && open[depth - 1].value->kind == QUERN_MARSHAL_DICTIONARY;
        QuernMarshalValue *value = ends_dictionary ? NULL : take_value(&self, tag, &n_items);
        if (!ends_dictionary && (!value || (n_items > 0 && depth == MAX_DEPTH))) {
            self.at = self.at > length ? self.at : start;
            break;
        }
        depth -= ends_dictionary ? 1 : 0;
        if (value && depth > 0)
            g_ptr_array_add(open[depth - 1].value->items, value);
        if (n_items > 0) {
            open[depth].value = value;
            open[depth++].n_items = n_items;
        }
        while (depth > 0 && open[depth - 1].value->items->len == open[depth - 1].n_items)
            depth--;
    } while (depth > 0);
    *n_read = self.at;
    return self.values;
}

const QuernMarshalValue *quern_marshal_get(const QuernMarshalValue *self, guint index,
                                           QuernMarshalKind kind)
{
    const QuernMarshalValue *item =
        self && self->items && index < self->items->len ? self->items->pdata[index] : NULL;
    return item && item->kind == kind ? item : NULL;
}
