/* Tells the user what a file is, once it has proved not to be a profile. */
#pragma once

#include "base/quern-basics.h"

enum {
    QUERN_FOREIGN_HEAD_SIZE = 2048
};

/* From the first bytes of the file, after decompression: a sentence with what it is and how to
 * convert it, or NULL for text of no known kind. */
const char *quern_foreign_describe(const char *head, gsize length);
