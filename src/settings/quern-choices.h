/* The options that say what to look at, the same in both programs. */
#pragma once

#include "code/quern-finder.h"
#include "model/quern-transforms.h"
#include "profile/quern-part-choice.h"

typedef struct {
    GStrv events;   /* may be NULL */
    GStrv baseline; /* the same: the locations of a profile to compare with */
    QuernPartChoice parts;
    QuernSpan span;
    gboolean split;
    gboolean alone;
    gboolean inlines;
    gboolean never_inlines; /* for those that do so unasked */
    GArray *prunes;         /* QuernPrune */
    QuernMine mine;         /* QUERN_MINE_IF_MIXED unless it was said */
    QuernSearchPaths search_paths;
} QuernChoices;

/* Reads them from @argv, along with a program's own @entries. @self must be zeroed. */
gboolean quern_choices_parse(QuernChoices *self, GOptionContext *context,
                             const GOptionEntry *entries, char **argv, GError **error);
void quern_choices_clear(QuernChoices *self);

/* The options that give these, quoted for a shell. */
char *quern_choices_format_prunes(const GArray *prunes, gboolean is_mine, QuernSpan span);
