#include "profile/quern-unit.h"

#define WORD_BREAKS " \t_-.,:;()[]"

static gboolean find_unit(const char *word, QuernUnit *unit)
{
    static const struct {
        const char *words;
        QuernUnit unit;
    } units[] = {
        {"ns nsec nsecs nanos nanosec nanosecond nanoseconds", {QUERN_UNIT_NANOSECONDS, 1}},
        {"10ns", {QUERN_UNIT_NANOSECONDS, 10}},
        {"100ns", {QUERN_UNIT_NANOSECONDS, 100}},
        {"us µs μs usec usecs micros microsec microsecond microseconds",
         {QUERN_UNIT_NANOSECONDS, QUERN_MICROSECOND}},
        {"ms msec msecs millis millisec millisecond milliseconds",
         {QUERN_UNIT_NANOSECONDS, QUERN_MILLISECOND}},
        {"s sec secs seconds", {QUERN_UNIT_NANOSECONDS, QUERN_SECOND}},
        {"hrs", {QUERN_UNIT_NANOSECONDS, (gint64)QUERN_SECOND * 3600}},
        {"b bytes", {QUERN_UNIT_BYTES, 1}},
        {"kb kib kilobytes", {QUERN_UNIT_BYTES, 1 << 10}},
        {"mb mib megabytes", {QUERN_UNIT_BYTES, 1 << 20}},
        {"gb gib gigabytes", {QUERN_UNIT_BYTES, 1 << 30}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        g_auto(GStrv) words = g_strsplit(units[i].words, " ", -1);
        if (g_strv_contains((const char *const *)words, word)) {
            *unit = units[i].unit;
            return TRUE;
        }
    }
    return FALSE;
}

/* A unit counts after "in" and as the last word, but not in a rate. Without brackets or "in", "B"
 * and "s" are more likely labels. */
static gboolean find_in_text(const char *text, QuernUnit *unit)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    if (strstr(lower, " per ") || strstr(lower, "_per_"))
        return FALSE;
    g_auto(GStrv) words = g_strsplit_set(lower, WORD_BREAKS, -1);
    const char *last = "";
    for (char **word = words; *word; word++) {
        if (g_str_equal(last, "in") && find_unit(*word, unit))
            return TRUE;
        last = **word ? *word : last;
    }
    gboolean is_bracketed = g_str_has_suffix(text, ")") || g_str_has_suffix(text, "]");
    return (strlen(last) > 1 || is_bracketed) && find_unit(last, unit);
}

QuernUnit quern_unit_read(const char *name, const char *long_name)
{
    QuernUnit unit = {QUERN_UNIT_COUNT, 1};
    if (!find_in_text(name, &unit) && long_name)
        find_in_text(long_name, &unit);
    return unit;
}
