#include "present/quern-sample-words.h"

#include "base/quern-text.h"
#include "present/quern-format.h"

#include <math.h>

enum {
    /* Below these, chance moves a function's cost by a third, and a tenth of the run by 3 points.
     */
    FEW_FOR_A_FUNCTION = 36,
    FEW_FOR_A_RUN = 400,
};

/* Below 0 if the event that is shown has no count of its samples. */
static gint64 count_samples(const QuernViewContext *context, const gint64 *vector)
{
    guint index = quern_measures_find(context->measures, QUERN_SAMPLES_EVENT);
    if (!context->costs->is_sampled || index == QUERN_NONE)
        return -1;
    const QuernMeasure *counter = quern_measures_get(context->measures, index);
    return context->shown[0] == counter ||
                   context->shown[0] == quern_measures_get(context->measures, 0)
               ? quern_figure_get_side(quern_measure_apply(counter, vector), QUERN_NEW).value
               : -1;
}

static char *format_samples(gint64 count)
{
    g_autofree char *number = quern_format_integer(count);
    return g_strdup_printf(ngettext("%s sample", "%s samples", quern_plural(count)), number);
}

char *quern_describe_samples(const QuernViewContext *context, guint32 function)
{
    g_return_val_if_fail(function < context->costs->n_functions, NULL);
    gint64 count = count_samples(context, quern_costs_get_inclusive(context->costs, function));
    if (count < 0)
        return g_strdup(_("Sampled, so calls are not counted"));
    g_autofree char *samples = format_samples(count);
    /* Translators: %s is such as "12 samples" */
    return count < FEW_FOR_A_FUNCTION ? g_strdup_printf(_("%s, too few to trust"), samples)
                                      : g_steal_pointer(&samples);
}

/* Twice the standard deviation of a share of a tenth. */
char *quern_describe_lack_of_samples(const QuernViewContext *context)
{
    gint64 count = count_samples(context, context->costs->totals);
    if (count <= 0 || count >= FEW_FOR_A_RUN || context->costs->profile->partial)
        return NULL;
    g_autofree char *samples = format_samples(count);
    /* Translators: %s is such as "120 samples" */
    return count < FEW_FOR_A_FUNCTION
               ? g_strdup_printf(_("only %s: too few to trust"), samples)
               : g_strdup_printf(_("only %s: a share of 10%% may be off by %.0f points"), samples,
                                 200 * sqrt(0.1 * 0.9 / (double)count));
}

char *quern_format_moment(gint64 time, gint64 step)
{
    int n_digits = CLAMP(6 - (int)floor(log10((double)MAX(step, 1))), 0, 6);
    return g_strdup_printf(_("%.*f s"), n_digits, (double)time / G_USEC_PER_SEC);
}

char *quern_describe_span(QuernSpan span, gint64 duration)
{
    gint64 end = span.to > 0 ? span.to : MAX(duration, span.from);
    g_autofree char *from = quern_format_moment(span.from, (end - span.from) / 10);
    g_autofree char *to = quern_format_moment(end, (end - span.from) / 10);
    return g_strdup_printf(_("Time: %s to %s"), from, to);
}

char *quern_activity_dup_label(const QuernActivity *self, guint track)
{
    g_return_val_if_fail(track < self->tracks->len, NULL);
    const QuernTrack *item = &g_array_index(self->tracks, QuernTrack, track);
    const QuernPartHeader *header = &self->context.costs->profile->parts[item->part]->header;
    if (item->n_parts > 1)
        return g_strdup_printf(track > 0 ? ngettext("%u other", "%u others", item->n_parts)
                                         : ngettext("%u thread", "%u threads", item->n_parts),
                               item->n_parts);
    if (header->thread_name)
        return quern_text_printable(header->thread_name);
    return header->thread > 0
               ? g_strdup_printf(_("thread %llu"), (unsigned long long)header->thread)
               : g_strdup(_("Samples"));
}
