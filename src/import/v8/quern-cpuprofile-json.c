#include "import/v8/quern-cpuprofile-json.h"

#include <yajl/yajl_parse.h>

enum {
    MAX_DEPTH = 100000,
    MAX_NUMBER_LENGTH = 40,
};

typedef enum {
    KEY_OTHER,
    KEY_NODES,
    KEY_HEAD,
    KEY_CHILDREN,
    KEY_CALL_FRAME,
    KEY_ID,
    KEY_PARENT,
    KEY_NAME,
    KEY_URL,
    KEY_LINE,
    KEY_COLUMN,
    KEY_SAMPLES,
    KEY_DELTAS,
    KEY_TIMES,
    N_KEYS,
} Key;

/* An object or an array that is open. The items of an array come under its own key. */
typedef struct {
    Key key;
    guint32 node; /* that it is about, or QUERN_NONE */
    gboolean is_top;
} Level;

struct QuernV8Reader {
    yajl_handle handle;
    GStringChunk *strings;
    GArray *levels;
    gint64 time;
    guint64 n_fed;
};

static Level *get_level(const QuernV8Profile *self)
{
    GArray *levels = self->reader->levels;
    return &g_array_index(levels, Level, levels->len - 1);
}

static int push(const QuernV8Profile *self, Level level)
{
    return g_array_append_val(self->reader->levels, level)->len < MAX_DEPTH;
}

static int pop(void *data)
{
    GArray *levels = ((QuernV8Profile *)data)->reader->levels;
    g_array_set_size(levels, levels->len - 1);
    return TRUE;
}

static int begin_array(void *self)
{
    return push(self, *get_level(self));
}

static int begin_object(void *data)
{
    QuernV8Profile *self = data;
    Level outer = *get_level(self);
    Level level = {KEY_OTHER, outer.key == KEY_CALL_FRAME ? outer.node : QUERN_NONE,
                   self->reader->levels->len == 1};
    if (outer.is_top ? outer.key == KEY_NODES || outer.key == KEY_HEAD
                     : outer.key == KEY_CHILDREN && outer.node != QUERN_NONE) {
        level.node =
            g_array_append_vals(self->nodes, &(QuernV8Node){-1, -1, outer.node, "", "", -1, -1}, 1)
                ->len -
            1;
        self->is_old |= outer.key == KEY_HEAD;
    }
    return push(self, level);
}

static int take_key(void *self, const unsigned char *text, size_t length)
{
    static const char *const names[N_KEYS] = {
        "",           "nodes",        "head", "children",   "callFrame",    "id",
        "parent",     "functionName", "url",  "lineNumber", "columnNumber", "samples",
        "timeDeltas", "timestamps"};
    Key key = N_KEYS - 1;
    while (key > KEY_OTHER &&
           (strlen(names[key]) != length || memcmp(names[key], text, length) != 0))
        key--;
    get_level(self)->key = key;
    return TRUE;
}

static QuernV8Node *get_node(const QuernV8Profile *self)
{
    guint32 node = get_level(self)->node;
    return node == QUERN_NONE ? NULL : &g_array_index(self->nodes, QuernV8Node, node);
}

static int take_string(void *data, const unsigned char *text, size_t length)
{
    const QuernV8Profile *self = data;
    QuernV8Node *node = get_node(self);
    Key key = get_level(self)->key;
    if (node && (key == KEY_NAME || key == KEY_URL)) {
        g_autofree char *copy = g_strndup((const char *)text, length);
        *(key == KEY_NAME ? &node->name : &node->url) =
            g_string_chunk_insert_const(self->reader->strings, copy);
    }
    return TRUE;
}

static gint64 read_number(const char *text, gsize length)
{
    char copy[MAX_NUMBER_LENGTH + 1] = {0};
    memcpy(copy, text, MIN(length, MAX_NUMBER_LENGTH));
    double value =
        strpbrk(copy, ".eE") ? g_ascii_strtod(copy, NULL) : (double)g_ascii_strtoll(copy, NULL, 10);
    return (gint64)CLAMP(value, -0x1p53, 0x1p53);
}

static int take_number(void *data, const char *text, size_t length)
{
    QuernV8Profile *self = data;
    const Level *level = get_level(self);
    QuernV8Node *node = get_node(self);
    gint64 value = level->key == KEY_OTHER ? 0 : read_number(text, length);
    if (level->is_top && level->key == KEY_SAMPLES) {
        g_array_append_vals(self->samples, &(gint32){(gint32)CLAMP(value, -1, G_MAXINT32)}, 1);
    } else if (level->is_top && level->key >= KEY_DELTAS) {
        value += level->key == KEY_DELTAS ? self->reader->time : 0;
        self->reader->time = CLAMP(value, -((gint64)1 << 60), (gint64)1 << 60);
        g_array_append_val(self->times, self->reader->time);
    } else if (node && level->key == KEY_CHILDREN) {
        g_array_append_vals(self->children, &(QuernV8Child){level->node, value}, 1);
    } else if (node) {
        gint64 *fields[N_KEYS] = {[KEY_ID] = &node->id,
                                  [KEY_PARENT] = &node->parent,
                                  [KEY_LINE] = &node->line,
                                  [KEY_COLUMN] = &node->column};
        if (fields[level->key])
            *fields[level->key] = value;
    }
    return TRUE;
}

void quern_v8_profile_init(QuernV8Profile *self)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = take_number, take_string, begin_object, take_key, pop, begin_array, pop};
    *self = (QuernV8Profile){g_array_new(FALSE, FALSE, sizeof(QuernV8Node)),
                             g_array_new(FALSE, FALSE, sizeof(QuernV8Child)),
                             g_array_new(FALSE, FALSE, sizeof(gint32)),
                             g_array_new(FALSE, FALSE, sizeof(gint64)),
                             FALSE,
                             g_new(QuernV8Reader, 1)};
    *self->reader = (QuernV8Reader){yajl_alloc(&callbacks, NULL, self), g_string_chunk_new(4096),
                                    .levels = g_array_new(FALSE, FALSE, sizeof(Level))};
    yajl_config(self->reader->handle, yajl_dont_validate_strings, 1);
    push(self, (Level){KEY_OTHER, QUERN_NONE, FALSE});
}

void quern_v8_profile_clear(QuernV8Profile *self)
{
    yajl_free(self->reader->handle);
    g_string_chunk_free(self->reader->strings);
    g_array_unref(self->reader->levels);
    g_free(self->reader);
    g_array_unref(self->nodes);
    g_array_unref(self->children);
    g_array_unref(self->samples);
    g_array_unref(self->times);
}

char *quern_v8_profile_feed(QuernV8Profile *self, const char *bytes, gsize length)
{
    QuernV8Reader *reader = self->reader;
    /* At the end, a number that was cut would be taken as whole. */
    if (!bytes)
        return reader->levels->len > 1 ? g_strdup(_("the file is cut")) : NULL;
    if (yajl_parse(reader->handle, (const guint8 *)bytes, length) != yajl_status_ok)
        return g_strdup_printf(_("the file is damaged at byte %zu"),
                               (gsize)reader->n_fed + yajl_get_bytes_consumed(reader->handle));
    reader->n_fed += length;
    return NULL;
}
