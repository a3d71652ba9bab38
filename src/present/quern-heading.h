/* What a file that leaves Quern says of itself. All text is printable. */
#pragma once

#include "model/quern-view-context.h"

typedef struct {
    char *title;           /* the command, or else the profile's name */
    char *profiles;        /* "before.out → after.out" */
    char *total;           /* with its event */
    char *base;            /* of percentages */
    GPtrArray *transforms; /* "My Code", "Hide: malloc" */
    GPtrArray *caveats;    /* sentences */
} QuernHeading;

void quern_heading_init(QuernHeading *self, const QuernViewContext *context);
void quern_heading_clear(QuernHeading *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernHeading, quern_heading_clear)

/* All of it, the title first. For programs, the event has its short name, which is not translated.
 */
GStrv quern_heading_list_lines(const QuernViewContext *context, gboolean is_for_programs);
