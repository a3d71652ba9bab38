/* Picking parts as --part, --thread and --process do. A @part is below n_parts. */
#pragma once

#include "profile/quern-profile.h"

/* The number by which a user picks a part: the one in its header, else its position from 1. */
guint64 quern_part_get_number(const QuernProfile *profile, guint part);
/* A part that names no thread is thread 1. */
guint64 quern_part_get_thread(const QuernProfile *profile, guint part);

/* Each has numbers and ranges such as "3-5", and the last two also globs on names. NULL is all. */
typedef struct {
    GStrv parts;
    GStrv threads;
    GStrv processes;
} QuernPartChoice;

/* @self must be zeroed. Each argument is NULL or holds lists such as "1,3-5". */
gboolean quern_part_choice_parse(QuernPartChoice *self, char **parts, char **threads,
                                 char **processes, GError **error);
void quern_part_choice_clear(QuernPartChoice *self);

/* A gboolean per part. Fails if an item hits no part, or nothing is left. */
gboolean *quern_part_choice_apply(const QuernPartChoice *self, const QuernProfile *profile,
                                  GError **error);

/* The items of a repeatable option that takes comma-separated lists. NULL for NULL. */
GStrv quern_split_lists(char **lists);
