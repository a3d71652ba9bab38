#include "present/quern-format.h"

#include <langinfo.h>
#include <math.h>

char *quern_format_integer(gint64 value)
{
    /* The locale's separator is in the locale's encoding, and all text here is UTF-8. */
    g_autofree char *grouped =
        *nl_langinfo(THOUSEP) ? g_strdup_printf("%'" G_GINT64_FORMAT, value) : NULL;
    char *converted = grouped ? g_locale_to_utf8(grouped, -1, NULL, NULL, NULL) : NULL;
    if (converted)
        return converted;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT, value);
    /* Where the comma is the decimal mark, it cannot also group. */
    char separator = *nl_langinfo(RADIXCHAR) == ',' ? '.' : ',';
    for (gssize at = (gssize)text->len - 3; at > (value < 0); at -= 3)
        g_string_insert_c(text, at, separator);
    return g_string_free(text, FALSE);
}

/* "0.25" or "1,204". */
static char *format_decimal(double value)
{
    double size = fabs(value);
    if (size >= 9e18)
        return g_strdup_printf("%.3g", value);
    if (size >= 99.95 || value == rint(value))
        return quern_format_integer((gint64)rint(value));
    return g_strdup_printf(size >= 9.995 ? "%.1f" : size >= 0.01 ? "%.2f" : "%.2g", value);
}

typedef struct {
    double size;
    const char *format;
} Step;

/* Three digits, in the largest of @steps that fits. The first step counts whole things. */
static char *format_in_steps(double value, const Step *steps, gsize n_steps)
{
    gsize step = 0;
    while (step + 1 < n_steps && fabs(value) >= steps[step + 1].size * 0.9995)
        step++;
    double scaled = value / steps[step].size;
    g_autofree char *number =
        step == 0 || fabs(scaled) >= 99.95
            ? format_decimal(scaled)
            : g_strdup_printf(fabs(scaled) >= 9.995 ? "%.1f" : "%.2f", scaled);
    return g_strdup_printf(_(steps[step].format), number);
}

char *quern_format_short(double value, QuernUnit unit)
{
    static const Step counts[] = {{1, "%s"},
                                  /* Translators: millions, then 10⁹, 10¹², 10¹⁵ and 10¹⁸ */
                                  {1e6, N_("%s M")},
                                  {1e9, N_("%s G")},
                                  {1e12, N_("%s T")},
                                  {1e15, N_("%s P")},
                                  {1e18, N_("%s E")}};
    static const Step times[] = {
        {1, N_("%s ns")}, {1e3, N_("%s µs")}, {1e6, N_("%s ms")}, {1e9, N_("%s s")}};
    static const Step sizes[] = {{1, N_("%s B")},
                                 {0x1p10, N_("%s KiB")},
                                 {0x1p20, N_("%s MiB")},
                                 {0x1p30, N_("%s GiB")},
                                 {0x1p40, N_("%s TiB")}};
    if (value == 0)
        return g_strdup("0");
    value *= (double)unit.scale;
    if (unit.kind == QUERN_UNIT_NANOSECONDS)
        return format_in_steps(value, times, G_N_ELEMENTS(times));
    if (unit.kind == QUERN_UNIT_BYTES)
        return format_in_steps(value, sizes, G_N_ELEMENTS(sizes));
    return format_in_steps(value, counts, G_N_ELEMENTS(counts));
}

char *quern_format_exact(gint64 value, QuernUnit unit)
{
    if (unit.kind == QUERN_UNIT_COUNT)
        return quern_format_integer(value);
    static const char *const times[] = {N_("%s ns"), N_("%s µs"), N_("%s ms"), N_("%s s")};
    static const char *const sizes[] = {N_("%s B"), N_("%s KiB"), N_("%s MiB"), N_("%s GiB")};
    gboolean is_time = unit.kind == QUERN_UNIT_NANOSECONDS;
    gint64 factor = is_time ? 1000 : 1024;
    guint step = 0;
    for (; step < 3 && unit.scale % factor == 0; step++)
        unit.scale /= factor;
    gint64 amount;
    g_autofree char *number = __builtin_mul_overflow(value, unit.scale, &amount)
                                  ? format_decimal((double)value * (double)unit.scale)
                                  : quern_format_integer(amount);
    return g_strdup_printf(_(is_time ? times[step] : sizes[step]), number);
}

char *quern_format_percent(double fraction)
{
    double percent = fraction * 100;
    g_autofree char *number = NULL;
    if (percent == 0 || percent == 100 || fabs(percent) >= 1000)
        number = format_decimal(percent == 0 ? 0 : percent);
    else if (percent > 0 && percent < 0.05)
        number = g_strdup_printf("<%.1f", 0.1);
    else
        number = g_strdup_printf("%.1f", percent < 100 ? MIN(percent, 99.9) : percent);
    /* Translators: a percentage */
    return g_strdup_printf(_("%s%%"), number);
}

char *quern_format_growth(double fraction)
{
    g_autofree char *size = quern_format_percent(fabs(fraction));
    return g_strconcat(fraction == 0 || strchr(size, '<') ? ""
                       : fraction > 0                     ? "+"
                                                          : "-",
                       size, NULL);
}

char *quern_format_calls(gint64 count)
{
    g_autofree char *number = quern_format_integer(count);
    return g_strdup_printf(ngettext("%s call", "%s calls", quern_plural(count)), number);
}
