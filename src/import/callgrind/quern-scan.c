#include "import/callgrind/quern-scan.h"

/* Each hexadecimal digit's value plus one; whether it is a letter cannot be foreseen. */
static const guint8 hex_values[256] = {
    ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
    12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
};

QuernScanResult quern_scan_any_number(const char **cursor, guint64 *number)
{
    const char *at = *cursor;
    gboolean is_hex = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    const char *start = at += is_hex ? 2 : 0;
    guint64 value = 0;
    for (guint digit; is_hex && (digit = hex_values[(guint8)*at]) != 0; at++) {
        if (value >> 60 != 0)
            return QUERN_SCAN_OVERFLOW;
        value = value << 4 | (digit - 1);
    }
    for (; quern_is_digit(*at); at++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *at - '0', &value))
            return QUERN_SCAN_OVERFLOW;
    *cursor = at;
    *number = value;
    return at > start ? QUERN_SCAN_OK : QUERN_SCAN_MALFORMED;
}

static gboolean ends_field(char c)
{
    return c == '\n' || quern_is_blank(c);
}

QuernScanResult quern_scan_any_cost(const char **cursor, gint64 *cost)
{
    const char *at = *cursor;
    gboolean negative = *at == '-';
    guint64 number = 0;
    if (*at == '.') {
        at++;
    } else {
        at += negative;
        QuernScanResult result = quern_scan_any_number(&at, &number);
        if (result != QUERN_SCAN_OK)
            return result;
    }
    if (!ends_field(*at))
        return QUERN_SCAN_MALFORMED;
    if (number > (guint64)G_MAXINT64 + (negative ? 1 : 0))
        return QUERN_SCAN_OVERFLOW;
    *cost = (gint64)(negative ? 0 - number : number);
    *cursor = at;
    return QUERN_SCAN_OK;
}

QuernScanResult quern_scan_position_tail(const char **cursor)
{
    const char *at = *cursor;
    if (*at == '-' || *at == '+' || *at == ':') {
        guint64 range_end;
        at++;
        if (quern_scan_any_number(&at, &range_end) != QUERN_SCAN_OK)
            return QUERN_SCAN_MALFORMED;
    }
    *cursor = quern_skip_blanks(at);
    return ends_field(*at) ? QUERN_SCAN_OK : QUERN_SCAN_MALFORMED;
}
