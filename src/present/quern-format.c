#include "present/quern-format.h"

#include "base/quern-text.h"
#include "profile/quern-known-events.h"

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

static char *mark(QuernFigure figure, char *text)
{
    g_autofree char *plain = text;
    return g_strconcat(figure.approximate ? "≈" : "", plain, NULL);
}

char *quern_measure_format_short(const QuernMeasure *self, QuernFigure figure)
{
    if (!self->is_ratio)
        return mark(figure, quern_format_short((double)figure.value, self->unit));
    if (figure.divisor == 0)
        return g_strdup("–");
    double ratio = (double)figure.value / (double)figure.divisor;
    return mark(figure, self->is_rate ? quern_format_percent(ratio)
                                      : quern_format_short(ratio, self->unit));
}

char *quern_measure_format_long(const QuernMeasure *self, QuernFigure figure)
{
    if (self->is_ratio || self->unit.kind != QUERN_UNIT_COUNT)
        return quern_measure_format_short(self, figure);
    return mark(figure, quern_format_integer(figure.value));
}

/* English titles become nouns in mid-sentence; names and translations keep their case. */
static char *dup_noun(const QuernMeasure *self)
{
    char *noun = g_strdup(self->title);
    const QuernKnownEvent *known = quern_known_event_find(self->name);
    if (known && g_str_equal(known->title, noun) && g_ascii_islower(noun[1]))
        noun[0] = g_ascii_tolower(noun[0]);
    return noun;
}

char *quern_measure_format_words(const QuernMeasure *self, QuernFigure figure)
{
    g_autofree char *text = quern_measure_format_long(self, figure);
    if (self->is_ratio) {
        g_autofree char *top = quern_format_exact(figure.value, self->unit);
        g_autofree char *bottom = quern_format_integer(figure.divisor);
        return g_strdup_printf("%s (%s / %s)", text, top, bottom);
    }
    if (self->unit.kind == QUERN_UNIT_COUNT) {
        g_autofree char *noun = dup_noun(self);
        /* Translators: a number and what it counts */
        return g_strdup_printf(C_("amount", "%s %s"), text, noun);
    }
    g_autofree char *exact = quern_format_exact(figure.value, self->unit);
    return g_str_has_suffix(text, exact) ? g_steal_pointer(&text)
                                         : g_strdup_printf("%s (%s)", text, exact);
}

char *quern_measure_format_amount(const QuernMeasure *self, QuernFigure figure)
{
    if (self->unit.kind == QUERN_UNIT_COUNT)
        return quern_measure_format_words(self, figure);
    g_autofree char *text = quern_measure_format_short(self, figure);
    g_autofree char *noun = dup_noun(self);
    if (self->unit.kind != QUERN_UNIT_BYTES || self->is_ratio)
        return g_steal_pointer(&text);
    /* Translators: a size, then an event such as "memory growth" */
    return g_strdup_printf(C_("size", "%s of %s"), text, noun);
}

const char *quern_measure_get_heading(const QuernMeasure *self)
{
    return strchr(self->name, '(') || self->is_inferred ? self->title : self->name;
}

char *quern_measure_describe(const QuernMeasure *self)
{
    g_autofree char *name = quern_text_printable(self->name);
    GString *text = g_string_new(name);
    if (self->formula)
        g_string_append_printf(text, " = %s", self->formula);
    if (self->explanation)
        g_string_append_printf(text, self->formula ? "\n%s" : ": %s", self->explanation);
    return g_string_free(text, FALSE);
}

char *quern_format_location(const char *file, const char *object, gboolean in_full)
{
    const char *paths[] = {file, object};
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        if (paths[i])
            g_string_append_printf(text, text->len > 0 ? " · %s" : "%s",
                                   in_full ? paths[i] : quern_path_get_name(paths[i]));
    return quern_text_printable(text->str);
}
