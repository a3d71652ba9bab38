#include "import/callgrind/quern-parser-private.h"

/* Each name may double the one before, so a short file could ask for any amount. */
enum {
    MAX_EXPANDED_MIB = 256
};

/* Reads `(digits)`. Returns the place after it, or NULL if there is no such thing at @at. */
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
static GString *expand_references(QuernParser *self, const char *text, const char *end)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = text; at < end;) {
        guint64 id = 0;
        const char *after = scan_id(at, &id);
        const QuernIdEntry *entry =
            after && id <= QUERN_MAX_ID
                ? quern_id_table_find(&self->ids[QUERN_NAMES_FUNCTION], (guint32)id)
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

static guint32 intern_name(QuernParser *self, QuernNameTable table, const char *text,
                           const char *end)
{
    QuernStrings *strings = &self->builder->strings;
    QuernQuirks quirks = self->header.producer->quirks;
    if (table != QUERN_NAMES_FUNCTION) {
        if (quern_producer_path_is_unknown(text, (gsize)(end - text)))
            return QUERN_NONE;
        guint32 path = quern_strings_intern(strings, text, (gsize)(end - text));
        g_hash_table_add(self->builder->paths, GUINT_TO_POINTER(path));
        return path;
    }
    if (quirks & QUERN_QUIRK_NUMBERED_CALLEES) {
        end = trim_numbering(text, end);
    } else if (quirks & QUERN_QUIRK_NAME_SUFFIXES && text[0] == '(' && quern_is_digit(text[1])) {
        g_autoptr(GString) name = expand_references(self, text, end);
        if (name)
            return quern_strings_intern(strings, name->str, name->len);
    }
    return quern_strings_intern(strings, text, (gsize)(end - text));
}

static guint32 make_placeholder(QuernParser *self, guint32 id)
{
    if (self->header.width > 0)
        quern_parser_warn(self, QUERN_PROBLEM_UNDEFINED_ID, self->line,
                          _("the id (%u) is used but was never given a name"), id);
    /* Not translated: scripts see it as a name. */
    g_autofree char *text = g_strdup_printf("(undefined %u)", id);
    return quern_strings_intern(&self->builder->strings, text, strlen(text));
}

const char *quern_parser_read_any_name(QuernParser *self, QuernNameTable table, const char *value,
                                       QuernName *name)
{
    const char *line_end = quern_find_line_end(value);
    const char *text = quern_skip_blanks(value);
    const char *end = quern_trim_end(text, line_end);
    const char *nul = memchr(text, '\0', (gsize)(end - text));
    if (nul) {
        if (!quern_parser_skip_line(self, QUERN_PROBLEM_BAD_NAME, text,
                                    _("cut a name short at a zero byte")))
            return NULL;
        end = nul;
    }

    guint64 id = 0;
    const char *after_id = scan_id(text, &id);
    if (!after_id) {
        *name = (QuernName){intern_name(self, table, text, end), QUERN_NONE};
        return self->error ? NULL : line_end;
    }
    if (id > QUERN_MAX_ID)
        return quern_parser_fail(self, QUERN_LOAD_ERROR_LIMIT,
                                 _("this id is above the limit of %u"), QUERN_MAX_ID);

    QuernIdTable *ids = &self->ids[table];
    /* A definition misses the cache twice, so let it wait for both at once. */
    if (id < ids->n_dense)
        __builtin_prefetch(&ids->dense[id], 1);
    text = quern_skip_blanks(after_id);
    const QuernIdEntry *entry = text < end ? NULL : quern_id_table_find(ids, (guint32)id);
    if (text < end)
        entry = quern_id_table_define(ids, (guint32)id, intern_name(self, table, text, end));
    else if (!entry)
        entry = quern_id_table_define(ids, (guint32)id, make_placeholder(self, (guint32)id));
    *name = (QuernName){entry->string, (guint32)id};
    return self->error ? NULL : line_end;
}
