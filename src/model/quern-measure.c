#include "model/quern-measure.h"

#include "base/quern-text.h"
#include "present/quern-format.h"
#include "profile/quern-known-events.h"

static gint64 weigh(const gint64 *weights, const gint64 *vector, guint64 events, gboolean *clipped)
{
    gint64 sum = 0;
    for (; events; events &= events - 1) {
        int event = __builtin_ctzll(events);
        gint64 term;
        if (__builtin_mul_overflow(weights[event], vector[event], &term) ||
            __builtin_add_overflow(sum, term, &sum)) {
            *clipped = TRUE;
            return (weights[event] < 0) != (vector[event] < 0) ? G_MININT64 : G_MAXINT64;
        }
    }
    return sum;
}

QuernFigure quern_measure_apply(const QuernMeasure *self, const gint64 *vector, guint64 approximate)
{
    QuernFigure figure = {.approximate = (approximate & self->events) != 0};
    figure.value = weigh(self->weights, vector, self->events, &figure.approximate);
    if (self->is_ratio)
        figure.divisor = weigh(self->divisor_weights, vector, self->events, &figure.approximate);
    return figure;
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
