#include "load/quern-scan.h"

QuernScanResult quern_scan_any_number(const char **cursor, guint64 *number)
{
    const char *at = *cursor;
    guint base = 10;
    if (at[0] == '0' && (at[1] == 'x' || at[1] == 'X')) {
        base = 16;
        at += 2;
    }
    const char *start = at;
    guint64 value = 0;
    for (;; at++) {
        guint8 letter = (guint8)((*at | 0x20) - 'a');
        guint digit = quern_is_digit(*at) ? (guint)(*at - '0') : letter + 10U;
        if (digit >= base)
            break;
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return QUERN_SCAN_OVERFLOW;
    }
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
