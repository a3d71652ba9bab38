/* The scanner for fields and numbers. Every line ends in a newline, which stops each loop here, so
 * none of them checks a length. A function moves the cursor past what it read. */
#pragma once

#include "base/quern-basics.h"

typedef enum {
    QUERN_SCAN_OK,
    QUERN_SCAN_MALFORMED,
    QUERN_SCAN_OVERFLOW,
    QUERN_SCAN_TOO_MANY,
} QuernScanResult;

QUERN_HOT_INLINE gboolean quern_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

QUERN_HOT_INLINE gboolean quern_is_digit(char c)
{
    return (guint8)(c - '0') < 10;
}

QUERN_HOT_INLINE const char *quern_skip_blanks(const char *at)
{
    while (quern_is_blank(*at))
        at++;
    return at;
}

QUERN_HOT_INLINE const char *quern_find_line_end(const char *at)
{
    return G_LIKELY(*at == '\n') ? at : rawmemchr(at, '\n');
}

static inline const char *quern_trim_end(const char *start, const char *end)
{
    while (end > start && quern_is_blank(end[-1]))
        end--;
    return end;
}

/* Any unsigned number, decimal or hexadecimal. */
QuernScanResult quern_scan_any_number(const char **cursor, guint64 *number);
/* Any cost: signed, hexadecimal, or a lone dot. */
QuernScanResult quern_scan_any_cost(const char **cursor, gint64 *cost);
/* Passes over the blanks after a position, and the end of a range such as `10-14`. */
QuernScanResult quern_scan_position_tail(const char **cursor);

/* Reads up to 18 decimal digits, which cannot overflow. Returns NULL for anything else. */
QUERN_HOT_INLINE const char *quern_scan_short_decimal(const char *at, guint64 *number)
{
    const char *start = at;
    guint64 value = (guint8)(*at - '0');
    if (G_UNLIKELY(value > 9))
        return NULL;
    for (guint8 digit; (digit = (guint8)(*++at - '0')) < 10;)
        value = value * 10 + digit;
    *number = value;
    return G_LIKELY(at - start <= 18) ? at : NULL;
}

/* Reads up to 3 digits with no branch on their number, which a processor cannot foresee. Returns
 * NULL if there are none, or more. It looks at 4 bytes. */
QUERN_HOT_INLINE const char *quern_scan_three_digits(const char *at, guint32 *number)
{
    guint32 word;
    memcpy(&word, at, sizeof word);
    word = GUINT32_FROM_LE(word) ^ 0x30303030U;
    guint32 others = ((word + 0x76767676U) | word) & 0x80808080U;
    if (G_UNLIKELY(others == 0 || (guint8)others != 0))
        return NULL;
    guint n_bits = (guint)__builtin_ctz(others) - 7;
    word <<= 32 - n_bits;
    *number = ((word * 2561 >> 8) & 0x00ff00ffU) * 6553601 >> 16;
    return at + n_bits / 8;
}

QUERN_HOT_INLINE QuernScanResult quern_scan_number(const char **cursor, guint64 *number)
{
    const char *end = quern_scan_short_decimal(*cursor, number);
    if (G_LIKELY(end && (*end | 0x20) != 'x')) {
        *cursor = end;
        return QUERN_SCAN_OK;
    }
    /* Copies, so that the caller's cursor can stay in a register. */
    const char *at = *cursor;
    guint64 value = 0;
    QuernScanResult result = quern_scan_any_number(&at, &value);
    *cursor = at;
    *number = value;
    return result;
}

/* One position column. @position holds the base on entry. */
QUERN_HOT_INLINE QuernScanResult quern_scan_position(const char **cursor, guint64 *position)
{
    const char *at = *cursor;
    char mark = *at;
    if (mark == '*') {
        at++;
    } else {
        guint64 number = 0;
        at += mark == '+' || mark == '-';
        if (G_UNLIKELY(quern_scan_number(&at, &number) != QUERN_SCAN_OK))
            return QUERN_SCAN_MALFORMED;
        *position = mark == '+' ? *position + number : mark == '-' ? *position - number : number;
    }
    if (G_LIKELY(at[0] == ' ' && at[1] > ' ')) {
        *cursor = at + 1;
        return QUERN_SCAN_OK;
    }
    const char *tail = at;
    QuernScanResult result = *at == '\n' ? QUERN_SCAN_OK : quern_scan_position_tail(&tail);
    *cursor = tail;
    return result;
}

/* The costs up to the end of the line, where the cursor is left if all is well. */
QUERN_HOT_INLINE QuernScanResult quern_scan_costs(const char **cursor, gint64 *costs, guint width,
                                                  guint *n_costs)
{
    const char *at = *cursor;
    QuernScanResult result = QUERN_SCAN_OK;
    guint n = 0;
    while (*at != '\n') {
        guint64 number = 0;
        const char *end = quern_scan_short_decimal(at, &number);
        if (G_LIKELY(end && n < width && (*end == ' ' || *end == '\n'))) {
            costs[n++] = (gint64)number;
            if (*end == '\n') {
                at = end;
                break;
            }
            at = end + 1;
        } else if (quern_is_blank(*at)) {
            at++;
        } else {
            const char *field = at;
            gint64 cost = 0;
            result = quern_scan_any_cost(&field, &cost);
            if (result == QUERN_SCAN_OK && n == width)
                result = QUERN_SCAN_TOO_MANY;
            if (result != QUERN_SCAN_OK)
                break;
            costs[n++] = cost;
            at = field;
        }
    }
    *cursor = at;
    *n_costs = n;
    return result;
}
