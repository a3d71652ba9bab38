/* The strip of time: a QuernActivity, or no content for a profile without times. Its variant is the
 * most tracks that it may have. */
#pragma once

#include "model/quern-activity.h"
#include "session/quern-view-model.h"

#define QUERN_TYPE_ACTIVITY_MODEL (quern_activity_model_get_type())
G_DECLARE_FINAL_TYPE(QuernActivityModel, quern_activity_model, QUERN, ACTIVITY_MODEL,
                     QuernViewModel)

typedef enum {
    QUERN_SPAN_EARLIER,
    QUERN_SPAN_LATER,
    QUERN_SPAN_NARROWER,
    QUERN_SPAN_WIDER,
} QuernSpanStep;

/* These two do nothing while there is no content. The ends are shares of the run, in any order. */
void quern_activity_model_select(QuernActivityModel *self, double one_end, double other_end);
void quern_activity_model_step(QuernActivityModel *self, QuernSpanStep step);
/* The session's span in such shares. There must be content. */
void quern_activity_model_get_selection(QuernActivityModel *self, double *from, double *to);
/* The span that quern_activity_model_select() would choose. The same holds. */
QuernSpan quern_activity_model_make_span(QuernActivityModel *self, double one_end,
                                         double other_end);
