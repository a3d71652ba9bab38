#pragma once

#include "base/quern-basics.h"

#define QUERN_LOAD_ERROR (quern_load_error_quark())
GQuark quern_load_error_quark(void);

typedef enum {
    QUERN_LOAD_ERROR_UNREADABLE,
    QUERN_LOAD_ERROR_EMPTY,
    QUERN_LOAD_ERROR_NOT_A_PROFILE,
    QUERN_LOAD_ERROR_OTHER_RUN, /* looked like a dump of the run, but is a run of its own */
    QUERN_LOAD_ERROR_LIMIT,
    QUERN_LOAD_ERROR_INVALID,
    QUERN_LOAD_ERROR_SEVERAL_RUNS, /* in a folder that was not to be added up */
} QuernLoadError;

/* Sets @error to "FILE:LINE: CAUSE", without the line if it is 0. Returns FALSE. */
gboolean quern_load_error_set(GError **error, QuernLoadError code, const char *file, guint64 line,
                              const char *cause);
