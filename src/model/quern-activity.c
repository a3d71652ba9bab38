#include "model/quern-activity.h"

#include "base/quern-object.h"

enum {
    MIN_MOMENTS = 16,
    /* With fewer, a steady thread would look ragged. */
    SAMPLES_PER_MOMENT = 6,
};

static void clear(QuernActivity *self)
{
    quern_view_context_clear(&self->context);
    g_array_unref(self->tracks);
}

QUERN_DEFINE_PLAIN_TYPE(QuernActivity, quern_activity, clear)

typedef struct {
    const QuernActivity *activity;
    const QuernPart *part;
    guint index;
    guint64 n_samples;
    double cost;
    guint8 *has_function; /* by entry */
    QuernTrack *track;
} Thread;

static double weigh(const Thread *self, const QuernSample *sample)
{
    return MAX(quern_sample_weigh(sample, self->part, self->activity->context.shown[0]->weights),
               0);
}

static void count_sample(const QuernSample *sample, gpointer data)
{
    Thread *self = data;
    self->cost += weigh(self, sample);
    self->n_samples += weigh(self, sample) > 0;
}

static void add_sample(const QuernSample *sample, gpointer data)
{
    const Thread *self = data;
    const QuernActivity *activity = self->activity;
    guint moment =
        MIN((guint)((double)sample->time / (double)activity->duration * activity->n_moments),
            activity->n_moments - 1);
    self->track->levels[moment] += (float)weigh(self, sample);
    if (self->has_function[sample->entry])
        self->track->function_levels[moment] += (float)weigh(self, sample);
}

static void add_thread(const QuernCosts *costs, Thread *thread)
{
    const QuernStacks *stacks = thread->part->stacks;
    guint32 function = thread->activity->function;
    const QuernFunction *wanted =
        function < costs->n_functions ? quern_costs_get_merged(costs, function) : NULL;
    g_autofree guint8 *has_function = thread->has_function =
        g_new(guint8, stacks->entries->len + 1);
    for (guint32 entry = 0; entry < stacks->entries->len; entry++) {
        guint32 caller = quern_stacks_get_entry(stacks, entry)->caller;
        guint32 node = quern_stacks_get_place(stacks, entry)->node;
        has_function[entry] =
            (caller != QUERN_NONE && has_function[caller]) ||
            &costs->names->functions[quern_profile_get_function_of_node(costs->profile, node)] ==
                wanted;
    }
    thread->track->part = thread->track->n_parts++ == 0 ? thread->index : thread->track->part;
    quern_stacks_visit_samples(stacks, QUERN_WHOLE_SPAN, add_sample, thread);
}

static int compare_threads(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Thread *)b)->cost, ((const Thread *)a)->cost);
}

static void scale_tracks(const QuernActivity *self)
{
    QuernTrack *tracks = (gpointer)self->tracks->data;
    float highest = FLT_MIN;
    for (guint i = 0; i < self->tracks->len && (i == 0 || tracks[i].n_parts == 1); i++)
        for (guint moment = 0; moment < self->n_moments; moment++)
            highest = MAX(highest, tracks[i].levels[moment]);
    for (QuernTrack *track = tracks; track < tracks + self->tracks->len; track++) {
        for (guint moment = 0; moment < self->n_moments; moment++) {
            float full = MAX(highest, track->levels[moment]);
            track->levels[moment] /= full;
            track->function_levels[moment] /= full;
        }
    }
}

QuernActivity *quern_activity_new(const QuernViewContext *context, guint32 function,
                                  guint max_tracks)
{
    const QuernCosts *costs = quern_costs_get_side(context->costs, QUERN_NEW);
    g_return_val_if_fail(quern_profile_get_duration(costs->profile) > 0 && max_tracks > 0, NULL);
    QuernActivity *self = g_object_new(QUERN_TYPE_ACTIVITY, NULL);
    quern_view_context_copy(&self->context, context);
    self->function = function;
    self->duration = quern_profile_get_duration(costs->profile);
    self->tracks = g_array_new(FALSE, TRUE, sizeof(QuernTrack));
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(Thread));
    guint64 most_samples = 0;
    for (guint i = 0; i < costs->n_strands && !quern_is_cancelled(); i++) {
        guint index = costs->strands[i].index;
        Thread thread = {self, costs->profile->parts[index], .index = index};
        quern_stacks_visit_samples(thread.part->stacks, QUERN_WHOLE_SPAN, count_sample, &thread);
        most_samples = MAX(most_samples, thread.n_samples);
        g_array_append_val(threads, thread);
    }
    g_array_sort(threads, compare_threads);
    self->n_moments =
        (guint)CLAMP(most_samples / SAMPLES_PER_MOMENT, MIN_MOMENTS, QUERN_MAX_MOMENTS);
    g_array_set_size(self->tracks, MIN(threads->len, max_tracks));
    for (guint i = 0; i < threads->len && !quern_is_cancelled(); i++) {
        Thread *thread = &g_array_index(threads, Thread, i);
        thread->track = &g_array_index(self->tracks, QuernTrack, MIN(i, max_tracks - 1));
        add_thread(costs, thread);
    }
    scale_tracks(self);
    return self;
}
