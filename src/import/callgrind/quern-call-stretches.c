/* Each read_ function returns the end of what it read, or NULL if it is spelled in another way. */
#include "import/callgrind/quern-call-stretches.h"

#include "base/quern-array.h"
#include "base/quern-index.h"
#include "import/callgrind/quern-scan.h"

typedef guint64 WordPair __attribute__((vector_size(16)));

enum {
    MEMO_BITS = 10,
    MAX_MEMO_LENGTH = 3 * sizeof(WordPair),
};

/* A record is a head, which names a site, and then costs. Programs repeat themselves, so a head
 * that has followed the same site before is compared with that text, and not read again. */
typedef struct Memo {
    const char *head;
    struct Memo *next; /* what came after it last time */
    guint32 length;    /* with the space after it; no head is shorter than a WordPair */
    guint32 item;      /* of its site */
    guint64 follows;   /* the item before it, plus one; 0 if it cannot be used */
} Memo;

typedef struct {
    QuernParsedChunk *parsed;
    QuernIndex index; /* of the sites of all stretches */
    QuernStretch stretch;
    Memo stray; /* stands for a head that is not kept */
    Memo memos[1 << MEMO_BITS];
} CallFinder;

/* @before, then a number. @at may be NULL. */
QUERN_HOT_INLINE const char *read_id(const char *at, const char *before, guint32 *number)
{
    guint64 value = 0;
    if (G_UNLIKELY(!at || memcmp(at, before, strlen(before)) != 0))
        return NULL;
    at = quern_scan_short_decimal(at + strlen(before), &value);
    *number = (guint32)value;
    return G_LIKELY(value < QUERN_PARSED_BLOCK) ? at : NULL;
}

QUERN_HOT_INLINE const char *read_cost(const char *at, gint32 *cost)
{
    const char *end = quern_scan_three_digits(at, (guint32 *)cost);
    if (G_LIKELY(end))
        return end;
    guint64 number = 0;
    end = quern_scan_short_decimal(at + (*at == '-'), &number);
    *cost = *at == '-' ? -(gint32)(number & G_MAXINT32) : (gint32)(number & G_MAXINT32);
    return number <= G_MAXINT32 ? end : NULL;
}

/* Memory is mostly 0. */
QUERN_HOT_INLINE const char *read_record_costs(const char *at, guint width, gint32 *costs)
{
    costs[1] = 0;
    if (G_UNLIKELY(!(at = read_cost(at, &costs[0]))))
        return NULL;
    if (width > 1) {
        if (G_LIKELY(memcmp(at, " 0\n", 3) == 0))
            return at + 3;
        at = *at == ' ' ? read_cost(at + 1, &costs[1]) : NULL;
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

QUERN_HOT_INLINE WordPair find_differences(const char *a, const char *b)
{
    WordPair ours, theirs;
    memcpy(&ours, a, sizeof ours);
    memcpy(&theirs, b, sizeof theirs);
    return ours ^ theirs;
}

QUERN_HOT_INLINE gboolean repeats(const Memo *memo, const char *head, guint32 previous)
{
    if (memo->follows != previous + (guint64)1)
        return FALSE;
    gsize last = memo->length - sizeof(WordPair);
    WordPair differences = find_differences(memo->head, head) |
                           find_differences(memo->head + last / 2, head + last / 2) |
                           find_differences(memo->head + last, head + last);
    return (differences[0] | differences[1]) == 0;
}

/* Returns NULL unless all of the record can be read. */
static Memo *learn_head(CallFinder *self, const char *head, guint32 previous)
{
    QuernParsedSite key = {.caller = find_caller(self, previous)};
    const char *space = read_head(head, &key);
    gint32 costs[QUERN_PARSED_CALL_WIDTH];
    if (!space || *space != ' ' ||
        !read_record_costs(space + 1, self->parsed->layout & QUERN_LAYOUT_WIDTH, costs))
        return NULL;
    /* Each stretch has sites of its own, so what starts one cannot serve the next. */
    gboolean is_kept = previous != QUERN_NONE && space - head < MAX_MEMO_LENGTH;
    Memo *memo = is_kept ? find_memo(self, head, previous) : &self->stray;
    *memo = (Memo){head, &self->stray, (guint32)(space - head + 1), ensure_site(self, key),
                   is_kept ? previous + 1 : 0};
    return memo;
}

/* The guess comes first, since the processor can then go on before the head is even loaded. */
QUERN_HOT_INLINE Memo *recall_head(CallFinder *self, const char *head, Memo *before)
{
    guint32 previous = before->item;
    if (G_LIKELY(repeats(before->next, head, previous)))
        return before->next;
    Memo *memo = before->next = find_memo(self, head, previous);
    return G_LIKELY(repeats(memo, head, previous)) ? memo : learn_head(self, head, previous);
}

/* Returns where it ends. */
QUERN_HOT_INLINE const char *read_stretch(CallFinder *self, guint width, const char *line,
                                          const char *stop)
{
    QuernParsedRecord *first =
        (QuernParsedRecord *)(gpointer)self->parsed->items->data + self->stretch.first;
    QuernParsedRecord *record = first;
    guint32 first_site = self->stretch.first_sum;
    Memo *memo = &self->stray;
    *memo = (Memo){.next = memo, .item = QUERN_NONE};
    for (const char *next; line < stop; line = next, record++) {
        gint32 costs[QUERN_PARSED_CALL_WIDTH];
        if (G_UNLIKELY(!(memo = recall_head(self, line, memo)) ||
                       !(next = read_record_costs(line + memo->length, width, costs))))
            break;
        QuernParsedSite *site = get_site(self, memo->item);
        site->count++;
        for (guint i = 0; i < QUERN_PARSED_CALL_WIDTH; i++)
            site->costs[i] += record->costs[i] = costs[i];
        record->site = memo->item - first_site;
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
        line = (self->layout & QUERN_LAYOUT_WIDTH) == QUERN_PARSED_CALL_WIDTH
                   ? read_stretch(&finder, QUERN_PARSED_CALL_WIDTH, line, stop)
                   : read_stretch(&finder, 1, line, stop);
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
