/* What a format provides. The loader makes one parser for each file, which fills the builder. */
#pragma once

#include "import/quern-builder.h"
#include "io/quern-bytes.h"
#include "io/quern-load-error.h"

enum {
    QUERN_HEAD_SIZE = 4096,
    QUERN_MAX_LINE_MIB = 16,
};

typedef struct QuernImporter {
    /* Whether a file that starts so, once decompressed, is of this format. A NUL follows @head. It
     * is asked again, on any thread, until QUERN_HEAD_SIZE bytes or all of the file have come. */
    gboolean (*recognizes)(const char *head, gsize length);
    /* A word in the usual names of its files, by which an empty one is missed; may be NULL. */
    const char *name_mark;

    /* All that its parts and events can name, up to a NULL. */
    const QuernProducer *const *producers;

    /* Only for a format that is turned into another, and then it has nothing below. Returns the
     * importer of what @bytes gives from then on, or NULL if that is to be recognized. */
    const struct QuernImporter *(*convert)(QuernBytes *bytes, GString *head);

    /* Returns the parser. @file is for messages, and @dump is that of its QuernProfileFile. */
    gpointer (*start)(QuernBuilder *builder, const char *file, guint64 dump);
    /* The next chunk. @parsed may be NULL. After a QUERN_LOAD_ERROR, only freeing follows. */
    gboolean (*feed)(gpointer parser, const char *bytes, gsize length, gconstpointer parsed,
                     GError **error);
    /* Closes its part. @interruption is why the file ended early, or NULL. */
    gboolean (*finish)(gpointer parser, const char *interruption, GError **error);
    GDestroyNotify free;

    /* NULL for a format without lines. Else chunks are whole lines, each with its newline, and this
     * fails for one that starts with @bytes and is longer than QUERN_MAX_LINE_MIB. */
    gboolean (*refuse_long_line)(gpointer parser, const char *bytes, gsize length, GError **error);

    /* Parsing ahead, which saves time and changes nothing else; all three may be NULL. The hint is
     * what it must know of the parser's state, or 0 while it is of no use, and may be out of date.
     * parse_ahead() runs on any thread, and reuses @old, an earlier result or NULL. */
    guint (*get_hint)(gconstpointer parser);
    gpointer (*parse_ahead)(gpointer old, const char *bytes, gsize length, guint hint);
    GDestroyNotify free_parsed;
} QuernImporter;

/* In the order in which they are asked, up to a NULL. The first also gets the files that none
 * recognizes, the empty ones too, and says what is wrong with them. See quern-formats.c. */
extern const QuernImporter *const quern_importers[];
