/* Reads the JSON of a .cpuprofile as it comes, and keeps only what counts. */
#pragma once

#include "base/quern-basics.h"

typedef struct {
    gint64 id;
    gint64 parent; /* an id; -1 unless the node names it, or lies inside it */
    guint32 outer; /* the node that it lies inside, or QUERN_NONE */
    const char *name;
    const char *url;
    gint64 line; /* from 0 */
    gint64 column;
} QuernV8Node;

typedef struct {
    guint32 node;
    gint64 child; /* an id */
} QuernV8Child;

typedef struct QuernV8Reader QuernV8Reader;

typedef struct {
    GArray *nodes;
    GArray *children;
    GArray *samples; /* gint32: ids */
    GArray *times;   /* gint64, in microseconds */
    gboolean is_old; /* its nodes lie inside each other, and lines count from 1 */
    QuernV8Reader *reader;
} QuernV8Profile;

void quern_v8_profile_init(QuernV8Profile *self);
void quern_v8_profile_clear(QuernV8Profile *self);
/* @bytes is NULL at the end. Returns the cause if they are no JSON; then only clearing follows. */
char *quern_v8_profile_feed(QuernV8Profile *self, const char *bytes, gsize length);
