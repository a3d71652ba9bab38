/* Each read_ function returns the end of what it read, or NULL if it is spelled in another way. */
#include "import/callgrind/quern-cost-stretches.h"

#include "base/quern-array.h"
#include "import/callgrind/quern-line-sums.h"
#include "import/callgrind/quern-scan.h"
#include "import/quern-site-writer.h"

enum {
    MAX_WIDTH = QUERN_SITE_LONG_COUNT - 1,
    MAX_DIGITS = 12, /* so that no sum over a stretch can overflow */
    MAX_POSITION_LENGTH = 20,
    MAX_RECORD_BYTES = 1 + 2 * QUERN_MAX_VARINT_BYTES + 6 * MAX_WIDTH + 4,
};

G_STATIC_ASSERT(2 * MAX_POSITION_LENGTH + MAX_WIDTH * (MAX_DIGITS + 1) + 16 < QUERN_STRETCH_MARGIN);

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

/* @stretch lacks only where its sums are. */
QUERN_HOT_INLINE void keep_stretch(QuernParsedChunk *self, QuernStretch stretch, const gint64 *sums)
{
    stretch.first_sum = self->sums->len;
    *quern_array_push(self->stretches, QuernStretch) = stretch;
    g_array_append_vals(self->sums, sums, stretch.n_sums);
}

/* These two return where the stretch ends. */

QUERN_HOT_INLINE const char *pack_stretch(QuernParsedChunk *self, QuernLayout layout,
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
    keep_stretch(self,
                 (QuernStretch){(guint32)(start - text), (guint32)(line - text), n_lines, *n_bytes,
                                (guint32)(cursor - first), .n_sums = width, at.anchors,
                                guess->address, guess->line, at.address - guess->address,
                                at.line - guess->line},
                 sums);
    *n_bytes += (guint32)(cursor - first);
    *guess = at;
    return line;
}

/* The lines that cannot be summed in bulk are packed, for nothing but to check and add them. */
QUERN_HOT_INLINE const char *sum_stretch(QuernParsedChunk *self, QuernLayout layout,
                                         const char *text, const char *start, const char *stop)
{
    guint width = MIN(layout & QUERN_LAYOUT_WIDTH, MAX_WIDTH);
    static const QuernLineSums no_sums;
    QuernLineSums sums = no_sums;
    sums.n_positions = layout & QUERN_LAYOUT_ADDRESSES && layout & QUERN_LAYOUT_LINES ? 2 : 1;
    sums.width = width;
    gint64 *costs = sums.costs;
    const char *line = start;
    for (const char *next; (line = quern_line_sums_add(&sums, line, stop)) < stop; line = next) {
        guint8 record[MAX_RECORD_BYTES];
        gboolean is_jump = *line == 'j';
        next = is_jump ? read_jump(line, layout, &(Guess){0}, &(guint8 *){record})
                       : read_cost_line(line, layout, &(Guess){0}, costs, &(guint8 *){record});
        if (!next)
            break;
        sums.n_lines += is_jump ? 2 : 1;
    }
    if (sums.n_lines > 0 && !sums.is_spoilt)
        keep_stretch(self,
                     (QuernStretch){(guint32)(start - text), (guint32)(line - text), sums.n_lines,
                                    .n_sums = width},
                     costs);
    return line;
}

/* The first cost after any other line begins a block or belongs to a call, so it is the parser's.
 */
void quern_find_cost_stretches(QuernParsedChunk *self, const char *text, const char *stop)
{
    QuernLayout layout = self->layout;
    Guess guess = {0};
    guint32 n_bytes = 0;
    for (const char *line = text; line < stop;) {
        gboolean is_cost = *line <= '9' && read_positions(line, layout, &guess);
        line = (const char *)rawmemchr(line, '\n') + 1;
        if (is_cost && layout & QUERN_LAYOUT_ONLY_SUMS) {
            line = sum_stretch(self, layout, text, line, stop);
            continue;
        }
        for (gboolean goes_on = is_cost; goes_on;) {
            const char *start = line;
            line = pack_stretch(self, layout, text, start, stop, &guess, &n_bytes);
            goes_on = line > start;
        }
    }
}
