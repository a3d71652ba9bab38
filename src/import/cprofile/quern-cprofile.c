#include "import/cprofile/quern-cprofile.h"

#include "import/cprofile/quern-marshal.h"
#include "import/quern-whole-file.h"

#include <math.h>

/* The items of a function's key and of its figures. Those of a caller have the first two swapped.
 */
enum {
    KEY_FILE,
    KEY_LINE,
    KEY_NAME,
};
enum {
    FIGURE_CALLS = 1,
    FIGURE_SELF,
    FIGURE_CUMULATIVE,
    FIGURE_CALLERS,
    CALLER_CALLS = 0,
};

static const QuernProducer producer = {.name = "cProfile",
                                       .is_certain = TRUE,
                                       .quirks = QUERN_QUIRK_NO_LINE_COSTS,
                                       .own_events = {{"Time", NULL, {QUERN_UNIT_NANOSECONDS, 1}}}};

typedef struct {
    QuernBuilder *builder;
    const QuernMarshalValue *all;
    GHashTable *lines; /* by name and file: the line of the one function, or NULL for several */
    QuernPartBuilder *part;
    GArray *inclusive_costs; /* by block */
    gboolean has_overflowed;
    gboolean has_guesses;
} Reader;

static gboolean recognizes(const char *head, gsize length)
{
    return length >= 3 && (head[0] & 0x7f) == '{' &&
           ((head[1] & 0x7f) == '(' || (head[1] & 0x7f) == ')') && head[2] == 3;
}

static double get_number(const QuernMarshalValue *tuple, guint index)
{
    const QuernMarshalValue *value = quern_marshal_get(tuple, index, QUERN_MARSHAL_NUMBER);
    return value && isfinite(value->number) ? value->number : 0;
}

static gint64 round_number(double value)
{
    return llround(CLAMP(value, -0x1p62, 0x1p62));
}

/* The line is 0, and the rest unset, unless it is a whole key. */
static gboolean read_key(const Reader *self, const QuernMarshalValue *key, QuernNode *node,
                         QuernPosition *at)
{
    const QuernMarshalValue *file = quern_marshal_get(key, KEY_FILE, QUERN_MARSHAL_TEXT);
    const QuernMarshalValue *name = quern_marshal_get(key, KEY_NAME, QUERN_MARSHAL_TEXT);
    if (!file || !name)
        return FALSE;
    *at = (QuernPosition){
        0, (guint64)CLAMP(get_number(key, KEY_LINE), 0, G_MAXINT32),
        quern_builder_add_path(self->builder, file->text, strnlen(file->text, file->length))};
    *node = (QuernNode){quern_strings_intern(&self->builder->strings, name->text,
                                             strnlen(name->text, name->length)),
                        at->file, QUERN_NONE, QUERN_NONE, .flags = QUERN_NODE_HAS_BLOCK};
    return TRUE;
}

static void find_namesakes(const Reader *self)
{
    for (guint i = 0; i < self->all->items->len; i += 2) {
        QuernNode node;
        QuernPosition at;
        if (!read_key(self, self->all->items->pdata[i], &node, &at))
            continue;
        char *key = g_strdup_printf("%u %u", node.name, node.file);
        g_hash_table_insert(self->lines, key,
                            g_hash_table_contains(self->lines, key) ? NULL : (gpointer)self);
    }
}

/* Functions of one name and file, as __init__ often is, are told apart by their lines. */
static guint32 ensure_node(const Reader *self, const QuernMarshalValue *key, QuernPosition *at)
{
    QuernNode node;
    if (!read_key(self, key, &node, at))
        return QUERN_NONE;
    QuernStrings *strings = &self->builder->strings;
    g_autofree char *pair = g_strdup_printf("%u %u", node.name, node.file);
    g_autofree char *label =
        g_strdup_printf("%s:%u", quern_strings_get(strings, node.name), (guint)at->line);
    node.label = g_hash_table_lookup(self->lines, pair)
                     ? 0
                     : quern_strings_intern(strings, label, strlen(label)) + 1;
    return quern_builder_ensure_node(self->builder, &node);
}

/* The profile module counts a caller's calls, and does not time them. */
static void add_callers(Reader *self, guint32 callee, const QuernMarshalValue *figures)
{
    const QuernMarshalValue *callers =
        quern_marshal_get(figures, FIGURE_CALLERS, QUERN_MARSHAL_DICTIONARY);
    for (guint i = 0; callers && i + 1 < callers->items->len; i += 2) {
        const QuernMarshalValue *own = quern_marshal_get(callers, i + 1, QUERN_MARSHAL_TUPLE);
        double count = own ? get_number(own, CALLER_CALLS) : get_number(callers, i + 1);
        double seconds = own ? get_number(own, FIGURE_CUMULATIVE)
                             : get_number(figures, FIGURE_CUMULATIVE) * count /
                                   MAX(get_number(figures, FIGURE_CALLS), 1);
        QuernPosition at;
        guint32 caller = ensure_node(self, callers->items->pdata[i], &at);
        if (caller == QUERN_NONE)
            continue;
        self->has_guesses |= !own;
        quern_part_builder_begin_block(self->part, caller);
        self->has_overflowed |= !quern_part_builder_add_call(
            self->part, &at,
            (const gint64[]){callee, round_number(MAX(count, 0)), round_number(seconds * 1e9)}, 1);
    }
}

static guint add_functions(Reader *self)
{
    guint count = 0;
    for (guint i = 0; i + 1 < self->all->items->len; i += 2) {
        const QuernMarshalValue *figures = quern_marshal_get(self->all, i + 1, QUERN_MARSHAL_TUPLE);
        QuernPosition at;
        guint32 node = quern_marshal_get(figures, FIGURE_CUMULATIVE, QUERN_MARSHAL_NUMBER)
                           ? ensure_node(self, self->all->items->pdata[i], &at)
                           : QUERN_NONE;
        if (node == QUERN_NONE)
            continue;
        guint32 block = quern_part_builder_begin_block(self->part, node);
        self->has_overflowed |= !quern_part_builder_add_cost(
            self->part, &at, &(gint64){round_number(get_number(figures, FIGURE_SELF) * 1e9)}, 1);
        g_array_set_size(self->inclusive_costs, MAX(self->inclusive_costs->len, block + 1));
        g_array_index(self->inclusive_costs, gint64, block) =
            round_number(get_number(figures, FIGURE_CUMULATIVE) * 1e9);
        add_callers(self, node, figures);
        count++;
    }
    return count;
}

static gboolean read_functions(Reader *self, const char *file, const char *interruption,
                               GError **error)
{
    QuernEvent event = {.name = quern_builder_keep_string(self->builder, "Time"),
                        .producer = &producer};
    guint32 index = quern_builder_ensure_event(self->builder, &event);
    if (index == QUERN_NONE)
        return quern_load_error_set(error, QUERN_LOAD_ERROR_LIMIT, file, 0,
                                    _("there are more than 64 events"));
    self->part =
        quern_builder_open_part(self->builder, &(QuernPartHeader){.file = file,
                                                                  .producer = &producer,
                                                                  .ends_run = TRUE,
                                                                  .has_lines = TRUE,
                                                                  .width = 1,
                                                                  .events = {(guint8)index},
                                                                  .kept_event = QUERN_NONE});
    find_namesakes(self);
    guint n_functions = add_functions(self);
    if (!interruption && n_functions < self->all->items->len / 2)
        interruption = _("some of its entries are not as cProfile writes them");
    QuernPart *part = quern_builder_close_part(self->builder, interruption != NULL);
    part->inclusive_costs = quern_packed_costs_new_from((gpointer)self->inclusive_costs->data,
                                                        self->inclusive_costs->len, 1);
    if (self->has_overflowed || n_functions == 0)
        return quern_load_error_set(error, QUERN_LOAD_ERROR_INVALID, file, 0,
                                    self->has_overflowed
                                        ? _("the costs add up to more than a 64-bit number holds")
                                    : interruption ? interruption
                                                   : _("the profile has no functions"));
    if (interruption)
        quern_builder_warn(self->builder, file, 0, interruption);
    if (self->has_guesses)
        quern_builder_warn(self->builder, file, 0,
                           _("Python’s profile module does not time calls by their caller, so each "
                             "caller has the average; cProfile does"));
    return TRUE;
}

static gboolean finish(gpointer parser, const char *interruption, GError **error)
{
    const QuernWholeFile *whole = parser;
    gsize n_read;
    g_autoptr(GPtrArray) values =
        quern_marshal_read(whole->bytes->data, whole->bytes->len, &n_read);
    g_autofree char *damage = n_read == whole->bytes->len ? NULL
                              : n_read > whole->bytes->len
                                  ? g_strdup(_("the file is cut"))
                                  : g_strdup_printf(_("the file is damaged at byte %zu"), n_read);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) inclusive_costs = g_array_new(FALSE, TRUE, sizeof(gint64));
    Reader self = {whole->builder, values->pdata[0], lines, .inclusive_costs = inclusive_costs};
    return read_functions(&self, whole->file, interruption ? interruption : damage, error);
}

static const QuernProducer *const producers[] = {&producer, NULL};

const QuernImporter quern_cprofile_importer = {.recognizes = recognizes,
                                               .producers = producers,
                                               .start = quern_whole_file_start,
                                               .feed = quern_whole_file_feed,
                                               .finish = finish,
                                               .free = quern_whole_file_free};
