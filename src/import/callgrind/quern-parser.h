/* The streaming parser of the callgrind format. One parser reads one file into a builder. What it
 * can pass over becomes a warning; what would make the figures wrong is an error. */
#pragma once

#include "import/quern-builder.h"

typedef struct QuernParser QuernParser;

QuernParser *quern_parser_new(QuernBuilder *builder, const char *source);
void quern_parser_free(QuernParser *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernParser, quern_parser_free)

/* Fail with QUERN_LOAD_ERROR_OTHER_RUN if the file says that it is of this process. */
void quern_parser_refuse_pid(QuernParser *self, guint64 pid);

/* What a digest of the next lines should expect. */
QuernLayout quern_parser_get_layout(const QuernParser *self);
/* @text is whole lines, the last of them with its newline. Its @digest, or NULL, saves time and
 * changes nothing else. */
gboolean quern_parser_feed(QuernParser *self, const char *text, gsize length,
                           const QuernDigest *digest, GError **error);

/* Fails, for a line that starts with @text and is longer than the limit. */
gboolean quern_parser_refuse_long_line(QuernParser *self, const char *text, gsize length,
                                       GError **error);

/* @interruption is why the input ended early, or NULL. */
gboolean quern_parser_finish(QuernParser *self, const char *interruption, GError **error);
