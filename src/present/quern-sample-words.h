/* Words on samples: how many there are, how far they can be trusted, and when they were taken.
 * Each function returns a new, printable string. */
#pragma once

#include "model/quern-activity.h"

/* For costs that are sampled: those that a function is in. */
char *quern_describe_samples(const QuernViewContext *context, guint32 function);
/* NULL unless what is shown rests on too few of them. */
char *quern_describe_lack_of_samples(const QuernViewContext *context);

/* "0.25 s", with the digits that tell times apart which are @step from each other. */
char *quern_format_moment(gint64 time, gint64 step);
/* "Time: 0.25 s to 0.80 s". */
char *quern_describe_span(QuernSpan span, gint64 duration);
char *quern_activity_dup_label(const QuernActivity *self, guint track);
