/* Files that a profile names. It may name anything, so only regular files are ever opened. */
#pragma once

#include "profile/quern-profile.h"

enum {
    QUERN_MAX_SOURCE_MIB = 64
};

gboolean quern_is_regular_file(const char *path);

/* A descriptor whose reads cannot wait, or -1. */
int quern_open_regular_file(const char *path, gsize *size, GError **error);

/* The lines of a source file, without their ends or a byte-order mark. */
typedef struct {
    char *text;
    GPtrArray *lines; /* into @text; line 1 comes first */
} QuernSourceText;

QuernSourceText *quern_source_text_read(const char *path, GError **error);
void quern_source_text_free(QuernSourceText *self);
/* NULL if there is no such line, or @self is NULL. */
const char *quern_source_text_get_line(const QuernSourceText *self, guint32 line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernSourceText, quern_source_text_free)

/* Whether @path is known to be older than @profile. */
gboolean quern_file_predates(const char *path, const QuernProfile *profile);
/* Whether @path, which @profile calls @recorded, was changed after the profile was written. */
gboolean quern_file_changed_since(const char *path, const char *recorded,
                                  const QuernProfile *profile);
