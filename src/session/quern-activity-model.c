#include "session/quern-activity-model.h"

#include <math.h>

/* Of the run, for a step from no span at all. */
#define FIRST_SHARE 0.125

struct _QuernActivityModel {
    QuernViewModel parent_instance;
};

QUERN_DEFINE_SUBCLASS(QuernActivityModel, quern_activity_model, QUERN_TYPE_VIEW_MODEL)

static const char *fill_request(QuernViewModel *self, gpointer request)
{
    const QuernViewContext *context = &((QuernViewRequest *)request)->context;
    return quern_profile_get_duration(context->costs->profile) > 0 ? NULL : "";
}

static gpointer make(gconstpointer data)
{
    const QuernViewRequest *request = data;
    return quern_activity_new(&request->context, request->function, request->variant);
}

static void quern_activity_model_class_init(QuernActivityModelClass *klass)
{
    QUERN_VIEW_MODEL_CLASS(klass)->fill_request = fill_request;
    QUERN_VIEW_MODEL_CLASS(klass)->make = make;
}

static const QuernActivity *get_activity(QuernActivityModel *self)
{
    return quern_view_model_get_content(QUERN_VIEW_MODEL(self));
}

/* Its ends are round, so that the chip tells all of them. */
QuernSpan quern_activity_model_make_span(QuernActivityModel *self, double one_end, double other_end)
{
    g_return_val_if_fail(get_activity(self), QUERN_WHOLE_SPAN);
    double duration = (double)get_activity(self)->duration;
    double from = CLAMP(MIN(one_end, other_end), 0, 1) * duration;
    double to = CLAMP(MAX(one_end, other_end), 0, 1) * duration;
    double unit = pow(10, floor(log10(MAX((to - from) / 10, 1))));
    QuernSpan span = {llround(MIN(round(from / unit), floor(duration / unit)) * unit), 0};
    span.to = to >= duration ? 0 : MAX(llround(round(to / unit) * unit), span.from + 1);
    return span;
}

void quern_activity_model_select(QuernActivityModel *self, double one_end, double other_end)
{
    g_return_if_fail(QUERN_IS_ACTIVITY_MODEL(self));
    if (get_activity(self))
        quern_session_set_span(quern_view_model_get_session(QUERN_VIEW_MODEL(self)),
                               quern_activity_model_make_span(self, one_end, other_end));
}

void quern_activity_model_get_selection(QuernActivityModel *self, double *from, double *to)
{
    g_return_if_fail(get_activity(self));
    QuernSpan span = quern_session_get_span(quern_view_model_get_session(QUERN_VIEW_MODEL(self)));
    double duration = (double)get_activity(self)->duration;
    *from = MIN((double)span.from / duration, 1);
    *to = span.to == 0 ? 1 : MIN((double)span.to / duration, 1);
}

void quern_activity_model_step(QuernActivityModel *self, QuernSpanStep step)
{
    g_return_if_fail(step <= QUERN_SPAN_WIDER);
    double from = 0;
    double to = 1;
    if (get_activity(self))
        quern_activity_model_get_selection(self, &from, &to);
    double length = to - from;
    if (step >= QUERN_SPAN_NARROWER) {
        length = MIN(length * (step == QUERN_SPAN_WIDER ? 2 : 0.5), 1);
        from = (from + to - length) / 2;
    } else if (length == 1) {
        length = FIRST_SHARE;
        from = step == QUERN_SPAN_LATER ? 0 : 1;
    } else {
        from += step == QUERN_SPAN_LATER ? length : -length;
    }
    if (from >= 1 - length)
        quern_activity_model_select(self, 1 - length, 1);
    else
        quern_activity_model_select(self, MAX(from, 0), MAX(from, 0) + length);
}
