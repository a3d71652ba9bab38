/* Each read_ function returns the end of what it read, or NULL if it is spelled in another way. */
#include "import/callgrind/quern-call-stretches.h"

#include "base/quern-array.h"
#include "base/quern-index.h"
#include "import/callgrind/quern-scan.h"

enum {
    MEMO_BITS = 10,
    WORD_PAIR = 16,
    MAX_MEMO_LENGTH = 3 * WORD_PAIR,
};

/* A record is a head, which names a site, and then costs. Programs repeat themselves, so a head
 * that has followed the same site before is compared with that text, and not read again. */
typedef struct {
    const char *head;
    guint32 length;  /* with the space after it; no head is shorter than WORD_PAIR */
    guint32 item;    /* of its site */
    guint32 follows; /* the item before it, plus one */
} Memo;

typedef struct {
    QuernParsedChunk *parsed;
    QuernIndex index; /* of the sites of all stretches */
    QuernStretch stretch;
    Memo memos[1 << MEMO_BITS];
} CallFinder;

/* @before, then a number. @at may be NULL. */
QUERN_HOT_INLINE const char *read_field(const char *at, const char *before, guint32 *number)
{
    if (G_UNLIKELY(!at || memcmp(at, before, strlen(before)) != 0))
        return NULL;
    guint length = quern_scan_digits(at + strlen(before), number);
    return G_LIKELY(length - 1 < 7) ? at + strlen(before) + length : NULL;
}

/* The same for ids and lines, whose lengths a processor does foresee. */
QUERN_HOT_INLINE const char *read_id(const char *at, const char *before, guint32 *number)
{
    guint64 value = 0;
    if (G_UNLIKELY(!at || memcmp(at, before, strlen(before)) != 0))
        return NULL;
    at = quern_scan_short_decimal(at + strlen(before), &value);
    *number = (guint32)value;
    return G_LIKELY(value < QUERN_PARSED_BLOCK) ? at : NULL;
}

/* Memory is mostly 0, and negative where it was freed. */
QUERN_HOT_INLINE const char *read_record_costs(const char *at, guint width, gint32 *costs)
{
    guint32 number = 0;
    at = read_field(at, " ", &number);
    costs[0] = (gint32)number;
    costs[1] = 0;
    if (width > 1 && at) {
        if (G_LIKELY(memcmp(at, " 0\n", 3) == 0))
            return at + 3;
        gboolean is_negative = at[1] == '-';
        at = G_UNLIKELY(is_negative) ? read_field(at, " -", &number) : read_field(at, " ", &number);
        costs[1] = is_negative ? -(gint32)number : (gint32)number;
    }
    return at && *at == '\n' ? at + 1 : NULL;
}

/* Fills in all of @key but a call's caller. */
static const char *read_head(const char *at, QuernParsedSite *key)
{
    if (*at == 'c') {
        at = read_id(read_id(at, "cfl=(", &key->file_id), ")\ncfn=(", &key->function_id);
        return read_id(at, ")\ncalls=1 0 0\n", &key->line);
    }
    key->caller = QUERN_PARSED_BLOCK;
    at = read_id(read_id(at, "\nfl=(", &key->file_id), ")\nfn=(", &key->function_id);
    return read_id(at, ")\n", &key->line);
}

QUERN_HOT_INLINE QuernParsedSite *get_site(const CallFinder *self, guint32 item)
{
    return &g_array_index(self->parsed->sites, QuernParsedSite, item);
}

QUERN_HOT_INLINE gboolean is_site(gconstpointer data, guint32 item, gconstpointer key)
{
    const CallFinder *self = data;
    return item >= self->stretch.first_sum &&
           memcmp(get_site(self, item), key, G_STRUCT_OFFSET(QuernParsedSite, count)) == 0;
}

static guint32 ensure_site(CallFinder *self, QuernParsedSite key)
{
    guint32 hash =
        quern_hash_pair((guint64)(key.caller + self->stretch.first_sum) << 32 | key.file_id,
                        (guint64)key.function_id << 24 ^ key.line);
    guint32 item = quern_index_find(&self->index, hash, is_site, self, &key);
    if (item != QUERN_NONE)
        return item;
    quern_index_add(&self->index, hash, self->parsed->sites->len);
    return g_array_append_val(self->parsed->sites, key)->len - 1;
}

/* The block that is open after the site @item, as a call's caller. */
static guint32 find_caller(const CallFinder *self, guint32 item)
{
    guint32 caller = item == QUERN_NONE ? QUERN_NONE : get_site(self, item)->caller;
    return caller == QUERN_PARSED_BLOCK ? item - self->stretch.first_sum : caller;
}

QUERN_HOT_INLINE Memo *find_memo(CallFinder *self, const char *head, guint32 previous)
{
    guint64 words[2];
    memcpy(words, head, sizeof words);
    return &self->memos[(words[0] + words[1] + previous) * 0x9e3779b97f4a7c15U >> (64 - MEMO_BITS)];
}

QUERN_HOT_INLINE gboolean repeats(const Memo *memo, const char *head, guint32 previous)
{
    gsize last = memo->length - WORD_PAIR;
    return memo->follows == previous + 1 && memo->length > 0 &&
           memcmp(memo->head, head, WORD_PAIR) == 0 &&
           memcmp(memo->head + last / 2, head + last / 2, WORD_PAIR) == 0 &&
           memcmp(memo->head + last, head + last, WORD_PAIR) == 0;
}

/* @item is the site of the record before, or QUERN_NONE, and becomes that of this one. */
QUERN_HOT_INLINE const char *read_record(CallFinder *self, guint width, const char *head,
                                         guint32 *item, gint32 *costs)
{
    guint32 previous = *item;
    Memo *memo = find_memo(self, head, previous);
    if (G_LIKELY(repeats(memo, head, previous))) {
        *item = memo->item;
        return read_record_costs(head + memo->length - 1, width, costs);
    }
    QuernParsedSite key = {.caller = find_caller(self, previous)};
    const char *space = read_head(head, &key);
    const char *end = read_record_costs(space, width, costs);
    if (!end)
        return NULL;
    *item = ensure_site(self, key);
    /* Each stretch has sites of its own, so what starts one cannot serve the next. */
    if (previous != QUERN_NONE && space - head < MAX_MEMO_LENGTH)
        *memo = (Memo){head, (guint32)(space - head + 1), *item, previous + 1};
    return end;
}

/* Returns where it ends. */
QUERN_HOT_INLINE const char *read_stretch(CallFinder *self, guint width, const char *line,
                                          const char *stop)
{
    QuernParsedRecord *first =
        (QuernParsedRecord *)(gpointer)self->parsed->items->data + self->stretch.first;
    QuernParsedRecord *record = first;
    guint32 item = QUERN_NONE;
    for (const char *next; line < stop; line = next, record++) {
        if (G_UNLIKELY(!(next = read_record(self, width, line, &item, record->costs))))
            break;
        QuernParsedSite *site = get_site(self, item);
        site->count++;
        for (guint i = 0; i < QUERN_PARSED_CALL_WIDTH; i++)
            site->costs[i] += record->costs[i];
        record->site = item - self->stretch.first_sum;
    }
    self->stretch.n_items = (guint32)(record - first);
    self->stretch.n_lines = 4 * self->stretch.n_items;
    return line;
}

void quern_find_call_stretches(QuernParsedChunk *self, const char *text, const char *stop)
{
    CallFinder finder = {.parsed = self};
    QuernStretch *stretch = &finder.stretch;
    quern_index_init(&finder.index);
    for (const char *line = text; line < stop; line = (const char *)rawmemchr(line, '\n') + 1) {
        stretch->start = (guint32)(line - text);
        line = read_stretch(&finder, self->layout & QUERN_LAYOUT_WIDTH, line, stop);
        if (stretch->n_items == 0)
            continue;
        stretch->end = (guint32)(line - text);
        stretch->n_sums = self->sites->len - stretch->first_sum;
        *quern_array_push(self->stretches, QuernStretch) = *stretch;
        stretch->first += stretch->n_items;
        stretch->first_sum = self->sites->len;
    }
    quern_index_clear(&finder.index);
}
