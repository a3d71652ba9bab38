/* The bytes of a file, pipe or standard input, decompressed. Every call may block. */
#pragma once

#include "io/quern-location.h"

typedef struct QuernBytes QuernBytes;

/* @location is a path, a URI or "-". A failure shows at the first read. */
QuernBytes *quern_bytes_open(const char *location, GCancellable *cancellable);
void quern_bytes_close(QuernBytes *self);

/* Returns as soon as there are some; 0 at the end, and -1 on a failure. */
gssize quern_bytes_read(QuernBytes *self, char *buffer, gsize size);
/* Of the file so far, before decompression. */
guint64 quern_bytes_count(const QuernBytes *self);
/* After a failure: sets @cause, and says whether that is in getting the bytes, not in them. */
gboolean quern_bytes_explain_failure(const QuernBytes *self, GString *cause);

/* Each of these takes @head and all that is left. From then on, reading gives what becomes of that,
 * and a failure is reported there. */

/* In a command, the file that has those bytes. */
#define QUERN_PASSED_FILE "/dev/fd/3"
/* What a program writes. */
void quern_bytes_pass_through(QuernBytes *self, const GString *head, const char *const *argv);
/* UTF-8. */
void quern_bytes_recode(QuernBytes *self, const GString *head, const char *charset);
