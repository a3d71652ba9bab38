/* Names, the ids that stand for them, and their nodes. */
#include "import/callgrind/quern-parser-private.h"

#include "import/callgrind/quern-scan.h"

enum {
    MAX_DENSE = 1 << 22, /* of ids */
    /* Each name may double the one before, so a short file could ask for any amount. */
    MAX_EXPANDED_MIB = 256,
};

/* Entries stay valid until the next definition. */
static IdEntry *define_id(IdTable *self, guint32 id, guint32 string)
{
    if (id >= self->n_dense && id < MAX_DENSE) {
        guint32 size = MIN(id + id / 4 + 64, MAX_DENSE);
        self->dense = g_renew(IdEntry, self->dense, size);
        while (self->n_dense < size)
            self->dense[self->n_dense++].node = VACANT;
    }
    IdEntry *entry = id < MAX_DENSE ? &self->dense[id] : g_new(IdEntry, 1);
    if (id >= MAX_DENSE)
        g_hash_table_insert(self->sparse, GUINT_TO_POINTER(id), entry);
    *entry = (IdEntry){string, QUERN_NONE};
    return entry;
}

/* Reads `(digits)`. Returns its end, or NULL if there is no such thing at @at. */
static const char *scan_id(const char *at, guint64 *id)
{
    if (at[0] != '(' || !quern_is_digit(at[1]))
        return NULL;
    at++;
    QuernScanResult result = quern_scan_any_number(&at, id);
    if (result == QUERN_SCAN_OVERFLOW) {
        *id = G_MAXUINT64;
        while (g_ascii_isalnum(*at))
            at++;
    }
    return *at == ')' ? at + 1 : NULL;
}

/* Go's pprof numbers the callees of a call tree, as in "f [1/2]", but not their blocks. */
static const char *trim_numbering(const char *text, const char *end)
{
    if (end == text || end[-1] != ']')
        return end;
    const char *at = end - 1;
    guint n_slashes = 0;
    for (; at > text && (quern_is_digit(at[-1]) || at[-1] == '/'); at--)
        n_slashes += at[-1] == '/';
    return n_slashes == 1 && at - text >= 2 && at[-1] == '[' && at[-2] == ' ' ? at - 2 : end;
}

/* --compress-mangled=yes defines a name as "(12)'2'(34)". Returns NULL for any other text. */
static GString *expand_references(Parser *self, const char *text, const char *end)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = text; at < end;) {
        guint64 id = 0;
        const char *after = scan_id(at, &id);
        const IdEntry *entry = after && id <= MAX_ID
                                   ? quern_parser_find_id(&self->ids[NAMES_FUNCTION], (guint32)id)
                                   : NULL;
        if (entry) {
            const char *piece = quern_strings_get(&self->builder->strings, entry->string);
            self->n_expanded_bytes += strlen(piece);
            if (self->n_expanded_bytes > MAX_EXPANDED_MIB << 20) {
                quern_parser_fail(self, QUERN_LOAD_ERROR_LIMIT,
                                  _("the names made of other names exceed the limit of %d MiB"),
                                  MAX_EXPANDED_MIB);
                return NULL;
            }
            g_string_append(name, piece);
            at = after;
        } else if (*at == '\'' || quern_is_digit(*at)) {
            g_string_append_c(name, *at++);
        } else {
            return NULL;
        }
    }
    return g_steal_pointer(&name);
}

static guint32 intern_name(Parser *self, NameTable table, const char *text, const char *end)
{
    QuernStrings *strings = &self->builder->strings;
    QuernQuirks quirks = self->header.producer->quirks;
    if (table != NAMES_FUNCTION)
        return quern_producer_path_is_unknown(text, (gsize)(end - text))
                   ? QUERN_NONE
                   : quern_builder_add_path(self->builder, text, (gsize)(end - text));
    if (quirks & QUERN_QUIRK_NUMBERED_CALLEES) {
        end = trim_numbering(text, end);
    } else if (quirks & QUERN_QUIRK_NAME_SUFFIXES && text[0] == '(' && quern_is_digit(text[1])) {
        g_autoptr(GString) name = expand_references(self, text, end);
        if (name)
            return quern_strings_intern(strings, name->str, name->len);
    }
    return quern_strings_intern(strings, text, (gsize)(end - text));
}

static guint32 make_placeholder(Parser *self, guint32 id)
{
    if (self->header.width > 0)
        quern_parser_warn(self, PROBLEM_UNDEFINED_ID, self->line,
                          _("the id (%u) is used but was never given a name"), id);
    /* Not translated: scripts see it as a name. */
    g_autofree char *text = g_strdup_printf("(undefined %u)", id);
    return quern_strings_intern(&self->builder->strings, text, strlen(text));
}

const char *quern_parser_read_any_name(Parser *self, NameTable table, const char *value, Name *name)
{
    const char *line_end = quern_find_line_end(value);
    const char *text = quern_skip_blanks(value);
    const char *end = quern_trim_end(text, line_end);
    const char *nul = memchr(text, '\0', (gsize)(end - text));
    if (nul) {
        if (!quern_parser_skip_line(self, PROBLEM_BAD_NAME, text,
                                    _("cut a name short at a zero byte")))
            return NULL;
        end = nul;
    }

    guint64 id = 0;
    const char *after_id = scan_id(text, &id);
    if (!after_id) {
        *name = (Name){intern_name(self, table, text, end), QUERN_NONE};
        return self->error ? NULL : line_end;
    }
    if (id > MAX_ID)
        return quern_parser_fail(self, QUERN_LOAD_ERROR_LIMIT,
                                 _("this id is above the limit of %u"), MAX_ID);

    IdTable *ids = &self->ids[table];
    /* A definition misses the cache twice, so let it wait for both at once. */
    if (id < ids->n_dense)
        __builtin_prefetch(&ids->dense[id], 1);
    text = quern_skip_blanks(after_id);
    const IdEntry *entry = text < end ? NULL : quern_parser_find_id(ids, (guint32)id);
    if (text < end)
        entry = define_id(ids, (guint32)id, intern_name(self, table, text, end));
    else if (!entry)
        entry = define_id(ids, (guint32)id, make_placeholder(self, (guint32)id));
    *name = (Name){entry->string, (guint32)id};
    return self->error ? NULL : line_end;
}

guint32 quern_parser_ensure_node(Parser *self, QuernNode key)
{
    key.id_part = self->builder->parts->len;
    IdEntry *entry =
        key.id == QUERN_NONE ? NULL : quern_parser_find_id(&self->ids[NAMES_FUNCTION], key.id);
    if (entry && entry->node != QUERN_NONE) {
        QuernNode *node = quern_builder_get_node(self->builder, entry->node);
        if (node->name == key.name && node->file == key.file && node->object == key.object &&
            node->id_part == key.id_part) {
            node->flags |= key.flags;
            return entry->node;
        }
    }
    if (self->header.producer->quirks & QUERN_QUIRK_CALLER_SUFFIXES)
        key.flags |= QUERN_NODE_HAS_SUFFIXES;
    QuernNode new_key = key;
    guint32 node = quern_builder_ensure_node(self->builder, &new_key);
    if (entry)
        entry->node = node;
    return node;
}
