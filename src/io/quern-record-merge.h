/* From the dumps of a recording to one profile, with a part for each program that a process ran. */
#pragma once

#include "io/quern-record-dumps.h"

/* Adds the options that make Callgrind dump where the merging needs it to. */
void quern_merge_add_options(GStrvBuilder *words, gboolean separates_threads);

/* Whether the dump at @path was asked for from outside the program. */
gboolean quern_merge_is_requested(const char *path);

/* @root is the process that was started, and @running holds those, as pid_t, that have not ended.
 * Adds a sentence to @notes for each way in which the profile falls short. Fails with
 * G_IO_ERROR_NOT_FOUND if there is nothing to write. */
gboolean quern_merge_write(const QuernDumps *folder, guint64 root, const GArray *running,
                           GOutputStream *out, GPtrArray *notes, GError **error);
