/* Each read_ function returns the end of what it read, or NULL if it is spelled in another way. */
#include "import/callgrind/quern-parsed-chunk.h"

#include "base/quern-index.h"
#include "import/callgrind/quern-scan.h"
#include "import/quern-site-writer.h"

/* Stretches of self costs and jumps within one function, packed as quern-sites.h describes. */

enum {
    MARGIN = 512, /* no stretch reaches further from the start of one of its lines */
    MAX_WIDTH = QUERN_SITE_LONG_COUNT - 1,
    MAX_DIGITS = 12, /* so that no sum over a stretch can overflow */
    MAX_POSITION_LENGTH = 20,
    MAX_RECORD_BYTES = 1 + 2 * QUERN_MAX_VARINT_BYTES + 6 * MAX_WIDTH + 4,
};

G_STATIC_ASSERT(2 * MAX_POSITION_LENGTH + MAX_WIDTH * (MAX_DIGITS + 1) + 16 < MARGIN);

typedef struct {
    guint64 address;
    guint64 line;
    QuernLayout anchors; /* the columns that an absolute position has set */
} Guess;

QUERN_HOT_INLINE const char *read_decimal(const char *at, guint64 *number)
{
    const char *end = quern_scan_short_decimal(at, number);
    return G_LIKELY(end && end - at <= MAX_DIGITS) ? end : NULL;
}

static const char *read_long_number(const char *at, guint64 *number)
{
    const char *end = at;
    return quern_scan_any_number(&end, number) == QUERN_SCAN_OK &&
                   end - at <= MAX_POSITION_LENGTH - 2
               ? end
               : NULL;
}

/* With the space after it. */
QUERN_HOT_INLINE const char *read_position(const char *at, guint64 *position, QuernLayout column,
                                           QuernLayout *anchors)
{
    char mark = *at;
    if (mark == '*')
        return at[1] == ' ' ? at + 2 : NULL;
    gboolean is_relative = mark == '+' || mark == '-';
    guint64 number = 0;
    const char *end = read_decimal(at + is_relative, &number);
    if (G_UNLIKELY(!end || *end != ' ')) {
        guint64 long_number = 0;
        end = read_long_number(at + is_relative, &long_number);
        if (!end || *end != ' ')
            return NULL;
        number = long_number;
    }
    *position = mark == '+' ? *position + number : mark == '-' ? *position - number : number;
    *anchors |= is_relative ? 0 : column;
    return end + 1;
}

QUERN_HOT_INLINE const char *read_positions(const char *at, QuernLayout layout, Guess *guess)
{
    if (layout & QUERN_LAYOUT_ADDRESSES)
        at = read_position(at, &guess->address, QUERN_LAYOUT_ADDRESSES, &guess->anchors);
    return at && layout & QUERN_LAYOUT_LINES
               ? read_position(at, &guess->line, QUERN_LAYOUT_LINES, &guess->anchors)
               : at;
}

QUERN_HOT_INLINE guint8 *write_steps(guint8 *out, QuernLayout layout, const Guess *from,
                                     const Guess *to)
{
    return quern_write_steps(out, (layout & QUERN_LAYOUT_ADDRESSES) != 0,
                             to->address - from->address, to->line - from->line);
}

/* Adds to @sums as it goes, so a line that fails must be taken back out. */
QUERN_HOT_INLINE const char *read_costs(const char *at, guint width, gint64 *sums, guint8 **out,
                                        guint *n_costs)
{
    for (guint n = 0; n < width;) {
        guint64 number = 0;
        if (G_UNLIKELY(!(at = read_decimal(at, &number))))
            return NULL;
        sums[n] += (gint64)number;
        *out = quern_write_varint(*out, number);
        *n_costs = ++n;
        if (*at != ' ')
            return *at == '\n' ? at + 1 : NULL;
        at++;
    }
    return NULL;
}

QUERN_HOT_INLINE const char *read_cost_line(const char *at, QuernLayout layout, Guess *guess,
                                            gint64 *sums, guint8 **cursor)
{
    Guess next = *guess;
    if (!(at = read_positions(at, layout, &next)))
        return NULL;
    guint8 *costs = write_steps(*cursor + 1, layout, guess, &next);
    guint8 *out = costs;
    guint n_costs = 0;
    at = read_costs(at, MIN(layout & QUERN_LAYOUT_WIDTH, MAX_WIDTH), sums, &out, &n_costs);
    if (G_UNLIKELY(!at)) {
        const guint8 *packed = costs;
        for (guint i = 0; i < n_costs; i++)
            sums[i] -= (gint64)quern_read_varint(&packed);
        return NULL;
    }
    **cursor = quern_make_site_head(QUERN_SITE_COST, next.line - guess->line, n_costs);
    *cursor = out;
    *guess = next;
    return at;
}

QUERN_HOT_INLINE const char *read_count(const char *at, char separator, guint64 *count)
{
    at = read_decimal(at, count);
    return at && *at == separator ? at + 1 : NULL;
}

/* "jcnd=1/2 +23 0 " or "jump=1 +23 0 ", and then the line with its own position. */
QUERN_HOT_INLINE const char *read_jump(const char *at, QuernLayout layout, Guess *guess,
                                       guint8 **cursor)
{
    guint64 taken = 0;
    guint64 executed = G_MAXUINT64;
    if (memcmp(at, "jcnd=", 5) == 0)
        at = (at = read_count(at + 5, '/', &taken)) ? read_count(at, ' ', &executed) : NULL;
    else
        at = memcmp(at, "jump=", 5) == 0 ? read_count(at + 5, ' ', &taken) : NULL;
    Guess target = *guess;
    if (!at || !(at = read_positions(at, layout, &target)) || *at != '\n')
        return NULL;
    Guess next = {guess->address, guess->line, target.anchors};
    if (!(at = read_positions(at + 1, layout, &next)) || *at != '\n')
        return NULL;
    guint8 *out = write_steps(*cursor + 1, layout, guess, &next);
    out = quern_write_varint(quern_write_varint(out, taken), executed + 1);
    out = quern_write_varint(out, quern_zigzag(target.address - next.address));
    if (target.line != next.line)
        out = quern_write_varint(out, quern_zigzag(target.line - next.line));
    **cursor = quern_make_site_head(QUERN_SITE_JUMP, next.line - guess->line,
                                    QUERN_JUMP_LINE + (target.line != next.line ? 1 : 0));
    *cursor = out;
    *guess = next;
    return at + 1;
}

/* Returns where it ends. */
QUERN_HOT_INLINE const char *add_stretch(QuernParsedChunk *self, QuernLayout layout,
                                         const char *text, const char *start, const char *stop,
                                         Guess *guess, guint32 *n_bytes)
{
    static const gint64 no_costs[MAX_WIDTH];
    guint width = MIN(layout & QUERN_LAYOUT_WIDTH, MAX_WIDTH);
    gint64 sums[MAX_WIDTH];
    memcpy(sums, no_costs, width * sizeof *sums);
    guint8 *first = self->items->data + *n_bytes;
    guint8 *cursor = first;
    const guint8 *limit =
        MIN(first + QUERN_SITE_MAX_BYTES, self->items->data + self->items->len) - MAX_RECORD_BYTES;
    Guess at = {guess->address, guess->line, 0};
    const char *line = start;
    guint32 n_lines = 0;
    for (const char *next; line < stop && cursor < limit; line = next) {
        gboolean is_jump = *line == 'j';
        next = is_jump ? read_jump(line, layout, &at, &cursor)
                       : read_cost_line(line, layout, &at, sums, &cursor);
        if (!next)
            break;
        n_lines += is_jump ? 2 : 1;
    }
    if (n_lines == 0)
        return line;
    QuernStretch stretch = {(guint32)(start - text),
                            (guint32)(line - text),
                            n_lines,
                            *n_bytes,
                            (guint32)(cursor - first),
                            self->sums->len,
                            width,
                            at.anchors,
                            guess->address,
                            guess->line,
                            at.address - guess->address,
                            at.line - guess->line};
    g_array_append_val(self->stretches, stretch);
    g_array_append_vals(self->sums, sums, width);
    *n_bytes += stretch.n_items;
    *guess = at;
    return line;
}

/* The first cost after any other line begins a block or belongs to a call, so it is the parser's.
 */
static void find_cost_stretches(QuernParsedChunk *self, const char *text, const char *stop)
{
    QuernLayout layout = self->layout;
    Guess guess = {0};
    guint32 n_bytes = 0;
    for (const char *line = text; line < stop;) {
        gboolean is_cost = *line <= '9' && read_positions(line, layout, &guess);
        line = (const char *)rawmemchr(line, '\n') + 1;
        for (gboolean goes_on = is_cost; goes_on;) {
            const char *start = line;
            line = add_stretch(self, layout, text, start, stop, &guess, &n_bytes);
            goes_on = line > start;
        }
    }
}

/* Stretches of a part that has a block per call, spelled as Xdebug does. */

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

/* Reads up to 7 digits with no branch on their number, which a processor cannot foresee. Returns
 * how many there are, or 8 if there are more. It looks at 8 bytes. */
QUERN_HOT_INLINE guint read_digits(const char *at, guint32 *number)
{
    guint64 word;
    memcpy(&word, at, sizeof word);
    word = GUINT64_FROM_LE(word) ^ 0x3030303030303030U;
    guint64 others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
    if (G_UNLIKELY(others == 0))
        return 8;
    guint length = (guint)__builtin_ctzll(others) / 8;
    word = word << 8 << (56 - 8 * length);
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ffU;
    word = (word * 6553601 >> 16) & 0x0000ffff0000ffffU;
    *number = (guint32)(word * 42949672960001U >> 32);
    return length;
}

/* @before, then a number. @at may be NULL. */
QUERN_HOT_INLINE const char *read_field(const char *at, const char *before, guint32 *number)
{
    if (G_UNLIKELY(!at || memcmp(at, before, strlen(before)) != 0))
        return NULL;
    guint length = read_digits(at + strlen(before), number);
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

static void find_call_stretches(QuernParsedChunk *self, const char *text, const char *stop)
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
        g_array_append_vals(self->stretches, stretch, 1);
        stretch->first += stretch->n_items;
        stretch->first_sum = self->sites->len;
    }
    quern_index_clear(&finder.index);
}

gpointer quern_parsed_chunk_make(gpointer old, const char *text, gsize length, QuernLayout layout)
{
    QuernParsedChunk *self = old ? old : g_new(QuernParsedChunk, 1);
    if (!old)
        *self = (QuernParsedChunk){.stretches = g_array_new(FALSE, FALSE, sizeof(QuernStretch)),
                                   .items = g_byte_array_new(),
                                   .sums = g_array_new(FALSE, FALSE, sizeof(gint64)),
                                   .sites = g_array_new(FALSE, FALSE, sizeof(QuernParsedSite))};
    self->layout = layout;
    g_array_set_size(self->stretches, 0);
    g_array_set_size(self->sums, 0);
    g_array_set_size(self->sites, 0);
    if (layout == 0 || length <= MARGIN)
        return self;
    /* Nothing packs into more bytes than its text has. */
    g_byte_array_set_size(self->items, (guint)length + MARGIN);
    (layout & QUERN_LAYOUT_BLOCK_PER_CALL ? find_call_stretches : find_cost_stretches)(
        self, text, text + length - MARGIN);
    return self;
}

void quern_parsed_chunk_free(gpointer parsed)
{
    QuernParsedChunk *self = parsed;
    g_array_unref(self->stretches);
    g_byte_array_unref(self->items);
    g_array_unref(self->sums);
    g_array_unref(self->sites);
    g_free(self);
}
