/* Stretches of self costs and jumps within one function, packed as quern-sites.h describes. */
#include "import/callgrind/quern-digest.h"
#include "import/callgrind/quern-scan.h"
#include "import/quern-site-writer.h"

enum {
    MAX_WIDTH = QUERN_SITE_LONG_COUNT - 1,
    MAX_DIGITS = 12, /* so that no sum over a stretch can overflow */
    MAX_POSITION_LENGTH = 20,
    MAX_RECORD_BYTES = 1 + 2 * QUERN_MAX_VARINT_BYTES + 6 * MAX_WIDTH + 4,
};

G_STATIC_ASSERT(2 * MAX_POSITION_LENGTH + MAX_WIDTH * (MAX_DIGITS + 1) + 16 < QUERN_DIGEST_MARGIN);

typedef struct {
    guint64 address;
    guint64 line;
    QuernLayout anchors; /* the columns that an absolute position has set */
} Place;

/* All of these return the place after what they read, or NULL if it is spelled in another way. */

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

QUERN_HOT_INLINE const char *read_place(const char *at, QuernLayout layout, Place *place)
{
    if (layout & QUERN_LAYOUT_ADDRESSES)
        at = read_position(at, &place->address, QUERN_LAYOUT_ADDRESSES, &place->anchors);
    return at && layout & QUERN_LAYOUT_LINES
               ? read_position(at, &place->line, QUERN_LAYOUT_LINES, &place->anchors)
               : at;
}

QUERN_HOT_INLINE guint8 *write_steps(guint8 *out, QuernLayout layout, const Place *from,
                                     const Place *to)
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

QUERN_HOT_INLINE const char *read_cost_line(const char *at, QuernLayout layout, Place *place,
                                            gint64 *sums, guint8 **cursor)
{
    Place next = *place;
    if (!(at = read_place(at, layout, &next)))
        return NULL;
    guint8 *costs = write_steps(*cursor + 1, layout, place, &next);
    guint8 *out = costs;
    guint n_costs = 0;
    at = read_costs(at, MIN(layout & QUERN_LAYOUT_WIDTH, MAX_WIDTH), sums, &out, &n_costs);
    if (G_UNLIKELY(!at)) {
        const guint8 *packed = costs;
        for (guint i = 0; i < n_costs; i++)
            sums[i] -= (gint64)quern_read_varint(&packed);
        return NULL;
    }
    **cursor = quern_make_site_head(QUERN_SITE_COST, next.line - place->line, n_costs);
    *cursor = out;
    *place = next;
    return at;
}

QUERN_HOT_INLINE const char *read_count(const char *at, char separator, guint64 *count)
{
    at = read_decimal(at, count);
    return at && *at == separator ? at + 1 : NULL;
}

/* "jcnd=1/2 +23 0 " or "jump=1 +23 0 ", and then the line with its own position. */
QUERN_HOT_INLINE const char *read_jump(const char *at, QuernLayout layout, Place *place,
                                       guint8 **cursor)
{
    guint64 taken = 0;
    guint64 executed = G_MAXUINT64;
    if (memcmp(at, "jcnd=", 5) == 0)
        at = (at = read_count(at + 5, '/', &taken)) ? read_count(at, ' ', &executed) : NULL;
    else
        at = memcmp(at, "jump=", 5) == 0 ? read_count(at + 5, ' ', &taken) : NULL;
    Place target = *place;
    if (!at || !(at = read_place(at, layout, &target)) || *at != '\n')
        return NULL;
    Place next = {place->address, place->line, target.anchors};
    if (!(at = read_place(at + 1, layout, &next)) || *at != '\n')
        return NULL;
    guint8 *out = write_steps(*cursor + 1, layout, place, &next);
    out = quern_write_varint(quern_write_varint(out, taken), executed + 1);
    out = quern_write_varint(out, quern_zigzag(target.address - next.address));
    if (target.line != next.line)
        out = quern_write_varint(out, quern_zigzag(target.line - next.line));
    **cursor = quern_make_site_head(QUERN_SITE_JUMP, next.line - place->line,
                                    QUERN_JUMP_LINE + (target.line != next.line ? 1 : 0));
    *cursor = out;
    *place = next;
    return at + 1;
}

/* Returns where it ends. */
QUERN_HOT_INLINE const char *add_stretch(QuernDigest *self, QuernLayout layout, const char *text,
                                         const char *start, const char *stop, Place *place,
                                         guint32 *n_bytes)
{
    static const gint64 no_costs[MAX_WIDTH];
    guint width = MIN(layout & QUERN_LAYOUT_WIDTH, MAX_WIDTH);
    gint64 sums[MAX_WIDTH];
    memcpy(sums, no_costs, width * sizeof *sums);
    guint8 *first = self->items->data + *n_bytes;
    guint8 *cursor = first;
    const guint8 *limit =
        MIN(first + QUERN_SITE_MAX_BYTES, self->items->data + self->items->len) - MAX_RECORD_BYTES;
    Place at = {place->address, place->line, 0};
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
                            place->address,
                            place->line,
                            at.address - place->address,
                            at.line - place->line};
    g_array_append_val(self->stretches, stretch);
    g_array_append_vals(self->sums, sums, width);
    *n_bytes += stretch.n_items;
    *place = at;
    return line;
}

/* The first cost after any other line begins a block or belongs to a call, so it is the parser's.
 */
void quern_digest_costs(QuernDigest *self, const char *text, const char *stop)
{
    QuernLayout layout = self->layout;
    Place place = {0};
    guint32 n_bytes = 0;
    for (const char *line = text; line < stop;) {
        gboolean is_cost = *line <= '9' && read_place(line, layout, &place);
        line = (const char *)rawmemchr(line, '\n') + 1;
        for (gboolean goes_on = is_cost; goes_on;) {
            const char *start = line;
            line = add_stretch(self, layout, text, start, stop, &place, &n_bytes);
            goes_on = line > start;
        }
    }
}
