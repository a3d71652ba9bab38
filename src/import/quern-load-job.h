/* A load on a thread of its own, which reports to the main context that started it. */
#pragma once

#include "import/quern-loader.h"

typedef struct QuernLoadJob QuernLoadJob;

/* Either @profile or @error is set. The job may be freed from here. */
typedef void (*QuernLoadDoneFunc)(QuernProfile *profile, const GError *error, gpointer user_data);

/* Copies @request. A busy main loop gets only the latest progress and snapshot. */
QuernLoadJob *quern_load_job_start(const QuernLoadRequest *request, QuernLoadDoneFunc on_done);

/* Cancels the job if it still runs, and returns at once. No callback follows. */
void quern_load_job_free(QuernLoadJob *self);
