/* The sites and logs of calls of one digest. Each is fetched when a thread first reads it, and is
 * then checked, put into this machine's numbers, and kept. */
#pragma once

#include "import/quern-builder.h"
#include "import/quern-digest-codec.h"

typedef struct {
    /* Exactly these bytes, or NULL. It may block, and heeds the thread's current GCancellable. */
    GBytes *(*fetch)(gpointer data, guint64 offset, gsize length);
    gpointer data;
    GDestroyNotify free_data;
} QuernDetailsSource;

/* For details that came with the digest. Takes @bytes. */
QuernDetailsSource quern_details_source_from_bytes(GBytes *bytes);

typedef struct QuernDetails QuernDetails;

/* It takes the source, and lives as long as the arena of @builder. */
QuernDetails *quern_details_new(QuernBuilder *builder, QuernDetailsSource source);
/* Its own, for the reader to fill. */
QuernTranslation *quern_details_get_strings(QuernDetails *self);
QuernTranslation *quern_details_get_nodes(QuernDetails *self);
/* Reads where those of @part lie, and gives it its runs and its log. It has its blocks already. */
void quern_details_take_part(QuernDetails *self, QuernWire *wire, QuernPart *part);
