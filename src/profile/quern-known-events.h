/* What the events of well-known profilers mean, and what is derived from them. */
#pragma once

#include "base/quern-basics.h"

typedef struct {
    const char *name;
    const char *title;       /* untranslated */
    const char *explanation; /* untranslated */
    const char *formula;     /* NULL for a recorded event */
    /* Terms that the profile lacks are left out, as long as the first and one more are there. */
    gboolean has_optional_terms;
} QuernKnownEvent;

/* Ends with a NULL name. A formula uses only events above it. */
extern const QuernKnownEvent quern_known_events[];

const QuernKnownEvent *quern_known_event_find(const char *name);
