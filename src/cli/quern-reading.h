/* A load for a report, with its progress and its failure on standard error. */
#pragma once

#include "import/quern-loader.h"
#include "import/quern-omissions.h"

typedef struct QuernReading QuernReading;

/* Borrows @locations. */
QuernReading *quern_reading_new(GStrv locations, gboolean alone, QuernOmissions omissions);
void quern_reading_free(QuernReading *self);

/* Begins in the background, in silence. A remote profile waits for quern_reading_finish(), since
 * it may ask for a password or share its connection. */
void quern_reading_start_ahead(QuernReading *self);

/* The profile, which stays the reading's, or NULL after a complaint. */
QuernProfile *quern_reading_finish(QuernReading *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernReading, quern_reading_free)
