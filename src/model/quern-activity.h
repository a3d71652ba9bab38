/* When each thread was at work, over all of the run. Immutable, with public fields. */
#pragma once

#include "model/quern-view-context.h"

#define QUERN_TYPE_ACTIVITY (quern_activity_get_type())
G_DECLARE_FINAL_TYPE(QuernActivity, quern_activity, QUERN, ACTIVITY, GObject)

enum {
    QUERN_MAX_MOMENTS = 400
};

/* Levels go from 0 to 1, which is the highest of any single thread. */
typedef struct {
    guint part;    /* the first of the profile's that it stands for */
    guint n_parts; /* more than one in the last track, if there are too many */
    float levels[QUERN_MAX_MOMENTS];
    float function_levels[QUERN_MAX_MOMENTS]; /* while the function was on the stack */
} QuernTrack;

struct _QuernActivity {
    GObject parent_instance;
    QuernViewContext context;
    guint32 function; /* or QUERN_NONE */
    gint64 duration;  /* in microseconds */
    guint n_moments;  /* into which that is cut */
    GArray *tracks;   /* the busiest first */
};

/* Of the chosen parts of a profile that has a duration, in the first event that is shown. */
QuernActivity *quern_activity_new(const QuernViewContext *context, guint32 function,
                                  guint max_tracks);
