/* The start of an importer whose format can be read only once all of it is there. */
#pragma once

#include "import/quern-importer.h"

enum {
    QUERN_MAX_WHOLE_FILE_MIB = 2047
};

typedef struct {
    QuernBuilder *builder;
    const char *file;
    GByteArray *bytes;
} QuernWholeFile;

gpointer quern_whole_file_start(QuernBuilder *builder, const char *file, guint64 dump);
gboolean quern_whole_file_feed(gpointer parser, const char *bytes, gsize length,
                               gconstpointer parsed, GError **error);
void quern_whole_file_free(gpointer parser);
