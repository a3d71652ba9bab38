/* Sums plain cost lines by column, 64 bytes at a time, without following their positions. */
#pragma once

#include "base/quern-basics.h"

enum {
    QUERN_LINE_SUMS_WIDTH = 32
};

typedef struct {
    guint n_positions; /* 1 or 2 */
    guint width;
    guint32 n_lines;
    gboolean is_spoilt; /* some line has too many costs */
    gint64 costs[QUERN_LINE_SUMS_WIDTH];
} QuernLineSums;

/* Returns the first line that is not plain, or one that starts at or after @stop. On a processor
 * without AVX2 no line is plain, so the caller must be able to read any. */
const char *quern_line_sums_add(QuernLineSums *self, const char *line, const char *stop);
