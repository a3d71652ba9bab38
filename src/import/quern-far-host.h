/* Has quern-cli on another machine sum up a file, so that only its digest comes over. */
#pragma once

#include "import/quern-digest-reader.h"
#include "import/quern-far-reply.h"

#include <gio/gio.h>

typedef enum {
    QUERN_FAR_READ,
    QUERN_FAR_FAILED, /* with an error; G_IO_ERROR_CONNECTION_CLOSED leaves the builder as it was */
    QUERN_FAR_DECLINED, /* from here on, the file is to be read the plain way */
    QUERN_FAR_MISSING,
    QUERN_FAR_OTHER_VERSION,
} QuernFarOutcome;

typedef struct {
    GFile *file;              /* a QuernSshFile */
    QuernDigestOrigin origin; /* but for its details */
    QuernFarProgressFunc on_progress;
    gpointer user_data;
} QuernFarRequest;

QuernFarOutcome quern_far_read(QuernBuilder *builder, const QuernFarRequest *request,
                               GCancellable *cancellable, GError **error);
